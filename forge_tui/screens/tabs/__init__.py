"""The tabs, and the views that share the first: map, timeline, files and tour."""

"""Items and the other records, their roles and lifecycle, the config, and the views that front ends receive."""

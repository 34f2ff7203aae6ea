"""Text, YAML, TOML and Markdown, and the one three-way merge. Nothing here knows what an item is."""

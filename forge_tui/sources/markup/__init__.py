"""Other people's markup as Markdown."""

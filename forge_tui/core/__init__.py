"""The stored format, Git, and the one transaction that every write passes."""

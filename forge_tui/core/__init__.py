"""The stored format, and the one transaction that every write passes."""

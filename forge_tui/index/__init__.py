"""What is derived from the files. All of it can be deleted, and refreshes itself."""

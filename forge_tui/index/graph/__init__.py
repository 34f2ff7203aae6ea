"""The code graph: what each file defines, and which of the repository's files it imports."""

"""Packs: knowledge and skills with a name and a version, in a Git repository of their own."""

"""Connecting coding agents: their own files, and whether they have been heard from."""

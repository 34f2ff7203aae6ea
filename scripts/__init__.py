"""Chores of the project itself. Run each as `python -m scripts.NAME`."""

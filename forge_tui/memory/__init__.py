"""The daily log, task progress and layered context."""

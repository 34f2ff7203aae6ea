"""Contradictions: recording them, ruling on them, and rules that rule."""

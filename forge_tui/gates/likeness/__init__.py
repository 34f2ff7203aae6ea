"""Telling repeats, opposites and new knowledge apart."""

"""Noticing when knowledge has gone stale."""

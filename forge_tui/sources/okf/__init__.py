"""The Open Knowledge Format 0.2, in and out."""

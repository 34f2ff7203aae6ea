"""What the keys do. Each handler gathers its input, calls one operation, and leaves the showing to the session."""

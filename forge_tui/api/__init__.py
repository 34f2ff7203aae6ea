"""The operations of `Forge`, by job. Each is thin, and imports what it needs when it is called."""

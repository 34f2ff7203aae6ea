"""What the keys do. Each handler gathers its input, calls one operation, and leaves the showing to the session.

The first frame waits for these modules, so a handler imports a large dialog only when it opens one.
"""

"""The knowledge as a static site, for people with no terminal."""

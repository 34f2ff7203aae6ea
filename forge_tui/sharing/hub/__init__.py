"""A mirror of many projects on PostgreSQL. Git stays the truth, and all that is read from here is untrusted."""

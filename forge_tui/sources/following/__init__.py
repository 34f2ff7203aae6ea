"""Following imported documents: every read answers from them as they are committed, and nothing is written."""

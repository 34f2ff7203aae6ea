"""Compiling long documents, transcripts and history into candidates, which the deposit gate then judges."""

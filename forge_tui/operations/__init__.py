"""Accept, edit, confirm and the rest: a snapshot in, a change out."""

"""Links to code: the files that an item is probably about, and on what grounds. They are derived, never stored."""

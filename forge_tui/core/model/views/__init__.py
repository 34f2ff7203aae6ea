"""The shape of every answer that `Forge` gives. They are plain dicts at run time, and so is their JSON."""

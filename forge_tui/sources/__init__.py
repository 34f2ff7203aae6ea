"""Knowledge that comes from somewhere else."""

"""The read gate: the few items that bear on a task, or nothing."""

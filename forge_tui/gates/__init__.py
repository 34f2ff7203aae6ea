"""What decides whether knowledge gets out to an agent, or in from one."""

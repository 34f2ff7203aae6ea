"""The parts of the hook: reading each agent's events, and what is said in answer."""

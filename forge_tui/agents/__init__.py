"""How coding agents reach the store: MCP, hooks, and setting those up."""

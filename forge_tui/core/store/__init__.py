"""The snapshot that an operation reads, the change that it returns, and the transaction that applies it."""

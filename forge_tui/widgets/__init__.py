"""Parts that the screens draw with. They know nothing of the store."""

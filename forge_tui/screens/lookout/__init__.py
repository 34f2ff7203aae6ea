"""What is kept current behind the screen: the due queue, and the links to code."""

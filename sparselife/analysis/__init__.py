"""Questions about a pattern: what it is, what it leaves, and what is in it."""

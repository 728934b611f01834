"""What `show` and `play` are made of."""

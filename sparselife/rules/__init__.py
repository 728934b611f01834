"""What a Rule is made of: its transitions and its grid, their notation, and its logic gates."""

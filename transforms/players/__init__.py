"""What box scores say about players: how good each is, and who is likely to play."""

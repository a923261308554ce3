"""Basketball ratings and playoff odds for every date."""

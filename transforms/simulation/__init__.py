"""Seeding with tiebreaks, and season and playoff simulation."""

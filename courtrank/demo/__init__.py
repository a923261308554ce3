"""A made-up league, and a local site that serves it."""

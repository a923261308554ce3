"""One self-contained HTML page about a league on a date."""

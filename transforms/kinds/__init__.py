"""Files of other kinds than games: what each holds, and how it is settled against the games."""

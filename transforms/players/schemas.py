"""The settled frames about players that the models start from."""

import polars as pl

COUNTS = (
    "points",
    "field_goals_made",
    "field_goals_attempted",
    "threes_made",
    "threes_attempted",
    "free_throws_made",
    "free_throws_attempted",
    "offensive_rebounds",
    "defensive_rebounds",
    "assists",
    "steals",
    "blocks",
    "turnovers",
    "fouls",
    "plus_minus",
)

# One row per played game and player on its sheet. A side whose lines fail a check has no rows.
BOX_SCORES = pl.Schema(
    {
        "game_id": pl.String(),
        "team": pl.String(),  # the game's `home` or `away`
        "player_id": pl.String(),  # the same across teams, seasons and providers
        "name": pl.String(),
        "minutes": pl.Float64(),  # 0 for a player who was listed and did not play
        **dict.fromkeys(COUNTS, pl.Int16()),  # null where the source does not say
    }
)

# One row per spell that a player is known to miss.
ABSENCES = pl.Schema(
    {
        "player_id": pl.String(),
        "first_day": pl.Date(),
        "last_day": pl.Date(),  # null if unknown
    }
)

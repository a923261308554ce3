"""The frames that pass between parsing, normalizing and fitting."""

from typing import NamedTuple

import polars as pl

STAGES = ("regular", "play_in", "playoff", "cup_final")
SIDES = ("home", "away")
MOST_TEAMS = 2_000
VOID_NOTE = "does not count"  # in the note on a protested game that was played again

BBREF, ESPN, NBA = "basketball-reference", "espn", "nba"  # the providers of ids
BBREF_GAME_ID = r"\d{9}[A-Z]{3}"

# What a provider calls a game and its teams.
PROVIDER_IDS = dict.fromkeys(("provider", "provider_id", "home_id", "away_id"), pl.String())
# What ESPN's college files say beside a game. Only the national tournament's games have seeds.
COLLEGE_FACTS = {
    **dict.fromkeys(("home_conference_id", "away_conference_id", "conference"), pl.String()),
    "is_non_conference": pl.Boolean(),
    **dict.fromkeys(("home_seed", "away_seed"), pl.Int32()),
}
# The `stage` of a row that gives a seed but is no game, as when the opponent is still to be found.
SEEDS_ONLY = "seeds_only"

# One row per game as one page or file lists it. Null means that the source does not say.
LISTING = pl.Schema(
    {
        "row": pl.Int32(),  # the line or row that an error message points to
        "season": pl.Int32(),  # as typed: a lone year may be the one that the season starts in
        "game_date": pl.Date(),  # as typed, in whatever zone its time is
        "local_time": pl.Time(),  # as typed
        # Only where the time's zone is known. Beside a `local_time`, it decides the date.
        "starts_at": pl.Datetime("us", "UTC"),
        "stage": pl.String(),
        "home": pl.String(),  # a code where the source has one, else the name as typed
        "away": pl.String(),
        "home_name": pl.String(),
        "away_name": pl.String(),
        "home_score": pl.Int32(),  # both scores are null until the game is played
        "away_score": pl.Int32(),
        "has_margin": pl.Boolean(),  # false where only the winner is known: the score is then 1-0
        "has_host": pl.Boolean(),  # false where the layout does not say who was at home
        "is_neutral": pl.Boolean(),
        "note": pl.String(),
        "arena": pl.String(),
        **PROVIDER_IDS,
        **COLLEGE_FACTS,
    }
)

FILE = "file"  # the `source` of imported rows

# Where an imported row comes from. A row that a file's editions repeat is kept once.
ORIGIN = pl.Schema(
    {
        "file_name": pl.String(),
        "file_key": pl.String(),  # the same for each edition of one file
        "first_import": pl.Int32(),
        "last_import": pl.Int32(),
        "is_withdrawn": pl.Boolean(),  # a later edition took it back
    }
)

# `is_carried` marks a scraped result that its source no longer lists.
STORED_LISTING = pl.Schema({"source": pl.String(), **ORIGIN, **LISTING, "is_carried": pl.Boolean()})

# One row per game of a league, played or scheduled, with every fact settled.
GAMES = pl.Schema(
    {
        "game_id": pl.String(),
        "season": pl.Int32(),
        "game_date": pl.Date(),
        "stage": pl.String(),
        "home": pl.String(),
        "away": pl.String(),
        "home_score": pl.Int32(),
        "away_score": pl.Int32(),
        "has_margin": pl.Boolean(),
        "is_neutral": pl.Boolean(),
        "starts_at": pl.Datetime("us", "UTC"),
        "is_non_conference": pl.Boolean(),  # null where the source does not say
    }
)

ROSTER_MOVES = pl.Schema(
    {
        "season": pl.Int32(),
        "player": pl.String(),
        "from_team": pl.String(),  # null for a newcomer
        "to_team": pl.String(),  # null for a player who left the league
        "value": pl.Float64(),
    }
)

SOURCE_STANDINGS = pl.Schema(
    {
        "team": pl.String(),
        "name": pl.String(),
        "conference": pl.String(),
        "division": pl.String(),
        "wins": pl.Int32(),
        "losses": pl.Int32(),
    }
)

HEAD_TO_HEAD = pl.Schema(
    {"team": pl.String(), "opponent": pl.String(), "wins": pl.Int32(), "losses": pl.Int32()}
)


class Standings(NamedTuple):
    """A source's own regular-season records."""

    records: pl.DataFrame
    head_to_head: pl.DataFrame | None


def conform(frame: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """The schema's columns in its order and types, null where the frame has none."""
    missing = [pl.lit(None).alias(name) for name in schema if name not in frame.columns]
    return frame.with_columns(missing).select(pl.col(n).cast(t) for n, t in schema.items())

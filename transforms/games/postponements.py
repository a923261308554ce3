"""Link a fixture that left the schedule to the game that took its place.

No source says which that is: Basketball-Reference drops the row, and ESPN gives the game a new id.
"""

import polars as pl

from courtrank.transforms.games.identity import is_played

_MATCHUP = ["season", "stage", "home", "away"]


def postponements(known: pl.DataFrame, before: pl.DataFrame, after: pl.DataFrame) -> pl.DataFrame:
    """The `known` ones, once a league's games go from `before` to `after`.

    A fixture's successor is the next game of those teams and that host to be newly listed.
    """
    lapsed = before.filter(~is_played).select(
        *_MATCHUP, old_game_id="game_id", old_date="game_date"
    )
    rows = pl.concat([known, lapsed], how="diagonal").join(after, "season", "semi")
    rows = rows.join(after, left_on="old_game_id", right_on="game_id", how="anti")
    waiting = _in_turn(rows.filter(pl.col("game_id").is_null()), "old_date")
    added = _in_turn(after.join(before, "game_id", "anti"), "game_date")
    pairs = waiting.drop("game_id").join(added, [*_MATCHUP, "turn"])
    # A game that is put off again takes its earlier dates along.
    latest = pl.coalesce("game_id", "old_game_id")
    moved = latest.replace_strict(
        pairs["old_game_id"], pairs["game_id"], default=pl.col("game_id"), return_dtype=pl.String
    )
    return rows.with_columns(game_id=moved)


def _in_turn(rows: pl.DataFrame, day: str) -> pl.DataFrame:
    return rows.sort(day).with_columns(turn=pl.int_range(pl.len()).over(_MATCHUP))

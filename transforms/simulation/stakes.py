"""What each team stands to win or lose in a coming game, as rows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from courtrank.transforms.season import Season

SIDES, RESULTS = ("home", "away"), ("win", "loss")
# `home_if_win` and its like are chances of making the playoffs. The later columns describe each
# side's stake, and are null for a game outside the standings and the bracket.
STAKES = pl.Schema(
    {
        "game_id": pl.String(),
        "game_date": pl.Date(),
        **{side: pl.String() for side in SIDES},
        **{f"{side}_if_{result}": pl.Float64() for side in SIDES for result in RESULTS},
        **{f"{side}_stake": pl.String() for side in SIDES},
        **{f"{side}_stake_if_{result}": pl.Float64() for side in SIDES for result in RESULTS},
        **{f"is_{side}_{result}_settled": pl.Boolean() for side in SIDES for result in RESULTS},
    }
)


class Stake(NamedTuple):
    """What a game means most to one side. Each pair is after a win and after a loss."""

    playoffs: Sequence[float]
    name: str | None = None
    chances: Sequence[float | None] = (None, None)
    is_settled: Sequence[bool | None] = (None, None)


def next_games(season: Season, day: int) -> list[int]:
    """Those left on a day, and those of the next day that has any."""
    later = season.day[season.day > day]
    return np.flatnonzero(
        season.is_coming(day) & (season.day <= (later[0] if later.size else day))
    ).tolist()


def stakes_row(season: Season, game: int, sides: Sequence[Stake]) -> dict[str, Any]:
    row = {"game_id": season.game_id[game], "game_date": int(season.day[game])}
    for side, teams, stake in zip(SIDES, (season.home, season.away), sides, strict=True):
        row[side], row[f"{side}_stake"] = season.codes[teams[game]], stake.name
        for index, result in enumerate(RESULTS):
            row[f"{side}_if_{result}"] = stake.playoffs[index]
            row[f"{side}_stake_if_{result}"] = stake.chances[index]
            row[f"is_{side}_{result}_settled"] = stake.is_settled[index]
    return row

"""How the stored forecasts, ours and imported ones, have fared."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from courtrank.reading.lookup import Lookup
from courtrank.transforms.errors import InputError
from courtrank.transforms.models.evaluation import evaluate


class Scores(NamedTuple):
    table: pl.DataFrame
    games_left_out: int
    limited_by: list[str]  # the forecasters that lack some of the others' games


def scores(
    lookup: Lookup,
    seasons: Sequence[int] | None,
    models: Sequence[str],
    *,
    by_season: bool,
    published: bool,
) -> Scores:
    """Only games that every forecaster has are scored, so that the rows can be compared."""
    played = lookup.reader.frame(
        "scores.played",
        league=lookup.league,
        seasons=list(seasons) if seasons else None,
        published=published,
        time_zone=lookup.config.time_zone if published else "UTC",
    )
    if played.is_empty():
        lack = "no result whose forecast was written before the game" if published else "no results"
        raise InputError(f"Those {lookup.league} seasons have {lack}. {lookup.coverage()}")
    played = _of_models(played, [name.lower() for name in models])
    group = "season" if by_season else pl.lit(0)
    everyone = pl.col("model").n_unique().over(group)
    shared = played.filter(pl.len().over("game_id") == everyone)
    all_games = pl.col("game_id").n_unique().over(group)
    is_partial = pl.len().over(group, "model") < all_games
    partial = sorted(played.filter(is_partial)["model"].unique())
    if shared.is_empty():
        raise InputError(
            f"{', '.join(partial)} have no game in common. Choose with --model, or name seasons."
        )
    left_out = played["game_id"].n_unique() - shared["game_id"].n_unique()
    return Scores(evaluate(shared, by_season), left_out, partial)


def _of_models(played: pl.DataFrame, models: list[str]) -> pl.DataFrame:
    known = sorted(played["model"].unique())
    for name in set(models) - set(known):
        raise InputError(
            f"{name!r} has no forecasts of those games. Use some of {', '.join(known)}."
        )
    return played.filter(pl.col("model").is_in(models)) if models else played

"""Forecasts by `dynamic` and `elo` of games that were played, laid out for `evaluate`."""

from collections.abc import Iterable, Mapping
from statistics import NormalDist

import numpy as np
import polars as pl

from courtrank.config.league_files import load_league
from courtrank.transforms.arrays import Floats
from courtrank.transforms.league import League
from courtrank.transforms.models import dynamic, elo
from courtrank.transforms.models.forecast import Forecasts, day_ahead
from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.models.registry import MODELS, run
from courtrank.transforms.season import Season
from testbed.shared import real_seasons, shared_csv


def predictions(
    seasons: Mapping[int, Season], league: League, years: Iterable[int]
) -> pl.DataFrame:
    frames = []
    for year in years:
        season, inputs = seasons[year], Inputs.of(seasons, year)
        for model in (dynamic.MODEL, elo.MODEL):
            frames.append(
                laid_out(season, model.name, day_ahead(season, run(model, inputs, league)))
            )
    return pl.concat(frames)


def laid_out(season: Season, model: str, forecasts: Forecasts) -> pl.DataFrame:
    codes = pl.Series(season.codes)
    games = {
        "season": season.year,
        "game_id": season.game_id,
        "game_date": pl.Series(season.day).cast(pl.Date),
        "home": codes.gather(season.home),
        "away": codes.gather(season.away),
        "is_neutral": season.is_neutral,
        "outcome": season.outcome,
        "margin": season.margin,
        "total": season.home_score + season.away_score,
    }
    frame = pl.DataFrame(games | forecasts._asdict(), nan_to_null=True)
    return frame.with_columns(model=pl.lit(model)).filter(season.is_played)


def held_out(key: str, years: Iterable[int]) -> pl.DataFrame:
    return predictions(real_seasons(key), load_league(key), years)


def total_errors(ours: pl.DataFrame) -> tuple[int, float, float]:
    """The games with a line, and the root mean square errors of our total and of the line's."""
    lines = shared_csv("nba_lines.csv").select(
        "home", "away", game_date="date", line="total_points"
    )
    both = ours.filter(model="dynamic").join(lines.drop_nulls(), on=["game_date", "home", "away"])
    errors = both.select((pl.col("total_points", "line") - pl.col("total")).pow(2).mean().sqrt())
    return len(both), *errors.row(0)


def margin_coverage(ours: pl.DataFrame) -> float:
    """The share of margins within `dynamic`'s 80% range."""
    miss = (pl.col("margin") - pl.col("home_margin")).abs() / pl.col("margin_sd")
    return ours.filter(model="dynamic").select((miss <= NormalDist().inv_cdf(0.9)).mean()).item()


def beside_the_market(ours: pl.DataFrame) -> pl.DataFrame:
    """The games that have a closing line, with that line as one more model."""
    lines = shared_csv("nba_published_forecasts.csv")
    lines = lines.select("home", "away", "market", game_date="date").drop_nulls()
    ours = ours.join(lines, on=["game_date", "home", "away"])
    market = ours.filter(pl.col("model") == "elo")
    market = market.with_columns(
        model=pl.lit("market"), home_win_probability="market", home_margin=None
    )
    return pl.concat([ours, market])


def member_losses(
    seasons: Mapping[int, Season], league: League, model: str, years: Iterable[int]
) -> Floats:
    """The log loss of each day-ahead forecast of a game between members."""
    losses = []
    for season in (seasons[year] for year in years):
        fit = run(MODELS[model], Inputs.of(seasons, season.year), league)
        chance = day_ahead(season, fit).home_win_probability
        given = np.where(season.outcome == 1, chance, 1 - chance)
        losses.append(-np.log(given[season.among_members.counts]))
    return np.concatenate(losses)

"""A fit's snapshots, ratings and priors, as columns."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from courtrank.transforms.arrays import Floats, Ints
from courtrank.transforms.models.interface import Fit, Prior
from courtrank.transforms.season import Season

# Finer than any solver's tolerance, so equal teams tie exactly and the file compresses well.
DECIMALS = 10

Columns = dict[str, NDArray[Any]]


def dates(days: Ints) -> pl.Series:
    return pl.Series(days.astype(np.int32)).cast(pl.Date)


def _rounded(values: Floats) -> Floats:
    return values.round(DECIMALS) + 0.0  # the sum turns -0.0 into 0.0


def all_rounded(columns: Columns) -> Columns:
    return {name: _rounded(v) if v.dtype.kind == "f" else v for name, v in columns.items()}


def snapshot_columns(fit: Fit) -> Columns:
    days, (stretch, playoff_home) = len(fit.rating), fit.playoffs or (None, None)
    outsider_rating, outsider_error = fit.outsiders or (None, None)
    by_day = {
        "home_advantage": fit.home_advantage,
        "points_per_unit": fit.points_per_unit,
        "logit_per_unit": fit.logit_per_unit,
        "margin_per_unit": fit.forecast_points,
        "noise": fit.noise,
        "draw_rate": fit.draw_rate,
        "scoring_level": fit.scoring.level if fit.scoring else None,
        "playoff_stretch": stretch,
        "playoff_home": playoff_home,
        "outsider_rating": outsider_rating,
        "outsider_error": outsider_error,
    }
    day = np.flatnonzero(np.isfinite(fit.rating).any(axis=1))
    return {
        "day": day,
        "is_regularized": fit.is_regularized[day],
        "caution": np.full(len(day), fit.caution, float),
        "drift_variance": np.full(len(day), fit.drift_variance, float),
        **{name: _rounded(np.full(days, values, float)[day]) for name, values in by_day.items()},
    }


def rating_columns(season: Season, fit: Fit, record: tuple[Ints, Ints, Ints]) -> Columns:
    """One row for each rated team on each day, best first. Equal ratings share a rank.

    Outsiders follow, once they have played, with a rank of 0.
    """
    rating, teams = _rounded(fit.rating), fit.rating.shape[1]
    weakness = np.where(season.is_member, -rating.round(DECIMALS - 2), np.nan)
    order = np.argsort(weakness, axis=1, kind="stable")  # NaN goes last
    ranked = np.take_along_axis(weakness, order, axis=1)
    is_new_rank = np.diff(ranked, axis=1, prepend=np.inf) != 0
    rank = np.maximum.accumulate(is_new_rank * np.arange(1, teams + 1, dtype=np.int32), axis=1)
    rank[np.isnan(ranked)] = 0
    has_row = ~np.isnan(rating) & (season.is_member | season.has_played)
    is_rated = np.take_along_axis(has_row, order, axis=1)
    day, team = np.nonzero(is_rated)[0], order[is_rated]
    cell = day * teams + team
    errors, scoring, lineup = (
        np.full(len(cell), np.nan) if values is None else _rounded(values.take(cell))
        for values in (fit.std_error, fit.scoring.team if fit.scoring else None, fit.lineup)
    )
    wins, losses, draws = (counts.take(cell).astype(np.int32) for counts in record)
    return {
        "day": day,
        "team": team,
        "rank": rank[is_rated],
        "rating": rating.take(cell),
        "std_error": errors,
        "scoring": scoring,
        "lineup": lineup,
        "wins": wins,
        "losses": losses,
        "draws": draws,
    }


def ranks(values: Ints) -> pl.Series:
    return pl.Series(values).replace(0, None)


def prior_columns(season: Season, fit: Fit) -> Columns:
    prior = fit.prior or Prior(*np.empty((4, 0)))
    team = np.flatnonzero(season.among_members.is_known[:, : len(prior.mean)].any(axis=0))
    return {"team": team, **{name: _rounded(values[team]) for name, values in vars(prior).items()}}

"""A fit's snapshots, ratings and priors, as columns."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from courtrank.transforms.arrays import Bools, Floats, Ints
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


def _has_snapshot(season: Season, fit: Fit) -> Bools:
    """By day. Outsiders have a rating on every one, for their games' forecasts."""
    return np.asarray(np.isfinite(fit.rating[:, season.is_member]).any(axis=1))


def snapshot_columns(season: Season, fit: Fit) -> Columns:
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
    day = np.flatnonzero(_has_snapshot(season, fit))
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
    members, outsiders = np.flatnonzero(season.is_member), np.flatnonzero(~season.is_member)
    weakness = -_rounded(fit.rating[:, members]).round(DECIMALS - 2)
    order = np.argsort(weakness, axis=1, kind="stable")  # NaN goes last
    ranked = np.take_along_axis(weakness, order, axis=1)
    is_new_rank = np.diff(ranked, axis=1, prepend=np.inf) != 0
    rank = np.zeros(fit.rating.shape, np.int32)
    places = is_new_rank * np.arange(1, len(members) + 1, dtype=np.int32)
    np.maximum.accumulate(places, axis=1, out=rank[:, : len(members)])
    has_played = season.has_played[:, outsiders] & _has_snapshot(season, fit)[:, None]
    is_rated = np.hstack([~np.isnan(ranked), has_played])
    team = np.hstack([members[order], np.broadcast_to(outsiders, has_played.shape)])[is_rated]
    day = np.arange(len(rank)).repeat(is_rated.sum(axis=1))
    cell = day * len(season.teams) + team
    rating, errors, scoring, lineup = (
        np.full(len(cell), np.nan) if values is None else _rounded(values.take(cell))
        for values in (
            fit.rating,
            fit.std_error,
            fit.scoring.team if fit.scoring else None,
            fit.lineup,
        )
    )
    wins, losses, draws = (counts.take(cell).astype(np.int32) for counts in record)
    return {
        "day": day,
        "team": team,
        "rank": rank[is_rated],
        "rating": rating,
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

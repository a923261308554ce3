"""Make a team stronger or weaker than its rating, for a what-if."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from courtrank.transforms.arrays import Floats, Ints
from courtrank.transforms.models.interface import Fit, Lift
from courtrank.transforms.players.rosters import Rosters


def adjusted(fit: Fit, team: int, points: float, last_day: float) -> Fit:
    """The team's forecast margin moves by `points` in every game through a day."""
    per_unit = np.where(np.isnan(fit.forecast_points), fit.points_per_unit, fit.forecast_points)

    def lift(rows: Ints, days: Ints, teams: Ints) -> Floats:
        return np.asarray(points / per_unit[rows] * ((teams == team) & (days <= last_day)))

    return _lifted(fit, lift)


def with_players(
    fit: Fit, rosters: Rosters, out: Mapping[str, float], moved: Mapping[str, int]
) -> Fit:
    """Players, by id, are out through a day each, or have moved to these teams."""
    return _lifted(fit, partial(rosters.supposing(out, moved).gain_over, rosters))


def _lifted(fit: Fit, more: Lift) -> Fit:
    def lift(rows: Ints, days: Ints, teams: Ints) -> Floats:
        own = more(rows, days, teams)
        return own + fit.lift(rows, days, teams) if fit.lift else own

    return replace(fit, lift=lift)

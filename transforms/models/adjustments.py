"""Make a team stronger or weaker than its rating, for a what-if."""

from dataclasses import replace

import numpy as np

from courtrank.transforms.arrays import Floats, Ints
from courtrank.transforms.models.interface import Fit


def adjusted(fit: Fit, team: int, points: float, last_day: float) -> Fit:
    """The team's forecast margin moves by `points` in every game through a day."""
    per_unit = np.where(np.isnan(fit.forecast_points), fit.points_per_unit, fit.forecast_points)

    def lift(rows: Ints, days: Ints, teams: Ints) -> Floats:
        own: Floats = points / per_unit[rows] * ((teams == team) & (days <= last_day))
        return own + fit.lift(rows, days, teams) if fit.lift else own

    return replace(fit, lift=lift)

"""Fit a likelihood to a season, and express the answer as centred ratings with their errors.

The covariance is the inverse of the information matrix at the maximum, C, carried through the
centring: H·C·H, where H = I − 11ᵀ ÷ teams.
"""

from dataclasses import dataclass

import numpy as np

from courtrank.transforms.arrays import Bools, Floats, day_date
from courtrank.transforms.errors import InputError
from courtrank.transforms.models import newton
from courtrank.transforms.models.blas import LAPACK
from courtrank.transforms.models.existence import is_determined
from courtrank.transforms.models.information import inverse_root
from courtrank.transforms.models.interface import Prior
from courtrank.transforms.models.newton import Problem, Totals
from courtrank.transforms.models.win_matrix import (
    WinMatrix,
    by_team,
    centred,
    once_per_season,
    win_matrix,
)
from courtrank.transforms.season import Season


def require_convergence(season: Season, failed_day: int) -> None:
    if failed_day >= 0:
        raise InputError(
            f"The ratings for {day_date(season.days[failed_day])} did not converge. Check the "
            "results through that date, and any model parameters in your config."
        )


@once_per_season
def has_no_maximum(season: Season) -> Bools:
    """By day: whether the wins have no maximum-likelihood estimate."""
    return ~is_determined(win_matrix(season), season.outcome[season.counts])


@dataclass(frozen=True)
class Estimate:
    """For a linear problem, errors and covariances are in units of the noise."""

    season: Season
    matrix: WinMatrix
    problem: Problem
    prior: Prior | None  # stands for a team until it plays
    by_slot: Floats  # as `fit_days` leaves it

    @property
    def is_rated(self) -> Bools:
        return self.season.is_known if self.prior else self.season.has_played

    def home_advantage(self) -> Floats:
        return self.by_slot[0, :, 0].copy()

    def rating(self) -> Floats:
        return centred(self._by_team(0, self.prior.mean if self.prior else 0.0), self.is_rated)

    def std_error(self) -> Floats:
        """From var(x − mean) = var(x) − 2 cov(x, mean) + var(mean)."""
        variance, sums = (self._by_team(layer, self._prior_variance) for layer in (1, 2))
        teams = np.maximum(self.is_rated.sum(axis=1, keepdims=True), 1)
        variance -= (sums + centred(sums, self.is_rated)) / teams
        return np.sqrt(np.maximum(variance, 0))

    def covariance(self, day: int) -> Floats:
        """Of the centred ratings, worked out afresh on each call."""
        day = range(len(self.season.days))[day]
        is_rated = self.is_rated[day]
        joint = np.diag(is_rated * self._prior_variance)
        played = self.matrix.team[: self.matrix.slots_through[day] - 1]
        joint[np.ix_(played, played)] = self._inverse_information(day)[1:, 1:]
        for axis in (0, 1):
            joint -= joint.sum(axis, keepdims=True) / max(is_rated.sum(), 1)
            joint *= np.outer(is_rated, is_rated)
        return joint

    @property
    def _prior_variance(self) -> Floats:
        return self.prior.std_dev**2 if self.prior else np.zeros(len(self.season.teams))

    def _by_team(self, layer: int, until_played: Floats | float) -> Floats:
        values = by_team(self.season, self.by_slot[layer])
        return np.where(self.season.has_played, values, until_played)

    def _inverse_information(self, day: int) -> Floats:
        matrix, problem = self.matrix, self.problem
        games, count = matrix.games_through[day], matrix.cells_through[day]
        totals = Totals(*np.zeros((3, count)))
        totals.games[:] = np.bincount(matrix.cell_of_game[:games], problem.weight[:games], count)
        gradient, diagonal, strength = np.zeros((3, matrix.slots_through[day]))
        point = self.by_slot[0, day]
        newton.score(matrix, problem, totals, day, point, gradient, diagonal, strength)
        newton.anchor(problem, day, diagonal)
        root, row = inverse_root(matrix, count, totals.curvature, diagonal, LAPACK)
        root = root[row]
        inverse: Floats = root @ root.T + np.diag((row >= root.shape[1]) / diagonal)
        return inverse


def maximize(
    season: Season,
    matrix: WinMatrix,
    problem: Problem,
    prior: Prior | None = None,
    with_errors: bool = True,
) -> Estimate:
    by_slot = np.zeros((3 if with_errors else 1, len(season.days), len(matrix.team) + 1))
    totals = Totals(*np.zeros((3, len(matrix.home))))
    failed_day = newton.fit_days(matrix, problem, totals, newton.MOST_STEPS, LAPACK, by_slot)
    require_convergence(season, failed_day)
    for day in np.flatnonzero(np.isnan(by_slot[-1, :, 0])):
        require_convergence(season, int(day))
    return Estimate(season, matrix, problem, prior, by_slot)

"""Least squares on margins, and what `margin`, `srs` and `hybrid` all take from it.

The ratings r and the home advantage h minimize Σ (margin − r_home + r_away − h)², as in the thesis
that margin.py cites.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps

import numpy as np
from msgspec import Struct

from courtrank.transforms.arrays import Floats
from courtrank.transforms.models.existence import is_determined
from courtrank.transforms.models.interface import Fit, Inputs
from courtrank.transforms.models.likelihood import Estimate, maximize
from courtrank.transforms.models.newton import Problem
from courtrank.transforms.models.scale import (
    LOGIT_PER_DEVIATION,
    edge_sums,
    games_through,
    noise_and_reliability,
    running_total,
)
from courtrank.transforms.models.win_matrix import (
    once_per_season,
    venues,
    win_matrix,
    without_venues,
)
from courtrank.transforms.season import Season


class NoParameters(Struct, frozen=True, forbid_unknown_fields=True):
    """These models take their scale from the games alone."""


@dataclass(frozen=True)
class MarginFit:
    estimate: Estimate
    rating: Floats
    home_advantage: Floats  # by day, as are the rest
    noise: Floats  # the standard deviation of a margin around its fitted value
    reliability: Floats

    @property
    def logit_per_point(self) -> Floats:
        return LOGIT_PER_DEVIATION / self.noise

    def as_fit(self) -> Fit:
        """The ratings as they are, in points, without their errors."""
        return Fit(
            rating=self.rating,
            home_advantage=self.home_advantage,
            is_regularized=self.estimate.problem.is_regularized,
            points_per_unit=np.ones(len(self.rating)),
            logit_per_unit=self.logit_per_point * self.reliability,
            margin_per_unit=self.reliability,
            noise=self.noise,
        )


def fit_margins(season: Season, has_home_term: bool) -> MarginFit:
    """Without a home term, the home advantage is the mean residual of the games at home."""
    matrix = win_matrix(season) if has_home_term else without_venues(win_matrix(season))
    games = season.counts & ~np.isnan(season.margin)
    is_used, no_prior = games[season.counts], np.zeros(len(matrix.team) + 1)
    is_regularized = ~is_determined(matrix, np.where(is_used, 0.5, np.nan))
    margin = np.nan_to_num(season.margin[season.counts])
    problem = Problem(True, is_used.astype(float), margin, is_regularized, no_prior, no_prior)
    estimate = maximize(season, matrix, problem, with_errors=has_home_term)

    rating, home_advantage = estimate.rating(), estimate.home_advantage()
    sums = edge_sums(season, games, season.margin, rating, home_advantage)
    home_games = running_total(season, games, venues(season))
    explained, unknowns = sums.products, matrix.slots_through - 2 + (home_games > 0)
    if not has_home_term:
        residual = running_total(season, games, season.margin * ~season.is_neutral) - sums.at_home
        home_advantage = residual / np.maximum(home_games, 1)
        explained = explained + residual * home_advantage
    fitted = noise_and_reliability(season, games, season.margin, explained, unknowns)
    return MarginFit(estimate, rating, home_advantage, *fitted)


@once_per_season
def margins_with_venues(season: Season) -> MarginFit:
    return fit_margins(season, has_home_term=True)


def wins_until_margins(fit: Callable[[Season], Fit]) -> Callable[[Inputs, NoParameters], Fit]:
    """Until a season has a game with a margin, count each win as one point, and flag the day."""

    @wraps(fit)
    def fit_season(inputs: Inputs, _: NoParameters) -> Fit:
        season = inputs.season
        has_margins = games_through(season, season.counts & ~np.isnan(season.margin)) > 0
        if not season.has_played[~has_margins].any():
            return fit(season)
        on_wins = fit(replace(season, margin=2 * season.outcome - 1))
        on_wins = replace(on_wins, is_regularized=np.ones(len(season.days), np.bool_))
        if not has_margins.any():
            return on_wins
        return _spliced(on_wins, fit(season), int(has_margins.argmax()))

    return fit_season


def _spliced(early: Fit, late: Fit, first_late_day: int) -> Fit:
    days = range(len(late.rating))
    changes = {
        name: np.concatenate([values[:first_late_day], getattr(late, name)[first_late_day:]])
        for name, values in vars(early).items()
        if isinstance(values, np.ndarray)
    }
    before, after = early.covariance, late.covariance
    if before and after:
        late = replace(late, covariance=lambda d: (before, after)[days[d] >= first_late_day](d))
    return replace(late, **changes)  # type: ignore[arg-type]

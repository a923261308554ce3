"""Turn ratings in an unknown unit into forecasts, by how their own earlier forecasts did.

    log-odds = a · trust · (rating_home − rating_away) ÷ spread + h

`spread` is the standard deviation of that day's ratings, and `trust` grows with the games that
teams have played. a and h are a logistic regression on the games so far, each taken with the
ratings of the day before it, so a model that overfits earns no credit for it.
"""

import numpy as np

from courtrank.transforms.arrays import Floats
from courtrank.transforms.models.interface import Fit
from courtrank.transforms.models.scale import games_through, points_per_logit
from courtrank.transforms.season import Season

# The prior for a and h, as in basketball. A few dozen games outweigh it.
PRIOR_MEAN, PRIOR_SPREAD = np.array([0.7, 0.3]), np.array([0.3, 0.2])
HALF_TRUST_GAMES = 8
LEAST_SLOPE = 0.01  # a better rating never gives a worse chance


def fit_of_ratings(season: Season, rating: Floats) -> Fit:
    """`rating` runs by day and team, centred on zero."""
    rated, known = np.maximum(np.isfinite(rating).sum(axis=1), 1), np.nan_to_num(rating)
    spread = np.sqrt((known**2).sum(axis=1) / rated)
    games = season.games_played.sum(axis=1) / np.maximum(season.has_played.sum(axis=1), 1)
    games = np.maximum(games, 1)
    scale = games / (games + HALF_TRUST_GAMES) / np.where(spread > 0, spread, 1)
    row = season.row_on(season.day - 1)
    gap = scale[row] * (known[row, season.home] - known[row, season.away])
    design = np.column_stack([gap, ~season.is_neutral])[season.counts]
    outcome, fitted = season.outcome[season.counts], [PRIOR_MEAN]
    for count in games_through(season, season.counts)[1:]:
        fitted.append(_regression(design[:count], outcome[:count]))
    slope, home = np.transpose(fitted)
    logit_per_unit = np.maximum(slope, LEAST_SLOPE) * scale
    return Fit(
        rating=rating,
        home_advantage=home / logit_per_unit,
        is_regularized=np.zeros(len(rating), np.bool_),
        points_per_unit=logit_per_unit * points_per_logit(season),
        logit_per_unit=logit_per_unit,
    )


def _regression(design: Floats, outcome: Floats) -> Floats:
    """Newton's method from zero, where the curvature is greatest and so no step overshoots."""
    coefficients, precision = np.zeros(2), PRIOR_SPREAD**-2
    for _ in range(50):
        chance = (1 + np.tanh(design @ coefficients / 2)) / 2
        score = (outcome - chance) @ design + precision * (PRIOR_MEAN - coefficients)
        information = (design.T * (chance * (1 - chance))) @ design + np.diag(precision)
        step = np.linalg.solve(information, score)
        coefficients += step
        if np.abs(step).max() < 1e-8:
            break
    return coefficients

"""The log of the leading eigenvector of wins per game, after Keener's direct method.

λ·v_i = (Σ_j wins_ij·v_j + s·mean(v)) ÷ (games_i + 2s): each team also has s wins and s losses
against the league at large. That makes the matrix positive, so its leading eigenvector is too.

Keener (1993), "The Perron-Frobenius theorem and the ranking of football teams", SIAM Review 35,
80-93.
"""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from courtrank.transforms.arrays import Floats
from courtrank.transforms.compiling import compiled
from courtrank.transforms.models.existence import is_determined
from courtrank.transforms.models.interface import Fit, Inputs, Model
from courtrank.transforms.models.likelihood import require_convergence
from courtrank.transforms.models.scale import (
    Scale,
    edge_sums,
    noise_and_reliability,
    points_per_logit,
    points_per_unit,
    running_total,
)
from courtrank.transforms.models.win_matrix import (
    WinMatrix,
    by_team,
    centred,
    venues,
    win_matrix,
    without_venues,
)
from courtrank.transforms.season import Season

TOLERANCE = 1e-12
MOST_STEPS = 1_000_000


class Parameters(Struct, frozen=True, forbid_unknown_fields=True):
    smoothing: Annotated[float, Meta(ge=0.01, le=100)]
    points: Scale


def fit(inputs: Inputs, parameters: Parameters) -> Fit:
    season, matrix = inputs.season, win_matrix(inputs.season)
    outcome = season.outcome[season.counts]
    vectors = np.ones((len(season.days), len(matrix.team) + 1))
    failed_day = _power_method(matrix, outcome, parameters.smoothing, MOST_STEPS, vectors)
    require_convergence(season, failed_day)
    rating = centred(by_team(season, np.log(vectors)), season.has_played)
    home_advantage, logit_per_unit = _forecast_terms(season, rating)
    return Fit(
        rating=rating,
        home_advantage=home_advantage,
        is_regularized=~is_determined(without_venues(matrix), outcome),
        points_per_unit=points_per_unit(season, rating, home_advantage, parameters.points),
        logit_per_unit=logit_per_unit,
        margin_per_unit=logit_per_unit * points_per_logit(season),
    )


def _forecast_terms(season: Season, rating: Floats) -> tuple[Floats, Floats]:
    """The home advantage and the log-odds per unit, from a straight line through the results."""
    games, result = season.counts, 4 * season.outcome - 2  # log-odds rise by 4 per win near 50%
    sums = edge_sums(season, games, result, rating, np.zeros(len(season.days)))
    # One game's worth of a slope of 1 keeps it positive while the teams can't be told apart.
    slope = (np.maximum(sums.products, 0) + 1) / (sums.squares + 1)
    residual = running_total(season, games, result * ~season.is_neutral) - slope * sums.at_home
    home_log_odds = residual / np.maximum(running_total(season, games, venues(season)), 1)
    explained = slope * sums.products + home_log_odds * residual
    unknowns = season.has_played.sum(axis=1)
    noise, reliability = noise_and_reliability(season, games, result, explained, unknowns)
    # A line understates a logistic slope by the share of the results' variance that it leaves.
    return home_log_odds / slope, slope * reliability * 4 / np.maximum(noise**2, 2)


@compiled()
def _power_method(
    matrix: WinMatrix, outcome: Floats, smoothing: float, most_steps: int, vectors: Floats
) -> int:
    """Fill in each day's vector by slot, starting from the last. Returns a failed day, or -1."""
    home_wins, away_wins = np.zeros(len(matrix.home)), np.zeros(len(matrix.home))
    games, image = np.zeros(vectors.shape[1]), np.zeros(vectors.shape[1])
    for day in range(1, len(vectors)):
        vector, slots = vectors[day], matrix.slots_through[day]
        for slot in range(slots):
            vector[slot] = vectors[day - 1, slot]
        steps, is_done = 0, True
        for game in range(matrix.games_through[day - 1], matrix.games_through[day]):
            cell, is_done = matrix.cell_of_game[game], False
            home_wins[cell] += outcome[game]
            away_wins[cell] += 1 - outcome[game]
            games[matrix.home[cell]] += 1
            games[matrix.away[cell]] += 1
        while not is_done:
            if steps == most_steps:
                return day
            before = after = 0.0
            for slot in range(1, slots):
                before += vector[slot]
                image[slot] = 0.0
            for cell in range(matrix.cells_through[day]):
                home, away = matrix.home[cell], matrix.away[cell]
                image[home] += home_wins[cell] * vector[away]
                image[away] += away_wins[cell] * vector[home]
            for slot in range(1, slots):
                image[slot] += smoothing * before / (slots - 1)
                image[slot] /= games[slot] + 2 * smoothing
                after += image[slot]
            steps, is_done = steps + 1, True
            for slot in range(1, slots):
                entry = image[slot] * (before / after)
                is_done &= abs(entry - vector[slot]) <= TOLERANCE * entry
                vector[slot] = entry
    return -1


MODEL = Model(name="eigenvector", unit="log strength", revision=2, parameters=Parameters, fit=fit)

"""Game forecasts from a fit. Everything that shows or simulates a game starts here.

The SQL macro `matchup` reads these, and states the same formula for a pair with no listed game.
Shrinking log-odds by their variance, with a `caution` of π/8, is from MacKay (1992), "The evidence
framework applied to classification networks", Neural Computation 4, 720-736.
"""

from typing import NamedTuple

import numpy as np

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.models.interface import Fit
from courtrank.transforms.season import PLAYOFF, REGULAR, Season

UNLISTED = -1


class Pairings(NamedTuple):
    """Games to forecast, each from the snapshot with the index `row`."""

    row: Ints
    game: Ints  # an index into the season's arrays, or UNLISTED
    home: Ints
    away: Ints
    day: Ints
    stage: Ints
    is_neutral: Bools

    @classmethod
    def listed(cls, season: Season, rows: Ints | int, games: Ints) -> "Pairings":
        columns = season.home, season.away, season.day, season.stage
        home, away, day, stage = (column[games] for column in columns)
        row = np.broadcast_to(rows, games.shape)
        return cls(row, games, home, away, day, stage, season.is_neutral[games])


class Forecasts(NamedTuple):
    """By game; NaN where the model or the league has no such thing."""

    home_win_probability: Floats
    draw_probability: Floats
    home_margin: Floats
    margin_sd: Floats
    total_points: Floats


def day_ahead(season: Season, fit: Fit) -> Forecasts:
    """Every game, from the last snapshot before its day."""
    games = np.arange(len(season.day))
    return forecast(season, fit, Pairings.listed(season, season.row_on(season.day - 1), games))


def forecast(known: Season, fit: Fit, pairings: Pairings) -> Forecasts:
    """`known` is as for `edges`. An unrated team counts as average.

    The home side's expected share of the win is σ(k·edge ÷ w), where k is `logit_per_unit`,
    w = √(1 + caution·k²·variance), and the variance is that of the two ratings plus their drift
    until the game. A draw takes equally from both sides, and most where they are level.
    """
    row, home, away = pairings.row, pairings.home, pairings.away
    edge, slope = edges(known, fit, pairings), fit.logit_per_unit[row]
    variance = 2 * fit.drift_variance * np.maximum(pairings.day - 1 - (known.eve + row), 0)
    if fit.std_error is not None:
        variance = variance + sum(np.nan_to_num(fit.std_error[row, t]) ** 2 for t in (home, away))
    widening = np.sqrt(1 + fit.caution * slope**2 * variance)
    share = (1 + np.tanh(slope * edge / widening / 2)) / 2
    nothing = np.full(len(edge), np.nan)
    draw = nothing if fit.draw_rate is None else fit.draw_rate[row] * 4 * share * (1 - share)
    draw = draw * (pairings.stage == REGULAR)
    margin = edge * fit.forecast_points[row]
    spread = nothing if fit.noise is None else fit.noise[row] * widening
    total = (
        fit.scoring.total(row, home, away, pairings.stage == PLAYOFF) if fit.scoring else nothing
    )
    spread = np.where(np.isnan(margin), np.nan, spread)
    return Forecasts(share - np.nan_to_num(draw) / 2, draw, margin, spread, total)


def edges(known: Season, fit: Fit, pairings: Pairings) -> Floats:
    """By game: the home side's lead in rating units.

    A listed game gets the terms that the schedule and the results in `known` tell. So `known`
    must hold no result of either team from after the game's row and before the game.
    """
    row, home, away = pairings.row, pairings.home, pairings.away
    gap = np.nan_to_num(fit.rating[row, home]) - np.nan_to_num(fit.rating[row, away])
    edge: Floats = gap + np.nan_to_num(fit.home_advantage[row]) * ~pairings.is_neutral
    is_listed = pairings.game != UNLISTED
    if fit.shift and is_listed.any():
        edge[is_listed] += fit.shift(known, row[is_listed], pairings.game[is_listed])
    if fit.playoffs is not None:
        usual = (fit.playoffs.stretch - 1) * gap + fit.playoffs.home[row] * ~pairings.is_neutral
        edge += usual * (~is_listed & (pairings.stage == PLAYOFF))
    if fit.lift:
        edge += fit.lift(row, pairings.day, home) - fit.lift(row, pairings.day, away)
    return edge

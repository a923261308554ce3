"""What kind of results a league has had: whether they have scores, and how often they are drawn."""

from dataclasses import replace

import numpy as np

from courtrank.transforms.models.interface import Fit
from courtrank.transforms.models.scale import games_through, running_total
from courtrank.transforms.season import REGULAR, Season

# The draw rate starts from this many games at one in five, so one early draw cannot set it.
PRIOR_GAMES, PRIOR_RATE = 5, 0.2
# Any higher, and a draw would take more than an outsider's whole chance.
HIGHEST_DRAW_RATE = 0.5


def suited_to_results(fit: Fit, season: Season, before: Season | None) -> Fit:
    """Margins are forecast once a game has had one, and draws once a game has been drawn."""
    draws_before, games_before, had_margins = carried_counts(before)
    has_margins = had_margins | (
        games_through(season, season.counts & ~np.isnan(season.margin)) > 0
    )
    fit = replace(fit, margin_per_unit=np.where(has_margins, fit.forecast_points, np.nan))
    games = season.counts & (season.stage == REGULAR)
    draws = draws_before + games_through(season, games & (season.outcome == 0.5))
    if not draws[-1]:
        return fit
    # A mismatch is less of a chance to draw, so it counts as less of a game.
    row = season.row_on(season.day - 1)
    gap = np.nan_to_num(fit.rating[row, season.home] - fit.rating[row, season.away])
    log_odds = np.nan_to_num(fit.logit_per_unit[row] * gap)
    chances = games_before + running_total(season, games, 1 - np.tanh(log_odds / 2) ** 2)
    rate = np.minimum(
        (draws + PRIOR_GAMES * PRIOR_RATE) / (chances + PRIOR_GAMES), HIGHEST_DRAW_RATE
    )
    return replace(fit, draw_rate=np.where(draws > 0, rate, np.nan))


def carried_counts(before: Season | None) -> tuple[int, int, bool]:
    """Of the season before: its draws, its games if it had draws, and whether it had margins."""
    if before is None:
        return 0, 0, False
    outcomes = before.outcome[before.counts & (before.stage == REGULAR)]
    draws = int((outcomes == 0.5).sum())
    return draws, len(outcomes) * bool(draws), not np.isnan(before.margin[before.counts]).all()

"""Decide games in many runs at once, and add up the regular season's.

With u uniform, a side of log-odds strength x beats one of y if u < σ(x − y), which is
u·eʸ < (1 − u)·eˣ. So with each strength kept as its *power* eˣ, a game needs no exp or division.
"""

import numpy as np
from numpy.typing import NDArray

from courtrank.transforms.arrays import Bools, Ints
from courtrank.transforms.compiling import compiled
from courtrank.transforms.simulation.field import Shorts, Singles, Swings
from courtrank.transforms.simulation.random_numbers import DRAW_RANGE, Draws

# By game and run: 1 for a home win, -1 for a home loss and 0 for a draw.
Results = NDArray[np.int8]


@compiled(forceinline=True)
def _wins(draw: np.uint16, own: np.float32, other: np.float32) -> bool:
    below = np.float32(draw) + np.float32(0.5)
    return bool(below * other < (np.float32(DRAW_RANGE) - below) * own)


@compiled()
def play_fixtures(
    home: Ints, away: Ints, period: Ints, boost: Singles, power: Singles, draws: Draws, out: Results
) -> None:
    """`power` goes by period, team and run. `draws` are for the first run of each pair."""
    pairs = draws.shape[1]
    for game in range(len(home)):
        powers, factor = power[period[game]], boost[game]
        for first in range(0, out.shape[1], pairs):
            host, guest = powers[home[game], first:], powers[away[game], first:]
            row, mirror = out[game, first : first + pairs], DRAW_RANGE - 1 if first else 0
            for run in range(len(row)):
                draw = np.uint16(draws[game, run] ^ mirror)
                row[run] = 1 if _wins(draw, host[run] * factor, guest[run]) else -1


def with_draws(host: Singles, guest: Singles, boost: Singles, draws: Draws, rate: float) -> Results:
    """For games that can be drawn. A draw's chance is the forecast's, taken equally from both."""
    with np.errstate(divide="ignore", over="ignore"):
        share = 1 / (1 + guest / (host * boost[:, None]))
    margin = share - (draws + np.float32(0.5)) / DRAW_RANGE
    half_draw = 2 * rate * share * (1 - share)
    return np.asarray(np.subtract(margin > half_draw, margin < -half_draw, dtype=np.int8))


@compiled()
def credit(
    home: Ints, away: Ints, pair: Ints, results: Results, swing: Swings, wins: Shorts
) -> None:
    """Add results to a table that has these games as draws. `wins` are in halves."""
    for game in range(len(home)):
        host, guest, row = wins[home[game]], wins[away[game]], results[game]
        gained, is_lower = swing[pair[home[game], away[game]]], home[game] < away[game]
        for run in range(len(row)):
            host[run] += row[run]
            guest[run] -= row[run]
            gained[run] += row[run] if is_lower else -row[run]


@compiled()
def play_series(
    first: Shorts,
    second: Shorts,
    court: NDArray[np.uint8],
    power: Singles,
    boosts: Singles,
    lifts: Singles,
    draws: Draws,
    room: Singles,
    first_won: Bools,
) -> None:
    """Fill `first_won` by game and run. `boosts` go by game and `court`, `lifts` by game and team.

    `court` goes by run. `first` and `second` do too, or have one team for all runs.
    """
    own, other = room[0], room[1]
    for game in range(len(draws)):
        if game == 0 or len(lifts):
            _fill_powers(first, power, lifts[game:], own)
            _fill_powers(second, power, lifts[game:], other)
        without, held, neutral = boosts[game, 0], boosts[game, 1], boosts[game, 2]
        for run in range(len(own)):
            boost = without if court[run] == 0 else held if court[run] == 1 else neutral
            first_won[game, run] = _wins(draws[game, run], own[run] * boost, other[run])


@compiled()
def _fill_powers(teams: Shorts, power: Singles, lifts: Singles, out: Singles) -> None:
    """By run: its team's power, with the first of any lifts."""
    for run in range(len(out)):
        team = np.uint16(teams[run if len(teams) > 1 else 0])
        out[run] = power[team, run] * lifts[0, team] if len(lifts) else power[team, run]

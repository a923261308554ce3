"""The rating at which a team's expected wins equal its actual wins.

Each team's x solves Σ σ(k·(x − m_opponent ± h)) = wins, where m, h and the log-odds per point k
come from `margin`. It is a reconstruction of Neil Paine's BBR Rankings from their description.
"""

import numpy as np

from courtrank.transforms.arrays import Bools, Floats
from courtrank.transforms.compiling import compiled
from courtrank.transforms.models.interface import Fit, Model
from courtrank.transforms.models.least_squares import (
    NoParameters,
    margins_with_venues,
    wins_until_margins,
)
from courtrank.transforms.models.likelihood import require_convergence
from courtrank.transforms.models.newton import MOST_STEPS, TOLERANCE
from courtrank.transforms.models.scale import edge_sums
from courtrank.transforms.models.win_matrix import WinMatrix, by_team, centred, win_matrix
from courtrank.transforms.season import Season


@wins_until_margins
def fit(season: Season) -> Fit:
    margins, matrix = margins_with_venues(season), win_matrix(season)
    wins = season.cumulative(season.counts, season.outcome, 1 - season.outcome)
    is_one_sided = season.has_played & ((wins == 0) | (wins == season.games_played))
    is_regularized = margins.estimate.problem.is_regularized | is_one_sided.any(axis=1)

    slope = margins.logit_per_point
    log_odds = margins.estimate.by_slot[0] * slope[:, None]
    wins_by_slot = np.zeros_like(log_odds)
    wins_by_slot[:, 1:] = wins[:, matrix.team]
    failed_day = _match_wins(matrix, wins_by_slot, is_regularized, MOST_STEPS, log_odds)
    require_convergence(season, failed_day)
    rating = centred(by_team(season, log_odds) / slope[:, None], season.has_played)

    # Wins are noisier than margins, so a forecast credits only the part that margins bear out.
    games = season.counts & ~np.isnan(season.margin)
    sums = edge_sums(season, games, season.margin, rating, margins.home_advantage)
    borne_out = np.clip((sums.products + 1) / (sums.squares + 1), 0.1, 1)
    return Fit(
        rating=rating,
        home_advantage=margins.home_advantage,
        is_regularized=is_regularized,
        points_per_unit=np.ones(len(season.days)),
        logit_per_unit=slope * margins.reliability * borne_out,
        margin_per_unit=margins.reliability * borne_out,
        noise=margins.noise,
    )


@compiled()
def _match_wins(
    matrix: WinMatrix, wins: Floats, has_phantoms: Bools, most_steps: int, log_odds: Floats
) -> int:
    """Lift each team's log-odds in place by Newton's method. Returns a day that failed, or -1."""
    games, odds = np.zeros(len(matrix.home)), np.zeros(len(matrix.home))
    work = np.zeros((4, log_odds.shape[1]))
    lift, handicap, shortfall, slope = work[0], work[1], work[2], work[3]
    for day in range(1, len(log_odds)):
        count, slots = matrix.cells_through[day], matrix.slots_through[day]
        start = log_odds[day]
        for game in range(matrix.games_through[day - 1], matrix.games_through[day]):
            games[matrix.cell_of_game[game]] += 1
        for cell in range(count):
            edge = start[matrix.home[cell]] - start[matrix.away[cell]]
            odds[cell] = np.exp(edge + matrix.venue[cell] * start[0])

        steps, is_done = 0, False
        while not is_done:
            if steps == most_steps:
                return day
            for slot in range(1, slots):
                handicap[slot] = np.exp(-lift[slot])
                shortfall[slot], slope[slot] = wins[day, slot], 1e-9
                if has_phantoms[day]:
                    chance = 1 / (1 + np.exp(-start[slot] - lift[slot]))
                    shortfall[slot] += 1 - 2 * chance
                    slope[slot] += 2 * chance * (1 - chance)
            for cell in range(count):
                home, away = matrix.home[cell], matrix.away[cell]
                at_home = odds[cell] / (odds[cell] + handicap[home])
                on_road = 1 / (1 + odds[cell] * handicap[away])
                for slot, chance in ((home, at_home), (away, on_road)):
                    shortfall[slot] -= games[cell] * chance
                    slope[slot] += games[cell] * chance * (1 - chance)
            steps, is_done = steps + 1, True
            for slot in range(1, slots):
                if not abs(shortfall[slot]) <= TOLERANCE * (1 + slope[slot]):
                    is_done = False
                    step = shortfall[slot] / slope[slot]  # a long one is cut as in newton.py
                    lift[slot] += step if abs(step) <= 1.5 else np.sign(step) * np.log1p(abs(step))
        for slot in range(1, slots):
            start[slot] += lift[slot]
    return -1


MODEL = Model(name="hybrid", unit="points", revision=2, parameters=NoParameters, fit=fit)

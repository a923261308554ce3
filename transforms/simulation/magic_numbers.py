"""How many more wins make a team sure of a place, whatever else happens and with no tiebreak.

Against one rival and with seasons of one length, this is the usual games + 1 − own wins − the
rival's losses. For a place among the best k, the rival is the one with the k-th best possible end.
"""

from itertools import takewhile

import numpy as np

from courtrank.transforms.arrays import Floats, Ints
from courtrank.transforms.season import REGULAR
from courtrank.transforms.simulation.field import Field
from courtrank.transforms.simulation.layout import UnfitRules
from courtrank.transforms.simulation.records import table_points
from courtrank.transforms.simulation.rules import TablePoints
from courtrank.transforms.simulation.schedule import games_missing, listed_games

GOALS = ("playoffs", "division", "top_seed")
_SHARES = TablePoints(win=2, draw=1)  # over a season's length, they rank as a percentage does
_LEVEL = 1e-9  # equal shares of unequal seasons may differ by rounding


def magic_numbers(field: Field, record: Ints, day: int) -> Floats:
    """By goal, day and member, from a `record` by kind of result, day and member.

    NaN where the goal is out of reach without a tiebreak, or the rules do not say enough.
    """
    rules = field.rules
    length = np.array([rules.team_games.get(code, rules.games) for code in field.codes])
    # Until every team has played, some are not in the field, and their records could pass any.
    is_whole = np.min(field.sides, axis=0)[field.season.stage == REGULAR].min(initial=0) >= 0
    if not (rules.games and is_whole) or games_missing(field, listed_games(field, day)).min() < 0:
        return np.full((len(GOALS), *record.shape[1:]), np.nan)
    worth = rules.table_points or _SHARES
    scale = 1 if rules.table_points else np.maximum(length, 1)
    left, per_win = length - record.sum(axis=0), (worth.win - worth.loss) / scale
    worst = (table_points(record, worth) + left * worth.loss) / scale
    worst -= np.isin(field.codes, rules.ranked_last) * (1 + (length * worth.win / scale).max())
    best = worst + left * per_win
    needed = np.maximum(np.floor((_bars(field, best) - worst + _LEVEL) / per_win) + 1, 0)
    return np.where(best > _bars(field, worst) + _LEVEL, needed, np.nan)


def _bars(field: Field, end: Floats) -> Floats:
    """By goal, day and member: what a team has to pass, if every other team ends like this."""
    rules = field.rules
    bars = np.full((len(GOALS), *end.shape), np.inf)
    playoffs, title, top_seed = bars
    for teams in field.divisions:
        title[:, teams] = _kth_of_others(end[:, teams], 1)
    for group in field.groups:
        top_seed[:, group] = _kth_of_others(end[:, group], 1)
        places = _sure_places(field, group)
        if not rules.protected_seeds:
            playoffs[:, group] = _kth_of_others(end[:, group], places)
        elif rules.protected_seeds <= places:
            playoffs[:, group] = _protected_bar(field, end, group, places)
    return bars


def _sure_places(field: Field, group: range) -> int:
    """How many of a group's top seeds are in the playoffs with no play-in."""
    if not field.rules.rounds:
        return 0
    try:
        graph = field.graph
    except UnfitRules:
        return 0
    sure = graph.used_slots - {slot for m in graph.matches if not m.round for slot in m.sides}
    return len(list(takewhile(sure.__contains__, group)))


def _protected_bar(field: Field, end: Floats, group: range, places: int) -> Floats:
    """The best of each division are in whatever their records, the team's own included."""
    kept = field.rules.protected_per_division
    divisions = [teams for teams in field.divisions if teams[0] in group]
    sure = end.copy()
    for teams in divisions:
        leaders = np.argsort(-end[:, teams], axis=1)[:, :kept] + teams.start
        np.put_along_axis(sure, leaders, np.inf, axis=1)
    bar = np.empty_like(end)
    for teams in divisions:
        rivals = sure.copy()
        rivals[:, teams] = end[:, teams]
        bar[:, teams] = np.minimum(
            _kth_of_others(rivals[:, group], places)[:, np.isin(group, teams)],
            _kth_of_others(end[:, teams], kept),
        )
    return bar[:, group]


def _kth_of_others(values: Floats, k: int) -> Floats:
    """By day and team: the k-th highest value of the other teams."""
    if not 0 < k < values.shape[1]:
        return np.full(values.shape, -np.inf if k else np.inf)
    ranked = np.sort(values, axis=1)
    kth, following = ranked[:, [-k]], ranked[:, [-k - 1]]
    return np.where(values >= kth, following, kth)

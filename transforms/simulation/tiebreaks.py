"""The one seeding engine, for real and simulated seasons alike."""

from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.compiling import compiled
from courtrank.transforms.simulation.field import WIN, Field, LeagueTable
from courtrank.transforms.simulation.rules import Step

STEPS = (*get_args(Step), "lot", "settled_tie")
(
    HEAD_TO_HEAD, DIVISION_WINNER, DIVISION_RECORD, CONFERENCE_RECORD, OWN_CONTENDERS,
    OTHER_CONTENDERS, WINNING_TEAMS, HEAD_TO_HEAD_POINTS, POINTS, LOT, SETTLED_TIE,
) = range(len(STEPS))  # fmt: skip
NO_TIE = -1
_LOT_MEAN, _LOT_SPREAD = 32767.5, 65536 / 12**0.5

# Nothing here allocates, and counting references to the arrays would make a whole simulation a
# quarter slower. The option is private to numba, which is why pyproject.toml bounds its version.
_kernel = compiled(_nrt=False)
# Passing the tuples of arrays costs more than the work of a short function.
_inlined = compiled(_nrt=False, forceinline=True)


class Seeding(NamedTuple):
    """The last axis is the season."""

    order: Ints  # by place: the team
    reason: NDArray[np.int8]  # by place: the step that put it there
    is_winner: Bools  # by team: won its division


class _Plan(NamedTuple):
    steps: Ints  # for two teams, then for more; padded with LOT
    groups: Ints  # each one's first team, and the team after its last
    conferences: Ints
    divisions: Ints
    conference: Ints  # by team
    division: Ints
    contenders: int
    protected_seeds: int
    protected_per_division: int
    was_put_above: Bools  # by team and rival


class _Work(NamedTuple):
    """The season being seeded."""

    order: Ints  # by place: the team
    key: Floats  # by place: its value in the current step
    is_level: Bools  # by place: not yet separated from the place above
    share: Floats  # by team
    is_winner: Bools  # by team: won its division
    is_protected: Bools  # by team: sure of a protected seed
    reason: Ints  # by team: the last step that split its tie
    rivals: Ints  # the opponents that the current step counts


def seed_teams(field: Field, table: LeagueTable) -> Seeding:
    """Seed each season of the table."""
    shape = table.share.shape
    seeding = Seeding._make(np.empty(shape, kind) for kind in (np.int64, np.int8, np.bool_))
    _seed_all(table, *_plan_and_work(field), seeding)
    return seeding


def wins_tie(field: Field, table: LeagueTable, first: Ints, second: Ints) -> Bools:
    """For each season of the table: whether the steps put the first of two level teams higher."""
    is_higher = np.empty(len(first), np.bool_)
    _break_ties(table, *_plan_and_work(field), np.array([first, second]), is_higher)
    return is_higher


def _plan_and_work(field: Field) -> tuple[_Plan, _Work]:
    rules = field.rules
    facts = [SETTLED_TIE] if rules.settled_ties else []
    steps = np.full((2, len(facts) + max(len(rules.two_way), len(rules.multi_way)) + 1), LOT)
    for row, names in zip(steps, (rules.two_way, rules.multi_way), strict=True):
        row[: len(facts) + len(names)] = facts + [STEPS.index(name) for name in names]
    groups, conferences, divisions = (
        np.array([(teams.start, teams.stop) for teams in ranges], np.int64).reshape(-1, 2)
        for ranges in (field.groups, field.conferences, field.divisions)
    )
    plan = _Plan(
        steps,
        groups,
        conferences,
        divisions,
        field.conference,
        field.division,
        rules.contenders,
        rules.protected_seeds,
        rules.protected_per_division,
        field.was_put_above,
    )
    kinds = np.int64, np.float64, np.bool_, np.float64, np.bool_, np.bool_, np.int64, np.int64
    return plan, _Work._make(np.zeros(len(field), kind) for kind in kinds)


@_kernel
def _seed_all(table: LeagueTable, plan: _Plan, work: _Work, seeding: Seeding) -> None:
    teams, seasons = seeding.order.shape
    for season in range(seasons):
        _settle_divisions(table, plan, work, season)
        for group in range(len(plan.groups)):
            start, stop = plan.groups[group, 0], plan.groups[group, 1]
            _rank(table, plan, work, season, _line_up(work, start, stop), stop)
            if plan.protected_seeds:
                _rank(table, plan, work, season, start, min(start + plan.protected_seeds, stop))
        for place in range(teams):
            seeding.order[place, season] = work.order[place]
            seeding.reason[place, season] = work.reason[work.order[place]]
            seeding.is_winner[place, season] = work.is_winner[place]


@_kernel
def _break_ties(
    table: LeagueTable, plan: _Plan, work: _Work, pairs: Ints, is_higher: Bools
) -> None:
    for season in range(len(is_higher)):
        _settle_divisions(table, plan, work, season)
        work.order[0], work.order[1] = pairs[0, season], pairs[1, season]
        # A literal place would make numba compile `_rank` a second time.
        _rank(table, plan, work, season, plan.groups[0, 0], len(pairs))
        is_higher[season] = work.order[0] == pairs[0, season]


@_inlined
def _settle_divisions(table: LeagueTable, plan: _Plan, work: _Work, season: int) -> None:
    """Begin a season: find each division's winner, and the teams with a protected seed."""
    for team in range(len(work.order)):
        work.share[team] = table.share[team, season]
        work.is_winner[team] = work.is_protected[team] = False
    for division in range(len(plan.divisions)):
        start, stop = plan.divisions[division, 0], plan.divisions[division, 1]
        leaders = _gather_leaders(work, start, stop)
        if leaders > 1:
            _rank(table, plan, work, season, start, start + leaders)
        work.is_winner[work.order[start]] = True
        work.is_protected[work.order[start]] = plan.protected_seeds > 0
        if plan.protected_seeds and plan.protected_per_division > 1:
            _rank(table, plan, work, season, _line_up(work, start, stop), stop)
            for place in range(start, min(start + plan.protected_per_division, stop)):
                work.is_protected[work.order[place]] = True


@_inlined
def _gather_leaders(work: _Work, start: int, stop: int) -> int:
    """Put the teams with a division's best record in its first places, and count them."""
    best = work.share[start]
    for team in range(start, stop):
        best = max(best, work.share[team])
    leaders = 0
    for team in range(start, stop):
        work.order[start + leaders] = team
        leaders += int(work.share[team] == best)
    return leaders


@_inlined
def _line_up(work: _Work, start: int, stop: int) -> int:
    """List some teams with the protected ones first, and give the place after those."""
    first_other = start
    for team in range(start, stop):
        work.order[first_other] = team
        first_other += int(work.is_protected[team])
    place = first_other
    for team in range(start, stop):
        work.reason[team] = NO_TIE
        if not work.is_protected[team]:
            work.order[place] = team
            place += 1
    return first_other


@_kernel
def _rank(table: LeagueTable, plan: _Plan, work: _Work, season: int, start: int, stop: int) -> None:
    """Order some places by record. When a step splits a tie, each part starts the steps again."""
    for place in range(start, stop):
        work.key[place] = work.share[work.order[place]]
    _split(work, start, stop)
    while start < stop - 1:
        end = start + 1
        while end < stop and work.is_level[end]:
            end += 1
        if end == start + 1:
            start = end
            continue
        for turn in range(plan.steps.shape[1]):
            step = plan.steps[int(end - start > 2), turn]
            _score(table, plan, work, season, start, end, step)
            if _split(work, start, end):
                for place in range(start, end):
                    work.reason[work.order[place]] = step
                break


@_inlined
def _split(work: _Work, start: int, stop: int) -> bool:
    """Sort places by falling key and mark those left level. Say whether any came apart."""
    order, key = work.order, work.key
    for place in range(start + 1, stop):
        team, value, gap = order[place], key[place], place
        while gap > start and key[gap - 1] < value:
            order[gap], key[gap] = order[gap - 1], key[gap - 1]
            gap -= 1
        order[gap], key[gap] = team, value
    for place in range(start + 1, stop):
        work.is_level[place] = key[place] == key[place - 1]
    return stop > start and bool(key[start] != key[stop - 1])


@_kernel
def _score(
    table: LeagueTable, plan: _Plan, work: _Work, season: int, start: int, stop: int, step: int
) -> None:
    """Set the key of each tied team to its value in one step."""
    if step == SETTLED_TIE:
        _score_settled_tie(plan, work, start, stop)
        return
    rivals = _list_rivals(table, plan, work, season, start, stop, step)
    for place in range(start, stop):
        team = work.order[place]
        if step == DIVISION_WINNER:
            work.key[place] = work.is_winner[team]
            continue
        won, lost = 0, 0
        for index in range(rivals):
            won += table.beat[team, work.rivals[index], season]
            lost += table.beat[work.rivals[index], team, season]
        if step < HEAD_TO_HEAD_POINTS:
            work.key[place] = won / (won + lost) if won + lost else 0.5
        elif step == LOT:
            work.key[place] = table.lots[team, season] + team / len(work.order)
        else:
            points, variance = table.win_margin * (won - lost) / WIN, 0.0
            for index in range(rivals):
                rival = work.rivals[index]
                points += table.points[team, rival, min(season, table.points.shape[2] - 1)]
                variance += table.points_variance[team, rival]
            luck = (table.lots[team, season] - _LOT_MEAN) / _LOT_SPREAD
            work.key[place] = points + luck * np.sqrt(variance)


@_kernel
def _score_settled_tie(plan: _Plan, work: _Work, start: int, stop: int) -> None:
    """It separates the teams only if every pair of them was put in order."""
    pairs = 0.0
    for place in range(start, stop):
        work.key[place] = 0
        for other in range(start, stop):
            work.key[place] += plan.was_put_above[work.order[place], work.order[other]]
        pairs += work.key[place]
    if 2 * pairs < (stop - start) * (stop - start - 1):
        for place in range(start, stop):
            work.key[place] = 0


@_inlined
def _list_rivals(
    table: LeagueTable, plan: _Plan, work: _Work, season: int, start: int, stop: int, step: int
) -> int:
    """List the opponents that a step counts for these tied teams, and say how many."""
    if step in (HEAD_TO_HEAD, HEAD_TO_HEAD_POINTS):
        for place in range(start, stop):
            work.rivals[place - start] = work.order[place]
        return stop - start
    if step in (DIVISION_WINNER, LOT):
        return 0
    conference, division = plan.conference[work.order[start]], plan.division[work.order[start]]
    if step == DIVISION_RECORD:
        for place in range(start, stop):
            if division < 0 or plan.division[work.order[place]] != division:
                return 0
    rivals = 0
    for team in range(len(work.order)):
        is_own = plan.conference[team] == conference
        if step == DIVISION_RECORD:
            counts = plan.division[team] == division
        elif step == CONFERENCE_RECORD:
            counts = is_own
        elif step == WINNING_TEAMS:
            lead = 0
            for other in range(len(work.order)):
                lead += table.beat[team, other, season] - table.beat[other, team, season]
            counts = lead >= 0
        elif step == POINTS:
            counts = True
        else:
            counts = is_own == (step == OWN_CONTENDERS) and _is_contender(plan, work, team)
        work.rivals[rivals] = team
        rivals += int(counts)
    return rivals


@_inlined
def _is_contender(plan: _Plan, work: _Work, team: int) -> bool:
    """In a playoff place by record alone, ties included."""
    ahead, conference = 0, plan.conference[team]
    for other in range(plan.conferences[conference, 0], plan.conferences[conference, 1]):
        ahead += int(work.share[other] > work.share[team])
    return ahead < plan.contenders

"""Where a season stands on one day: all that a simulation takes as given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from courtrank.transforms.arrays import Bools, Ints, day_date
from courtrank.transforms.errors import InputError
from courtrank.transforms.league import League
from courtrank.transforms.season import REGULAR, Season
from courtrank.transforms.simulation.eligibility import (
    field_on,
    why_no_odds,
    why_unready,
)
from courtrank.transforms.simulation.field import WIN, Field, LeagueTable
from courtrank.transforms.simulation.real_seeding import Pins, by_record, pin_seeds, with_pins
from courtrank.transforms.simulation.replay import Game, Replay, SeriesKey, gather_games, stage_of
from courtrank.transforms.simulation.schedule import NO_FIXTURES, Fixtures, remaining_games
from courtrank.transforms.simulation.tiebreaks import seed_teams
from courtrank.transforms.simulation.tournament import Tournament

# A seed that is the same in this many drawings of lots does not depend on one.
TRIAL_LOTS = 64
# Assumed postseason games that have no fixture: each a winner, and perhaps its opponent, as
# indexes into the season's teams.
Unlisted = Sequence[Sequence[int]]


@dataclass(frozen=True)
class StartingPoint:
    field: Field
    day: int
    table: LeagueTable  # the real results, as one season
    fixtures: Fixtures
    assumed: Ints  # by fixture: 1 if the home side must win, -1 if it must lose, else 0
    pins: Pins
    holders: Bools  # by place and team: who may yet get that seed
    can_win_division: Bools  # by team
    can_lose_division: Bools
    possible: Replay

    @cached_property
    def final_order(self) -> Ints | None:
        """By place: the team, once nothing is left to decide in the regular season."""
        is_final = not self.fixtures.game.size and self.holders.sum() == len(self.field)
        is_final &= not (self.can_win_division & self.can_lose_division).any()
        return self.holders.argmax(axis=1) if is_final else None


def starting_point_on(
    season: Season, league: League, day: int, assume: Mapping[int, bool], unlisted: Unlisted = ()
) -> StartingPoint:
    field = field_on(season, league, day)
    if field is None or why_unready(field, league, day):
        raise InputError(why_no_odds(season, league, day))
    return starting_point(field, league, day, assume, unlisted)


def starting_point(
    field: Field, league: League, day: int, assume: Mapping[int, bool], unlisted: Unlisted = ()
) -> StartingPoint:
    """For a day that is known to have odds."""
    season = field.season
    table, real = field.table(np.array([day])), gather_games(field, day, {})
    calendar, is_seeded = league.calendar(season.year), isinstance(field, Tournament)
    fixtures = NO_FIXTURES if is_seeded else remaining_games(field, calendar, day, bool(real))
    _check_assumptions(field, day, fixtures, assume)
    assumed = np.zeros_like(fixtures.game)
    for game, home_wins in assume.items():
        assumed[fixtures.game == game] = 1 if home_wins else -1
    pins = dict(enumerate(range(len(field)))) if is_seeded else _pins(field, table, day, bool(real))
    if pins is None:
        raise InputError(why_no_odds(season, league, day))
    holders, can_win, can_lose = _possible_seeds(field, table, fixtures, assumed, pins)
    may_hold = [frozenset(np.flatnonzero(row).tolist()) for row in holders]
    games = gather_games(field, day, assume) if assume else real
    replay = partial(Replay, field, day, may_hold, table=None if fixtures.game.size else table)
    for sides in unlisted:
        games = _with_assumed_win(field, day, games, replay(games), sides)
    possible = replay(games)
    if possible.strays:
        teams = " and ".join(field.codes[team] for team in sorted(possible.strays[0][1]))
        raise InputError(
            f"On {day_date(day)} it is not yet known that {teams} meet in the postseason. "
            "Choose a later date, or assume the games that lead there too."
        )
    return StartingPoint(
        field, day, table, fixtures, assumed, pins, holders, can_win, can_lose, possible
    )


def _with_assumed_win(
    field: Field, day: int, games: dict[SeriesKey, list[Game]], replay: Replay, sides: Sequence[int]
) -> dict[SeriesKey, list[Game]]:
    number = {int(member): team for team, member in enumerate(field.members)}
    teams = [number.get(side, -1) for side in sides]
    if (found := replay.coming_match(teams)) is None:
        names = " and ".join(field.season.codes[side] for side in sides)
        raise InputError(
            f"--assume matches no game after {day_date(day)}: none is listed for {names}, and no "
            "such postseason matchup is known yet."
        )
    key = stage_of(found[0]), frozenset(found[1])
    return games | {key: [*games.get(key, []), Game(day + 1, teams[0], None)]}


def _pins(field: Field, table: LeagueTable, day: int, has_begun: bool) -> Pins | None:
    if not has_begun:
        return {}
    guesses = seed_teams(field, table).order[:, 0], by_record(field, table)
    found = (pin_seeds(field, table, day, guess) for guess in guesses)
    return next((pins for pins in found if pins is not None), None)


def _check_assumptions(
    field: Field, day: int, fixtures: Fixtures, assume: Mapping[int, bool]
) -> None:
    season = field.season
    for game in assume:
        if not 0 <= game < len(season.day):
            raise InputError(f"The {season.year} season has no game number {game}.")
        is_postseason = field.series_stage[game] != REGULAR
        if game not in fixtures.game and not (is_postseason and season.is_coming(day)[game]):
            away, home = season.codes[season.away[game]], season.codes[season.home[game]]
            raise InputError(
                f"{away} at {home} on {day_date(season.day[game])} is not among the games left "
                f"to simulate after {day_date(day)}. Assume a later game that counts."
            )


def _possible_seeds(
    field: Field, table: LeagueTable, fixtures: Fixtures, assumed: Ints, pins: Pins
) -> tuple[Bools, Bools, Bools]:
    """Who may take each place, who may win its division, and who may fail to.

    It rules out only what no results and no drawing of lots could give.
    """
    rivals = _rivals_above(field, table, fixtures, assumed[:, None])
    best, worst = (bound[:, 0] for bound in _seeds_between(field, *rivals))
    is_above, may_be_above = (each[:, :, 0] for each in rivals)
    holders: Bools = (best <= field.seed[:, None]) & (field.seed[:, None] <= worst)
    if not all(holders[place, team] for team, place in pins.items()):
        holders[:] = True  # real matchups have overruled the records
    holders &= np.equal.outer(field.group, field.group)
    is_mate = np.equal.outer(field.division, field.division)
    can_win = (field.division >= 0) & ~(is_above & is_mate).any(axis=1)
    can_lose = (field.division < 0) | (may_be_above & is_mate).any(axis=1)
    certain = pins
    if not fixtures.game.size and (len(pins) < len(field) or field.divisions):
        lots = np.random.default_rng(0).integers(2**16, size=(len(field), TRIAL_LOTS))
        trials = table._replace(
            share=table.share.repeat(TRIAL_LOTS, axis=1),
            lots=lots.astype(np.uint16),
        )
        order, _, is_winner = seed_teams(field, trials)
        order = with_pins(order, pins)
        is_same = (order == order[:, :1]).all(axis=1)
        certain = {order[place, 0]: place for place in np.flatnonzero(is_same).tolist()}
        can_win[:], can_lose[:] = is_winner.any(axis=1), ~is_winner.all(axis=1)
    teams, places = list(certain), list(certain.values())
    holders[places] = holders[:, teams] = False
    holders[places, teams] = True
    return holders, can_win, can_lose


def seed_bounds(
    field: Field, table: LeagueTable, fixtures: Fixtures, assumed: Ints
) -> tuple[Ints, Ints]:
    """By team and case: a best and a worst seed. `assumed` goes by fixture and case."""
    return _seeds_between(field, *_rivals_above(field, table, fixtures, assumed))


def _rivals_above(
    field: Field, table: LeagueTable, fixtures: Fixtures, assumed: Ints
) -> tuple[Bools, Bools]:
    """By team, rival in its group and case: who must finish higher, and who may.

    These come from each team winning or losing every game left.
    """
    left = np.bincount(np.append(fixtures.home, fixtures.away), minlength=len(field))[:, None]
    won, lost = np.zeros((2, len(field), assumed.shape[1]), np.int64)
    game, case = np.nonzero(assumed)
    sides = np.array([fixtures.home[game], fixtures.away[game]])
    winners, losers = np.where(assumed[game, case] > 0, sides, sides[::-1])
    np.add.at(won, (winners, case), 1)
    np.add.at(lost, (losers, case), 1)
    so_far = table.beat.sum(axis=1)
    total = so_far + table.beat.sum(axis=0) + WIN * left
    low, high = (
        field.share(so_far + WIN * more, total, table.draws) for more in (won, left - lost)
    )
    is_rival = (np.equal.outer(field.group, field.group) & ~np.eye(len(field), dtype=bool))[
        ..., None
    ]
    return is_rival & (low > high[:, None]), is_rival & (high >= low[:, None])


def _seeds_between(field: Field, is_above: Bools, may_be_above: Bools) -> tuple[Ints, Ints]:
    best, worst = 1 + is_above.sum(axis=1), 1 + may_be_above.sum(axis=1)
    protected = field.rules.protected_per_division
    for teams in field.divisions if field.rules.protected_seeds else ():
        is_own = (field.division == field.division[teams[0]])[:, None]
        is_rival = ~is_own & (field.group == field.group[teams[0]])[:, None]
        # A protected team may pass better records, to its own gain and the others' loss.
        best[is_own & (is_above[:, teams].sum(axis=1) < protected)] = 1
        worst += is_rival * (protected - may_be_above[:, teams].sum(axis=1)).clip(0)
    return best, worst

"""The regular-season games still to play on a day, with unlisted ones made up."""

from typing import NamedTuple

import numpy as np

from courtrank.transforms.arrays import Bools, Ints, day_number
from courtrank.transforms.league import Calendar
from courtrank.transforms.models.forecast import UNLISTED
from courtrank.transforms.season import REGULAR
from courtrank.transforms.simulation.field import Field


class Fixtures(NamedTuple):
    game: Ints  # an index into the season's arrays, or UNLISTED
    home: Ints
    away: Ints
    day: Ints
    is_neutral: Bools


NO_FIXTURES = Fixtures._make(np.zeros(0, kind) for kind in (*[np.int64] * 4, np.bool_))


def listed_games(field: Field, day: int) -> Bools:
    """By game of the season: on the regular schedule that the rules in force knew of.

    A postponed game can be listed on its first date and again on its new one. So a game whose
    date has passed with no result is left out, if both of its teams have too many.
    """
    season, last, (home, away) = field.season, field.rules.fixtures_through, field.sides
    is_listed: Bools = season.stage == REGULAR
    if last:
        is_listed &= season.day <= day_number(last)
    missing, is_past = games_missing(field, is_listed), season.day <= max(day, season.days[-1])
    for game in np.flatnonzero(is_listed & ~season.is_played & is_past):
        if max(missing[home[game]], missing[away[game]]) < 0:
            is_listed[game] = False
            missing[[home[game], away[game]]] += 1
    return is_listed


def games_listed(field: Field, is_listed: Bools) -> Ints:
    """By team."""
    teams = np.concatenate([side[is_listed] for side in field.sides])
    return np.bincount(teams[teams >= 0], minlength=len(field))


def games_missing(field: Field, is_listed: Bools) -> Ints:
    """By team: the season's length less its listed games."""
    length = [field.rules.team_games.get(code, field.rules.games) for code in field.codes]
    return np.array(length, np.int64) - games_listed(field, is_listed)


def remaining_games(
    field: Field, calendar: Calendar, day: int, has_postseason_begun: bool
) -> Fixtures:
    """Later games and, before the postseason, earlier ones with no result and unlisted ones."""
    season, (home, away) = field.season, field.sides
    is_listed = listed_games(field, day)
    missing = games_missing(field, is_listed)
    is_put_off = ~season.is_played & (not has_postseason_begun)
    games = np.flatnonzero(is_listed & ((season.day > day) | is_put_off))
    games = games[np.argsort(home[games], kind="stable")]  # a host's runs then stay in the cache
    if has_postseason_begun or (calendar.regular_end and day >= day_number(calendar.regular_end)):
        missing[:] = 0
    hosts, guests = _make_up(field, home[is_listed], away[is_listed], missing)
    days = np.maximum(season.day[games], day + 1)
    added = np.ones(len(hosts), np.int64)
    return Fixtures(
        game=np.append(games, added * UNLISTED),
        home=np.append(home[games], hosts),
        away=np.append(away[games], guests),
        day=np.append(days, added * (int(days.mean()) if days.size else day + 1)),
        is_neutral=np.append(season.is_neutral[games], added == 0),
    )


def _make_up(field: Field, home: Ints, away: Ints, missing: Ints) -> Ints:
    """Hosts and guests. The team that lacks the most meets the one it has seen least, in turn.

    Always taking that team leaves nobody short whenever some pairing would. A meeting across
    conferences counts double, as a schedule has half as many of them.
    """
    hosted = np.zeros((len(field), len(field)), np.int64)
    np.add.at(hosted, (home, away), 1)
    missing, pairs = np.maximum(missing, 0), []
    while np.count_nonzero(missing) > 1:
        team = int(missing.argmax())
        weight = 1 + (field.conference != field.conference[team])
        seen = np.where(missing > 0, (hosted[team] + hosted[:, team]) * weight, np.inf)
        seen[team] = np.inf
        rival = int(np.lexsort((-missing, seen))[0])
        host, guest = sorted((team, rival), key=lambda t: hosted[t].sum() - hosted[:, t].sum())
        hosted[host, guest] += 1
        missing[[host, guest]] -= 1
        pairs.append((host, guest))
    return np.array(pairs, np.int64).reshape(-1, 2).T

"""What each team's own regular-season results add up to, on every day at once."""

import re
from typing import NamedTuple

import numpy as np

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.season import REGULAR, Season
from courtrank.transforms.simulation.rules import TablePoints

RECENT_GAMES = 10
_NO_CONFERENCE = re.compile(r"(?i)(.* )?ind(ep|ependents?)?\.?|")


class Streaks(NamedTuple):
    """By day and team."""

    kind: Ints  # 0 for wins, 1 for losses and 2 for draws
    length: Ints  # 0 where there is none, or it is not known


def regular_results(season: Season) -> Bools:
    return season.is_played & np.equal(season.stage, REGULAR)


def conference_records(season: Season) -> Floats:
    """By kind of result, day and team. They are NaN for a team with no conference."""
    names = np.array([team.conference or "" for team in season.teams])
    has_one = np.array([not _NO_CONFERENCE.fullmatch(name) for name in names.tolist()])
    is_inside = (names[season.home] == names[season.away]) & ~season.is_non_conference
    return np.where(has_one, season.record(regular_results(season) & is_inside), np.nan)


def table_points(record: Ints, worth: TablePoints) -> Ints:
    """By day and team, from a `record` by kind of result, day and team."""
    return np.tensordot([worth.win, worth.loss, worth.per_draw], record, axes=1)


def points_scored(season: Season) -> Floats:
    """For and against, by day and team; NaN from a team's first game that has only a winner.

    Such a game is stored as 1-0. A forfeit with a recorded score counts, as it does in a tiebreak.
    """
    has_no_score = np.isnan(season.margin) & (season.home_score + season.away_score <= 1)
    home, away = np.where(has_no_score, np.nan, [season.home_score, season.away_score])
    games = regular_results(season)
    return np.array([season.cumulative(games, home, away), season.cumulative(games, away, home)])


def recent_records(record: Ints) -> Floats:
    """The last ten games of a `record`, which is by kind of result, day and team.

    Games of one day have no order, so it is NaN where the ten begin inside a day of mixed results.
    """
    played = record.sum(axis=0)
    older = np.maximum(played - RECENT_GAMES, 0)
    # The day of the last older game. Offsets make one sorted list of all the teams' counts.
    days, teams = played.shape
    team = np.arange(teams)
    offset = team * (played.max(initial=0) + 1)
    edge = np.searchsorted((played + offset).T.ravel(), older + offset) - team * days
    then = record[:, edge, team]
    that_day, spill = then - record[:, np.maximum(edge - 1, 0), team], played[edge, team] - older
    is_mixed = (spill > 0) & (np.count_nonzero(that_day, axis=0) > 1)
    return np.where(is_mixed, np.nan, record - then + spill * (that_day > 0))


def streaks(record: Ints) -> Streaks:
    """A streak that may have begun inside a day of mixed results is not known."""
    daily = np.diff(record, axis=1, prepend=0)
    is_broken = daily < daily.sum(axis=0)
    last_break = np.maximum.accumulate(is_broken * np.arange(record.shape[1])[:, None], axis=1)
    length = record - np.take_along_axis(record, last_break, axis=1)
    length[np.take_along_axis(daily, last_break, axis=1) > 0] = 0
    return Streaks(length.argmax(axis=0), length.max(axis=0))

"""Who belongs to a league in a season, going by its schedule, where nothing says so outright."""

from typing import NamedTuple

import numpy as np

from courtrank.transforms.arrays import Bools, Ints

# A full schedule is as long as that of the team at this quantile.
FULL_QUANTILE = 0.9
# By this many games every member has had some at home. Two thirds of last season's will do instead,
# but never fewer than the second number, since only a part of that season may be loaded.
TELLING_GAMES, FEWEST_TELLING_GAMES = 20, 10
VISITOR_SHARE = 0.9  # of its games on the other team's floor
# A league with no `full_schedule_share` needs this share of its teams to look like outsiders.
USUAL_SHARE, EVIDENT_OUTSIDERS = 0.5, 0.1


class Schedule(NamedTuple):
    """By team: its listed games, played or not, and those of them on the other team's floor."""

    games: Ints
    visits: Ints

    @classmethod
    def of(cls, home: Ints, away: Ints, is_neutral: Bools, teams: int) -> "Schedule":
        games = np.bincount(np.concatenate([home, away]), minlength=teams)
        return cls(games, np.bincount(away[~is_neutral], minlength=teams))

    @property
    def full(self) -> float:
        return float(np.quantile(self.games[self.games > 0], FULL_QUANTILE))


def members_by_schedule(
    schedule: Schedule, share: float | None, was_member: Bools, last: Schedule | None
) -> Bools:
    """Outsiders play few games, and visit. Last season's members stay until they look like that.

    `share` is the league's `full_schedule_share`, and `last` the schedule of the season before.
    """
    is_visitor = schedule.visits >= VISITOR_SHARE * schedule.games
    is_full = schedule.games >= (USUAL_SHARE if share is None else share) * schedule.full
    enough = max(2 * last.full / 3, FEWEST_TELLING_GAMES) if last else TELLING_GAMES
    is_telling = schedule.full >= enough
    if share is None:
        evidence = schedule if is_telling else last
        share = USUAL_SHARE if evidence and _has_outsiders(evidence) else 0
    if not share:
        return np.ones(len(is_full), np.bool_)
    if is_telling:
        return np.asarray(~is_visitor & (is_full | was_member))
    return np.asarray(was_member | is_full & ~is_visitor if last else is_full)


def is_too_early(schedule: Schedule, share: float | None) -> bool:
    """To tell members from outsiders, in a league that has both and no season before."""
    return bool(share) and schedule.full < TELLING_GAMES


def _has_outsiders(schedule: Schedule) -> bool:
    games, visits = (counts[schedule.games > 0] for counts in schedule)
    is_short = games < USUAL_SHARE * schedule.full
    return bool(
        schedule.full >= TELLING_GAMES
        and is_short.mean() >= EVIDENT_OUTSIDERS
        and visits[is_short].sum() >= VISITOR_SHARE * games[is_short].sum()
    )

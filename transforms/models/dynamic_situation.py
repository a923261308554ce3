"""What the schedule and the standings say about a game, beyond the two teams' strength."""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from courtrank.transforms.arrays import Floats, Ints
from courtrank.transforms.season import PLAYOFF, REGULAR, Season

Effect = Annotated[float, Meta(ge=-5, le=5)]
Stretch = Annotated[float, Meta(ge=0, le=5)]

REMATCH_DECAY = 0.96  # by day
LOSING_SHARE = 0.4  # about where a record stops leading anywhere
CLOSING_GAMES = 3
# A key is a team or a pair, times this, plus a day: sorted keys run by group and then by day.
_SPAN = 1 << 24


class Situation(Struct, frozen=True, forbid_unknown_fields=True):
    """Effects on a team's margin, in noise units, and factors on the gap in strength."""

    back_to_back: Effect  # it played the day before
    busy_week: Effect  # for each game in the six days before
    rematch: Effect  # it won the pair's last meeting; fades by day
    out_of_race: Effect  # it has a losing record, well into the season
    event_home: Effect  # for a home side, where both played someone else the day before
    playoff_home: Effect
    playoff_stretch: Stretch
    closing_stretch: Stretch  # in the last games of the regular season, when stars sit
    season_games: Annotated[int, Meta(ge=0)]  # 0 turns off `out_of_race` and `closing_stretch`


_NO_EFFECTS = Situation(0, 0, 0, 0, 0, 0, playoff_stretch=1, closing_stretch=1, season_games=0)


def situations(season: Season, settings: Situation) -> tuple[Floats, Floats]:
    """By game: the home side's shift and the stretch, from earlier days alone."""
    if settings == _NO_EFFECTS:
        return np.zeros(len(season.day)), np.ones(len(season.day))
    is_regular, is_playoff = season.stage == REGULAR, season.stage == PLAYOFF
    # A fixture that its date has passed by was never played, and tired no one.
    happens = season.is_played | (season.day > season.days[-1])
    happens = np.tile(happens & season.is_among_members, 2)
    keys = np.concatenate([season.home, season.away]) * _SPAN + np.tile(season.day, 2)
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    today, yesterday, week_ago, opening = (
        np.searchsorted(keys, keys - days) for days in (0, 1, 6, _SPAN // 2)
    )
    games = _running(happens[order] * 1.0)
    is_tired = np.empty(len(keys), np.bool_)
    is_tired[order] = games[today] > games[yesterday]
    effect = settings.back_to_back * is_tired[order]
    effect += settings.busy_week * (games[today] - games[week_ago])
    is_closing = np.zeros(len(keys))
    if settings.season_games:
        shares = np.concatenate([season.outcome, 1 - season.outcome])[order]
        wins, results = _running(np.nan_to_num(shares)), _running(1.0 - np.isnan(shares))
        record = (wins[today] - wins[opening] + 3) / (results[today] - results[opening] + 6)
        so_far = games[today] - games[opening]
        lateness = np.clip(5 * so_far / settings.season_games - 2.5, 0, 1)
        is_out = lateness / (1 + np.exp((record - LOSING_SHARE) / 0.03))
        effect += settings.out_of_race * is_out * np.tile(is_regular, 2)[order]
        is_closing[order] = so_far >= settings.season_games - CLOSING_GAMES
    by_side = np.empty_like(effect)
    by_side[order] = effect
    home_effect, away_effect = by_side.reshape(2, -1)
    last_result, days_since = _last_meeting(season)
    shift = home_effect - away_effect + settings.rematch * last_result * REMATCH_DECAY**days_since
    is_event = is_tired.reshape(2, -1).all(axis=0) & (days_since > 1)
    shift += settings.event_home * (is_event & ~season.is_neutral)
    shift += settings.playoff_home * (is_playoff & ~season.is_neutral)
    closing = is_closing.reshape(2, -1).mean(axis=0) * is_regular
    stretch = 1 + (settings.closing_stretch - 1) * closing
    return shift, np.where(is_playoff, settings.playoff_stretch, stretch)


def _running(values: Floats) -> Floats:
    """The total before each position, and after the last."""
    return np.concatenate([[0.0], values.cumsum()])


def _last_meeting(season: Season) -> tuple[Floats, Ints]:
    """By game: +1 if the home side won when the pair last met and −1 if it lost, and its age."""
    low, high = np.minimum(season.home, season.away), np.maximum(season.home, season.away)
    keys: Ints = (low * len(season.teams) + high) * _SPAN + season.day
    side = np.where(season.home == low, 1.0, -1.0)
    played = np.flatnonzero(season.is_played)
    played = played[np.argsort(keys[played], kind="stable")]
    # A first key of no pair stands for "never met": its age fades any result to nothing.
    met = np.concatenate([[-2 * _SPAN], keys[played]])
    results = _running(np.concatenate([[0.0], (side * (2 * season.outcome - 1))[played]]))
    end = np.searchsorted(met, keys)
    last = met[end - 1]
    last_days_results = results[end] - results[np.searchsorted(met, last)]
    return side * last_days_results, keys - last

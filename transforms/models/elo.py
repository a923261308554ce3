"""FiveThirtyEight's NBA Elo, the baseline for forecasts.

P(home wins) = 1 ÷ (1 + 10^(−edge ÷ 400)), and a game moves each side by
K × (result − P) × (|margin| + 3)^0.8 ÷ (7.5 + 0.006 × the winner's edge).

FiveThirtyEight, "How we calculate NBA Elo ratings".
"""

import math
from collections.abc import Mapping
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct

from courtrank.transforms.arrays import Floats, Ints
from courtrank.transforms.compiling import compiled
from courtrank.transforms.models.interface import Fit, Inputs, Model
from courtrank.transforms.models.scale import Scale, points_per_unit
from courtrank.transforms.season import Season, digest

LOGIT_PER_POINT = math.log(10) / 400
MOST_CACHED_SEASONS = 4_096
# Ratings enter a new season rounded, so that an old correction dies out instead of only fading.
CARRIED_DECIMALS = 5

# Each season's final ratings by lineage, under a hash of all that led to them. Without it,
# fitting every season of a league would replay its history once for each.
_closing_ratings: dict[bytes, Mapping[str, float]] = {}


class Parameters(Struct, frozen=True, forbid_unknown_fields=True):
    k: Annotated[float, Meta(gt=0)]
    home_edge: float
    carry_over: Annotated[float, Meta(ge=0, le=1)]
    mean: float
    expansion: float
    usual_margin: Annotated[float, Meta(gt=0)]  # stands in where only the winner is known
    rescale_margins: bool  # stretch another sport's margins so that they average `usual_margin`
    points: Scale


def fit(inputs: Inputs, settings: Parameters) -> Fit:
    season = inputs.season
    ratings = _play(season, _carried(inputs.earlier, settings), settings)
    known = season.is_known
    mean = (ratings * known).sum(axis=1) / np.maximum(known.sum(axis=1), 1)
    each_day = np.ones(len(season.days))
    rating = np.where(known, ratings - mean[:, None], np.nan)
    home_advantage = settings.home_edge * each_day
    return Fit(
        rating=rating,
        home_advantage=home_advantage,
        is_regularized=np.zeros(len(season.days), np.bool_),
        points_per_unit=points_per_unit(season, rating, home_advantage, settings.points),
        logit_per_unit=LOGIT_PER_POINT * each_day,
    )


def memory(inputs: Inputs, settings: Parameters) -> bytes:
    carried = _carried(inputs.earlier, settings)
    ratings = digest(msgspec.json.encode(carried, order="sorted") if carried else b"")
    return digest(ratings, inputs.season.roster_digest)


def _history_digest(seasons: tuple[Season, ...]) -> bytes:
    return digest(*[s.result_digests[-1] + s.roster_digest for s in seasons])


def _carried(earlier: tuple[Season, ...], settings: Parameters) -> Mapping[str, float]:
    """The last season's final ratings, replaying only the seasons that no call has yet seen."""
    salt, unseen = msgspec.json.encode(settings), []
    closing: Mapping[str, float] = {}
    for count in range(len(earlier), 0, -1):
        key = salt + _history_digest(earlier[:count])
        if closing := _closing_ratings.get(key, {}):
            break
        unseen.append((key, earlier[count - 1]))
    if len(_closing_ratings) > MOST_CACHED_SEASONS:
        _closing_ratings.clear()
    for key, season in reversed(unseen):
        final = (_play(season, closing, settings)[-1].round(CARRIED_DECIMALS) + 0.0).tolist()
        played = np.flatnonzero(season.has_played[-1])
        closing = _closing_ratings[key] = {season.teams[i].lineage: final[i] for i in played}
    return closing


def _play(season: Season, carried: Mapping[str, float], settings: Parameters) -> Floats:
    """By day and team: Elo less the long-run mean."""
    last = np.array([carried.get(team.lineage, np.nan) for team in season.teams])
    newcomer = settings.expansion - settings.mean if carried else 0.0
    opening = np.nan_to_num(settings.carry_over * last, nan=newcomer)
    games = season.counts
    row = season.day[games] - season.days[0]
    margin = _margins(np.abs(season.margin[games]), row, settings)
    return _update_daily(
        np.tile(opening, (len(season.days), 1)),
        row,
        season.home[games],
        season.away[games],
        np.where(season.is_neutral[games], 0.0, settings.home_edge),
        season.outcome[games],
        settings.k * (margin + 3) ** 0.8,
    )


def _margins(size: Floats, row: Ints, settings: Parameters) -> Floats:
    """Winning margins on basketball's scale, going by the season's games through each one's day."""
    if settings.rescale_margins:
        day_end = np.searchsorted(row, row, side="right") - 1
        total, count = np.nancumsum(size)[day_end], np.cumsum(~np.isnan(size))[day_end]
        size = size * settings.usual_margin * count / np.maximum(total, 1)
    return np.nan_to_num(size, nan=settings.usual_margin)


@compiled()
def _update_daily(
    ratings: Floats,
    row: Ints,
    home: Ints,
    away: Ints,
    home_edge: Floats,
    outcome: Floats,
    stake: Floats,
) -> Floats:
    """A day's games all start from the day before, so their order does not matter."""
    game = 0
    for day in range(1, len(ratings)):
        for team in range(ratings.shape[1]):
            ratings[day, team] = ratings[day - 1, team]
        while game < len(row) and row[game] == day:
            edge = ratings[day - 1, home[game]] - ratings[day - 1, away[game]] + home_edge[game]
            surprise = outcome[game] - 1 / (1 + math.exp(-LOGIT_PER_POINT * edge))
            # The floor is far beyond any NBA upset; without it a huge one would divide by zero.
            damping = max(7.5 + 0.006 * edge * (2 * outcome[game] - 1), 1.5)
            ratings[day, home[game]] += stake[game] * surprise / damping
            ratings[day, away[game]] -= stake[game] * surprise / damping
            game += 1
    return ratings


MODEL = Model("elo", "Elo points", 2, Parameters, fit, memory)

"""What a rating unit is worth, in points and as a forecast, from the games played so far."""

from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.compiling import compiled
from courtrank.transforms.models.win_matrix import Slots, venues
from courtrank.transforms.season import Season

Positive = Annotated[float, Meta(gt=0, le=1e6)]
# With fewer games than this beyond the number of unknowns, residuals say little about the noise.
FEWEST_SPARE_GAMES = 10
# σ(1.702 z) is within 0.01 of the normal curve's Φ(z) everywhere.
LOGIT_PER_DEVIATION = 1.702
# About this much of the spread of margins is left once ratings have explained what they can.
NOISE_SHARE = 0.88


class Scale(Struct, frozen=True, forbid_unknown_fields=True):
    slope: Positive  # points per rating unit, where margins are of the typical size
    typical_margin: Positive  # that size, as a root mean square
    games: Positive  # the weight of `slope` against the season's own games


class EdgeSums(NamedTuple):
    """By day, over the games so far. An edge is the home side's lead on that day's ratings."""

    squares: Floats
    products: Floats  # of edge and result
    at_home: Floats  # of the edges in games with a home side


def points_per_unit(season: Season, rating: Floats, home_advantage: Floats, scale: Scale) -> Floats:
    """By day: the least-squares slope of margins so far on that day's fitted differences.

    It is shrunk toward the configured slope, which is first resized to this league's margins.
    """
    games = season.counts & ~np.isnan(season.margin)
    count = running_total(season, games, np.ones(len(games)))
    # The 1 keeps a run of draws from resizing the slope to nothing.
    squares = np.maximum(running_total(season, games, season.margin**2), 1)
    size = np.sqrt(squares / np.maximum(count, 1)) / scale.typical_margin
    expected = scale.slope * size ** (count / (count + 2))
    weight = scale.games * (scale.typical_margin / scale.slope / 2) ** 2
    sums = edge_sums(season, games, season.margin, rating, home_advantage)
    slope = (sums.products + weight * expected) / (sums.squares + weight)
    return np.maximum(slope, expected / 10)  # a better team is never worth fewer points


def points_per_logit(season: Season) -> Floats:
    """By day: the margin that goes with one unit of log-odds, going by the margins so far."""
    games = season.counts & ~np.isnan(season.margin)
    squares = np.maximum(running_total(season, games, season.margin**2), 1)
    width = np.sqrt(squares / np.maximum(games_through(season, games), 1))
    return NOISE_SHARE * width / LOGIT_PER_DEVIATION


def noise_and_reliability(
    season: Season, games: Bools, result: Floats, explained: Floats, unknowns: Ints
) -> tuple[Floats, Floats]:
    """By day: the residuals' standard deviation, and how much of a fitted lead will last.

    The second is 1 − 1/F, the share of the explained sum of squares that noise would not explain,
    marked down while there are hardly more games than unknowns, when errors add up along chains.
    Both have floors, so that neither a perfect fit nor a useless one breaks a forecast.
    """
    count = games_through(season, games)
    total = np.maximum(running_total(season, games, result**2), 1)
    mean_square = total / np.maximum(count, 1)
    unknowns = np.clip(unknowns, 0, count)
    missing = np.maximum(FEWEST_SPARE_GAMES - (count - unknowns), 0)
    variance = (total - explained + missing * mean_square) / (count - unknowns + missing)
    variance = np.maximum(variance, mean_square / 100)
    reliability = 1 - variance * np.maximum(unknowns, 1) / np.maximum(explained, variance)
    reliability *= np.sqrt(1 - unknowns / np.maximum(count, 1))
    return np.sqrt(variance), np.maximum(reliability, 0.1)


def games_through(season: Season, games: Bools) -> Ints:
    """By day: how many of the chosen games have been played."""
    return np.searchsorted(season.day[games], season.days, side="right")


def running_total(season: Season, games: Bools, values: Floats) -> Floats:
    """By day: the sum of a value over the chosen games so far."""
    return np.concatenate([[0.0], values[games].cumsum()])[games_through(season, games)]


def edge_sums(
    season: Season, games: Bools, result: Floats, rating: Floats, home_advantage: Floats
) -> EdgeSums:
    sums = np.zeros((3, len(season.days)))
    home, away = (side[games].astype(np.uint32) for side in (season.home, season.away))
    venue = venues(season)[games]
    fitted = np.ascontiguousarray(rating), np.ascontiguousarray(home_advantage)
    _add_edges(games_through(season, games), home, away, venue, result[games], *fitted, sums)
    return EdgeSums(*sums)


@compiled()
def _add_edges(
    ends: Ints,
    home: Slots,
    away: Slots,
    venue: Floats,
    result: Floats,
    rating: Floats,
    home_advantage: Floats,
    sums: Floats,
) -> None:
    for day in range(len(ends)):
        squares = products = at_home = 0.0
        for game in range(ends[day]):
            edge = rating[day, home[game]] - rating[day, away[game]]
            edge += home_advantage[day] * venue[game]
            squares += edge * edge
            products += edge * result[game]
            at_home += edge * venue[game]
        sums[0, day], sums[1, day], sums[2, day] = squares, products, at_home

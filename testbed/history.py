"""How each real postseason went, read from its games and not from the packaged rules."""

from dataclasses import replace
from datetime import date

import numpy as np

from courtrank.transforms.arrays import day_number
from courtrank.transforms.season import PLAYOFF, REGULAR
from courtrank.transforms.simulation.knockout import knockout_series

# The NBA's playoff games that are in no series: tiebreaks, by date and winner, and a round robin.
TIEBREAKS = {
    1948: "03-23 CHS, 03-25 BLB",
    1950: "03-20 FTW, 03-21 MNL",
    1956: "03-15 SYR, 03-16 MNL",
    1957: "03-14 STL, 03-16 STL",
}
ROUND_ROBIN_END = date(1954, 3, 22)


def series_played(season):
    is_apart = _is_round_robin(season)
    for game in filter(None, TIEBREAKS.get(season.year, "").split(", ")):
        day = day_number(date.fromisoformat(f"{season.year}-{game[:5]}"))
        team = season.codes.index(game[6:])
        is_apart |= (season.day == day) & ((season.home == team) | (season.away == team))
    found = knockout_series(replace(season, stage=np.where(is_apart, REGULAR, season.stage)))
    return [s._replace(round=s.round + _shift(season, s)) for s in found]


def rounds_reached(season):
    """By team and round, with the title last. A bye counts as reaching its round."""
    furthest = np.zeros(len(season.teams), int)
    furthest[season.home[_is_round_robin(season)]] = 1
    for series in series_played(season):
        furthest[[series.winner, series.loser]] = series.round + 1, series.round
    return np.arange(furthest.max()) < furthest[:, None]


def _shift(season, series):
    """Rounds are counted back from the Finals, which misses a round robin and a late bye."""
    if season.year == 1950 and season.teams[series.winner].division == "Eastern":
        return -1  # Syracuse sat out the round before the Finals
    return int(season.year == ROUND_ROBIN_END.year)


def _is_round_robin(season):
    is_early = season.day <= day_number(ROUND_ROBIN_END)
    return is_early & (season.stage == PLAYOFF) & (season.year == ROUND_ROBIN_END.year)

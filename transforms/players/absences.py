"""The spells that players are reported to miss."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from courtrank.transforms.season import Season, digest

UNKNOWN = math.inf
# How far before the first loaded season's eve the summer is taken to begin.
SUMMER_DAYS = 120


class Absence(NamedTuple):
    first_day: int
    last_day: float  # or UNKNOWN
    player_id: str


def build_absences(spells: pl.DataFrame) -> list[Absence]:
    """From an ABSENCES frame, earliest first."""
    days = spells.select(pl.col("first_day", "last_day").cast(pl.Int64), "player_id")
    rows = {(first, UNKNOWN if last is None else last, who) for first, last, who in days.rows()}
    return sorted(map(Absence._make, rows))


def bearing_on(season: Season, last: Season | None, spells: Sequence[Absence]) -> list[Absence]:
    """Those that a snapshot of the season knows of. One of unknown length ends with its season."""
    summer = last.days[-1] if last else season.days[0] - SUMMER_DAYS
    return [
        spell
        for spell in spells
        if spell.first_day <= season.days[-1]
        and (spell.first_day > summer or season.days[0] <= spell.last_day < UNKNOWN)
    ]


def daily_digests(season: Season, spells: Sequence[Absence]) -> list[bytes]:
    """By snapshot day: a hash of the spells that had begun, which must come earliest first."""
    hashes, running, waiting = [], b"", list(reversed(spells))
    for day in season.days.tolist():
        while waiting and waiting[-1].first_day <= day:
            running = digest(running, repr(tuple(waiting.pop())).encode())
        hashes.append(running)
    return hashes

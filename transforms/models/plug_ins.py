"""Users' own models, which their packages register by entry point.

A plug-in is a function from a frame of games to a frame of ratings, in any unit. It is called for
each date with that season's results through that date, so it cannot look ahead.
"""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import polars as pl

from courtrank.transforms.arrays import Floats, day_date
from courtrank.transforms.errors import InputError
from courtrank.transforms.models.interface import Fit, Inputs, Model
from courtrank.transforms.models.learned_scale import fit_of_ratings
from courtrank.transforms.models.least_squares import NoParameters
from courtrank.transforms.schemas import STAGES
from courtrank.transforms.season import Season, digest

GROUP = "courtrank.models"


def plug_ins(taken: Collection[str]) -> list[Model]:
    """None is imported until it is fitted. One with an unusable name fails every fit, to say so."""
    models: dict[str, Model] = {}
    for entry in sorted(entry_points(group=GROUP), key=lambda entry: (entry.name, entry.value)):
        name, fit = entry.name.lower(), partial(_fit, entry)
        if name in taken or name in models or not re.fullmatch(r"[\w.-]+", name):
            name, fit = f"{name} of {entry.value}", partial(_refuse, name)
        models[name] = Model(name, "its own unit", _revision(entry), NoParameters, fit)
    return list(models.values())


def _refuse(name: str, *_: object) -> Fit:
    raise InputError(f"its name {name!r} is taken, or is not made of letters, digits, _ . and -")


def _revision(entry: EntryPoint) -> int:
    """A new release or an edit of the package's code gives the snapshots new versions."""
    sources: list[bytes] = []
    with suppress(OSError, ValueError, ImportError):  # the fit will say what is wrong
        if spec := find_spec(re.split(r"[.:]", entry.value)[0]):
            folders = spec.submodule_search_locations
            files = [f for folder in folders or () for f in sorted(Path(folder).rglob("*.py"))]
            sources = [file.read_bytes() for file in files or [Path(spec.origin or "")]]
    release = f"{entry.value} {entry.dist.version if entry.dist else ''}"
    return int.from_bytes(digest(release.encode(), *sources)[:6])


def _fit(entry: EntryPoint, inputs: Inputs, _: NoParameters) -> Fit:
    try:
        rate = entry.load()
    except (Exception, SystemExit) as error:
        raise InputError(f"{entry.value} cannot be imported: {error!r}") from None
    season = inputs.season
    games, rating = _games(season), np.full(season.has_played.shape, np.nan)
    counts = np.searchsorted(season.day[season.counts], season.days, side="right")
    for row in np.flatnonzero(counts).tolist():
        if counts[row] == counts[row - 1]:
            rating[row] = rating[row - 1]
        else:
            rating[row] = _by_team(season, row, rate(games.head(counts[row])))
    return fit_of_ratings(season, rating)


def _games(season: Season) -> pl.DataFrame:
    codes = pl.Series(season.codes)
    columns = {
        "season": np.full(len(season.day), season.year, np.int32),
        "game_date": pl.Series(season.day.astype(np.int32)).cast(pl.Date),
        "stage": pl.Series(STAGES).gather(season.stage),
        "home": codes.gather(season.home),
        "away": codes.gather(season.away),
        "home_score": np.nan_to_num(season.home_score).astype(np.int64),
        "away_score": np.nan_to_num(season.away_score).astype(np.int64),
        "is_neutral": season.is_neutral,
        "has_margin": ~np.isnan(season.margin),
    }
    return pl.DataFrame(columns).filter(season.counts)


def _by_team(season: Season, row: int, given: object) -> Floats:
    """Centred on zero. A team that is left out, or null, has no rating."""
    when = f"for {day_date(season.days[row])}"
    if not isinstance(given, pl.DataFrame) or not {"team", "rating"} <= set(given.columns):
        raise InputError(f"{when} it did not return a Polars frame with `team` and `rating`")
    rated = dict(given.select(pl.col("team").cast(pl.String), pl.col("rating").cast(float)).rows())
    played = {season.codes[team]: team for team in np.flatnonzero(season.has_played[row])}
    if len(rated) < len(given):
        raise InputError(f"{when} it rated a team twice")
    rating = np.full(len(season.teams), np.nan)
    for code, value in rated.items():
        if code not in played:
            raise InputError(f"{when} it rated {code!r}, which is in none of the games")
        if value is not None and not abs(value) < 1e12:
            raise InputError(f"{when} it gave {code} a rating of {value}")
        rating[played[code]] = np.nan if value is None else value
    return rating if np.isnan(rating).all() else rating - np.nanmean(rating)

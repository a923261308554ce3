"""Users' own models, which their packages register by entry point.

A plug-in is a function from a frame of games to a frame of ratings, in any unit. It is called for
each date with that season's results through that date, so it cannot look ahead.
"""

import inspect
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from importlib.metadata import EntryPoint, entry_points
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
Rate = Callable[[pl.DataFrame], pl.DataFrame]


def plug_ins(taken: Collection[str]) -> list[Model]:
    """One that cannot be used is still a model, whose every fit fails and says why."""
    models: dict[str, Model] = {}
    for entry in sorted(entry_points(group=GROUP), key=lambda entry: (entry.name, entry.value)):
        name, rate = entry.name.lower(), _loaded(entry)
        if name in taken or name in models or not re.fullmatch(r"[\w.-]+", name):
            problem = f"its name {name!r} is taken, or is not made of letters, digits, _ . and -"
            name, rate = f"{name} of {entry.module}", partial(_fail, problem)
        fit = partial(_fit, rate)
        models[name] = Model(name, "its own unit", _revision(entry, rate), NoParameters, fit)
    return list(models.values())


def _loaded(entry: EntryPoint) -> Rate:
    try:
        rate: Rate = entry.load()
    except (Exception, SystemExit) as error:
        return partial(_fail, f"{entry.value} cannot be imported: {error!r}")
    return rate


def _fail(problem: str, _games: pl.DataFrame) -> pl.DataFrame:
    raise InputError(problem)


def _revision(entry: EntryPoint, rate: Rate) -> int:
    """A new release or an edit of the function's file gives the snapshots new versions."""
    source = b""
    with suppress(OSError, TypeError):  # it has no file
        source = Path(inspect.getfile(inspect.unwrap(rate))).read_bytes()
    release = f"{entry.value} {entry.dist.version if entry.dist else ''}"
    return int.from_bytes(digest(release.encode(), source)[:6])


def _fit(rate: Rate, inputs: Inputs, _: NoParameters) -> Fit:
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

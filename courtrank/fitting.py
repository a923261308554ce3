"""Fit a model on a frame of games, with no warehouse."""

import polars as pl

from courtrank.config.league_files import load_league
from courtrank.roles import ROLES
from courtrank.transforms.arrays import day_date
from courtrank.transforms.errors import InputError
from courtrank.transforms.games.editions import with_edition
from courtrank.transforms.games.settle import identify, settle
from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.models.registry import model_named, run
from courtrank.transforms.parsers.files.games import read_games
from courtrank.transforms.parsers.files.options import ReadOptions
from courtrank.transforms.schemas import STORED_LISTING
from courtrank.transforms.season import build_seasons
from courtrank.transforms.tables.ratings import dates, ranks, rating_columns


def fit(
    games: pl.DataFrame,
    model: str = ROLES.ratings,
    *,
    league: str | None = None,
    every_date: bool = False,
) -> pl.DataFrame:
    """Ratings from a frame with a date, two teams and two scores, named as for `import`.

    Gives the ratings after the last result, or with `every_date` those of each day. Name a
    `league`, such as "nba", to apply its teams, calendar and tuned parameters.
    """
    config, chosen = load_league((league or "games").lower()), model_named(model)
    options = ReadOptions(allows_draws=config.allows_draws)
    rows = read_games(pl.DataFrame(games), "the frame", options).rows
    rows = rows.with_columns(file_key=pl.lit(""), file_name=pl.lit("the frame"))
    listings = with_edition(STORED_LISTING.to_frame(), rows, number=1, follows=0, withdraws=[])
    seasons = build_seasons(settle(identify(listings, config), config), config)
    played = [year for year, season in seasons.items() if season.counts.any()] or list(seasons)
    frames = []
    for year in seasons if every_date else played[-1:]:
        season, inputs = seasons[year], Inputs.of(seasons, year)
        if not chosen.applies(inputs):
            raise InputError(f"{chosen.name} needs more than results. Import them to a warehouse.")
        fitted = run(chosen, inputs, config)
        columns = rating_columns(season, fitted, season.record(season.counts))
        day, team, *_ = (columns.pop(name) for name in ("day", "team", "scoring", "lineup"))
        ratings = pl.DataFrame(
            {
                "season": year,
                "as_of": dates(season.days[day]),
                "team": pl.Series(season.codes).gather(team),
                **columns | {"rank": ranks(columns["rank"])},
                "points": columns["rating"] * fitted.points_per_unit[day],
                "home_advantage": fitted.home_advantage[day],
                "is_regularized": fitted.is_regularized[day],
            },
            nan_to_null=True,
        )
        frames.append(ratings if every_date else ratings.filter(as_of=day_date(season.days[-1])))
    return pl.concat(frames)

"""Give every team one code a season, whatever each source or file calls it."""

from functools import cache

import polars as pl
from msgspec.structs import replace

from courtrank.transforms.games.identity import is_imported
from courtrank.transforms.games.names import fold, team_index
from courtrank.transforms.games.open_codes import with_open_codes
from courtrank.transforms.league import League, Team
from courtrank.transforms.schemas import SIDES, VOID_NOTE


def with_teams(listings: pl.DataFrame, league: League, standings: pl.DataFrame) -> pl.DataFrame:
    """Turn names into codes. A file's row that names no team, or one twice, gets a `problem`."""
    completed = with_source_teams(league, standings)
    listings = listings.with_columns(home_typed="home", away_typed="away")
    scraped = _without_void_games(listings.filter(~is_imported), league)
    filed = _without_void_games(listings.filter(is_imported), completed)
    if league.lists_all_teams:
        # From a source, a franchise's former name is a new team, such as a second Seattle.
        scraped = _with_codes(scraped, league, with_former_names=False)
        scraped = scraped.with_columns(problem=pl.lit(None, pl.String))
        rows = pl.concat([scraped, _with_codes(filed, completed, with_former_names=True)])
    else:
        rows = with_open_codes(pl.concat([scraped, filed]), league)
    is_alone = pl.col("home") == pl.col("away")
    alone = pl.when(is_alone).then(pl.format("'{}' plays itself.", "home"))
    return rows.with_columns(problem=pl.coalesce("problem", alone))


def _without_void_games(listing: pl.DataFrame, league: League) -> pl.DataFrame:
    listing = listing.filter(~pl.col("note").str.contains(f"(?i){VOID_NOTE}").fill_null(False))
    for year, calendar in league.seasons.items():
        for code in calendar.void_teams:
            names = [fold(s) for t in league.teams if t.code == code for s in (code, t.name)]
            is_void = pl.any_horizontal(pl.col(*SIDES).str.to_lowercase().is_in(names))
            listing = listing.filter((pl.col("season") != year) | ~is_void)
    return listing


def _with_codes(listing: pl.DataFrame, league: League, *, with_former_names: bool) -> pl.DataFrame:
    index = cache(lambda year: team_index(league, year, with_former_names=with_former_names))
    listed = cache(league.teams_in)
    spellings = pl.concat(listing.select("season", typed=s, name=f"{s}_name") for s in SIDES)
    found = []
    for year, typed, name in spellings.unique().iter_rows():
        is_code = typed in listed(year)  # most are, which spares building the season's index
        code = typed if is_code else index(year).find(typed) or index(year).find(name or "")
        problem = None if code else f"no team {typed!r} played in {year}.{index(year).hint(typed)}"
        found.append((year, typed, name, code or typed, problem))
    schema = pl.Schema({**spellings.schema, "code": pl.String(), "unknown": pl.String()})
    codes = pl.DataFrame(found, schema, orient="row")
    for side in SIDES:
        typed_as = ["season", side, f"{side}_name"]
        listing = (
            listing.join(codes, left_on=typed_as, right_on=spellings.columns, nulls_equal=True)
            .with_columns(pl.col("code").alias(side), problem=pl.coalesce("problem", "unknown"))
            .drop("code", "unknown")
        )
    return listing


def with_source_teams(league: League, standings: pl.DataFrame) -> League:
    """Complete the config's teams from scraped standings: new teams, and those gone."""
    extra, calendars = [], dict(league.seasons)
    for rows in standings.partition_by("season"):
        year = rows["season"][0]
        listed, calendar = league.teams_in(year), league.calendar(year)
        if gone := sorted(listed.keys() - set(rows["team"])):
            calendars[year] = replace(calendar, void_teams=(*calendar.void_teams, *gone))
        for code, name, conference, division in rows.select(
            "team", "name", "conference", "division"
        ).iter_rows():
            team = listed.get(code) or Team(code, name)
            if not (team.conference or team.division) and code not in calendar.void_teams:
                placed = replace(team, conference=conference, division=division)
                extra.append(replace(placed, first_season=year, last_season=year))
    return replace(league, teams=(*league.teams, *extra), seasons=calendars)

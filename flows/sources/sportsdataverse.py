"""Where sportsdataverse publishes each league's schedule and box scores."""

from urllib.parse import quote

import polars as pl

from courtrank.errors import MissingError
from courtrank.flows.sources.pages import Pages
from courtrank.transforms.league import League
from courtrank.transforms.parsers.sportsdataverse import parse_schedule

PATHS = {
    "nba": "/espn_nba_schedules/nba_schedule_{}.parquet",
    "wnba": "/espn_wnba_schedules/wnba_schedule_{}.parquet",
    "ncaam": "/espn_mens_college_basketball_schedules/mbb_schedule_{}.parquet",
    "ncaaw": "/espn_womens_college_basketball_schedules/wbb_schedule_{}.parquet",
}


def box_scores_path(league: League, season: int) -> str:
    return f"/espn_{quote(league.key, safe='')}_player_boxscores/player_box_{season}.parquet"


def read_season(pages: Pages, league: League, season: int) -> tuple[pl.DataFrame, None]:
    if league.key not in PATHS:
        raise MissingError(f"sportsdataverse has no league {league.key!r}.")
    path = PATHS[league.key].format(season)
    listing = pages.read(path, lambda content: parse_schedule(content, league, season))
    if listing.is_empty():
        raise MissingError(f"{path} lists no games yet.")
    # The files miss some neutral floors, such as 2020's, so the league's rules get their say.
    return listing.with_columns(is_neutral=pl.when("is_neutral").then(True)), None

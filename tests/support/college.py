"""College files from their bytes to a completed league, by the steps of a load."""

from functools import cache
from typing import NamedTuple

import polars as pl

from courtrank.config.league_files import load_league
from courtrank.transforms.games.aliases import team_aliases
from courtrank.transforms.games.editions import with_edition
from courtrank.transforms.games.settle import identify, settle
from courtrank.transforms.kinds import members
from courtrank.transforms.kinds.brackets import all_brackets, with_brackets
from courtrank.transforms.kinds.known import Known
from courtrank.transforms.kinds.season_teams import season_teams, with_season_teams
from courtrank.transforms.league import League
from courtrank.transforms.parsers.files.brackets import BRACKET
from courtrank.transforms.parsers.files.games import read_games
from courtrank.transforms.parsers.files.options import ReadOptions
from courtrank.transforms.parsers.sportsdataverse import parse_schedule
from courtrank.transforms.schemas import STORED_LISTING, conform
from testbed.shared import shared

packaged = cache(load_league)


class Loaded(NamedTuple):
    league: League
    games: pl.DataFrame
    known: Known
    brackets: pl.DataFrame

    def members(self, year):
        teams = self.league.teams_in(year).values()
        return {team.code: team.conference for team in teams if team.is_member}


def womens_file(year):
    folder = "sportsdataverse/espn_womens_college_basketball_schedules"
    return shared(f"{folder}/wbb_schedule_{year}.parquet").read_bytes()


def fetched(content, year):
    listing = parse_schedule(content, packaged("ncaaw"), year)
    return conform(listing.with_columns(source=pl.lit("sportsdataverse")), STORED_LISTING)


def filed(content, number=1):
    rows = read_games(content, "f", ReadOptions()).rows.with_columns(file_key=pl.lit(str(number)))
    return with_edition(STORED_LISTING.to_frame(), rows, number, 0, [])


def loaded(league, *listings, bracket=None):
    identified = identify(as_listed := pl.concat(listings), league)
    games = settle(identified, league)
    known = Known(league, games, {"team_aliases": team_aliases(identified, games, league)})
    no_list = members.KIND.settled(members.KIND.stored.to_frame(), known)
    brackets = all_brackets(BRACKET.to_frame() if bracket is None else bracket, as_listed, known)
    league = with_season_teams(league, season_teams(no_list, identified, games, league))
    return Loaded(with_brackets(league, brackets), games, known, brackets)


@cache
def real_women():
    return loaded(packaged("ncaaw"), *(fetched(womens_file(y), y) for y in (2024, 2025)))

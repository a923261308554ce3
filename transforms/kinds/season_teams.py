"""Each season's members, conferences and names, from a list of teams or from a source's games."""

import polars as pl
from msgspec.structs import replace

from courtrank.transforms.games.names import fold
from courtrank.transforms.kinds.members import games_listed, may_be_misspelt, unlisted_regulars
from courtrank.transforms.league import League, Team
from courtrank.transforms.parsers.files.members import MEMBERS
from courtrank.transforms.schemas import SIDES, conform

SEASON_TEAMS = pl.Schema({**MEMBERS, "name": pl.String(), "is_member": pl.Boolean()})
# A few outsiders play this many games against members, but none hosts this share of them.
FEWEST_GAMES, HOME_SHARE = 10, 0.2
# A member plays more than this share of its games within its conference.
CONFERENCE_SHARE = 1 / 3

_TEAM = ["season", "team"]


def season_teams(
    filed: pl.DataFrame, identified: pl.DataFrame, games: pl.DataFrame, league: League
) -> pl.DataFrame:
    """`filed` has the settled lists of teams. A season's list replaces what its source says."""
    # Config names the teams of a full list, and their conferences.
    listed = identified.filter(~pl.col("is_withdrawn"), not league.lists_all_teams)
    # A scrape has the last word, and else the latest import.
    listed = listed.sort("last_import", "game_date", "home", "away", nulls_last=True)
    filed = filed.filter("counts")
    sourced = _source_members(listed, games, league).join(filed, "season", "anti")
    members = pl.concat([_filed_members(filed), sourced]).with_columns(is_member=True)
    rows = members.join(_changed_names(listed, league), _TEAM, "full", coalesce=True)
    return conform(rows.with_columns(pl.col("is_member").fill_null(False)), SEASON_TEAMS)


def with_season_teams(league: League, rows: pl.DataFrame) -> League:
    """What a row leaves empty stays as config has it."""
    teams = []
    for (year,), part in rows.sort(_TEAM).group_by("season", maintain_order=True):
        listed = league.teams_in(year)
        for facts in part.select(SEASON_TEAMS.names()[1:]).iter_rows(named=True):
            team = listed.get(code := facts.pop("team")) or Team(code, code)
            given = {name: value for name, value in facts.items() if value}
            teams.append(replace(team, **given, first_season=year, last_season=year))
    if not teams:
        return league
    is_open = not league.lists_all_teams
    return replace(league, teams=(*league.teams, *teams), has_unlisted_teams=is_open)


def _filed_members(filed: pl.DataFrame) -> pl.DataFrame:
    """While a name may be a misspelling, the teams that it may stand for stay members."""
    if filed.is_empty():
        return MEMBERS.to_frame()
    spared = (
        filed.filter(may_be_misspelt).select("season", team="unlisted").explode("team").unique()
    )
    known = filed.filter(pl.col("unknown").is_null())
    return pl.concat([conform(known, MEMBERS), conform(spared, MEMBERS)])


def _source_members(listed: pl.DataFrame, games: pl.DataFrame, league: League) -> pl.DataFrame:
    """Those with a conference's id, and any that lacks one but plays as they do."""
    is_inside = pl.col("home_conference_id") == pl.col("away_conference_id")
    listed = listed.with_columns(pl.when(is_inside).then("conference"))
    sides = (
        listed.select(
            "season", "conference", team=side, id=f"{side}_conference_id", at=pl.row_index()
        )
        for side in SIDES
    )
    placed = pl.concat(sides).drop_nulls("id").sort("at")
    if placed.is_empty():
        return MEMBERS.to_frame()
    usual = {spelling: group[0] for group in league.conference_spellings for spelling in group}
    # A conference is named only on its own games, which an early file may not list.
    name = pl.coalesce(
        pl.col("conference").drop_nulls().mode().min().over("season", "id"),
        pl.col("id").replace_strict(usual, default=None, return_dtype=pl.String),
        "Conference " + pl.col("id"),
    )
    members = placed.with_columns(conference=name).unique(_TEAM, keep="last").drop("id", "at")
    return pl.concat(conform(rows, MEMBERS) for rows in (members, _lacking_an_id(members, games)))


def _lacking_an_id(members: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Those with a member's schedule, each in the conference that it plays most, if it has one."""
    regulars = unlisted_regulars(members, games_listed(games))
    faced = pl.concat(
        games.select("season", team=side, other=other, is_host=side == "home")
        for side, other in (SIDES, SIDES[::-1])
    )
    faced = faced.join(regulars.filter(pl.col("games") >= FEWEST_GAMES), _TEAM, "semi")
    faced = faced.filter(pl.mean("is_host").over(_TEAM) >= HOME_SHARE)
    faced = faced.join(members.rename({"team": "other"}), ["season", "other"], "left")
    conference = pl.col("conference")
    is_own = pl.len().over(*_TEAM, conference) > CONFERENCE_SHARE * pl.len().over(_TEAM)
    faced = faced.with_columns(pl.when(is_own).then(conference))
    return faced.group_by(_TEAM).agg(conference.drop_nulls().mode().min())


def _changed_names(listed: pl.DataFrame, league: League) -> pl.DataFrame:
    """Where a season never calls a team by its code, and config does not name it."""
    sides = (listed.select("season", team=side, name=f"{side}_typed") for side in SIDES)
    names: dict[tuple[int, str], list[str]] = {}
    for season, code, name in pl.concat(sides).unique().iter_rows():
        names.setdefault((season, code), []).append(name)
    configured = {team.code for team in league.teams}
    rows = [
        (season, code, min(typed))
        for (season, code), typed in names.items()
        # A code that starts with the name tells two schools of that name apart.
        if not any(fold(code) == fold(n) or code.startswith(f"{n} (") for n in typed)
        and code not in configured
    ]
    return pl.DataFrame(rows, {n: SEASON_TEAMS[n] for n in (*_TEAM, "name")}, orient="row")

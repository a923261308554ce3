"""The seeds of a cup or a tournament."""

import re
from functools import cache

import polars as pl
from msgspec.structs import replace

from courtrank.transforms.kinds import members
from courtrank.transforms.kinds.kind import Kind, Review
from courtrank.transforms.kinds.known import Known
from courtrank.transforms.kinds.source_brackets import source_brackets
from courtrank.transforms.league import BracketEntry, League
from courtrank.transforms.parsers.files.brackets import BRACKET, TYPED_BRACKET, read_bracket

# An outsider plays less than this share of the others' games, unless they have few, as in a cup.
OUTSIDER_SHARE, FEWEST_GAMES = 1 / 3, 10

_TEAM = ["season", "team"]
_RECORD = re.compile(r"\s*\(\d+[-–]\d+\)")


def with_brackets(league: League, brackets: pl.DataFrame) -> League:
    rows = brackets.sort(BRACKET.names()).iter_rows(named=True)
    return replace(league, brackets=tuple(BracketEntry(**row) for row in rows))


def all_brackets(imported: pl.DataFrame, listings: pl.DataFrame, known: Known) -> pl.DataFrame:
    """A season's imported bracket replaces its source's."""
    sourced = source_brackets(listings, known).join(imported, "season", "anti")
    parts = imported.with_columns(is_imported=True), sourced.with_columns(is_imported=False)
    return pl.concat(parts)


def _settle(rows: pl.DataFrame, known: Known) -> pl.DataFrame:
    rows = _with_doubts(known.with_codes(_one_team_each(rows, known), "team"), known)
    is_twice = ~pl.struct("import_number", "season", "team").is_first_distinct()
    twice = pl.when(is_twice).then(pl.format("{} is in {}'s bracket twice.", "team", "season"))
    unknown = pl.when(known.league.lists_all_teams).then("unknown")
    return rows.with_columns(problem=pl.coalesce(unknown, twice))


def _one_team_each(rows: pl.DataFrame, known: Known) -> pl.DataFrame:
    """A cell that names no team may add a record, or have a play-in's pair: Yale/Penn (9-2)."""

    def teams(season: int, typed: str) -> list[str]:
        find, bare = index(season).find, _RECORD.sub("", typed)
        parts = [part.strip() for part in bare.split("/")]
        readings = [typed], [bare], parts if len(parts) == 2 else []
        return next((names for names in readings if any(map(find, names))), [typed])

    index = cache(known.teams)
    named = [teams(*row) for row in rows.select(_TEAM).iter_rows()]
    return rows.with_columns(team=pl.Series(named)).explode("team")


def _with_doubts(rows: pl.DataFrame, known: Known) -> pl.DataFrame:
    """A seed makes a team a member, so a name that finds an outsider would move every rating."""
    listed = known.tables.get(members.KIND.table, members.KIND.columns.to_frame())
    listed = listed.select(_TEAM).with_columns(is_listed=True)
    for facts in (members.games_listed(known.games), listed):
        rows = rows.join(facts, _TEAM, "left", maintain_order="left")
    games = pl.col("games").fill_null(0)
    usual = games.median().over("import_number", "season")
    is_outsider = (
        pl.when(pl.col("season").is_in(listed["season"].implode()))
        .then(pl.col("is_listed").is_null())
        .otherwise((usual >= FEWEST_GAMES) & (games < OUTSIDER_SHARE * usual))
    )
    outsider = pl.format("{} is an outsider in {} (games: {})", "team", "season", games)
    return rows.with_columns(
        doubt=pl.coalesce(
            pl.format("{} (a team that has no game yet needs --force)", "unknown"),
            pl.when(is_outsider & (not known.league.lists_all_teams)).then(outsider),
        )
    )


def _review(rows: pl.DataFrame) -> Review:
    line = pl.format("row {}: {}", "row", "doubt")
    return Review(doubts=tuple(rows.select(line).to_series().drop_nulls()))


KIND = Kind(
    name="bracket",
    noun="seeded team",
    read=read_bracket,
    typed=TYPED_BRACKET,
    typed_table="store.bracket_listings",
    settle=_settle,
    replaces=("season",),
    table="brackets",
    columns=BRACKET,
    review=_review,
)

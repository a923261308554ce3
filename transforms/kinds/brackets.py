"""The seeds of a cup or a tournament."""

import polars as pl
from msgspec.structs import replace

from courtrank.transforms.kinds.kind import Kind, Review
from courtrank.transforms.kinds.known import Known
from courtrank.transforms.kinds.source_brackets import source_brackets
from courtrank.transforms.league import BracketEntry, League
from courtrank.transforms.parsers.files.brackets import BRACKET, TYPED_BRACKET, read_bracket


def with_brackets(league: League, brackets: pl.DataFrame) -> League:
    rows = brackets.sort(BRACKET.names()).iter_rows(named=True)
    return replace(league, brackets=tuple(BracketEntry(**row) for row in rows))


def all_brackets(imported: pl.DataFrame, listings: pl.DataFrame, known: Known) -> pl.DataFrame:
    """A season's imported bracket replaces its source's."""
    sourced = source_brackets(listings, known).join(imported, "season", "anti")
    parts = imported.with_columns(is_imported=True), sourced.with_columns(is_imported=False)
    return pl.concat(parts)


def _settle(rows: pl.DataFrame, known: Known) -> pl.DataFrame:
    rows = known.with_codes(rows, "team")
    is_twice = ~pl.struct("import_number", "season", "team").is_first_distinct()
    twice = pl.when(is_twice).then(pl.format("{} is in {}'s bracket twice.", "team", "season"))
    unknown = pl.when(known.league.lists_all_teams).then("unknown")
    return rows.with_columns(problem=pl.coalesce(unknown, twice))


def _review(rows: pl.DataFrame) -> Review:
    """A team with no game may be a misspelling, or may have a bye."""
    line = pl.format("row {}: {} (a team that has no game yet needs --force)", "row", "unknown")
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

"""Settle a league's games from all its listings, and find the seasons that have changed."""

from collections.abc import Collection, Sequence

import polars as pl
from msgspec import Struct

from courtrank.flows.imports.register import Register
from courtrank.flows.steps.fetch import Scrape
from courtrank.flows.steps.side_tables import SideTable, stale_tables
from courtrank.reading.history import History
from courtrank.transforms.games.aliases import game_ids, team_aliases
from courtrank.transforms.games.corrections import require_matches
from courtrank.transforms.games.settle import identify, settle
from courtrank.transforms.games.teams import with_source_teams
from courtrank.transforms.kinds.brackets import with_brackets
from courtrank.transforms.kinds.known import Known
from courtrank.transforms.kinds.registry import KINDS
from courtrank.transforms.league import League
from courtrank.transforms.schemas import STORED_LISTING, conform
from courtrank.transforms.tables.ratings import fingerprint
from courtrank.warehouse.reader import Reader


class Load(Struct, frozen=True, weakref=True):
    """A league as it will be once this is published. Nothing is stored until then."""

    scrapes: Sequence[Scrape]
    replaced: Collection[int]  # the seasons whose stored scrape goes
    register: Register
    listings: pl.DataFrame  # identified
    games: pl.DataFrame
    settled: dict[str, pl.DataFrame]  # the rows of each other kind of file
    side_tables: list[SideTable]  # those that differ from what is stored
    history: History
    changed: dict[int, str]  # the seasons to fit again, with their fingerprints
    emptied: list[int]  # those that no longer have a game

    @property
    def changes_anything(self) -> bool:
        parts = self.replaced, self.side_tables, self.changed, self.emptied
        return any(parts) or bool(self.register.touched())


def load(
    reader: Reader,
    league: League,
    register: Register,
    scrapes: Sequence[Scrape] = (),
    forgotten: Collection[int] = (),
) -> Load:
    replaced = [*forgotten, *(scrape.year for scrape in scrapes)]
    stays = ~pl.col("season").is_in(replaced)
    scraped = reader.frame("state.listings", league=league.key, imported=False).filter(stays)
    standings = reader.frame("state.source_standings", league=league.key).filter(stays)
    records = (s.standings.records.with_columns(season=s.year) for s in scrapes if s.standings)
    standings = pl.concat([standings, *(conform(rows, standings.schema) for rows in records)])
    standings = standings.sort("season", "team")
    parts = [conform(scraped, STORED_LISTING), *(s.listing for s in scrapes), register.listings()]
    listings = identify(pl.concat(parts), league, standings)
    games = settle(listings, league)
    require_matches(listings, league)
    league = with_source_teams(league, standings)
    ids = {
        "game_ids": game_ids(listings, games, league),
        "team_aliases": team_aliases(listings, games, league),
    }
    known, settled = Known(league, games, ids), {}
    for name, kind in KINDS.items():
        settled[name] = kind.settled(register.typed(kind), known)
        known.tables[kind.table] = kind.table_rows(settled[name])
    league = with_brackets(league, known.tables["brackets"])
    history = History.of(league, games, known.tables["roster_moves"])
    content = pl.struct(pl.exclude("last_import")).hash().sum()
    hashes = games.group_by("season").agg(content).sort("season").iter_rows()
    fingerprints = {
        year: fingerprint(history.inputs(year), league, hashed) for year, hashed in hashes
    }
    stored = dict(reader.rows("state.fingerprints", league=league.key).rows)
    changed = {year: new for year, new in fingerprints.items() if stored.get(year) != new}
    emptied = [year for year in stored if year not in fingerprints]
    stale = stale_tables(reader, league.key, known.tables)
    return Load(
        scrapes, replaced, register, listings, games, settled, stale, history, changed, emptied
    )

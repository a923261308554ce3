"""Settle a league's games from all its listings, and find the seasons that have changed."""

from collections.abc import Collection, Sequence

import polars as pl
from msgspec import Struct

from courtrank.flows.imports.register import Register
from courtrank.flows.steps.box_scores import BoxScrape
from courtrank.flows.steps.facts import FACTS, facts_so_far
from courtrank.flows.steps.fetch import Scrape
from courtrank.flows.steps.side_tables import SideTable, season_hashes, stale_tables
from courtrank.reading.history import History
from courtrank.transforms.games.aliases import game_ids, team_aliases
from courtrank.transforms.games.corrections import require_matches
from courtrank.transforms.games.postponements import postponements
from courtrank.transforms.games.settle import identify, settle
from courtrank.transforms.games.teams import with_source_teams
from courtrank.transforms.kinds import box_scores, members
from courtrank.transforms.kinds.brackets import all_brackets, with_brackets
from courtrank.transforms.kinds.known import Known
from courtrank.transforms.kinds.registry import KINDS
from courtrank.transforms.kinds.season_teams import season_teams, with_season_teams
from courtrank.transforms.league import League
from courtrank.transforms.members import is_too_early
from courtrank.transforms.players.schemas import ABSENCES, BOX_SCORES
from courtrank.transforms.schemas import STORED_LISTING, conform
from courtrank.transforms.tables.hashes import fingerprint
from courtrank.warehouse.reader import Reader


class Load(Struct, frozen=True, weakref=True):
    """A league as it will be once this is published. Nothing is stored until then."""

    scrapes: Sequence[Scrape]
    replaced: Collection[int]  # the seasons whose stored scrape goes
    box_scrapes: Sequence[BoxScrape]
    replaced_box_scores: Collection[int]
    register: Register
    listings: pl.DataFrame  # identified
    games: pl.DataFrame
    settled: dict[str, pl.DataFrame]  # the rows of each other kind of file
    side_tables: list[SideTable]  # those that differ from what is stored
    history: History
    changed: dict[int, str]  # the seasons to fit again, with their fingerprints
    emptied: list[int]  # those that no longer have a game

    @property
    def warnings(self) -> list[str]:
        """Of the seasons that it changes."""
        filed = self.settled[members.KIND.name].filter(
            "counts", pl.col("season").is_in(self.changed)
        )
        lines = [
            f"The members of {year} are provisional, as it has too few games to tell them from "
            "outsiders. Load the season before, its coming games, or `import --teams`."
            for year in self.changed
            if self._has_provisional_members(year)
        ]
        if len(filed):
            spared = "Until they match, those count as members."
            lines += [f"Check the names: {line}. {spared}" for line in members.misspelt(filed)]
            lines += [f"Check the teams: {line}." for line in members.cut_short(filed)]
        return lines

    def _has_provisional_members(self, year: int) -> bool:
        league, season = self.history.league, self.history.seasons[year]
        return not season.is_expected.any() and is_too_early(
            season.schedule, league.full_schedule_share
        )

    @property
    def changes_anything(self) -> bool:
        parts = (
            self.replaced,
            self.replaced_box_scores,
            self.side_tables,
            self.changed,
            self.emptied,
        )
        return any(parts) or bool(self.register.touched())


def load(
    reader: Reader,
    league: League,
    register: Register,
    scrapes: Sequence[Scrape] = (),
    forgotten: Collection[int] = (),
    box_scrapes: Sequence[BoxScrape] = (),
) -> Load:
    replaced = [*forgotten, *(scrape.year for scrape in scrapes)]
    stays = ~pl.col("season").is_in(replaced)
    scraped = reader.frame("state.listings", league=league.key, imported=False).filter(stays)
    standings = reader.frame("state.source_standings", league=league.key).filter(stays)
    records = (s.standings.records.with_columns(season=s.year) for s in scrapes if s.standings)
    standings = pl.concat([standings, *(conform(rows, standings.schema) for rows in records)])
    standings = standings.sort("season", "team")
    parts = [conform(scraped, STORED_LISTING), *(s.listing for s in scrapes), register.listings()]
    listings = identify(as_listed := pl.concat(parts), league, standings)
    games = settle(listings, league)
    require_matches(listings, league)
    league = with_source_teams(league, standings)
    replaced_box_scores = [*forgotten, *(scrape.year for scrape in box_scrapes)]
    lines = _scraped_lines(reader, league, replaced_box_scores, box_scrapes)
    known = Known(league, games, {"team_aliases": team_aliases(listings, games, league)})
    settled, tables = _settle_kinds(known, register, lines)
    ids = [
        game_ids(listings, games, league),
        box_scores.ids_of_games(settled[box_scores.KIND.name]),
    ]
    tables["game_ids"] = pl.concat(ids).unique(["game_id", "provider"], keep="first")
    lapsed = reader.frame("kinds.rows", table="store.lapsed_fixtures", league=league.key)
    before = reader.frame("state.games", league=league.key)
    tables["store.lapsed_fixtures"] = postponements(lapsed, before, games)
    tables["brackets"] = all_brackets(tables["brackets"], as_listed, known)
    tables[members.KIND.table] = season_teams(settled[members.KIND.name], listings, games, league)
    league = with_season_teams(league, tables[members.KIND.table])
    league = with_brackets(league, tables["brackets"])
    history = History.of(
        league,
        games,
        tables["roster_moves"],
        conform(tables["player_games"], BOX_SCORES),
        conform(tables["absences"], ABSENCES),
    )
    hashes = season_hashes(games.drop("last_import"))
    tables[FACTS] = facts_so_far(history, hashes)
    stale = stale_tables(reader, league.key, tables)
    stored = dict(reader.rows("state.fingerprints", league=league.key).rows)
    touched = {year for table in stale if table.name == FACTS for year in table.stale}
    fingerprints = {
        year: fingerprint(history.inputs(year), league, hashed)
        for year, hashed in hashes.items()
        if year in touched or not stored.get(year)
    }
    changed = {year: new for year, new in fingerprints.items() if stored.get(year) != new}
    emptied = [year for year in stored if year not in hashes]
    return Load(
        scrapes,
        replaced,
        box_scrapes,
        replaced_box_scores,
        register,
        listings,
        games,
        settled,
        stale,
        history,
        changed,
        emptied,
    )


def _scraped_lines(
    reader: Reader, league: League, replaced: Collection[int], scrapes: Sequence[BoxScrape]
) -> pl.DataFrame:
    stored = reader.frame("kinds.rows", table="store.scraped_box_scores", league=league.key)
    parts = [stored.filter(~pl.col("season").is_in(replaced)), *(s.lines for s in scrapes)]
    return pl.concat(map(box_scores.numbered, parts))


def _settle_kinds(
    known: Known, register: Register, scraped_lines: pl.DataFrame
) -> tuple[dict[str, pl.DataFrame], dict[str, pl.DataFrame]]:
    """Each kind's rows by its name, and the tables that they give."""
    settled = {}
    for name, kind in KINDS.items():
        scraped = [scraped_lines] if kind is box_scores.KIND else []
        settled[name] = kind.settled(pl.concat([*scraped, register.typed(kind)]), known)
        known.tables[kind.table] = kind.table_rows(settled[name])
    return settled, known.tables

"""Write a load and its fitted seasons into a draft of the warehouse."""

from collections.abc import Iterable
from functools import partial

import polars as pl

from courtrank.flows.runs.log import RunLog
from courtrank.flows.steps.load import Load
from courtrank.flows.steps.side_tables import store_table
from courtrank.transforms.tables.ratings import SeasonFrames, joined_up_to
from courtrank.warehouse.writer import SEASON_TABLES, Writer

RATING = "Rating"
# Rating rows gathered for one write: enough to share its overhead, few enough to bound memory.
ROWS_PER_WRITE = 500_000


def store(writer: Writer, log: RunLog, load: Load, fits: Iterable[SeasonFrames]) -> None:
    """`fits` has each of the load's changed seasons. Only snapshots that differ get a version."""
    key, years = load.history.league.key, [*load.changed, *load.emptied]
    append = partial(writer.append, league=key)
    _store_scrapes(writer, key, load)
    for side_table in load.side_tables:
        store_table(writer, key, side_table)
    if years:
        for table in SEASON_TABLES:
            writer.delete(table, key, years)
        games = load.games.filter(pl.col("season").is_in(years))
        append("games", games.drop("last_import").sort("game_id"))
        writer.run("write.version_games", league=key, seasons=years)
    if load.emptied:
        writer.run("write.retract_seasons", league=key, seasons=load.emptied)
    log.progress.expect(RATING, len(load.changed))
    for frames in joined_up_to(ROWS_PER_WRITE, fits):
        seasons = frames.states["season"].to_list()
        append(
            "store.season_states",
            frames.states.with_columns(fingerprint=pl.Series(map(load.changed.get, seasons))),
        )
        log.run.snapshots_written += writer.add_snapshots(
            key, seasons, frames.snapshots, frames.ratings
        )
        append("store.predictions", frames.predictions)
        for table in ("priors", "standings", "teams"):
            append(table, getattr(frames, table))
        log.progress.advance(RATING, len(seasons))
    load.register.save(writer)  # last, since it also changes the archive


def _store_scrapes(writer: Writer, league: str, load: Load) -> None:
    writer.run("write.delete_scrapes", league=league, seasons=list(load.replaced))
    for scrape in load.scrapes:
        append, accepted = (
            partial(writer.append, league=league, season=scrape.year),
            scrape.accepted,
        )
        append("store.listings", scrape.listing)
        if scrape.standings:
            append("source_standings", scrape.standings.records)
        facts = {
            name: getattr(accepted, name)
            for name in ("source", "fetched_on", "is_forced", "pages_hash")
        }
        fetched_at = min(fetch.fetched_at for fetch in accepted.pages.values())
        append("scrapes", pl.DataFrame([facts]), fetched_at=fetched_at)

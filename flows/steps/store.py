"""Write a load and its fitted seasons into a draft of the warehouse."""

from collections.abc import Iterable
from functools import partial

import polars as pl

from courtrank.config.settings import Settings
from courtrank.flows.runs.access import reading
from courtrank.flows.runs.log import RunLog
from courtrank.flows.steps.load import Load
from courtrank.flows.steps.odds import review_odds
from courtrank.flows.steps.side_tables import store_table
from courtrank.transforms.tables.season_frames import SeasonFrames, joined_up_to
from courtrank.transforms.wording import season_ranges
from courtrank.warehouse.reader import Reader
from courtrank.warehouse.writer import MODEL_TABLES, SEASON_TABLES, Writer

RATING = "Rating"
# Rating rows gathered for one write: enough to share its overhead, few enough to bound memory.
ROWS_PER_WRITE = 500_000


def store(
    writer: Writer,
    log: RunLog,
    load: Load,
    fits: Iterable[SeasonFrames],
    *,
    is_backfill: bool = False,
) -> None:
    """`fits` has each of the load's changed seasons. Only snapshots that differ get a version."""
    key, years = load.history.league.key, [*load.changed, *load.emptied]
    append = partial(writer.append, league=key)
    _store_scrapes(writer, key, load)
    for side_table in load.side_tables:
        store_table(writer, key, side_table)
    review_odds(writer, load.history, load.changed)
    if years:
        for table in SEASON_TABLES:
            writer.delete(table, key, years)
        games = load.games.filter(pl.col("season").is_in(years))
        append("games", games.drop("last_import").sort("game_id"))
        writer.run("write.version_games", league=key, seasons=years)
    if load.emptied:
        for table in MODEL_TABLES:
            writer.delete(table, key, load.emptied)
        writer.run("write.retract_seasons", league=key, seasons=load.emptied)
    log.progress.expect(RATING, len(load.changed))
    failures: list[tuple[int, str, str]] = []
    for frames in joined_up_to(ROWS_PER_WRITE, fits):
        seasons = frames.states["season"].to_list()
        failed = frames.models.drop_nulls("failure")
        failures += failed.rows()
        # A season in which a model failed has no fingerprint, so the next run tries it again.
        hashes = ["" if year in failed["season"] else load.changed[year] for year in seasons]
        append("store.season_states", frames.states.with_columns(fingerprint=pl.Series(hashes)))
        fitted = frames.models.filter(pl.col("failure").is_null())
        log.run.snapshots_written += writer.add_snapshots(
            key, fitted, frames.snapshots, ratings=frames.ratings, player_ratings=frames.players
        )
        append("store.predictions", frames.predictions)
        append("store.series", frames.series)
        append("store.resumes", frames.resumes)
        for table in ("priors", "standings", "teams"):
            append(table, getattr(frames, table))
        log.progress.advance(RATING, len(seasons))
    _report_failures(log, key, failures)
    for warning in load.warnings:
        log.note(warning, needs_attention=True)
    years += [] if is_backfill else _seasons_behind(writer, key)
    if years:
        writer.run("ledger.append", league=key, seasons=years, all_coming=not is_backfill)
    load.register.save(writer)  # last, since it also changes the archive


def has_news(settings: Settings, log: RunLog, load: Load, *, is_backfill: bool = False) -> bool:
    """Whether `store` would write anything. A publish copies the whole warehouse."""
    if load.changes_anything or is_backfill:
        return load.changes_anything
    with reading(settings, log) as reader:
        return bool(_seasons_behind(reader, load.history.league.key))


def _seasons_behind(reader: Reader, league: str) -> list[int]:
    """A backfill leaves the forecasts of games further off for the next run to publish."""
    return [year for (year,) in reader.rows("ledger.seasons_behind", league=league).rows]


def _report_failures(log: RunLog, league: str, failures: list[tuple[int, str, str]]) -> None:
    for model in sorted({model for _, model, _ in failures}):
        causes = {year: cause for year, name, cause in failures if name == model}
        log.failed_fits |= {(league, year, model) for year in causes}
        log.note(
            f"The model {model} failed on {league} {season_ranges(list(causes))}, and keeps what "
            f"it had: {causes[max(causes)]}",
            needs_attention=True,
        )


def _store_scrapes(writer: Writer, league: str, load: Load) -> None:
    writer.run("write.delete_scrapes", league=league, seasons=list(load.replaced))
    writer.delete("store.scraped_box_scores", league, list(load.replaced_box_scores))
    for box in load.box_scrapes:
        facts = {"league": league, "season": box.year, "pages_hash": box.pages_hash}
        writer.append("store.scraped_box_scores", box.lines, **facts)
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

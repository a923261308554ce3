"""`courtrank forget`: remove a mistaken load, so that no rebuild brings it back."""

import shutil

import polars as pl
from msgspec.structs import replace

from courtrank.config.settings import Settings
from courtrank.flows.imports.apply import fit_and_store, simulate_and_store
from courtrank.flows.imports.register import Register
from courtrank.flows.runs.access import league_lock, writing
from courtrank.flows.runs.log import RunLog
from courtrank.flows.steps.load import load
from courtrank.report.page import report_path, write_report
from courtrank.transforms.games.changes import describe_changes
from courtrank.transforms.games.editions import GAMES, is_in_edition
from courtrank.transforms.games.seasons import with_local_dates, with_seasons
from courtrank.transforms.kinds.known import Known
from courtrank.transforms.kinds.registry import KINDS
from courtrank.transforms.league import League
from courtrank.transforms.schemas import LISTING, conform


def forget_import(settings: Settings, log: RunLog, league: League, import_id: str) -> None:
    """What the import replaced comes back. Ratings that it changed get a new version."""
    with league_lock(settings, log, league.key), writing(settings, log.run) as writer:
        register = Register(writer, settings.home, league.key)
        undone = [entry for entry in register.imports if entry.import_id == import_id]
        register.imports = [entry for entry in register.imports if entry not in undone]
        with_odds = {y for (y,) in writer.rows("kinds.seasons_with_odds", league=league.key).rows}
        before, loaded = (
            writer.frame("state.games", league=league.key),
            load(writer, league, register),
        )
        fit_and_store(settings, log, writer, loaded)
    if any(entry.kind == GAMES for entry in undone):
        log.say("\n".join(describe_changes(league, before, loaded.games)))
    years = {year for entry in undone if entry.kind != GAMES for year in entry.seasons}
    simulate_and_store(settings, log, loaded, years & with_odds)


def forget_seasons(settings: Settings, log: RunLog, league: League, season: int | None) -> None:
    """One season, or the whole league, with its history."""
    with league_lock(settings, log, league.key):
        with writing(settings, log.run) as writer:
            register = Register(writer, settings.home, league.key)
            if season:
                known = Known(league, writer.frame("state.games", league=league.key))
                _without_season(register, known, season)
                with register.archive.editing_index(season) as index:
                    index.accepted = None  # its pages stay, so loading it again costs no request
                register.archive.hold_box_scores(season, None)
            else:
                register.imports = []
            scraped = writer.frame("state.listings", league=league.key, imported=False)[
                "season"
            ].unique()
            boxed = [y for y, _ in writer.rows("kinds.box_score_hashes", league=league.key).rows]
            forgotten = [season] if season else [*scraped, *boxed]
            loaded = load(writer, league, register, forgotten=forgotten)
            fit_and_store(settings, log, writer, loaded)
            writer.run("write.erase_history", league=league.key, seasons=season and [season])
            if not season:
                shutil.rmtree(register.archive.folder, ignore_errors=True)
        had_report = (report := report_path(settings, league.key)).exists()
        report.unlink(missing_ok=True)
    simulate_and_store(settings, log, loaded, [])  # later seasons may have lost their prior
    if had_report and loaded.history.seasons:
        write_report(settings, league.key)


def _without_season(register: Register, known: Known, season: int) -> None:
    listings, league = register.listings(), known.league
    settled = with_seasons(with_local_dates(listings, league), league)["season"]
    listings = listings.with_columns(settled_season=settled)
    for entry in list(register.imports):
        if entry.kind == GAMES:
            rows = listings.filter(is_in_edition(entry.number), file_key=entry.file_key)
            left = conform(rows.filter(pl.col("settled_season") != season), LISTING)
        else:
            rows = register.rows_of(entry)
            left = rows.filter(KINDS[entry.kind].with_seasons(rows, known)["season"] != season)
        if left.is_empty():
            register.remove(entry)
        elif len(left) < len(rows):
            register.put(replace(entry, seasons=[y for y in entry.seasons if y != season]), left)

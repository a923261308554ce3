"""`courtrank import`: work out what files would change, say so, and publish it."""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple
from uuid import uuid4

import msgspec
import polars as pl
from msgspec.structs import replace

from courtrank.config.settings import Settings, today_in
from courtrank.flows.imports.apply import fitting, simulate_and_store
from courtrank.flows.imports.file import File
from courtrank.flows.imports.register import Register
from courtrank.flows.runs.access import league_lock, reading, writing
from courtrank.flows.runs.journal import now
from courtrank.flows.runs.recording import recorded_run
from courtrank.flows.steps.load import Load, load
from courtrank.flows.steps.store import has_news, store
from courtrank.transforms.errors import InputError
from courtrank.transforms.games import editions
from courtrank.transforms.games.changes import describe_changes, describe_new_codes, describe_rows
from courtrank.transforms.games.editions import GAMES, Import, is_in_edition
from courtrank.transforms.games.identity import KEY
from courtrank.transforms.games.plausibility import require_plausible
from courtrank.transforms.kinds import members
from courtrank.transforms.kinds.outcome import describe_import
from courtrank.transforms.kinds.registry import KINDS
from courtrank.transforms.league import League


class ImportOptions(NamedTuple):
    replace: bool = False
    add: bool = False
    force: bool = False
    dry_run: bool = False
    odds: bool = True


def import_files(
    settings: Settings, league: League, files: Sequence[File], options: ImportOptions
) -> list[str]:
    """Gives a report in lines. A file that is refused is the user's to fix, not a failed run."""
    planned_on = _last_publish(settings)
    loaded, years, report = _plan(settings, league, files, options)
    if options.dry_run:
        return [*report, "Dry run: nothing was loaded."]
    with recorded_run(settings, "import", " ".join(file.name for file in files)) as log:
        with league_lock(settings, log, league.key):
            if _last_publish(settings) != planned_on:
                loaded, years, report = _plan(settings, league, files, options)
            if has_news(settings, log, loaded):
                with fitting(settings, loaded) as fits, writing(settings, log.run) as writer:
                    store(writer, log, loaded, fits)
        if options.odds:
            simulate_and_store(settings, log, loaded, years)
    if loaded.side_tables and not (log.run.snapshots_written or log.run.odds_written):
        return [*report, "Loaded, with no new version of any rating."]
    return [*report, log.run.tally]


def _last_publish(settings: Settings) -> object:
    return settings.warehouse.exists() and settings.warehouse.stat().st_mtime_ns


def _plan(
    settings: Settings, league: League, files: Sequence[File], options: ImportOptions
) -> tuple[Load, set[int], list[str]]:
    """Gives the load, the seasons that need odds, and the report. The files are of one kind."""
    kind = KINDS.get(files[0].kind)
    with reading(settings) as reader:
        before = reader.frame("state.games", league=league.key)
        register = Register(reader, settings.home, league.key)
        if kind:
            files = [_for_league(file, league, before) for file in files]
            entries = [_register_other(register, file, options) for file in files]
        else:
            entries = [_register_games(register, file, league, options) for file in files]
        loaded = load(reader, league, register)
    report, years = list[str](), set[int]()
    for file, (entry, remark) in zip(files, entries, strict=True):
        if kind:
            rows = (settled := loaded.settled[kind.name]).filter(import_number=entry.number)
            taken = describe_import(kind, settled, entry.number, file.name, force=options.force)
        else:
            rows = loaded.listings.filter(is_in_edition(entry.number), file_key=entry.file_key)
            taken = [describe_rows(file.name, rows := rows.unique(KEY), len(file.rows))]
        seasons = rows["season"].unique().sort().to_list()
        (entry,) = (each for each in register.imports if each.number == entry.number)
        register.put(replace(entry, seasons=seasons))
        report += filter(None, [taken[0], file.summary, *taken[1:], remark])
        years.update(seasons)
    if kind:
        return loaded, years if kind.bears_on_odds else set(), report
    today = today_in(league.time_zone)
    report += require_plausible(before, loaded.games, league, today, force=options.force)
    report += describe_changes(league, before, loaded.games)
    return loaded, years, report + describe_new_codes(before, loaded.listings)


def _new_import(file: File, number: int) -> Import:
    flags, checksum = msgspec.to_builtins(file.options), sha256(file.content).hexdigest()
    return Import(
        uuid4().hex[:12], file.kind, file.name, file.key, checksum, now(), flags, [], number
    )


def _seen(twin: Import, is_reread: bool) -> str:
    seen = f"It was imported on {twin.imported_at:%Y-%m-%d} as {twin.file_name}."
    return seen + " This reading replaces that one." * is_reread


def _register_games(
    register: Register, file: File, league: League, options: ImportOptions
) -> tuple[Import, str]:
    """Gives the import that holds the file's rows, and what to say of it."""
    entry = _new_import(file, register.next_number())
    peers = [each for each in register.imports if each.kind == GAMES]
    earlier = [each.number for each in register.editions(file.key)]
    twin = editions.same_bytes(entry, peers)
    is_reread = bool(twin and not editions.is_same_reading(register.rows_of(twin), file.rows))
    # Bytes that come back to a path that has since held others are a new edition.
    if twin and (is_reread or earlier[-1:] in ([], [twin.number])):
        entry = replace(twin, options=entry.options) if is_reread else twin
        if options.replace and twin.number in earlier:
            entry = replace(entry, withdraws=earlier[: earlier.index(twin.number)])
        register.put(entry, file.rows if is_reread else None, file.content)
        for other in (each for each in peers if twin.number in each.withdraws):
            register.put(replace(other, withdraws=[n for n in other.withdraws if n != twin.number]))
        return entry, _seen(twin, is_reread)
    register.put(entry, file.rows, file.content)
    if options.add or not earlier:
        return entry, ""
    if not options.replace:
        listings = register.listings_of(file.key)
        earlier = editions.withdrawn_by_default(listings, earlier[-1], entry.number, league)
    register.put(entry := replace(entry, withdraws=earlier))
    return (
        entry,
        "" if earlier else "It covers other dates than its last edition, whose games stay.",
    )


def _for_league(file: File, league: League, games: pl.DataFrame) -> File:
    """A file with no season is tied to the latest one now, so that it never moves on."""
    if games.is_empty() and not (league.sources or league.teams or file.kind == members.KIND.name):
        raise InputError(f"{league.key!r} has no games. Import those first, or pass --league NAME.")
    if "season" not in file.rows or file.rows["season"].count():
        return file
    if (latest := games.select(pl.max("season")).item()) is None:
        raise InputError(f"{file.name} names no season, and no games are loaded. Pass --season.")
    rows = file.rows.with_columns(season=pl.lit(latest, pl.Int32))
    return file._replace(rows=rows, options=replace(file.options, season=latest))


def _register_other(register: Register, file: File, options: ImportOptions) -> tuple[Import, str]:
    """A file that comes again becomes the latest import, and is still listed once."""
    entry = _new_import(file, register.next_number())
    of_kind = (each for each in register.imports if each.kind == file.kind)
    peers = [each for each in of_kind if each.options.get("name") == file.options.name]
    twin = editions.same_bytes(
        entry, [each for each in peers if each.options.get("season") == file.options.season]
    )
    withdraws = twin.withdraws if twin else []
    if options.replace:
        withdraws = [e.number for e in peers if e.file_key == file.key and e != twin]
    is_reread = bool(twin and not editions.is_same_reading(register.rows_of(twin), file.rows))
    if twin and twin == peers[-1] and not is_reread:
        register.put(entry := replace(twin, withdraws=withdraws), None, file.content)
    else:
        entry = replace(entry, import_id=(twin or entry).import_id, withdraws=withdraws)
        register.put(entry, file.rows, file.content)
    return entry, _seen(twin, is_reread) if twin else ""

"""How a run reads the warehouse, writes it, and takes turns with other runs."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from hashlib import sha256

import msgspec
import polars as pl
from filelock import Timeout

from courtrank.config.settings import Settings
from courtrank.errors import PipelineError
from courtrank.files import lock
from courtrank.flows.runs.journal import Journal, Run
from courtrank.flows.runs.log import RunLog
from courtrank.reading.lookup import open_reader
from courtrank.warehouse.errors import BusyError
from courtrank.warehouse.publish import patiently, publishing
from courtrank.warehouse.reader import Reader
from courtrank.warehouse.schema import empty_warehouse
from courtrank.warehouse.writer import Writer

LOCK_WAIT_SECONDS = 3600


def reading(settings: Settings, log: RunLog | None = None) -> Reader:
    """An empty warehouse stands in for one that does not exist yet."""
    if not settings.warehouse.exists():
        return empty_warehouse()
    wait = settings.lock_wait_seconds
    with suppress(BusyError):
        return open_reader(settings)
    if log:
        log.say(f"Waiting up to {wait:g} s for another program to close the warehouse.")
    return patiently(lambda: open_reader(settings), wait)


@contextmanager
def writing(settings: Settings, run: Run, wait_seconds: float | None = None) -> Iterator[Writer]:
    """One publish, which also copies the journal's runs in."""
    journal, counts = Journal(settings.home), (run.snapshots_written, run.odds_written)
    wait = settings.lock_wait_seconds if wait_seconds is None else wait_seconds
    try:
        with publishing(settings.warehouse, run.run_id, wait) as writer:
            yield writer
            writer.run("write.settings", odds_model=settings.odds_model)
            journal.save(run)
            runs = journal.runs()
            writer.run("write.delete_runs", run_ids=[each.run_id for each in runs])
            for row in map(msgspec.structs.asdict, runs):
                checks = pl.DataFrame(list(map(msgspec.structs.asdict, row.pop("checks"))))
                writer.append("runs", pl.DataFrame([row]))
                writer.append("checks", checks, run_id=row["run_id"])
    except BaseException:
        run.snapshots_written, run.odds_written = counts
        raise
    journal.drop_finished(runs)


def league_lock(settings: Settings, log: RunLog, league: str) -> AbstractContextManager[object]:
    """Held from reading a league's listings to publishing what follows from them."""
    name = f"league-{sha256(league.encode()).hexdigest()[:12]}"
    return run_lock(settings, log, name, f"Another run is loading {league}")


def run_lock(
    settings: Settings, log: RunLog, name: str, busy: str
) -> AbstractContextManager[object]:
    with suppress(Timeout):
        return lock(settings.home, name).acquire(blocking=False)
    log.say(f"{busy}; waiting for it to end.")
    try:
        return lock(settings.home, name).acquire(timeout=LOCK_WAIT_SECONDS)
    except Timeout:
        raise PipelineError(f"{busy}, and has not ended in an hour. Try again later.") from None

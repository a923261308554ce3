"""Fit, publish and simulate a load on this machine's threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from typing import TypeVar

from courtrank.config.settings import Settings
from courtrank.flows.runs.log import RunLog
from courtrank.flows.steps.batches import in_batches
from courtrank.flows.steps.load import Load
from courtrank.flows.steps.odds import odds_jobs, store_odds
from courtrank.flows.steps.rehearsal import compiling_forecasters_aside
from courtrank.flows.steps.store import ROWS_PER_WRITE, store
from courtrank.transforms.models.registry import MODELS
from courtrank.transforms.tables.odds import odds_snapshots
from courtrank.transforms.tables.season_frames import FitJob, fit_models, is_small
from courtrank.warehouse.writer import Writer

ODDS_JOBS_AHEAD = 32
# Of ratings. Many cores would otherwise hold all of a large league's seasons in memory together.
ROWS_FITTED_AT_ONCE = 2_000_000
Job = TypeVar("Job")
Result = TypeVar("Result")


def fit_and_store(settings: Settings, log: RunLog, writer: Writer, loaded: Load) -> None:
    jobs = (
        FitJob.of(loaded.history.inputs(year), loaded.history.league) for year in loaded.changed
    )
    seasons = (loaded.history.seasons[year] for year in loaded.changed)
    most_rows = max((len(MODELS) * len(s.days) * len(s.teams) for s in seasons), default=1)
    threads = min(settings.cores, max(ROWS_FITTED_AT_ONCE // most_rows, 2))
    # Enough jobs wait to fill the next write while one is under way.
    fits = _in_threads(threads, fit_models, jobs, ahead=ROWS_PER_WRITE // most_rows)
    is_brief = all(is_small(loaded.history.inputs(year)) for year in loaded.changed)
    with nullcontext() if is_brief else compiling_forecasters_aside(settings.cores):
        store(writer, log, loaded, fits)


def simulate_and_store(settings: Settings, log: RunLog, loaded: Load, years: Iterable[int]) -> None:
    jobs = odds_jobs(settings, log, loaded.history, years)
    for drawn in in_batches(_in_threads(settings.cores, odds_snapshots, jobs, ODDS_JOBS_AHEAD)):
        store_odds(settings, log, loaded.history.league.key, drawn)


def _in_threads(
    count: int, work: Callable[[Job], Result], jobs: Iterable[Job], ahead: int
) -> Iterator[Result]:
    pool, running = ThreadPoolExecutor(count), deque[Future[Result]]()
    try:
        for job in jobs:
            running.append(pool.submit(work, job))
            if len(running) > max(ahead, count):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)

"""Fit, publish and simulate a load on this machine's threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import islice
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
from courtrank.transforms.tables.season_frames import FitJob, SeasonFrames, fit_models, is_small
from courtrank.warehouse.writer import Writer

ODDS_JOBS_AHEAD = 32
# Of ratings. Many cores would otherwise hold all of a large league's seasons in memory together.
ROWS_FITTED_AT_ONCE = 2_000_000
Job = TypeVar("Job")
Result = TypeVar("Result")


@contextmanager
def fitting(settings: Settings, loaded: Load) -> Iterator[Iterator[SeasonFrames]]:
    """The changed seasons in order. Their fits begin at once, and go on while others are stored."""
    history, years = loaded.history, loaded.changed
    jobs = (FitJob.of(history.inputs(year), history.league) for year in years)
    seasons = (history.seasons[year] for year in years)
    most_rows = max((len(MODELS) * len(s.days) * len(s.teams) for s in seasons), default=1)
    threads = min(settings.cores, max(ROWS_FITTED_AT_ONCE // most_rows, 2))
    is_brief = all(is_small(history.inputs(year)) for year in years)
    with (
        nullcontext() if is_brief else compiling_forecasters_aside(settings.cores),
        _pool(threads) as for_seasons,
        _pool(threads) as for_models,
    ):
        # Too few seasons to fill the threads share out their models.
        fit = partial(fit_models, each=for_models.map if len(years) < threads else map)
        # Enough jobs wait to fill the next write while one is under way.
        yield _started(for_seasons, fit, jobs, ahead=max(2 * ROWS_PER_WRITE // most_rows, threads))


def fit_and_store(settings: Settings, log: RunLog, writer: Writer, loaded: Load) -> None:
    with fitting(settings, loaded) as fits:
        store(writer, log, loaded, fits)


def simulate_and_store(settings: Settings, log: RunLog, loaded: Load, years: Iterable[int]) -> None:
    jobs = odds_jobs(settings, log, loaded.history, years)
    with _pool(settings.cores) as pool:
        ahead = max(ODDS_JOBS_AHEAD, settings.cores)
        for drawn in in_batches(_started(pool, odds_snapshots, jobs, ahead)):
            store_odds(settings, log, loaded.history.league.key, drawn)


@contextmanager
def _pool(threads: int) -> Iterator[Executor]:
    """A failure or an interruption does not wait for the jobs that are left."""
    pool = ThreadPoolExecutor(threads)
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _started(
    pool: Executor, work: Callable[[Job], Result], jobs: Iterable[Job], ahead: int
) -> Iterator[Result]:
    """Like `pool.map`, but with only so many jobs begun beyond the one that is waited for."""
    futures = (pool.submit(work, job) for job in jobs)
    running = deque(islice(futures, ahead))

    def results() -> Iterator[Result]:
        while running:
            running.extend(islice(futures, 1))
            yield running.popleft().result()

    return results()

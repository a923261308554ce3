"""The pipeline's stages as Prefect tasks. The plain steps under them know nothing of Prefect.

Prefect draws an edge where one task's result is another's argument. Results are structs, which it
tracks without walking through them. Only `fit_season` and `simulate_dates` go to the workers.
"""

from collections.abc import Sequence
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE

from courtrank.config.settings import Settings
from courtrank.errors import TransientError
from courtrank.flows.imports.register import Register
from courtrank.flows.imports.restore import restore_imports
from courtrank.flows.runs.access import reading, writing
from courtrank.flows.runs.log import RunLog
from courtrank.flows.sources.client import Client
from courtrank.flows.steps.box_scores import BoxScoreFetcher, BoxScrapes, report_box_scores
from courtrank.flows.steps.check import check
from courtrank.flows.steps.fetch import Fetcher, FetchOptions, Scrape
from courtrank.flows.steps.fitted import Fitted
from courtrank.flows.steps.load import Load, load
from courtrank.flows.steps.odds import odds_jobs, store_odds
from courtrank.flows.steps.plans import PlannedSeason
from courtrank.flows.steps.store import has_news, store
from courtrank.reading.history import History
from courtrank.report import page
from courtrank.transforms.league import League
from courtrank.transforms.tables.odds import OddsFrames, OddsJob, odds_snapshots
from courtrank.transforms.tables.season_frames import FitJob, fit_models

# Results hold frames, which are neither worth hashing nor worth saving.
STAGE: dict[str, Any] = {"cache_policy": NO_CACHE, "persist_result": False}


def _is_transient(_task: object, _task_run: object, state: Any) -> bool:
    return isinstance(state.data, TransientError)


@task(task_run_name="fetch {path}", retry_condition_fn=_is_transient, **STAGE)
def fetch_page(client: Client, path: str) -> bytes:
    return client.get(path)


@task(task_run_name="fetch {fetcher.league.key} {season.year}", **STAGE)
def fetch_season(season: PlannedSeason, fetcher: Fetcher) -> Scrape | None:
    delays = fetcher.retry_seconds
    return fetcher.season(
        season, fetch_page.with_options(retries=len(delays), retry_delay_seconds=delays)
    )


@task(task_run_name="fetch {fetcher.league.key} box scores", **STAGE)
def fetch_box_scores(fetched: Sequence[Scrape], fetcher: BoxScoreFetcher) -> BoxScrapes:
    return fetcher.seasons(fetched)


@task(task_run_name="check {league.key} {scrape.year}", **STAGE)
def check_season(
    scrape: Scrape, settings: Settings, log: RunLog, league: League, options: FetchOptions
) -> Scrape:
    return check(settings, log, league, scrape, options)


@task(task_run_name="load {league.key}", **STAGE)
def load_seasons(
    settings: Settings,
    log: RunLog,
    league: League,
    scrapes: Sequence[Scrape],
    box_scores: BoxScrapes,
    *,
    restore: bool = False,
) -> Load:
    with reading(settings, log) as reader:
        register = Register(reader, settings.home, league.key)
        if restore:
            restore_imports(register, log, league)
        loaded = load(reader, league, register, scrapes, box_scrapes=box_scores.changed)
    report_box_scores(log, league, box_scores.answered, loaded.games, loaded.settled["box_scores"])
    return loaded


@task(task_run_name="win matrix {loaded.history.league.key} {year}", **STAGE)
def build_win_matrix(loaded: Load, year: int) -> FitJob:
    return FitJob.of(loaded.history.inputs(year), loaded.history.league)


@task(task_run_name="fit {job.league.key} {job.inputs.season.year}", **STAGE)
def fit_season(job: FitJob) -> Fitted:
    return Fitted(fit_models(job))


@task(task_run_name="publish {loaded.history.league.key} ratings", **STAGE)
def publish_ratings(
    settings: Settings,
    log: RunLog,
    loaded: Load,
    fits: Sequence[Fitted],
    *,
    is_backfill: bool = False,
) -> History:
    if has_news(settings, log, loaded, is_backfill=is_backfill):
        with writing(settings, log.run) as writer:
            store(writer, log, loaded, map(Fitted.frames, fits), is_backfill=is_backfill)
    return loaded.history


@task(task_run_name="plan {history.league.key} odds", **STAGE)
def plan_odds(
    settings: Settings, log: RunLog, history: History, years: Sequence[int]
) -> list[OddsJob]:
    return odds_jobs(settings, log, history, years)


@task(task_run_name="simulate {job.league.key} {job.inputs.season.year}", **STAGE)
def simulate_dates(job: OddsJob) -> OddsFrames:
    return odds_snapshots(job)


@task(task_run_name="publish {history.league.key} odds", **STAGE)
def publish_odds(
    settings: Settings, log: RunLog, history: History, drawn: Sequence[OddsFrames]
) -> History:
    store_odds(settings, log, history.league.key, drawn)
    return history


@task(task_run_name="report {history.league.key}", **STAGE)
def write_report(settings: Settings, history: History) -> None:
    if any(season.counts.any() for season in history.seasons.values()):
        page.write_report(settings, history.league.key)

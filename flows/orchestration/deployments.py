"""Register the two flows with a Prefect server, and run what it schedules."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from uuid import UUID

from prefect import get_client
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.schedules import CronSchedule
from prefect.runner import Runner
from prefect.types.entrypoint import EntrypointType

from flows.backfill import backfill
from flows.errors import PipelineError
from flows.nightly import nightly
from flows.orchestration.server import Api
from flows.settings import Settings, today_in

POLL_SECONDS = 5


def nightly_schedule(cron: str, time_zone: str) -> CronSchedule:
    today_in(time_zone)
    try:
        return CronSchedule(cron=cron, timezone=time_zone)
    except ValueError:
        raise PipelineError(
            f"{cron!r} is not a cron schedule. Write five fields, as '0 6 * * *'."
        ) from None


async def run_deployments(
    settings: Settings, schedule: CronSchedule, api: Api, on_ready: Callable[[], None]
) -> None:
    # A runner each, one run at a time: nightlies never overlap, and no backfill holds one up.
    runners = [
        Runner(query_seconds=POLL_SECONDS, prefetch_seconds=POLL_SECONDS, limit=1) for _ in range(2)
    ]
    home = str(settings.home)
    # Several data folders may share somebody else's server.
    name = "courtrank" if api.is_ours else f"courtrank-{sha256(home.encode()).hexdigest()[:6]}"
    by_module = EntrypointType.MODULE_PATH
    nightly_id = await runners[0].aadd_flow(
        nightly,
        name,
        schedules=[schedule],
        paused=False,
        parameters={"home": home},
        entrypoint_type=by_module,
    )
    await runners[1].aadd_flow(backfill, name, parameters={"home": home}, entrypoint_type=by_module)
    await _catch_up(nightly_id)

    stop = asyncio.Event()
    running = [asyncio.create_task(runner.start()) for runner in runners]
    await asyncio.sleep(0)  # a runner sets its own SIGTERM handler as it starts; ours must win
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    on_ready()
    while not (stop.is_set() or api.has_stopped() or any(task.done() for task in running)):
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), 1)
    for task in running:
        task.cancel()
    outcomes = await asyncio.gather(*running, return_exceptions=True)
    if not stop.is_set():
        causes = [str(outcome) for outcome in outcomes if isinstance(outcome, Exception)]
        raise PipelineError(f"Prefect's server or runner stopped. {' '.join(causes)}".strip())


async def _catch_up(deployment: UUID) -> None:
    """One run makes up for any number of missed nights, so it replaces those still waiting."""
    waiting = FlowRunFilter.model_validate(
        {"deployment_id": {"any_": [deployment]}, "state": {"type": {"any_": ["SCHEDULED"]}}}
    )
    async with get_client() as client:
        for run in await client.read_flow_runs(flow_run_filter=waiting):
            if run.estimated_start_time_delta:
                await client.delete_flow_run(run.id)
        await client.create_flow_run_from_deployment(deployment, name="catch-up")

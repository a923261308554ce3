"""Run a flow's steps as Prefect tasks, on this machine's cores or on a Dask cluster."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from typing import Any, TypeVar

from prefect import get_run_logger, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.task_runners import TaskRunner, ThreadPoolTaskRunner
from prefect.utilities.annotations import opaque

from flows.errors import PipelineError, TransientError
from flows.journal import Run
from flows.settings import Settings
from flows.steps.context import Context, Engine, Pending, recorded_run

T = TypeVar("T")
DASK_CONNECT_SECONDS = 15


@task(cache_policy=NO_CACHE, persist_result=False)
def step(work: Callable[..., Any], arguments: tuple[object, ...]) -> Any:
    return work(*arguments)


def _is_transient(_task: object, _task_run: object, state: Any) -> bool:
    return isinstance(state.data, TransientError)


class PrefectEngine(Engine):
    def __init__(self, settings: Settings) -> None:
        self._settings, self._logger = settings, get_run_logger()
        self._open = ExitStack()
        self._runner: TaskRunner[Any] | None = None

    def call(self, label: str, work: Callable[[], T], *, retry: bool = False) -> T:
        named = _named(label)
        if retry and (delays := list(self._settings.retry_seconds)):
            named = named.with_options(
                retries=len(delays), retry_delay_seconds=delays, retry_condition_fn=_is_transient
            )
        result: T = named(opaque(work), ())
        return result

    def submit(self, label: str, work: Callable[..., T], *arguments: object) -> Pending[T]:
        if self._runner is None:
            self._runner = self._start_runner()
        # Opaque, or Prefect would walk every array and frame in search of futures.
        parameters = {"work": opaque(work), "arguments": opaque(arguments)}
        pending: Pending[T] = self._runner.submit(_named(label), parameters)
        return pending

    def log(self, message: str) -> None:
        self._logger.info(message)

    def close(self) -> None:
        self._open.close()

    def _start_runner(self) -> TaskRunner[Any]:
        address = self._settings.dask_address
        if not address:
            threads: ThreadPoolTaskRunner[Any] = ThreadPoolTaskRunner(self._settings.cores)
            self._open.enter_context(threads)
            self._open.callback(threads.cancel_all)
            return threads
        try:
            from prefect_dask import DaskTaskRunner

            options = {"timeout": DASK_CONNECT_SECONDS}
            cluster = self._open.enter_context(
                DaskTaskRunner(address=address, client_kwargs=options)
            )
            cluster.client.wait_for_workers(1, DASK_CONNECT_SECONDS)
        except ImportError:
            raise PipelineError("dask_address is set: install courtrank's `dask` extra.") from None
        except (OSError, ValueError) as error:
            raise PipelineError(
                f"No Dask scheduler with a worker answers at {address} ({error}). Start one, or "
                "unset COURTRANK_DASK_ADDRESS."
            ) from None
        runner: TaskRunner[Any] = cluster
        return runner


def _named(label: str) -> Any:
    # Prefect formats a run's name, so braces in a league's name must be doubled.
    run_name = label.replace("{", "{{").replace("}", "}}")
    return step.with_options(name=label.split()[0], task_run_name=run_name)


@contextmanager
def flow_run(
    settings: Settings, command: str, arguments: str, today: date | None
) -> Iterator[Context]:
    """A recorded run whose steps are tasks, and which leaves a summary however it ends."""
    context = None
    try:
        with recorded_run(settings, command, arguments, today, PrefectEngine(settings)) as context:
            yield context
    finally:
        if context:
            create_markdown_artifact(_summary(context.run), key=f"courtrank-{command}")


def _summary(run: Run) -> str:
    """Indented as code, so that names and pages' text are never read as markup."""
    checks = [f"{c.league} {c.season} {c.name}: {c.outcome}" for c in run.checks]
    lines = [
        run.arguments,
        run.tally,
        f"Requests: {run.requests}",
        *checks,
        *run.message.splitlines(),
    ]
    return f"# {run.command} {run.outcome}\n\n" + "\n".join(f"    {line}" for line in lines if line)

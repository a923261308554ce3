"""Give Prefect an API to talk to: the user's, that of a running `serve`, or one for this run.

Prefect reads its settings when it is imported, so this module must not import it up front.
pyproject.toml bounds Prefect's version for the calls here and in server_process.py.
"""

import asyncio
import logging
import os
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

import httpx
from filelock import Timeout

from courtrank.errors import PipelineError
from courtrank.files import full_disk_hint, lock, write_atomically
from courtrank.flows.orchestration.server_process import STOP_SECONDS

START_SECONDS = 180
FLUSH_SECONDS = 30


class ServerError(PipelineError):
    """Prefect's server failed, so the flow could not record this itself."""


class Api:
    """A server that is already running. It has a secret only if courtrank started it."""

    def __init__(self, url: str, secret: str | None = None) -> None:
        self.url, self.secret = url, secret

    def is_being_set_up(self) -> bool:
        return False

    def has_stopped(self) -> bool:
        return False

    def wait(self) -> None:
        from prefect import get_client

        with get_client(sync_client=True) as client:
            if error := client.api_healthcheck():
                raise ServerError(
                    f"The Prefect server at {self.url} does not answer ({error}). Start it, or "
                    "set PREFECT_API_URL to an empty value to run without it."
                )


@contextmanager
def prefect_api(home: Path, *, verbose: bool, serve_port: int | None = None) -> Iterator[Api]:
    """Import the flow inside the block, while a new server starts, and then call `wait`."""
    os.environ.setdefault(
        "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "INFO" if verbose else "CRITICAL"
    )
    if not verbose:
        os.environ.setdefault("DASK_LOGGING__DISTRIBUTED", "critical")
        logging.raiseExceptions = False  # or Prefect prints each log that it could not send
    if not os.path.exists(os.path.expanduser("~/.prefect")):  # noqa: PTH110, PTH111
        home.mkdir(parents=True, exist_ok=True)
        os.environ.setdefault("PREFECT_HOME", str(home / "prefect"))  # or Prefect makes that one
    # An empty variable overrides any profile, so ours can start before Prefect is imported.
    running = None if os.environ.get("PREFECT_API_URL") == "" else _users_api()
    running = running or (_served_api(home) if serve_port is None else None)
    with nullcontext(running) if running else _OwnServer(home, serve_port) as api:
        if api.secret:
            _users_api()  # for its message, if a setting is wrong
            from prefect.context import refresh_global_settings_context

            os.environ.update(PREFECT_API_URL=api.url, PREFECT_API_AUTH_STRING=api.secret)
            refresh_global_settings_context()
        try:
            yield api
        except Exception as error:
            if _is_api_fault(error):
                cause = str(error).partition(" for url")[0] or type(error).__name__
                raise ServerError(
                    f"Prefect's server at {api.url} failed ({cause}).{full_disk_hint(home)} "
                    "What was published is whole; run this again."
                ) from None
            raise
        finally:
            asyncio.run(flush_history())


async def flush_history(seconds: float = FLUSH_SECONDS) -> None:
    """Send this process's last logs and task states, and let go of their server.

    A Dask worker must do this too, or it reports every later run to the first server it met.
    """
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    await asyncio.gather(APILogWorker.drain_all(seconds), EventsWorker.drain_all(seconds))  # type: ignore[arg-type]


def login_files(home: Path) -> tuple[Path, Path]:
    """Where a running `serve` keeps its server's address and secret."""
    return home / "prefect" / "address", home / "prefect" / "secret"


def _users_api() -> Api | None:
    try:
        from prefect.settings import Settings

        url = Settings().api.url
    except ValueError as error:
        raise ServerError(f"One of your Prefect settings is wrong: {error}") from None
    return Api(url) if url else None


def _served_api(home: Path) -> Api | None:
    try:
        with lock(home, "serve").acquire(blocking=False):
            return None
    except Timeout:
        with suppress(FileNotFoundError):
            return Api(*(file.read_text() for file in login_files(home)))
        return None


def _is_api_fault(error: BaseException | None) -> bool:
    """Only Prefect speaks through httpx, and it wraps some of those errors in its own."""
    return bool(error and (isinstance(error, httpx.HTTPError) or _is_api_fault(error.__cause__)))


class _OwnServer(Api):
    def __init__(self, home: Path, port: int | None) -> None:
        self._home, self._folder, self._port = home, home / "prefect", port
        self._starting = lock(home, "prefect")  # two servers must not set up one database at once
        self._is_set_up = self._folder / "database-ready"
        self._log = self._folder / "server.log"

    def __enter__(self) -> Api:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._folder.chmod(0o700)
        self._starting.acquire()
        if self._is_set_up.exists():
            self._starting.release()
        else:  # a first start that was killed leaves half a schema
            for leftover in self._folder.glob("prefect.db*"):
                leftover.unlink()
        # New at each start, since a browser or a worker may offer it to the port's next owner.
        self.secret = f"courtrank:{secrets.token_urlsafe()}"
        # The user's own Prefect settings could name another database, which this one would prune.
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.upper().startswith("PREFECT_") or name.endswith("_RETENTION_PERIOD")
        }
        kind = "temporary" if self._port is None else "lasting"
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", f"{__name__}_process", str(self._port or 0), kind],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                cwd=self._folder,
                env=inherited | {"PREFECT_SERVER_API_AUTH_STRING": self.secret},
                start_new_session=True,  # Ctrl-C must let the run record its end first
            )
        assert self._process.stdout
        answer = self._process.stdout.readline().strip()
        if not answer.isdigit():
            self.__exit__()
            busy = PipelineError(f"Port {self._port} is not free ({answer}). Pass --port.")
            raise busy if answer and self._port else self._did_not_start()
        self.url = f"http://127.0.0.1:{answer}/api"
        return self

    def wait(self) -> None:
        try:
            httpx.get(f"{self.url}/health", timeout=START_SECONDS).raise_for_status()
        except httpx.HTTPError:
            raise self._did_not_start() from None
        if self._starting.is_locked:
            write_atomically(self._home, self._is_set_up, b"")
            self._starting.release()

    def is_being_set_up(self) -> bool:
        return self._starting.is_locked

    def has_stopped(self) -> bool:
        return self._process.poll() is not None

    def __exit__(self, *_: object) -> None:
        try:
            self._process.communicate(timeout=STOP_SECONDS + 5)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        finally:
            self._starting.release(force=True)

    def _did_not_start(self) -> ServerError:
        return ServerError(
            f"Prefect's server did not start.{full_disk_hint(self._home)} See {self._log}. "
            "That folder holds only Prefect's run history, and can be deleted."
        )

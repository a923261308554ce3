"""Keep the nightly schedule running until a signal says stop."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import ExitStack, suppress

from filelock import Timeout

from flows.errors import PipelineError
from flows.files import lock, write_atomically
from flows.orchestration.server import address_file, prefect_api
from flows.settings import Settings


def serve_forever(
    settings: Settings, cron: str, port: int, *, verbose: bool, say: Callable[[str], None]
) -> None:
    home = settings.home
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        try:
            stack.enter_context(lock(home, "serve").acquire(timeout=1))
        except Timeout:
            raise PipelineError(f"Another `courtrank serve` is running on {home}.") from None
        address_file(home).unlink(missing_ok=True)
        api = stack.enter_context(prefect_api(home, verbose=verbose, serve_port=port))
        from flows.orchestration.deployments import nightly_schedule, run_deployments

        schedule = nightly_schedule(cron, settings.time_zone)
        api.wait()
        write_atomically(home, address_file(home), api.url.encode())
        stack.callback(address_file(home).unlink, missing_ok=True)
        ready = (
            f"Prefect's UI is at {api.url.removesuffix('/api')}. nightly runs now, and then at "
            f"{cron!r} ({settings.time_zone}). Stop with Ctrl-C."
        )
        asyncio.run(run_deployments(settings, schedule, api, lambda: say(ready)))
    say("Stopped.")

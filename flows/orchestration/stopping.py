"""End a run promptly when it is told to, even while threads compile or simulate.

Every write is safe against a kill, so the grace is only for recording the end.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

GRACE_SECONDS = 5
SIGNALS = (signal.SIGINT, signal.SIGTERM)
# Set by `serve` for the runs that it starts.
UNDER_SERVE = "COURTRANK_UNDER_SERVE"


@contextmanager
def stoppable(say: Callable[[str], None]) -> Iterator[None]:
    """Ctrl-C or SIGTERM ends the process, whatever error a library makes of the interruption."""
    received: list[int] = []

    def leave() -> None:
        try:
            say("Interrupted. What was published is whole, and running this again resumes.")
            sys.stderr.flush()
        finally:
            os._exit(128 + received[0])

    def interrupt(number: int, _: object) -> None:
        if not received:
            received.append(number)
            threading.Timer(GRACE_SECONDS, leave).start()
        raise KeyboardInterrupt

    earlier = {number: signal.signal(number, interrupt) for number in SIGNALS}
    try:
        yield
    finally:
        if received:
            leave()
        for number, handler in earlier.items():
            signal.signal(number, handler)


def end_with_serve() -> None:
    """A run whose `serve` was killed would go on unwatched, and hold up the next one."""

    def watch(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os._exit(1)

    if os.environ.get(UNDER_SERVE) and (parent := multiprocessing.parent_process()):
        threading.Thread(target=watch, args=(parent,), daemon=True).start()

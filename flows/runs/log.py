"""What a run says as it goes, and what it will report at its end."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from courtrank.errors import PipelineError
from courtrank.flows.runs.journal import Run
from courtrank.flows.runs.progress import WATCHER, Progress
from courtrank.transforms.errors import InputError
from courtrank.warehouse.errors import WarehouseError

EXPECTED_ERRORS = (PipelineError, InputError, WarehouseError, OSError)


class RunLog:
    def __init__(self, run: Run, echo: Callable[[str], None] | None = None) -> None:
        self.run, self.progress, self._echo = run, WATCHER.get() or Progress(), echo
        self.failures: list[str] = []
        self.failed_seasons: set[tuple[str, int]] = set()  # these are left as they are
        self.failed_fits: set[tuple[str, int, str]] = set()  # and so are these models
        self.notes: list[str] = []
        self.needs_attention = False  # the run worked, but somebody should hear of a note

    def say(self, message: str) -> None:
        if self._echo:
            self._echo(message)
        self.progress.say(message)

    def note(self, message: str, *, needs_attention: bool = False) -> None:
        """Say something that should also stay in the run's record."""
        self.needs_attention |= needs_attention
        if message not in self.notes:
            self.notes.append(message)
            self.say(message)

    @contextmanager
    def deferring_faults(self) -> Iterator[None]:
        """A fault in one season or league fails the run, but only after the others are done."""
        try:
            yield
        except EXPECTED_ERRORS as error:
            if is_interruption(error):
                raise
            self.failures.append(str(error))


def is_interruption(error: BaseException) -> bool:
    """A signal. Libraries wrap it in errors of their own, and DuckDB's keeps no trace of it."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, KeyboardInterrupt) and str(cause) != "Query interrupted":
        cause = cause.__context__
    return bool(cause) or not isinstance(error, Exception)

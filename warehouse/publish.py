"""Change the warehouse by writing to a copy and renaming it into place.

Readers never block a run or see half of one, and a crash leaves the old file whole.
"""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar

import duckdb
from filelock import FileLock, Timeout

from courtrank.warehouse.errors import BusyError, WarehouseError
from courtrank.warehouse.reader import Reader, attach
from courtrank.warehouse.schema import migrate
from courtrank.warehouse.writer import Writer

# DuckDB's newer storage formats are closed to 1.4 and 1.5 clients.
STORAGE_VERSION = "v1.4.0"
LEAST_MEMORY = 256_000_000
OTHER_RUN_WAIT_SECONDS = 900
_POLL_SECONDS = 0.2
_BLOCK_BYTES = 1 << 22

T = TypeVar("T")


@contextmanager
def publishing(path: Path, run_id: str, wait_seconds: float) -> Iterator[Writer]:
    """Everything written in the block appears at once when it ends, or not at all."""
    path = path.resolve()  # replace the file that a link points to, not the link
    staging = path.with_name(".staging")
    draft = staging / path.name
    try:
        with _only_writer(path), ExitStack() as held:
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir()
            held.callback(shutil.rmtree, staging, ignore_errors=True)
            original = held.enter_context(ExitStack())
            if path.exists():
                _copy_and_hold(path, draft, original, wait_seconds)
            with Writer(_open_draft(draft), run_id) as writer:
                # What a change needs at once grows with the rows that it may replace.
                memory = f"{LEAST_MEMORY + 3 * draft.stat().st_size} bytes"
                writer.run("catalog.write_sparingly", memory=memory, folder=str(staging / "spill"))
                migrate(writer, path)
                writer.connection.begin()
                yield writer
                writer.connection.commit()
                # Closing would do this too, but would hide a full disk.
                writer.connection.execute("CHECKPOINT courtrank")
            if os.name == "nt":  # Windows does not rename over an open file
                original.close()
            patiently(lambda: _rename(draft, path), wait_seconds)
    except (OSError, duckdb.OperationalError, duckdb.FatalException) as error:
        raise WarehouseError(
            f"Could not write {path}: {error}\nIt is unchanged. A publish needs write access to "
            "its folder, and free space for a second copy."
        ) from error


def patiently(attempt: Callable[[], T], wait_seconds: float) -> T:
    deadline = time.monotonic() + wait_seconds
    while True:
        try:
            return attempt()
        except BusyError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(_POLL_SECONDS)


@contextmanager
def _only_writer(path: Path) -> Iterator[None]:
    lock = FileLock(path.parent / "locks" / "publish.lock")
    try:
        lock.acquire(timeout=OTHER_RUN_WAIT_SECONDS)
    except Timeout:
        raise BusyError(
            f"Another courtrank run is running, and has been writing {path} for "
            f"{OTHER_RUN_WAIT_SECONDS // 60} minutes. Try again when it ends."
        ) from None
    try:
        yield
    finally:
        lock.release()


def _copy_and_hold(path: Path, draft: Path, held: ExitStack, wait_seconds: float) -> None:
    """Keep writers out from the copy to the rename, since their work would be lost."""
    held.enter_context(patiently(lambda: _open_without_log(path), wait_seconds))
    # Closing any handle on the file drops this process's lock, so this one stays open too.
    source = held.enter_context(path.open("rb"))
    with draft.open("wb") as target:
        while block := source.read(_BLOCK_BYTES):
            target.write(block)
            if hasattr(os, "posix_fadvise"):  # the disk starts on it now, not at the final sync
                start = target.tell() - len(block)
                os.posix_fadvise(target.fileno(), start, len(block), os.POSIX_FADV_DONTNEED)
    shutil.copymode(path, draft)


def _open_draft(draft: Path) -> duckdb.DuckDBPyConnection:
    try:
        return attach(draft, f"STORAGE_VERSION '{STORAGE_VERSION}'")
    except WarehouseError as error:  # a full disk, which must not be taken for a damaged warehouse
        raise OSError(str(error).splitlines()[0]) from None


def _open_without_log(path: Path) -> Reader:
    """A killed writer's log holds their work, and would corrupt a new file left beside it."""
    log = path.with_name(path.name + ".wal")
    if log.exists():
        attach(path, "READ_ONLY").close()  # if its writer is alive, this names it
        try:
            with attach(path, "READ_WRITE") as recovery:
                recovery.execute("CHECKPOINT courtrank")
        except BusyError:
            raise BusyError(
                f"A killed program left its work in {log}, which cannot be merged in while "
                f"anything reads {path.name}. Close every connection to it once, and try again."
            ) from None
    reader = Reader(attach(path, "READ_ONLY"))
    if log.exists():
        reader.connection.close()
        raise BusyError(f"{log} is still there: close any program that writes to {path.name}.")
    return reader


def _rename(draft: Path, path: Path) -> None:
    with draft.open("r+b") as written:
        os.fsync(written.fileno())
    try:
        draft.replace(path)
    except PermissionError as error:
        raise BusyError(f"{path} cannot be replaced ({error}). Close what has it open.") from None

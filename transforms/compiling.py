"""The one way that a loop is compiled, and where its machine code is cached.

numba rebuilds a function when its own file changes, but not when a callee or a constant in
another file does. So the cache's folder is named after all the sources together.
"""

import os
import shutil
import stat
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

_Function = TypeVar("_Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent
# Every file that compiled code may take a function, a type or a constant from.
SOURCES = sorted(
    path
    for folder in (".", "models", "players", "simulation")
    for path in _PACKAGE.glob(f"{folder}/*.py")
)
# Another installation's cache is deleted once it has been unused for this long.
UNUSED_SECONDS = 30 * 86_400

_setting_lock = Lock()


def compiled(**options: Any) -> Callable[[_Function], _Function]:
    """Compile on first call, free of the GIL so that threads use every core."""

    def decorate(function: _Function) -> _Function:
        with _setting_lock:
            folder, theirs = _cache_folder(), numba.config.CACHE_DIR
            jit = numba.njit(cache=bool(folder), nogil=True, error_model="numpy", **options)
            # numba reads this as it decorates, so a user's own functions never see our folder.
            numba.config.CACHE_DIR = str(folder) if folder else theirs
            try:
                return cast(_Function, jit(function))
            finally:
                numba.config.CACHE_DIR = theirs

    return decorate


@cache
def _cache_folder() -> Path | None:
    """None where there is no safe place to write: each process then compiles for itself."""
    installation = sha256(os.fsencode(_PACKAGE)).hexdigest()[:12]
    sources = sha256(b"\0".join(path.read_bytes() for path in SOURCES)).hexdigest()[:12]
    for parent in _places():
        with suppress(OSError):
            folder = _private_folder(parent) / f"{installation}-{sources}"
            folder.mkdir(exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            folder.touch()
            _delete_old_caches(folder, installation)
            return folder
    return None


def _places() -> Iterator[Path]:
    if numba.config.CACHE_DIR:
        yield Path(numba.config.CACHE_DIR).absolute()
    yield _PACKAGE / "__pycache__"
    with suppress(RuntimeError):  # an account with no home folder
        if (users := user_cache_path()).is_absolute():
            yield users
    with suppress(OSError):
        yield Path(tempfile.gettempdir())


def _private_folder(parent: Path) -> Path:
    """A folder that no other account can fill or swap, since numba runs what it finds there."""
    folder = parent / (f"courtrank-{os.getuid()}" if os.name == "posix" else "courtrank")
    parent.mkdir(0o755, parents=True, exist_ok=True)
    folder.mkdir(0o700, exist_ok=True)
    if os.name == "posix":
        own, above, others_write = folder.lstat(), parent.stat(), stat.S_IWGRP | stat.S_IWOTH
        is_ours = own.st_uid == os.getuid() and stat.S_ISDIR(own.st_mode)
        is_swappable = above.st_uid not in (0, os.getuid()) or (
            above.st_mode & others_write and not above.st_mode & stat.S_ISVTX
        )
        if not is_ours or own.st_mode & others_write or is_swappable:
            raise PermissionError(f"Another account can change {folder}.")
    return folder


def _delete_old_caches(current: Path, installation: str) -> None:
    for other in set(current.parent.glob("*-*")) - {current}:
        with suppress(OSError):  # another process may be deleting it too
            is_unused = time.time() - other.stat().st_mtime > UNUSED_SECONDS
            if is_unused or other.name.startswith(installation):
                shutil.rmtree(other)

"""The one way that a loop is compiled, and where its machine code is cached.

numba rebuilds a function when its own file changes, but not when a callee or a constant in
another file does. So each file has a cache folder that is named after all that it imports.
"""

import os
import re
import shutil
import stat
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, wraps
from hashlib import sha256
from pathlib import Path
from threading import Lock
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import overload
from platformdirs import user_cache_path

_Function = TypeVar("_Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent
_IMPORT = re.compile(r"^ *(?:from|import) ([\w.]+)(?: import (\([^)]*|.*))?", re.MULTILINE)
# Another installation's cache is deleted once it has been unused for this long.
UNUSED_SECONDS = 30 * 86_400

_setting_lock = Lock()
_is_sparing = ContextVar("is_sparing", default=False)


def compiled(**options: Any) -> Callable[[_Function], _Function]:
    """Compile on first call, free of the GIL so that threads use every core."""
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}

    def decorate(function: _Function) -> _Function:
        folder = _cache_folder(Path(function.__code__.co_filename))
        machine_code = _cached(function, folder, options)
        was_cached = folder is not None and _is_filled(folder)

        @wraps(function)
        def call(*arguments: Any, **named: Any) -> Any:
            if _is_sparing.get() and not (was_cached or machine_code.signatures):
                return function(*arguments, **named)
            return machine_code(*arguments, **named)

        # A call from compiled code needs none of the conversions from Python's objects, which
        # take as long to compile as a loop.
        inner = dict(options)
        inline = inner.pop("inline", "never")
        overload(call, inner, strict=False, inline=inline)(lambda *_, **__: function)
        return cast(_Function, call)

    return decorate


@contextmanager
def sparing_the_compiler() -> Iterator[None]:
    """For work so small that Python ends it sooner: what has no machine code yet runs as it is."""
    token = _is_sparing.set(True)
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        _is_sparing.reset(token)


def awaits_compiling(module: ModuleType) -> bool:
    """Whether its cache is empty, and could be filled."""
    folder = _cache_folder(Path(str(module.__file__)))
    return folder is not None and not _is_filled(folder)


def _is_filled(folder: Path) -> bool:
    return any(folder.glob("*/*.nbi"))


def _cached(function: Callable[..., Any], folder: Path | None, options: dict[str, Any]) -> Any:
    with _setting_lock:
        theirs = numba.config.CACHE_DIR
        # numba reads this as it decorates, so a user's own functions never see our folder.
        numba.config.CACHE_DIR = str(folder) if folder else theirs
        try:
            return numba.njit(cache=bool(folder), **options)(function)
        finally:
            numba.config.CACHE_DIR = theirs


def sources_of(file: Path) -> list[Path]:
    """Every file that its compiled code may take a function, a type or a constant from."""
    found = [file]
    for each in found:
        found += [other for other in _source(each)[1] if other not in found]
    return found


@cache
def _source(file: Path) -> tuple[str, list[Path]]:
    """A file's text, and the files of this package that it imports."""
    text, modules = file.read_text(encoding="utf-8"), set()
    for module, names in _IMPORT.findall(text):
        modules |= {module, *(f"{module}.{name}" for name in re.findall(r"\w+", names))}
    inside = (name.removeprefix(f"{__package__}.").replace(".", "/") for name in sorted(modules))
    return text, [path for name in inside if (path := _PACKAGE / f"{name}.py").exists()]


@cache
def _cache_folder(file: Path) -> Path | None:
    """None where there is no safe place to write: each process then compiles for itself."""
    owner = f"{file.stem}.{sha256(os.fsencode(file)).hexdigest()[:12]}"
    sources = sha256("\0".join(_source(each)[0] for each in sources_of(file)).encode())
    for parent in _places():
        with suppress(OSError):
            folder = _private_folder(parent) / f"{owner}-{sources.hexdigest()[:12]}"
            folder.mkdir(exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            folder.touch()
            _delete_old_caches(folder, owner)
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


def _delete_old_caches(current: Path, owner: str) -> None:
    for other in set(current.parent.glob("*-*")) - {current}:
        with suppress(OSError):  # another process may be deleting it too
            is_unused = time.time() - other.stat().st_mtime > UNUSED_SECONDS
            if is_unused or other.name.startswith(owner):
                shutil.rmtree(other)

"""Small files that must survive a crash."""

import os
from pathlib import Path

from filelock import FileLock


def lock(root: Path, name: str) -> FileLock:
    return FileLock(root / "locks" / f"{name}.lock")


def write_atomically(root: Path, path: Path, content: bytes) -> None:
    """Every write under `root` shares one draft, so the next one clears what a crash left."""
    draft = root / ".partial"
    with lock(root, "files"):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

"""Every good page and imported file, compressed, so that the warehouse can be rebuilt from it."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import msgspec
import polars as pl
from msgspec.structs import replace

from courtrank.errors import SourceError
from courtrank.files import lock, write_atomically
from courtrank.transforms.games.editions import Import
from courtrank.version import VERSION


class ArchivedPage(msgspec.Struct, frozen=True):
    sha256: str | None  # None records that the page did not exist
    fetched_at: datetime
    fetched_on: date  # the run's "today"
    read_as: str = ""  # a hash of what was parsed from it


class Accepted(msgspec.Struct, frozen=True):
    """The pages that a season was last loaded from."""

    source: str
    pages: dict[str, ArchivedPage]
    is_forced: bool = False
    carried: str | None = None  # the checksum of stored results that these pages no longer list

    @property
    def fetched_on(self) -> date:
        return min(fetch.fetched_on for fetch in self.pages.values())

    @property
    def checksums(self) -> list[str]:
        return sorted(fetch.sha256 or "" for fetch in self.pages.values())

    @property
    def pages_hash(self) -> str:
        """Includes the release, since a new one may read the same pages better."""
        return sha256(
            " ".join([VERSION, *self.checksums, self.carried or ""]).encode()
        ).hexdigest()[:24]


class SeasonIndex(msgspec.Struct):
    fetches: dict[str, list[ArchivedPage]] = {}  # by path, oldest first
    accepted: Accepted | None = None
    is_held_back: bool = False
    box_scores: Accepted | None = None

    @property
    def checksums(self) -> set[str | None]:
        """Of all that the season needs from the archive."""
        box_scores = (
            [*self.box_scores.checksums, self.box_scores.carried] if self.box_scores else []
        )
        return {*box_scores, *(page.sha256 for pages in self.fetches.values() for page in pages)}


def archived_leagues(home: Path) -> list[str]:
    return sorted(unquote(folder.name) for folder in (home / "archive").glob("*/"))


class Archive:
    """One league's part of the archive."""

    def __init__(self, home: Path, league: str) -> None:
        self._home = home
        self.folder = home / "archive" / quote(league, safe="").replace(".", "%2E")

    def put(self, content: bytes) -> str:
        checksum = sha256(content).hexdigest()
        # Written even if present, which repairs a damaged copy.
        write_atomically(self._home, self.blob(checksum), gzip.compress(content, 3, mtime=0))
        return checksum

    def get(self, checksum: str) -> bytes:
        try:
            content = gzip.decompress(self.blob(checksum).read_bytes())
        except (OSError, EOFError, zlib.error):
            content = b""
        if sha256(content).hexdigest() != checksum:
            raise SourceError(
                f"{self.blob(checksum)} is missing or damaged. Download it again with "
                "`courtrank backfill --refresh`, or import its file again."
            )
        return content

    def put_rows(self, rows: pl.DataFrame) -> str:
        rows.write_parquet(content := io.BytesIO())
        return self.put(content.getvalue())

    def get_rows(self, checksum: str) -> pl.DataFrame:
        return pl.read_parquet(self.get(checksum))

    def discard(self, checksums: set[str | None]) -> None:
        """Except those that a season or an import still needs."""
        for season in self.seasons() if checksums else ():
            checksums = checksums - self.index(season).checksums
        checksums = checksums - {blob for e in self.imports() for blob in (e.sha256, e.reading)}
        for checksum in filter(None, checksums):
            self.blob(checksum).unlink(missing_ok=True)

    def hold_box_scores(self, season: int, accepted: Accepted | None) -> None:
        """Each night's file repeats the last, so only the newest is kept."""
        with self.editing_index(season) as index:
            needed, index.box_scores = index.checksums, accepted
        self.discard(needed - index.checksums)

    def seasons(self) -> list[int]:
        return sorted(int(path.stem) for path in self.folder.glob("[0-9]*.json"))

    def accepted_seasons(self) -> list[int]:
        return [season for season in self.seasons() if self.index(season).accepted]

    def index(self, season: int) -> SeasonIndex:
        index: SeasonIndex = self._load(f"{season}.json", SeasonIndex, b"{}")
        return index

    def imports(self) -> list[Import]:
        found = enumerate(self._load("imports.json", list[Import], b"[]"), 1)
        return [replace(entry, number=entry.number or place) for place, entry in found]

    @contextmanager
    def editing_index(self, season: int) -> Iterator[SeasonIndex]:
        with lock(self._home, "archive"):
            yield (index := self.index(season))
            self._save(f"{season}.json", index)

    @contextmanager
    def editing_imports(self) -> Iterator[list[Import]]:
        with lock(self._home, "archive"):
            yield (imports := self.imports())
            self._save("imports.json", imports)

    def _load(self, name: str, kind: Any, empty: bytes) -> Any:
        path = self.folder / name
        try:
            return msgspec.json.decode(path.read_bytes() if path.exists() else empty, type=kind)
        except msgspec.DecodeError as error:
            raise SourceError(f"{path} is damaged ({error}). Restore it, or delete it.") from None

    def _save(self, name: str, value: object) -> None:
        write_atomically(self._home, self.folder / name, msgspec.json.encode(value))

    def blob(self, checksum: str) -> Path:
        return self.folder / "raw" / f"{checksum}.gz"

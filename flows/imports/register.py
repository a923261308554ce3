"""A league's imports and their rows, changed in memory and then saved to warehouse and archive."""

from pathlib import Path

import msgspec
import polars as pl
from msgspec.structs import replace

from courtrank.flows.sources.archive import Archive
from courtrank.transforms.games.editions import GAMES, Import, is_in_edition, with_edition
from courtrank.transforms.games.format_1 import numbered
from courtrank.transforms.kinds.kind import Kind
from courtrank.transforms.kinds.registry import KINDS
from courtrank.transforms.kinds.roster_moves import KIND as MOVES
from courtrank.transforms.schemas import LISTING, STORED_LISTING, conform
from courtrank.warehouse.reader import Reader
from courtrank.warehouse.writer import Writer


class Register:
    def __init__(self, reader: Reader, home: Path, league: str) -> None:
        self.archive, self._league = Archive(home, league), league
        listings = reader.frame("state.listings", league=league, imported=True)
        self._listings = conform(listings, STORED_LISTING)
        self._typed = {
            name: conform(reader.frame("kinds.rows", table=k.typed_table, league=league), k.stored)
            for name, k in KINDS.items()
        }
        self._readings: dict[str, pl.DataFrame] = {}  # those to save, by import
        self._contents: list[bytes] = []
        stored = reader.rows("state.imports", league=league).rows
        self._stored = [msgspec.json.decode(entry, type=Import) for (entry,) in stored]
        if self._listings["last_import"].has_nulls() or any(not e.number for e in self._stored):
            self._stored, self._listings, self._typed[MOVES.name] = numbered(
                self._stored, self.archive.imports(), self._listings, self._typed[MOVES.name]
            )
            self._readings = {entry.import_id: self.rows_of(entry) for entry in self._stored}
        self.imports = list(self._stored)

    def next_number(self) -> int:
        return 1 + max((e.number for e in (*self.imports, *self.archive.imports())), default=0)

    def editions(self, file_key: str) -> list[Import]:
        return [e for e in self.imports if e.file_key == file_key and e.kind == GAMES]

    def rows_of(self, entry: Import) -> pl.DataFrame:
        if entry.import_id in self._readings:
            return self._readings[entry.import_id]
        if entry.kind != GAMES:
            return self._typed[entry.kind].filter(import_number=entry.number).drop("import_number")
        rows = self._listings.filter(is_in_edition(entry.number), file_key=entry.file_key)
        return conform(rows, LISTING)

    def put(self, entry: Import, rows: pl.DataFrame | None = None, content: bytes = b"") -> None:
        """Add an import, or change one. Without `rows`, its reading stays."""
        self.remove(entry)
        self.imports = sorted([*self.imports, entry], key=lambda each: each.number)
        if rows is not None:
            self._readings[entry.import_id] = rows
        self._contents += [content] if content else []

    def remove(self, entry: Import) -> None:
        self.imports = [each for each in self.imports if each.import_id != entry.import_id]

    def listings(self) -> pl.DataFrame:
        keys = sorted({entry.file_key for entry in self.touched() if entry.kind == GAMES})
        untouched = self._listings.filter(~pl.col("file_key").is_in(keys))
        return pl.concat([untouched, *map(self.listings_of, keys)])

    def listings_of(self, file_key: str) -> pl.DataFrame:
        """Stored editions are folded again only if one of them has changed."""
        editions, rows = self.editions(file_key), self._listings.filter(file_key=file_key)
        first_change = min((e.number for e in self.touched() if e.file_key == file_key), default=0)
        if not first_change:
            return rows
        if any(e.file_key == file_key and e.number >= first_change for e in self._stored):
            rows, first_change = rows.clear(), 0
        for follows, entry in zip([0, *(e.number for e in editions)], editions, strict=False):
            if entry.number >= first_change:
                origin = {"file_key": pl.lit(file_key), "file_name": pl.lit(entry.file_name)}
                edition = self.rows_of(entry).with_columns(**origin)
                rows = with_edition(rows, edition, entry.number, follows, entry.withdraws)
        return rows

    def typed(self, kind: Kind, *, with_withdrawn: bool = False) -> pl.DataFrame:
        """The rows of all the imports of one kind."""
        entries = [entry for entry in self.imports if entry.kind == kind.name]
        withdrawn = set() if with_withdrawn else {n for e in entries for n in e.withdraws}
        parts = (
            self.rows_of(entry).with_columns(import_number=entry.number)
            for entry in entries
            if entry.number not in withdrawn
        )
        return pl.concat([kind.stored.to_frame(), *(conform(rows, kind.stored) for rows in parts)])

    def save(self, writer: Writer) -> None:
        if not (touched := {entry.kind for entry in self.touched()}):
            return
        if GAMES in touched:
            writer.run("write.delete_files", league=self._league)
            writer.append("store.listings", self.listings(), league=self._league)
        for kind in (KINDS[name] for name in touched - {GAMES}):
            writer.delete(kind.typed_table, self._league)
            rows = self.typed(kind, with_withdrawn=True)
            writer.append(kind.typed_table, rows, league=self._league)
        for content in self._contents:
            self.archive.put(content)
        readings = {name: self.archive.put_rows(rows) for name, rows in self._readings.items()}
        saved = [replace(e, reading=readings.get(e.import_id, e.reading)) for e in self.imports]
        entries = msgspec.json.encode(saved).decode()
        writer.delete("imports", self._league)
        writer.run("write.add_imports", league=self._league, entries=entries)
        self._archive(saved, list(readings.values()))

    def _archive(self, saved: list[Import], written: list[str]) -> None:
        """Imports that only the archive has stay there, unless the same file has come again."""
        ours = (*self._stored, *saved)
        ids, files = {e.import_id for e in ours}, {e.source for e in ours}
        with self.archive.editing_imports() as entries:
            blobs = {blob for e in entries for blob in (e.sha256, e.reading)} | {*written}
            others = [e for e in entries if e.import_id not in ids and e.source not in files]
            entries[:] = sorted([*others, *saved], key=lambda entry: entry.number)
        self.archive.discard(blobs)

    def touched(self) -> list[Import]:
        """The imports that were added, changed or removed."""
        old, new = ({e.import_id: e for e in entries} for entries in (self._stored, self.imports))
        changed = {name for name in old | new if old.get(name) != new.get(name)}
        return [e for name, e in (old | new).items() if name in changed or name in self._readings]

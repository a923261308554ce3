"""Put the archived imports that a warehouse lacks back into its register."""

from contextlib import suppress

import msgspec
import polars as pl
from msgspec.structs import replace

from courtrank.errors import SourceError
from courtrank.flows.imports.file import parse_file
from courtrank.flows.imports.register import Register
from courtrank.flows.runs.log import RunLog
from courtrank.transforms.errors import InputError, bulleted
from courtrank.transforms.games.editions import GAMES, Import
from courtrank.transforms.games.format_1 import left_by_format_1, usable_rows, with_ids
from courtrank.transforms.kinds.registry import KINDS
from courtrank.transforms.league import League
from courtrank.transforms.parsers.files.options import ReadOptions
from courtrank.transforms.schemas import LISTING, conform


def restore_imports(register: Register, log: RunLog, league: League) -> None:
    """From the rows as they were read, so that a later release's reader changes nothing."""
    _recover_ids(register, league)
    loaded = {entry.import_id for entry in register.imports}
    for entry in (each for each in register.archive.imports() if each.import_id not in loaded):
        schema = LISTING if entry.kind == GAMES else KINDS[entry.kind].typed
        with log.deferring_faults():
            if entry.reading:
                register.put(entry, conform(register.archive.get_rows(entry.reading), schema))
                continue
            content = register.archive.get(entry.sha256)
            # Registered first, so that a file that this release questions can be imported again.
            register.put(replace(entry, forgotten_days=[]), schema.to_frame())
            try:
                _read_again(register, entry, content, league)
            except InputError as error:
                raise InputError(
                    f"{error}\nRelease 0.1.0 took this file, but it is not restored whole. Import "
                    f"it again: {register.archive.blob(entry.sha256)} is a gzipped copy."
                ) from None


def _recover_ids(register: Register, league: League) -> None:
    """Only rows that format 1 stored have no `row`. They stay as they are if their file is lost."""
    for entry in [each for each in register.imports if each.kind == GAMES]:
        if not (stored := register.rows_of(entry))["row"].count():
            with suppress(InputError, SourceError):
                read = _parsed(entry, register.archive.get(entry.sha256))
                if not (rows := with_ids(stored, read, league)).equals(stored):
                    register.put(entry, rows)


def _parsed(entry: Import, content: bytes) -> pl.DataFrame:
    options = msgspec.convert(entry.options, ReadOptions)
    return parse_file(entry.file_name, entry.file_key, entry.kind, content, options).rows


def _read_again(register: Register, entry: Import, content: bytes, league: League) -> None:
    """Format 1 archived only the file, and let a new edition delete without being told to."""
    rows, problems = usable_rows(_parsed(entry, content), entry, league)
    register.put(entry := replace(entry, forgotten_days=[]), rows)
    earlier = [e.number for e in register.editions(entry.file_key) if e.number < entry.number]
    if earlier and entry.kind == GAMES:
        left = left_by_format_1(register.listings_of(entry.file_key), entry.number, league)
        if left is not None:
            register.put(replace(entry, withdraws=earlier), pl.concat([rows, left]))
    if problems:
        raise InputError(f"{entry.file_name}: these rows are left out:{bulleted(problems)}")

"""A user's file, read."""

from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import polars as pl

from courtrank.errors import PipelineError
from courtrank.transforms.errors import InputError
from courtrank.transforms.games.editions import GAMES
from courtrank.transforms.kinds.registry import KINDS
from courtrank.transforms.parsers.files.games import read_games
from courtrank.transforms.parsers.files.options import MOST_BYTES, ReadOptions


class File(NamedTuple):
    name: str
    key: str
    kind: str
    content: bytes
    options: ReadOptions
    rows: pl.DataFrame
    summary: str


def file_key(path: Path, sheet: str | None) -> str:
    """The same for each edition of one file."""
    return sha256(repr((str(path.resolve()), sheet)).encode()).hexdigest()[:12]


def parse_file(name: str, key: str, kind: str, content: bytes, options: ReadOptions) -> File:
    read = read_games if kind == GAMES else KINDS[kind].read
    return File(name, key, kind, content, options, *read(content, name, options))


def read_file(path: Path, kind: str, options: ReadOptions) -> File:
    try:
        with path.open("rb") as file:
            too_large = path.stat().st_size > MOST_BYTES
            content = b"" if too_large else file.read(MOST_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise PipelineError(f"{path} cannot be read: {error.strerror}.") from None
    if too_large or len(content) > MOST_BYTES:
        raise InputError(f"{path} is over the limit of {MOST_BYTES // 10**6} MB. Split it.")
    return parse_file(path.name, file_key(path, options.sheet), kind, content, options)

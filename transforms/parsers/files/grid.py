"""A table as tidy text, whichever format it came in."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import polars as pl
import polars.selectors as cs

from courtrank.transforms.parsers.files.options import require_shape, require_unpacked

MOST_TITLE_ROWS = 100
FLAT_COLUMNS = ~(cs.nested() | cs.binary() | cs.object() | cs.duration())
_MAY_BE_UNTIDY = r"[^ -~]|^[ '=]| $|  "
# Terminal colours, control characters and marks of no width. Joiners stay: some scripts need them.
_INVISIBLE = re.compile(
    r"\x1b\[[0-9;]*m|[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]"
)
# The two ways in which exports keep a spreadsheet from evaluating a cell.
_GUARDED = re.compile(r"""'([=+@-].*)|="(.*)\"""")
_MISREAD_UTF8 = re.compile(r"[ÂÃÄÅÎÐÑâ][^ -~]")  # as in LeÃ³n


@dataclass(frozen=True)
class Grid:
    cells: pl.DataFrame  # text, "" where empty
    numbers: pl.Series  # each row's number as a person sees it
    widths: pl.Series | None = None  # each row's count of fields, where rows can be ragged
    sheet: str | None = None
    codes: Mapping[str, str] = field(default_factory=dict)  # from a page's team links, by name


def tidy(text: str) -> str:
    for code_page in ("cp1252", "latin-1") if _MISREAD_UTF8.search(text) else ():
        with suppress(UnicodeError):
            text = text.encode(code_page).decode()
    text = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())
    guarded = _GUARDED.fullmatch(text)
    return (guarded[1] or guarded[2].strip()) if guarded else text


def grid_from_rows(rows: Iterable[tuple[int, Sequence[str]]]) -> Grid:
    """From numbered rows of any width. One string a row takes far less memory than one a cell."""
    lines = {number: "\0".join(row) for number, row in rows}
    fields = pl.Series(list(lines.values()), dtype=pl.String)
    widths = fields.str.count_matches("\0", literal=True) + 1
    require_shape(len(lines), widest := max(widths.unique(), default=1))
    grid = grid_from_cells(fields.str.split_exact("\0", widest - 1).struct.unnest(), 1)
    return replace(grid, numbers=pl.Series(list(lines), dtype=pl.Int32), widths=widths)


def grid_from_cells(cells: pl.DataFrame, first_number: int, sheet: str | None = None) -> Grid:
    require_shape(*cells.shape)
    size = sum(int(column.str.len_bytes().cast(pl.Int64).sum()) for column in cells)
    require_unpacked(size, "bytes of text")
    tidied = {}
    for place, column in enumerate(cells):
        untidy = (texts := column.unique()).filter(texts.str.contains(_MAY_BE_UNTIDY))
        changes = {text: tidy(text) for text in untidy}
        tidied[str(place)] = (column.replace(changes) if changes else column).fill_null("")
    numbers = pl.int_range(first_number, first_number + len(cells), dtype=pl.Int32, eager=True)
    return Grid(pl.DataFrame(tidied), numbers, sheet=sheet)


def grid_from_frame(frame: pl.DataFrame) -> Grid:
    """The column names become row 0, so that the first game is row 1."""
    columns = (
        pl.Series([c.name]).append(c.cast(pl.String).fill_null("")).rechunk()
        for c in frame.select(FLAT_COLUMNS)
    )
    return grid_from_cells(pl.DataFrame({str(i): c for i, c in enumerate(columns)}), 0)

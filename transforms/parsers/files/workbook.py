"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator

import fastexcel

from courtrank.transforms.errors import InputError
from courtrank.transforms.parsers.files.grid import Grid, grid_from_cells
from courtrank.transforms.parsers.files.options import (
    MOST_SHEET_CELLS,
    require_shape,
    require_unpacked,
)

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]+)(\d+)[^<>]*(?<!/)>""")
_SHARED_TEXT_USE = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d+)""")
_SHARED_TEXT_START = re.compile(rb"<(?:\w+:)?si\b")
_UNREADABLE = (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


def read_workbook(content: bytes, sheet: str | None) -> Iterator[Grid]:
    """The chosen sheet, or else every visible one."""
    try:
        if content.startswith(b"PK"):
            _require_modest(zipfile.ZipFile(io.BytesIO(content)))
        book = fastexcel.read_excel(content)
        names, wanted = book.sheet_names, (sheet or "").strip().casefold()
        if not (chosen := [n for n in names if not sheet or n.strip().casefold() == wanted]):
            raise InputError(f"it has no sheet {sheet!r}. Give --sheet one of: {', '.join(names)}.")
        for name in chosen:
            loaded = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if sheet or loaded.visible == "visible":
                yield grid_from_cells(loaded.to_polars(), first_number=1, sheet=name)
    except BaseException as error:
        # A cut-off .xls makes the reader panic, with a class that cannot be imported.
        if not isinstance(error, _UNREADABLE) and type(error).__name__ != "PanicException":
            raise
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"the workbook is damaged or has a password ({cause}). Save it again as .xlsx or CSV."
        ) from None


def _require_modest(archive: zipfile.ZipFile) -> None:
    """The reader fills a sheet's whole rectangle, and copies a shared text into each use."""
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError("it is not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV.")
    parts = [part for part in archive.infolist() if not part.filename.startswith("xl/media/")]
    require_unpacked(sum(part.file_size for part in parts))
    uses: Counter[int] = Counter()
    lengths: list[int] = []
    for part in parts:
        with archive.open(part) as packed:
            xml = packed.read(part.file_size + 1)  # a part that understates its size fails here
        if part.filename.lower().endswith("sharedstrings.xml"):
            lengths = list(map(len, _SHARED_TEXT_START.split(xml)[1:]))
        elif b"sheetData" in xml:
            require_shape(*_extent(xml), MOST_SHEET_CELLS)
            uses.update(int(use[1]) for use in _SHARED_TEXT_USE.finditer(xml))
    size = sum(length * uses[index] for index, length in enumerate(lengths))
    require_unpacked(size, "bytes of text")


def _extent(xml: bytes) -> tuple[int, int]:
    last_row, columns = 0, set()
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell[1])
        last_row = max(last_row, int(cell[2]))
    numbers = (sum((c - 64) * 26**i for i, c in enumerate(reversed(name))) for name in columns)
    return last_row, max(numbers, default=0)

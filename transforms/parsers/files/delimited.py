"""Text files: CSV, TSV and their relatives."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice

from charset_normalizer import from_bytes

from transforms.errors import InputError
from transforms.parsers.files.grid import Grid, grid_from_rows
from transforms.parsers.files.options import MOST_COLUMNS, MOST_ROWS, require_at_most

# A few accents are too little to tell code pages apart, so only the commonest one is a candidate.
_ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_SEPARATORS = ",;\t|"
_MOST_TITLE_LINES = 100


def decode(content: bytes, encoding: str | None) -> str:
    if encoding is None:
        best = from_bytes(
            content, cp_isolation=_ENCODINGS, threshold=10.0, preemptive_behaviour=False
        ).best()
        if best is None:
            raise InputError(
                "it is not text in a usual encoding, a workbook or a Parquet file. "
                "Save it as CSV in UTF-8, or name its encoding with --encoding."
            )
        return str(best)
    try:
        return content.decode(encoding)
    except LookupError:
        raise InputError(f"--encoding {encoding} is not known. Try utf-8 or cp1252.") from None
    except UnicodeError as error:
        raise InputError(f"it is not in {encoding} ({error}). Check --encoding.") from None


def read_delimited(text: str, is_header: Callable[[str], bool]) -> Grid:
    require_at_most(MOST_ROWS, max(text.count("\n"), text.count("\r")), "lines")
    lines = io.StringIO(text.lstrip("\ufeff"), newline=None).readlines()
    separator = _separator(lines, is_header)
    if max(map(len, lines), default=0) > csv.field_size_limit():
        widest = max(line.count(separator) for line in lines)
        require_at_most(MOST_COLUMNS, widest, "columns")
    return grid_from_rows(_records(lines, separator))


def _separator(lines: list[str], is_header: Callable[[str], bool]) -> str:
    """Sniff the header line alone: titles, notes and bad rows would mislead the sniffer."""

    def likeness(line: str) -> tuple[int, int]:
        cells = re.split(f"[{_SEPARATORS}]", line)
        return sum(map(is_header, cells)), len(cells)

    top = (line[:2_000] for line in islice(filter(str.strip, lines), _MOST_TITLE_LINES))
    header = re.sub(r'\([^()]*\)|[" ]', "", max(top, key=likeness, default=""))
    try:
        return csv.Sniffer().sniff(header, _SEPARATORS).delimiter
    except csv.Error:
        return ","  # a single column, which the search for a header then reports


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    try:
        for record in reader:
            end = reader.line_num
            if end > start + 1:  # a stray quote would swallow the games below it
                next(csv.reader(lines[start:end], reader.dialect, strict=True))
            if record:
                yield start + 1, record
            start = end
    except csv.Error as error:
        raise InputError(
            f"row {start + 1} has a quote that is never closed, or an overlong field ({error}). "
            "Correct that row."
        ) from None

"""From a file's bytes to the rows under its header, with the columns named our way."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl
from bs4 import UnicodeDammit

from courtrank.transforms.errors import InputError
from courtrank.transforms.parsers.files import page, values
from courtrank.transforms.parsers.files.delimited import read_delimited
from courtrank.transforms.parsers.files.grid import MOST_TITLE_ROWS, Grid, grid_from_frame
from courtrank.transforms.parsers.files.headers import Matches, Names, Vocabulary, key
from courtrank.transforms.parsers.files.options import MOST_BYTES, ReadOptions, require_at_most
from courtrank.transforms.parsers.files.problems import flag

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ENCODINGS = ("utf-8", "windows-1252", "latin-1")  # the last never fails, so nothing is guessed
_MOST_HEADERS = 200

Lacks = Callable[[Matches], list[str]]  # the names that a header still needs
Content = bytes | pl.DataFrame
Positions = dict[str, int]  # the column for each of our names


class Reading(NamedTuple):
    rows: pl.DataFrame
    summary: str  # how the columns were read, and what was left out


@dataclass(frozen=True)
class Section:
    """A header and the rows that it governs."""

    grid: Grid
    header: Sequence[str]
    keys: list[str]
    chosen: set[str]  # our names that --column gave
    matches: Matches
    cells: pl.DataFrame
    start: int  # the header's place in the grid

    def named(self, pattern: str, among: list[int] | None = None) -> list[int]:
        places = range(len(self.keys)) if among is None else among
        return [place for place in places if re.fullmatch(pattern, self.keys[place])]

    def holding(self, kind: str | Callable[[str], object], places: list[int]) -> list[int]:
        """Those columns in which most filled cells are of a kind, for a header that is vague."""
        fits = re.compile(kind).search if isinstance(kind, str) else kind
        counts = (self.cells[:, place].value_counts().rows() for place in places)
        leads = (sum(n if fits(t) else -n for t, n in c if not values.is_blank(t)) for c in counts)
        return [place for place, lead in zip(places, leads, strict=True) if lead > 0]

    def having(self, pattern: str, places: list[int]) -> list[int]:
        return [place for place in places if self.cells[:, place].str.contains(pattern).any()]

    def label(self, position: int) -> str:
        text = self.header[position]
        return repr(text) if text and self.header.count(text) == 1 else f"column {position + 1}"

    def position(self, name: str) -> int:
        first, *others = self.matches[name]
        for other in others:
            if not self.cells[:, first].equals(self.cells[:, other]):
                raise InputError(
                    f"{self.label(first)} and {self.label(other)} could both be the {name} column. "
                    f"Choose one, as in --column '{name}=#{first + 1}'."
                )
        return first

    def framed(self, positions: Positions, texts: list[str], scores: list[str]) -> pl.DataFrame:
        """The named columns, with each `row`'s number and the `problem` of shifted fields."""
        below = slice(self.start + 1, self.start + 1 + len(self.cells))
        rows = self.cells.select(**{name: pl.nth(place) for name, place in positions.items()})
        rows = rows.with_columns(row=self.grid.numbers[below], problem=pl.lit(None, pl.String))
        if self.grid.widths is None or rows.is_empty():
            return rows
        expected, widths = self.grid.widths[self.start], self.grid.widths[below]
        last = max(i for i, text in enumerate(self.header) if text)
        extra = (pl.lit(column != "") for column in self.cells[:, expected:])
        numbers = [positions[name] for name in scores]
        # A shift would put text into a score that follows it, and so be noticed.
        is_anchored = max(numbers, default=0) > max([0, *(positions.get(n, 0) for n in texts)])
        may_overflow = is_anchored and last in (positions.get("note"), positions.get("arena"))
        has_extra = pl.any_horizontal(False, *extra) & (not may_overflow)
        is_long = has_extra | pl.lit((widths > widths.median()) & (not is_anchored))
        cause = "it has more fields than the header. Quote text that has a separator"
        rows = flag(rows, is_long & pl.lit(widths > expected), cause)
        # People leave off a fixture's scores, or a last field that is mostly empty, such as a note.
        ends = self.cells[:, last].filter(widths > last)
        is_last_needed = len(ends) * 2 > len(rows) and (ends != "").all()
        is_short = (widths <= last) & (widths != min(numbers, default=0)) & is_last_needed
        cause = "it has fewer fields than the header. Keep empty fields' separators"
        return flag(rows, pl.lit(is_short), cause)


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put the file's name in front of whatever is wrong with it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _grids(content: Content, options: ReadOptions, vocabulary: Vocabulary) -> Iterable[Grid]:
    """The content decides the format, since a name often lies. Heavy readers load on demand."""
    if isinstance(content, pl.DataFrame):
        return [grid_from_frame(content)]
    require_at_most(MOST_BYTES, len(content), "bytes")
    if not content.strip():
        raise InputError("the file is empty. Save or export it again.")
    if content.startswith(b"PAR1"):
        from courtrank.transforms.parsers.files.parquet import read_parquet

        return [grid_from_frame(read_parquet(content))]
    if content.startswith(_WORKBOOK_MARKS):
        from courtrank.transforms.parsers.files.workbook import read_workbook

        return read_workbook(content, options.sheet)
    if content.startswith(b"From: <Saved by"):  # a browser's single-file save, MHTML
        content = page.unpacked(content)
    try:
        if options.encoding:
            text = content.decode(options.encoding)
        else:
            text = UnicodeDammit(content, user_encodings=_ENCODINGS).unicode_markup or ""
    except (LookupError, UnicodeError) as error:
        raise InputError(f"--encoding {options.encoding} cannot read it: {error}.") from None
    is_page = re.match(r"[\s\ufeff]*<", text)
    return page.read_page(text) if is_page else [read_delimited(text, vocabulary.is_header)]


def read_sections(content: Content, how: ReadOptions, names: Names, lacks: Lacks) -> list[Section]:
    vocabulary, sections = Vocabulary(names, how.columns), list[Section]()
    nearest: Sequence[str] = ()
    for grid in _grids(content, how, vocabulary):
        headers = _headers(grid, vocabulary, lacks)
        ends = [*headers, len(grid.cells)][1:]
        for (start, header), end in zip(headers.items(), ends, strict=True):
            keys, cells = list(map(key, header)), grid.cells[start + 1 : end]
            chosen, matches = set(vocabulary.chosen), vocabulary.match(header)
            sections.append(Section(grid, header, keys, chosen, matches, cells, start))
        if not sections:
            rows = [nearest, *grid.cells.head(MOST_TITLE_ROWS).rows()]
            nearest = max(rows, key=lambda row: (sum(map(vocabulary.is_header, row)), any(row)))
    if not sections:
        raise InputError(_no_header(nearest, vocabulary, lacks))
    sections = [section for section in sections if len(section.cells)] or sections[:1]
    if len(sheets := list(dict.fromkeys(str(section.grid.sheet) for section in sections))) > 1:
        raise InputError(
            f"several sheets could be meant: {', '.join(sheets)}. "
            f"Import one at a time, as in --sheet '{sheets[0]}'."
        )
    return sections


def _headers(grid: Grid, vocabulary: Vocabulary, lacks: Lacks) -> dict[int, Sequence[str]]:
    """The first header, and each later one that differs: pasted tables need not agree."""

    def is_complete(row: Sequence[str]) -> bool:
        matches = vocabulary.match(row)
        if lacks(matches) or vocabulary.unmatched(matches):
            return False
        # Positions from --column fit any row, but a title or a game is not the header.
        texts = {row[positions[0]] for positions in matches.values()} - {""}
        return len(texts) > 1 and not any(re.search(r"^\d+$|\d[-./ ,]+\d", text) for text in texts)

    top = grid.cells.head(MOST_TITLE_ROWS).rows()
    for index, row in enumerate(top):
        pairs = range(max(index, 1), min(index + 2, len(top)))
        spellings = [(index, row), *((i, _under_groups(top[i - 1], top[i])) for i in pairs)]
        if any(row) and (complete := [s for s in spellings if is_complete(s[1])]):
            break
    else:
        return {}
    index, header = max(complete, key=lambda spelling: len(vocabulary.match(spelling[1])))
    headers, row = {index: header}, top[index]
    for later in _rows_with_headers(grid, vocabulary):
        if later > index and (cells := grid.cells.row(later)) != row and is_complete(cells):
            headers[later] = row = cells
            require_at_most(_MOST_HEADERS, len(headers), "changes of header")
    return headers


def _under_groups(groups: Sequence[str], row: Sequence[str]) -> Sequence[str]:
    """A header in two rows, such as Home over Team and Score."""
    spread = pl.Series(groups).replace("", None).forward_fill().fill_null("")
    return [a if a == b else f"{a} {b}".strip() for a, b in zip(spread, row, strict=True)]


def _rows_with_headers(grid: Grid, vocabulary: Vocabulary) -> list[int]:
    rows = grid.cells.with_row_index()
    for name in grid.cells.columns:  # a header has no numbers, which rules out most rows early
        rows = rows.filter(~pl.col(name).str.contains(r"^[0-9][0-9./:-]*$"))
    cells = rows.drop("index")
    known = [word for word in pl.concat(cells.get_columns()).unique() if vocabulary.is_header(word)]
    is_known = pl.col(cells.columns).is_in(pl.Series(known, dtype=pl.String).implode())
    return rows.filter(pl.sum_horizontal(is_known) >= 3)["index"].to_list()


def _no_header(row: Sequence[str], vocabulary: Vocabulary, lacks: Lacks) -> str:
    if not any(row):
        return "it holds no table. Check that this is the right file."
    matches = vocabulary.match(row)
    found = ", ".join([repr(text[:40]) for text in row if text][:30])
    if unmatched := vocabulary.unmatched(matches):
        return f"--column names {unmatched[0]!r}, which is not among its headers: {found}."
    if not (missing := lacks(matches)):
        return "it has no header row. Add one above the first row of data."
    flags = " ".join(f"--column {name}=HEADER" for name in missing)
    return (
        f"it has no column for {', '.join(missing)}. The row most like a header has {found}. "
        f"Add what is missing under the usual names, or pass {flags}."
    )

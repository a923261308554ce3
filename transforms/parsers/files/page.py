"""Pages saved from a browser, and the HTML that sites offer as .xls."""

import email
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lxml import etree  # type: ignore[import-untyped,unused-ignore]

from courtrank.transforms.errors import InputError
from courtrank.transforms.parsers.files import options
from courtrank.transforms.parsers.files.grid import Grid, grid_from_rows, tidy
from courtrank.transforms.schemas import BBREF_GAME_ID

_TEAM_LINK = re.compile(r"/teams/([A-Z0-9]{3})/\d{4}")
_GAME_LINK = re.compile(rf"/boxscores/({BBREF_GAME_ID})\.html")
_MOST_TAGS = 1_000_000


def unpacked(archive: bytes) -> bytes:
    parts = email.message_from_bytes(archive).walk()
    pages = (p.get_payload(decode=True) for p in parts if p.get_content_type() == "text/html")
    return next((page for page in pages if isinstance(page, bytes)), b"")


def read_page(text: str) -> Iterator[Grid]:
    options.require_at_most(_MOST_TAGS, text.count("<") - text.count("</"), "HTML elements")
    lowered = text.lower()
    if lowered.rfind("<table") > lowered.rfind("</table"):
        raise InputError("the page is cut off inside a table. Save it again.")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True)
    page = etree.fromstring(text.encode(errors="replace"), parser)
    if page is None:
        return
    etree.strip_elements(page, "script", "style", with_tail=False)
    for line_break in page.iter("br"):
        line_break.text = " "
    for table in page.iter("table"):
        codes: dict[str, str] = {}
        yield replace(grid_from_rows(_rows(table, codes)), widths=None, codes=codes)


def _rows(table: Any, codes: dict[str, str]) -> Iterator[tuple[int, list[str]]]:
    """A cell that spans columns or rows is repeated in each of them."""
    hanging: dict[int, tuple[int, str]] = {}  # by column: the last row that it covers, and its text
    size = 0
    for number, row in enumerate(table.xpath("tr | */tr"), 1):
        cells: list[str] = []
        for cell in (*row.iterchildren("td", "th"), None):
            while len(cells) in hanging and hanging[len(cells)][0] >= number:
                cells.append(hanging[len(cells)][1])
            if cell is not None:
                text, last = _text(cell, codes), number + _span(cell, "rowspan") - 1
                for _ in range(_span(cell, "colspan")):
                    hanging[len(cells)] = last, text
                    cells.append(text)
                options.require_shape(1, len(cells))
        options.require_unpacked(size := size + sum(map(len, cells)) + len(cells), "bytes of text")
        yield number, cells


def _span(cell: Any, attribute: str) -> int:
    span = cell.get(attribute, "")
    return min(max(int(span[:6]), 1), 100) if span.isdecimal() else 1


def _text(cell: Any, codes: dict[str, str]) -> str:
    """A team's link holds its name without the seed or star beside it, and a game's its id."""
    for link in cell.iter("a"):
        team = _TEAM_LINK.search(link.get("href", ""))
        if team and (name := tidy("".join(link.itertext()))):
            codes[name] = team[1]
            return name
        if (game := _GAME_LINK.search(link.get("href", ""))) and link.text == "Box Score":
            return game[1]
    return "".join(cell.itertext())

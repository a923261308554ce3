"""What Basketball-Reference's schedule and standings pages have in common."""

import re
from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag
from bs4.filter import SoupStrainer

from courtrank.transforms.errors import InputError

_TEAM_LINK = re.compile(r"/teams/([A-Za-z0-9]+)/")


def soup(html: bytes, only: SoupStrainer) -> BeautifulSoup:
    # The site names no charset in its reply.
    return BeautifulSoup(
        html, "lxml", parse_only=only, from_encoding="utf-8", multi_valued_attributes=None
    )


def require_whole(page: bytes) -> None:
    opened, closed = page.count(b"<table"), page.count(b"</table>")
    if (b"<html" in page and b"</html>" not in page) or (opened and not closed):
        raise InputError("the page is cut off before its end")


def tables(page: bytes, id_pattern: str) -> dict[str, Tag]:
    """Tables by id, each once. Cutting them out first also finds those inside HTML comments."""
    opening = re.compile(rf"""<table[^>]*\sid=["']?({id_pattern})["'\s>]""".encode())
    found: dict[str, Tag] = {}
    for match in opening.finditer(page):
        name, end = match[1].decode(), page.find(b"</table>", match.end())
        if end < 0:
            raise InputError(f"the page is cut off inside its {name} table")
        if name not in found:
            found[name] = soup(page[match.start() : end], SoupStrainer("tr"))
    return found


def rows(table: Tag) -> Iterator[tuple[Tag, dict[str, Tag]]]:
    """Each row with its cells by `data-stat`. A heading that spans the table has no cells."""
    for row in table.children:
        if isinstance(row, Tag):
            cells = [cell for cell in row.children if isinstance(cell, Tag)]
            if len(cells) == 1:
                yield row, {}
            elif any(cell.name == "td" for cell in cells):
                yield row, {str(cell.get("data-stat")): cell for cell in cells}


def text(cell: Tag | None) -> str:
    return " ".join(cell.get_text().split()) if cell else ""


def team(cell: Tag) -> tuple[str | None, str]:
    """The code in a cell's link, if it has one, and the name without its star or seed."""
    link = next((tag for tag in cell.descendants if isinstance(tag, Tag) and tag.name == "a"), None)
    match = _TEAM_LINK.search(str(link.get("href"))) if link else None
    return match[1] if match else None, text(link or cell)

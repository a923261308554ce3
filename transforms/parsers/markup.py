"""What Basketball-Reference's schedule and standings pages have in common."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree  # type: ignore[import-untyped,unused-ignore]

from courtrank.transforms.errors import InputError

Tag = Any  # an element of lxml's, which has no types
_TEAM_LINK = re.compile(r"/teams/([A-Za-z0-9]+)/")


def tree(html: bytes) -> Tag:
    # The site names no charset in its reply. Without the tag, an empty page would have no root.
    root = etree.HTML(b"<html>" + html, etree.HTMLParser(encoding="utf-8", remove_comments=True))
    etree.strip_elements(root, "script", "style", with_tail=False)
    return root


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
            found[name] = tree(page[match.start() : end])
    return found


def rows(table: Tag) -> Iterator[tuple[Tag, dict[str, Tag]]]:
    """Each row with its cells by `data-stat`. A heading that spans the table has no cells."""
    for row in table.iter("tr"):
        cells = list(row)
        if len(cells) == 1:
            yield row, {}
        elif any(cell.tag == "td" for cell in cells):
            yield row, {str(cell.get("data-stat")): cell for cell in cells}


def text(cell: Tag | None) -> str:
    return "" if cell is None else " ".join("".join(cell.itertext()).split())


def team(cell: Tag) -> tuple[str | None, str]:
    """The code in a cell's link, if it has one, and the name without its star or seed."""
    named = next(cell.iter("a"), cell)
    match = _TEAM_LINK.search(named.get("href", ""))
    return match[1] if match else None, text(named)

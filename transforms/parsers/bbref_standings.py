"""Basketball-Reference's standings page: the site's own records, kept as a check on ours."""

import re

import polars as pl
from bs4 import Tag

from courtrank.transforms.errors import InputError
from courtrank.transforms.parsers import markup
from courtrank.transforms.schemas import HEAD_TO_HEAD, SOURCE_STANDINGS, Standings

_CONFERENCES = {"E": "East", "W": "West"}


def parse_standings(page: bytes) -> Standings:
    markup.require_whole(page)
    found = markup.tables(page, r"divs_standings\w*") or markup.tables(page, r"confs_standings\w*")
    if not found:
        raise InputError("the page has no standings table: the site may be showing a notice")
    records = [record for name, table in found.items() for record in _records(name, table)]
    versus = markup.tables(page, "team_vs_team").get("team_vs_team")
    return Standings(
        pl.DataFrame(records, SOURCE_STANDINGS, orient="row").unique("team", maintain_order=True),
        None if versus is None else pl.DataFrame(_meetings(versus), HEAD_TO_HEAD, orient="row"),
    )


def _records(table_id: str, table: Tag) -> list[tuple[object, ...]]:
    conference, division = _CONFERENCES.get(table_id.rpartition("_")[2]), None
    records: list[tuple[object, ...]] = []
    for row, cells in markup.rows(table):
        if "team_name" not in cells:
            division = markup.text(row).removesuffix(" Division") or None
            continue
        code, name = markup.team(cells["team_name"])
        counts = [markup.text(cells[stat]) or "0" for stat in ("wins", "losses") if stat in cells]
        if code is None or len(counts) < 2 or not re.fullmatch("[0-9]{2,6}", "".join(counts)):
            raise InputError(f"the standings row of {name!r} has no readable team and record")
        records.append((code, name, conference, division, *map(int, counts)))
    return records


def _meetings(table: Tag) -> list[tuple[object, ...]]:
    meetings: list[tuple[object, ...]] = []
    for _, cells in markup.rows(table):
        code = markup.team(cells["team_name"])[0] if "team_name" in cells else None
        for opponent, cell in cells.items():
            if code and (record := re.fullmatch(r"([0-9]{1,3})-([0-9]{1,3})", markup.text(cell))):
                meetings.append((code, opponent, int(record[1]), int(record[2])))
    return meetings

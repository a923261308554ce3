"""Write the report as one self-contained page."""

import os
import re
from datetime import UTC, date, datetime
from hashlib import sha256
from pathlib import Path

from courtrank.config.settings import Settings
from courtrank.files import write_atomically
from courtrank.reading.lookup import looking_up
from courtrank.report.fixtures import gather_fixtures, unrated_season
from courtrank.report.league_day import LeagueDay
from courtrank.report.rendering import render
from courtrank.report.sections import gather
from courtrank.transforms.errors import InputError

_PLAIN_NAME = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)\Z)\w[\w -]*")  # Windows' devices


def write_report(
    settings: Settings,
    league: str | None,
    day: date | None = None,
    season: int | None = None,
    out: Path | None = None,
) -> Path:
    if out and out.resolve() == settings.warehouse.resolve():
        raise InputError(f"{out} is the warehouse. Give --out another file, such as report.html.")
    if out and out.is_dir():
        raise InputError(f"{out} is a folder. Give --out a file, or pass --all for every season.")
    with looking_up(settings, league) as lookup:
        if unrated := unrated_season(lookup, season):
            template, sections = "fixtures.html", gather_fixtures(lookup, unrated)
        else:
            template, sections = "page.html", gather(LeagueDay(lookup, day, season))
    page = render(template, **sections, asked=day, written=datetime.now(UTC), in_site=False)
    if out:
        replace_file(out, page)
        return out
    path = report_path(settings, lookup.league)
    write_atomically(settings.home, path, page)
    return path


def report_path(settings: Settings, league: str) -> Path:
    return settings.home / "reports" / f"{file_stem(league)}.html"


def file_stem(league: str) -> str:
    """A name that had to change gains a hash, so that two leagues never share a file."""
    if _PLAIN_NAME.fullmatch(league):
        return league
    words = re.findall(r"\w+", league[:40])
    return "-".join([*words, sha256(league.encode()).hexdigest()[:8]])


def replace_file(path: Path, content: bytes) -> None:
    """The draft is beside the file, since a rename cannot cross file systems."""
    if path.exists() and not path.is_file():  # a pipe or a device, such as /dev/stdout
        path.write_bytes(content)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".courtrank-{os.getpid()}.partial")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

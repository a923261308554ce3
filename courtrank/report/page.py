"""Gather the sections, render the page and write it."""

import os
import re
from datetime import UTC, date, datetime
from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from courtrank.config.settings import Settings
from courtrank.files import write_atomically
from courtrank.reading.lookup import looking_up
from courtrank.report import games, odds
from courtrank.report.league_day import PAGE, LeagueDay, Row
from courtrank.report.replay import Replay
from courtrank.report.track_record import provenance, track_record
from courtrank.roles import ROLES
from courtrank.transforms.errors import InputError
from courtrank.transforms.wording import counted, record
from courtrank.version import VERSION

_TEMPLATES = Path(__file__).with_name("templates")
_BUILT = Path(__file__).with_name("built")  # by `make charts` and `make vega`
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
    with looking_up(settings, league) as lookup:
        sections = gather(LeagueDay(lookup, day, season), day)
    page = _render(sections).encode()
    if out:
        _replace(out, page)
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


def gather(league_day: LeagueDay, asked: date | None) -> Row:
    """What the template shows. `data` is the part that the page's script draws."""
    replay, chances = Replay(league_day), odds.playoff_odds(league_day)
    schedule_model, scores = league_day.once_determined(ROLES.margins), track_record(league_day)
    is_current = league_day.progress.is_latest and (
        league_day.lookup.snapshot().as_of == league_day.day
    )
    data = replay.packed() | {
        "teams": [{"code": team.code, "name": team.name} for team in league_day.teams],
        "page": PAGE if league_day.is_large else len(league_day.teams),
        "matrix": games.matrix(league_day),
        "talent": league_day.by_team("talent", model=ROLES.talent, **league_day.key),
        "schedule": games.schedule(league_day, schedule_model),
        "luck": games.luck(league_day),
        "odds": league_day.by_team("odds_paths", **league_day.key),
        "bands": scores["bands"] if scores else [],
    }
    return {
        "league_day": league_day,
        "asked": asked,
        "forecaster": league_day.snapshot.model,
        "staleness": league_day.lookup.staleness(league_day.season)
        if is_current and asked != league_day.day
        else None,
        "data": data,
        "table": replay.table(),
        "next_games": games.next_games(league_day),
        "odds": chances,
        "why_no_odds": odds.why_none(league_day),
        "series": [] if chances else league_day.rows("series", **league_day.key),
        "schedule_model": schedule_model,
        "track_record": scores,
        "provenance": provenance(league_day),
    }


def _render(sections: Row) -> str:
    template = _environment().get_template("page.html")
    charts = msgspec.json.decode((_BUILT / "charts.json").read_bytes())
    return template.render(
        sections,
        embedded=_script_json(sections["data"] | {"charts": charts}),
        runtime=(_BUILT / "vega.js").read_text(encoding="utf-8"),
        written=datetime.now(UTC),
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        Chance=odds.Chance,
        counted=counted,
        reference=ROLES.reference,
        version=VERSION,
        verbatim=lambda name: (_TEMPLATES / name).read_text(encoding="utf-8"),
    )
    environment.filters.update(
        record=lambda row: record(row).replace("-", "–"),
        signed=lambda value, digits=1: f"{value:+z.{digits}f}".replace("-", "−"),
        day=lambda day: f"{day.day} {day:%B %Y}",
        moment=lambda moment: f"{moment.astimezone(UTC):%Y-%m-%d %H:%M} UTC",
    )
    return environment


def _script_json(value: object) -> str:
    """With no `<` in it, no name can end the script element or open a comment."""
    return msgspec.json.encode(value).decode().replace("<", r"\u003c")


def _replace(path: Path, content: bytes) -> None:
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

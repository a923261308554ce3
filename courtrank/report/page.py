"""Gather the sections, render the page and write it."""

import re
from datetime import date
from pathlib import Path

from jinja2 import Template

from courtrank.lookup import FORECASTER, looking_up
from flows.files import write_atomically
from flows.settings import Settings

_PAGE = """<!doctype html><meta charset="utf-8"><title>{{ league }}</title>
<h1>{{ league }}, {{ day }}</h1><ol>{% for row in rows %}
<li>{{ row.name }} {{ "%+.1f" | format(row.points) }}{% endfor %}</ol>"""


def write_report(
    settings: Settings,
    league: str | None,
    day: date | None = None,
    season: int | None = None,
    out: Path | None = None,
) -> Path:
    with looking_up(settings, league) as lookup:
        snapshot = lookup.snapshot(FORECASTER, day, season)
        rows = lookup.ratings(snapshot).dicts()
    template = Template(_PAGE, autoescape=True)
    page = template.render(league=lookup.league, day=snapshot.as_of, rows=rows)
    name = re.sub(r"\W", "_", lookup.league)
    path = out or settings.home / "reports" / f"{name}.html"
    write_atomically(settings.home, path, page.encode())
    return path

"""A made-up league's site on loopback, whose pages and faults a test can change."""

import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache

from courtrank.config.league_files import load_league
from courtrank.demo.league import make_seasons
from courtrank.demo.pages import season_pages
from courtrank.demo.site import PageHandler, serving

YEARS = (2021, 2022, 2023, 2024)


@cache
def made_up(year):
    return _all_seasons()[year]


def brief(year):
    """The first three weeks as a whole season, on two monthly pages. It is too short for odds."""
    season = made_up(year)
    return replace(season, games=[g for g in season.games if g.day < date(year - 1, 11, 12)])


@cache
def _all_seasons():
    return make_seasons(load_league("demo"), YEARS)


def renamed(season, teams):
    """The made-up season, played by other teams."""
    new = dict(zip(season.teams, teams, strict=True))
    games = [replace(game, home=new[game.home], away=new[game.away]) for game in season.games]
    return replace(season, teams=teams, games=games)


def with_game(season, index, **changes):
    games = list(season.games)
    games[index] = replace(games[index], **changes)
    return replace(season, games=games)


@dataclass
class Site:
    pages: dict = field(default_factory=dict)
    requests: list = field(default_factory=list)  # (time, path, user agent)
    fault: object = None  # called with the handler; true if it has answered
    url: str = ""

    def show(self, *seasons):
        for season in seasons:
            self.pages.update(season_pages(season))

    @property
    def paths(self):
        return [path for _, path, _ in self.requests]

    def answer(self, status, body=b"", headers=None, where=""):
        """Give this answer for every page whose path has `where` in it."""

        def fault(handler):
            is_hit = where in handler.path and handler.path != "/robots.txt"
            if is_hit:
                handler.reply(status, body, headers)
            return is_hit

        self.fault = fault


@contextmanager
def running_site():
    site = Site()

    class Handler(PageHandler):
        def do_GET(self):
            site.requests.append((time.monotonic(), self.path, self.headers["User-Agent"]))
            with suppress(ConnectionError):
                if not (site.fault and site.fault(self)):
                    super().do_GET()

        def do_POST(self):
            site.pages[self.path] = self.rfile.read(int(self.headers["Content-Length"]))
            self.reply(200, b"")

    with serving(site.pages, Handler) as site.url:
        yield site

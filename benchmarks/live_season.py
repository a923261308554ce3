"""Sources on loopback that show a season in progress, with box scores, as of any morning."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from typing import NamedTuple

import polars as pl

from courtrank.config.league_files import load_league
from courtrank.demo.box_scores import box_score_file
from courtrank.demo.league import Game, MadeUpSeason
from courtrank.demo.players import Rosters
from courtrank.demo.site import serving
from courtrank.flows.sources.sportsdataverse import box_scores_path
from courtrank.transforms.league import Team
from courtrank.transforms.parsers.bbref_schedule import parse_schedule
from testbed.shared import replay_module, shared_csv
from testbed.site import made_up, running_site


class LiveSeason(NamedTuple):
    addresses: dict[str, str]  # as settings in the environment
    last_morning: date
    show: Callable[[date], None]


def season_between() -> pl.DataFrame:
    """The file ends in 2024 and the pages are of 2026, so 2024 is played again in between."""
    games = shared_csv("nba_games.csv").filter(season=2024)
    return games.with_columns(pl.col("date") + timedelta(weeks=52), season=2025)


@contextmanager
def made_up_season() -> Iterator[LiveSeason]:
    with running_site() as site:

        def show(today: date) -> None:
            site.show(season := made_up(2024).before(today))
            site.pages.update(box_score_file(season))

        yield LiveSeason(_addresses(site.url, site.url), date(2023, 11, 1), show)


@contextmanager
def real_season() -> Iterator[LiveSeason]:
    """The results are real, and the players who score their points are made up."""
    files = dict[str, bytes]()
    with replay_module().replay(night="2026-01-19") as site, serving(files) as files_url:
        months = "october", "november", "december", "january"
        pages = (site.answer(f"/leagues/NBA_2026_games-{month}.html")[1] for month in months)
        live = pl.DataFrame([game for page in pages for game in parse_schedule(page).games])
        live = live.rename({"game_date": "date"})
        files |= _box_scores(2024, shared_csv("nba_games.csv").filter(season=2024))
        files |= _box_scores(2025, season_between())

        def show(today: date) -> None:
            def blank(row: re.Match[bytes]) -> bytes:
                is_later = row[1].decode() >= f"{today:%Y%m%d}"
                return re.sub(rb'(_pts" ?>)\d+', rb"\1", row[0]) if is_later else row[0]

            site.edit = lambda _, page: re.sub(rb'csk="(\d{8}).*?</tr>', blank, page)
            files.update(_box_scores(2026, live.filter(pl.col("date") < today)))

        yield LiveSeason(_addresses(site.url, files_url), date(2026, 1, 18), show)


def _addresses(pages: str, files: str) -> dict[str, str]:
    return {"COURTRANK_BBREF_URL": pages, "COURTRANK_SPORTSDATAVERSE_URL": files}


def _box_scores(year: int, results: pl.DataFrame) -> dict[str, bytes]:
    return {box_scores_path(load_league("nba"), year): made_up_box_scores(year, results)}


def made_up_box_scores(year: int, results: pl.DataFrame) -> bytes:
    rows = results.select("date", "home", "away", "home_score", "away_score").iter_rows()
    games = [Game(day, Team(h, h), Team(a, a), *scores) for day, h, a, *scores in rows]
    rosters = Rosters(sorted({*results["home"], *results["away"]}), None)
    (content,) = box_score_file(MadeUpSeason(year, [], {}, games, rosters)).values()
    return content

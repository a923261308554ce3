"""The sources, and which of them a run may use."""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

import polars as pl

from courtrank.config.settings import Settings
from courtrank.errors import PipelineError
from courtrank.flows.sources import basketball_reference, sportsdataverse
from courtrank.flows.sources.pages import Pages
from courtrank.transforms.league import League
from courtrank.transforms.schemas import Standings


@dataclass(frozen=True)
class Source:
    read_season: Callable[[Pages, League, int], tuple[pl.DataFrame, Standings | None]]
    address: Callable[[Settings], str]
    is_crawl: bool  # pages made for people, under robots.txt; not files published for download
    usual_requests: int  # for one season


SOURCES = {
    "basketball-reference": Source(
        basketball_reference.read_season, lambda settings: settings.bbref_url, True, 10
    ),
    "sportsdataverse": Source(
        sportsdataverse.read_season, lambda settings: settings.sportsdataverse_url, False, 2
    ),
}


def source_order(league: League, settings: Settings, chosen: str | None) -> list[str]:
    names = [chosen] if chosen else list(league.sources)
    if unknown := [name for name in names if name not in SOURCES]:
        raise PipelineError(f"There is no source {unknown[0]!r}. Use {' or '.join(SOURCES)}.")
    if chosen and chosen not in league.sources:
        offered = " or ".join(league.sources) or "`courtrank import`"
        raise PipelineError(f"{chosen} is not a source for {league.key}. Use {offered}.")
    # A trial against a local server must not spill over to a real site when that server says no.
    local = [name for name in names if _is_loopback(SOURCES[name].address(settings))]
    if league.is_made_up and not local:
        raise PipelineError(f"{league.key} is made up, so no site has it. Run `courtrank demo`.")
    return local or names


def may_ask_for_box_scores(league: League, settings: Settings) -> bool:
    """Neither a trial against a local server nor a made-up league spills over to the real site."""
    addresses = [SOURCES[name].address(settings) for name in league.sources]
    is_trial = league.is_made_up or any(map(_is_loopback, addresses))
    return settings.box_scores and (_is_loopback(settings.sportsdataverse_url) or not is_trial)


def _is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    return host in ("localhost", "::1") or host.startswith("127.")

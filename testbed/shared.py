"""Real pages and results, read from the folder beside the checkout where there is one."""

import importlib.util
import os
import sys
from functools import cache
from pathlib import Path
from unittest import SkipTest

import polars as pl

from courtrank.config.league_files import load_league
from courtrank.transforms.season import build_seasons
from testbed.games import read_games

# Naming the folder, as .ci/run does, also demands that it has every file.
_NAMED = os.environ.get("TESTBED_SHARED")
SHARED = Path(_NAMED) if _NAMED else Path(__file__).resolve().parents[2] / "shared"
HAS_REAL_DATA = bool(_NAMED) or SHARED.is_dir()


def shared(path):
    if (SHARED / path).exists():
        return SHARED / path
    if _NAMED:
        raise FileNotFoundError(f"{SHARED / path} is missing, and TESTBED_SHARED demands it")
    raise SkipTest(f"needs ../shared/{path}, which is not part of the project")


def shared_csv(name):
    return pl.read_csv(shared(f"data/{name}"), try_parse_dates=True, infer_schema_length=None)


def games_file(league):
    return shared(f"data/{'ncaa_men' if league == 'ncaam' else league}_games.csv")


def real_games(league="nba"):
    return _games(league)


def real_seasons(league="nba"):
    return _seasons(league)


# Apart from the two above, since a cache tells a default argument from the same one given.
@cache
def _games(league):
    return read_games(games_file(league), load_league(league))


@cache
def _seasons(league):
    return build_seasons(_games(league), load_league(league))


@cache
def replay_module():
    """The server that replays saved pages, which lives beside them."""
    spec = importlib.util.spec_from_file_location("replay_site", shared("replay_site.py"))
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@cache
def college_history():
    league = load_league("ncaam")
    return build_seasons(read_games(shared("data/ncaa_men_history.csv"), league), league)

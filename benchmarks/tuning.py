"""The command line that the tuners share."""

import argparse
from pathlib import Path

from courtrank.config.league_files import load_league
from courtrank.transforms.league import League
from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.season import build_seasons
from testbed.games import read_games


def tuner_arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument(
        "games",
        type=Path,
        help="a CSV of date, home, away, home_score, away_score and perhaps season, stage, neutral",
    )
    parser.add_argument("--league", default="nba", help="whose teams and fixed settings apply")
    parser.add_argument("--first", type=int, default=0, help="the first season to score")
    parser.add_argument("--through", type=int, required=True, help="the last season to use")
    return parser


def chosen_seasons(options: argparse.Namespace) -> tuple[League, list[Inputs]]:
    league = load_league(options.league)
    seasons = build_seasons(read_games(options.games, league), league)
    years = [year for year in seasons if options.first <= year <= options.through]
    if not years:
        raise SystemExit(f"The file has seasons {min(seasons)} to {max(seasons)}. Choose some.")
    return league, [Inputs.of(seasons, year).among_members for year in years]

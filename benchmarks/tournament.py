"""Odds for the men's college tournament before its first game, beside FiveThirtyEight's."""

import numpy as np
import polars as pl

from courtrank.config.league_files import load_league
from courtrank.transforms.kinds.brackets import with_brackets
from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.models.registry import MODELS, run
from courtrank.transforms.season import build_seasons
from courtrank.transforms.simulation.odds import odds_days, simulate
from testbed.games import read_games
from testbed.shared import shared, shared_csv

ROUNDS = ["round_of_32", "sweet_16", "elite_8", "final_four", "final", "champion"]


def main() -> None:
    league = with_brackets(load_league("ncaam"), shared_csv("ncaa_men_brackets.csv"))
    seasons = build_seasons(read_games(shared("data/ncaa_men_history.csv"), league), league)
    published, model = shared_csv("ncaa_men_published_odds.csv"), MODELS["dynamic"]
    errors = []
    for year in sorted({entry.season for entry in league.brackets} & set(published["season"])):
        season, theirs = seasons[year], published.filter(season=year)
        fit, days = (
            run(model, Inputs.of(seasons, year), league),
            odds_days(season, league),
        )
        first, last = (simulate(season, league, fit, d, runs=10_000, seed=0) for d in days[[0, -1]])
        if (last.can_reach & last.can_miss).any():
            raise ValueError(f"the tournament of {year} does not reach a champion")
        teams = [season.codes.index(code) for code in theirs["team"]]
        chances = np.array([first.round_odds[teams, 1:], theirs.select(ROUNDS).to_numpy()])
        errors.append(((chances - last.round_odds[teams, 1:]) ** 2).mean(axis=(1, 2)))
    print(pl.DataFrame(np.array(errors), ["courtrank", "FiveThirtyEight"], orient="row").mean())
    print(f"Brier scores of reaching each round from 32 teams on, in {len(errors)} tournaments")


if __name__ == "__main__":
    main()

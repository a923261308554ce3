"""Score the men's college forecasts, tournament odds and résumés on the real results."""

from datetime import date

import numpy as np
import polars as pl

from courtrank.config.league_files import load_league
from courtrank.transforms.kinds.brackets import with_brackets
from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.models.registry import MODELS, run
from courtrank.transforms.season import build_seasons
from courtrank.transforms.simulation.odds import odds_days, simulate
from courtrank.transforms.tables.resumes import resumes
from testbed.forecasts import member_losses
from testbed.games import read_games
from testbed.shared import college_history, shared, shared_csv

ROUNDS = ["round_of_32", "sweet_16", "elite_8", "final_four", "final", "champion"]
HELD_OUT = range(2019, 2025)


def tournaments() -> None:
    """Odds before the first game, beside FiveThirtyEight's."""
    league = with_brackets(load_league("ncaam"), shared_csv("ncaa_men_brackets.csv"))
    seasons = build_seasons(read_games(shared("data/ncaa_men_history.csv"), league), league)
    published, model = shared_csv("ncaa_men_published_odds.csv"), MODELS["dynamic"]
    errors = {}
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
        errors[year] = ((chances - last.round_odds[teams, 1:]) ** 2).mean(axis=(1, 2))
    for years in (list(errors), [year for year in errors if year in HELD_OUT]):
        ours, theirs = np.mean([errors[year] for year in years], axis=0)
        print(f"Brier score in {years}: {ours:.4f}, and FiveThirtyEight's {theirs:.4f}")


def main() -> None:
    league, seasons = load_league("ncaam"), college_history()
    for name in ("dynamic", "bayes", "elo"):
        losses = member_losses(seasons, league, name, HELD_OUT)
        print(f"Log loss of {name} in {len(losses):,} games: {losses.mean():.4f}")
    fit = run(MODELS["dynamic"], Inputs.of(seasons, 2024), league)
    ours = resumes(seasons[2024], fit, league.resumes).filter(as_of=date(2024, 3, 17))
    both = ours.join(shared_csv("ncaa_men_published_wab.csv"), "team")
    gap = both.select((pl.col("wins_above_bubble") - pl.col("wab")).abs().mean()).item()
    print(f"Wins above bubble of {len(both)} teams differ from Torvik's by {gap:.2f}")
    tournaments()


if __name__ == "__main__":
    main()

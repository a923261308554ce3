"""Fit the `bayes` prior by the log loss of each game's forecast from the day before.

python -m benchmarks.tune_bayes                    # the NBA, 1980 to 2015
python -m benchmarks.tune_bayes --league mine --games games.csv --last 2022

The file holds rows of the warehouse's `games` table, as `courtrank sql --format csv` prints them.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.special import xlogy

from benchmarks.harness import DATA
from flows.leagues import load_league
from tests.support.games import as_games
from tests.support.shared import real_seasons
from transforms.forecast import predict_games
from transforms.models import bayes
from transforms.models.interface import Inputs
from transforms.season import build_seasons

# All but the last are positive, and are searched on a log scale.
TUNED = ("scale", "spread", "newcomer_spread", "newcomer_wins")


def log_loss(seasons: Sequence[Inputs], parameters: bayes.Parameters) -> float:
    losses = []
    for inputs in seasons:
        season = inputs.season
        chance, _ = predict_games(season, bayes.MODEL, bayes.fit(inputs, parameters))
        chance, won = chance[season.counts], season.outcome[season.counts]
        losses.append(-xlogy(won, chance) - xlogy(1 - won, 1 - chance))
    return float(np.concatenate(losses).mean())


def tune(seasons: Sequence[Inputs], start: bayes.Parameters) -> bayes.Parameters:
    # `newcomer_spread` also serves a league's first season, so some are scored as one too.
    seasons = [*seasons, *(Inputs(inputs.season) for inputs in seasons[::3] if inputs.earlier)]

    def moved(step: np.ndarray) -> bayes.Parameters:
        values = np.array([getattr(start, name) for name in TUNED])
        values[:-1] *= np.exp(step[:-1])
        values[-1] += step[-1] * start.season_games / 2
        return msgspec.structs.replace(start, **dict(zip(TUNED, values.tolist(), strict=True)))

    best = minimize(
        lambda step: 100 * log_loss(seasons, moved(step)),
        np.zeros(len(TUNED)),
        method="L-BFGS-B",
        bounds=[(-2, 2)] * len(TUNED),
        options={"eps": 1e-5, "gtol": 1e-3},
    )
    if not best.success:
        raise SystemExit(f"The search did not converge: {best.message}")
    return moved(best.x)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--league", default="nba")
    parser.add_argument("--games", type=Path, help="a CSV file of the league's games")
    parser.add_argument("--first", type=int, default=1980, help="the first season scored")
    parser.add_argument("--last", type=int, default=2015, help="the last season scored")
    options = parser.parse_args(arguments)

    league = load_league(options.league)
    if options.games:
        seasons = build_seasons(as_games(pl.read_csv(options.games, try_parse_dates=True)), league)
    elif DATA.exists():
        seasons = real_seasons(options.league)
    else:
        parser.error("name a file of games with --games")
    chosen = [Inputs.of(seasons, year) for year in seasons if options.first <= year <= options.last]
    if not any(inputs.earlier for inputs in chosen):
        parser.error("no season from --first to --last has the season before it")

    start = bayes.MODEL.settings(league)
    best = tune(chosen, start)
    print(f"# Log loss {log_loss(chosen, best):.4f}; as configured, {log_loss(chosen, start):.4f}")
    print("[models.bayes]", *(f"{name} = {getattr(best, name):.3g}" for name in TUNED), sep="\n")


if __name__ == "__main__":
    main()

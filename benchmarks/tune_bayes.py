"""Fit the `bayes` prior by the log loss of each game's forecast from the day before.

python -m benchmarks.tune_bayes games.csv --league nba --first 1980 --through 2015
"""

from collections.abc import Sequence

import msgspec
import numpy as np
from scipy.optimize import minimize
from scipy.special import xlogy

from benchmarks.tuning import chosen_seasons, tuner_arguments
from courtrank.transforms.models import bayes
from courtrank.transforms.models.forecast import day_ahead
from courtrank.transforms.models.interface import Inputs

# All but the last are searched on a log scale, so `opponents` stays 0 if the config has that.
TUNED = ("scale", "spread", "newcomer_spread", "opponents", "newcomer_wins")


def log_loss(seasons: Sequence[Inputs], parameters: bayes.Parameters) -> float:
    losses = []
    for inputs in seasons:
        season = inputs.season
        chance = day_ahead(season, bayes.fit(inputs, parameters)).home_win_probability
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


def main() -> None:
    league, chosen = chosen_seasons(tuner_arguments(__doc__).parse_args())
    if not any(inputs.earlier for inputs in chosen):
        raise SystemExit("No season from --first to --through has the one before it in the file.")

    start = bayes.MODEL.settings(league)
    best = tune(chosen, start)
    print(f"# Log loss {log_loss(chosen, best):.4f}; as configured, {log_loss(chosen, start):.4f}")
    print("[models.bayes]", *(f"{name} = {getattr(best, name):.3g}" for name in TUNED), sep="\n")


if __name__ == "__main__":
    main()

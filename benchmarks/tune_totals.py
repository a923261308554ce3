"""Fit `dynamic`'s totals by the squared error of each game's forecast from the day before.

python -m benchmarks.tune_totals games.csv --league nba --first 2000 --through 2015
"""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import asdict, astuple
from scipy.optimize import minimize

from benchmarks.tuning import chosen_seasons, tuner_arguments
from courtrank.transforms.models import dynamic
from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.models.totals import Totals, scoring
from courtrank.transforms.season import PLAYOFF

# The cost, in points of error, of moving a parameter by a factor of e.
PULL = 0.001


def error(seasons: Sequence[Inputs], settings: Totals) -> float:
    misses = []
    for inputs in seasons:
        season, row = inputs.season, inputs.season.row_on(inputs.season.day - 1)
        fitted = scoring((*inputs.earlier[-dynamic.SEASONS_BACK :], season), settings)
        total = fitted.total(row, season.home, season.away, season.stage == PLAYOFF)
        misses.append((total - season.home_score - season.away_score)[~np.isnan(season.margin)])
    return float(np.sqrt(np.nanmean(np.concatenate(misses) ** 2)))


def main() -> None:
    league, chosen = chosen_seasons(tuner_arguments(__doc__).parse_args())
    start = dynamic.MODEL.settings(league).totals

    def moved(step: np.ndarray) -> Totals:
        return Totals(*(astuple(start) * np.exp(step)).tolist())

    found = minimize(
        lambda step: error(chosen, moved(step)) + PULL * step @ step,
        np.zeros(len(astuple(start))),
        method="L-BFGS-B",
        bounds=[
            (-2, -np.log(start.carry_over) if name == "carry_over" else 2) for name in asdict(start)
        ],
        options={"eps": 1e-4, "maxiter": 30},
    )
    best = moved(found.x)
    print(f"# Error {error(chosen, best):.3f}; as configured, {error(chosen, start):.3f}")
    print("[models.dynamic.totals]", *(f"{k} = {v:.3g}" for k, v in asdict(best).items()), sep="\n")


if __name__ == "__main__":
    main()

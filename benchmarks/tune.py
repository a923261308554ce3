"""Fit a league's `dynamic` parameters on its seasons through a given one, and print them as TOML.

python -m benchmarks.tune games.csv --league nba --first 1996 --through 2015
"""

import sys
from collections.abc import Callable, Mapping

import msgspec
import numpy as np

from benchmarks.tuning import chosen_seasons, tuner_arguments
from courtrank.config.league_files import load_league
from courtrank.transforms.arrays import Floats
from courtrank.transforms.models import dynamic
from courtrank.transforms.models.forecast import day_ahead
from courtrank.transforms.models.interface import Inputs

# Each tuned parameter's prior spread, and its range. The prior keeps a small league from chasing
# noise. It is centred on the default for any league, so tuning twice gives the same answer.
TUNED = {
    "spread": (0.6, 0.05, 3),
    "newcomer": (0.5, -4, 1),
    "drift": (0.005, 0.002, 0.1),
    "carry_over": (0.15, 0, 1),
    "off_season": (0.08, 0.02, 1),
    "home": (0.1, -1, 1),
    "home_spread": (0.05, 0.02, 0.5),
    "form_gain": (0.01, 0, 0.1),
    "form_decay": (0.02, 0.5, 0.985),
    "court_gain": (0.005, 0, 0.02),
    "court_carry_over": (0.2, 0, 0.95),
    "rivals": (0.5, 0, 0.99),
    "rivals_spread": (0.1, 0.02, 0.9),
    "outlier": (1.5, 1, 10),
    "back_to_back": (0.1, -1, 1),
    "busy_week": (0.03, -1, 1),
    "rematch": (0.1, -1, 1),
    "out_of_race": (0.2, -1, 1),
    "event_home": (0.2, -1, 1),
    "playoff_home": (0.08, -1, 1),
    "playoff_stretch": (0.15, 0.2, 2),
    "closing_stretch": (0.3, 0.2, 2),
}


def with_values(settings: dynamic.Parameters, values: Mapping[str, float]) -> dynamic.Parameters:
    fields = msgspec.to_builtins(settings)
    for name, value in values.items():
        (fields if name in fields else fields["situation"])[name] = float(value)
    return msgspec.convert(fields, dynamic.Parameters)


def forecasts(training: list[Inputs], settings: dynamic.Parameters) -> Floats:
    """Rows of log-odds, forecast margin, margin and outcome, for games between rated teams."""
    columns = []
    for inputs in training:
        season = inputs.season
        chance, _, margin, *_ = day_ahead(season, dynamic.fit(inputs, settings))
        before = season.row_on(season.day - 1)
        is_rated = season.is_known[before, season.home] & season.is_known[before, season.away]
        chance = np.clip(chance, 1e-9, 1 - 1e-9)
        table = np.array([np.log(chance / (1 - chance)), margin, season.margin, season.outcome])
        columns.append(table[:, season.counts & is_rated])
    return np.hstack(columns)


def log_loss(log_odds: Floats, target: Floats) -> float:
    return float((np.logaddexp(0, log_odds) - target * log_odds).sum())


def best_factor(log_odds: Floats, target: Floats) -> float:
    factor = 1.0
    for _ in range(6):
        chance = 1 / (1 + np.exp(-factor * log_odds))
        factor += (target - chance) @ log_odds / (1 + (chance * (1 - chance)) @ log_odds**2)
    return factor


def minimize(
    log_odds_at: Callable[[Floats], Floats], target: Floats, bounds: Floats, rounds: int
) -> Floats:
    """Gauss-Newton on the log loss plus a standard normal prior, halving a step that fails."""
    point = np.zeros(bounds.shape[1]).clip(*bounds)
    log_odds = log_odds_at(point)
    for _ in range(rounds):
        slopes = np.array([log_odds_at(point + h) - log_odds for h in np.eye(len(point)) / 50]) * 50
        chance = 1 / (1 + np.exp(-log_odds))
        curvature = (slopes * chance * (1 - chance)) @ slopes.T + np.eye(len(point))
        step = np.linalg.solve(curvature, slopes @ (target - chance) - point)
        loss = log_loss(log_odds, target) + point @ point / 2
        for share in (1, 0.5, 0.25, 0.1):
            trial = np.clip(point + share * step, *bounds)
            trial_odds = log_odds_at(trial)
            if log_loss(trial_odds, target) + trial @ trial / 2 < loss:
                point, log_odds = trial, trial_odds
                break
    return point


def tune(training: list[Inputs], settings: dynamic.Parameters, rounds: int) -> dict[str, float]:
    """Fit to results softened by their margins, which are less noisy, and the slope to wins."""
    fixed_slope = with_values(settings, {"slope_spread": 0})
    _, expected, margin, outcome = forecasts(training, fixed_slope)
    has_margin = ~np.isnan(margin)
    noise = float(np.std((margin - expected)[has_margin])) if has_margin.any() else settings.noise
    target = np.where(has_margin, (1 + np.tanh(2 * margin / noise)) / 2, outcome)
    defaults = dynamic.MODEL.settings(load_league("any"))
    flat = msgspec.structs.asdict(defaults) | msgspec.structs.asdict(defaults.situation)
    start = np.array([flat[name] for name in TUNED])
    spread, low, high = np.array(list(TUNED.values())).T

    def values_at(point: Floats) -> dict[str, float]:
        return dict(zip(TUNED, start + spread * point, strict=True))

    def log_odds_at(point: Floats) -> Floats:
        log_odds = forecasts(training, with_values(fixed_slope, values_at(point)))[0]
        return log_odds * best_factor(log_odds, target)

    bounds = (np.array([low, high]) - start) / spread
    values = values_at(minimize(log_odds_at, target, bounds, rounds))
    log_odds = forecasts(training, with_values(fixed_slope, values))[0]
    factor = best_factor(log_odds, outcome)
    loss = log_loss(log_odds * factor, outcome) / len(outcome)
    print(f"Training log loss {loss:.5f} on {len(outcome):,} games", file=sys.stderr)
    return {"noise": noise, **values, "slope": settings.slope * factor}


def as_toml(values: Mapping[str, float]) -> str:
    lines: dict[bool, list[str]] = {
        True: ["[models.dynamic]"],
        False: ["\n[models.dynamic.situation]"],
    }
    for name, value in values.items():
        is_main = name in dynamic.Parameters.__struct_fields__
        lines[is_main].append(f"{name} = {float(f'{value:.3g}') + 0.0}")
    return "\n".join(lines[True] + lines[False])


def main() -> None:
    parser = tuner_arguments(__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    league, training = chosen_seasons(options)
    print(as_toml(tune(training, dynamic.MODEL.settings(league), options.rounds)))


if __name__ == "__main__":
    main()

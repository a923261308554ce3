"""Calibration of playoff and title odds over every real season, and a check of what is settled."""

import argparse

import numpy as np
import polars as pl

from courtrank.config.league_files import load_league
from courtrank.transforms.arrays import day_date
from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.models.registry import MODELS
from courtrank.transforms.season import REGULAR
from courtrank.transforms.simulation.odds import Odds, simulate
from testbed.history import rounds_reached
from testbed.shared import real_seasons

RUNS = 2000
BANDS = {
    "playoffs": [0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98],
    "title": [0.002, 0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.9],
}
ERAS = {"nba": [1966, 1983, 2004], "wnba": [2015]}  # each one's last season


def forecasts(league_key: str, step: int, runs: int) -> pl.DataFrame:
    """One row for each goal, sampled date and team whose fate was open."""
    league, seasons, model = load_league(league_key), real_seasons(league_key), MODELS["dynamic"]
    frames = []
    for year, season in seasons.items():
        fit = model.fit(Inputs.of(seasons, year), model.settings(league))
        happened, last_regular = rounds_reached(season), season.day[season.stage == REGULAR][-1]
        last = simulate(season, league, fit, season.days[-1], runs=runs, seed=0)
        for day in season.days[year % step :: step].tolist():
            odds = simulate(season, league, fit, day, runs=runs, seed=day)
            _check(odds, last, happened, f"{league_key} on {day_date(day)}")
            for goal, column in (("playoffs", 0), ("title", -1)):
                is_open = odds.can_reach[:, column] & odds.can_miss[:, column]
                rows = {"chance": odds.round_odds[:, column], "happened": happened[:, column]}
                facts = {"goal": goal, "season": year, "is_regular": bool(day <= last_regular)}
                frame = pl.DataFrame(rows).filter(is_open)
                frames.append(frame.with_columns(**{k: pl.lit(v) for k, v in facts.items()}))
    return pl.concat(frames)


def _check(odds: Odds, last: Odds, happened: np.ndarray, when: str) -> None:
    """Rounds are compared with the games, and all else with the last day's odds."""
    flags = ["can_take_seed", "can_win_division", "can_lose_division"]
    flags += ["can_play_in", "can_skip_play_in", "can_avoid_play_in"] * odds.has_play_in
    is_kept = all(getattr(odds, name)[getattr(last, name)].all() for name in flags)
    if not (is_kept and odds.can_reach[happened].all() and odds.can_miss[~happened].all()):
        raise ValueError(f"{when}: something was called settled, and turned out otherwise")
    if not np.allclose(odds.round_odds.sum(axis=0), happened.sum(axis=0)):
        raise ValueError(f"{when}: a round does not add up to its places")


def calibration(rows: pl.DataFrame, edges: list[float]) -> list[str]:
    """A season's forecasts share their outcomes, so the standard error counts seasons."""
    lines = ["| Odds | Forecasts | Mean odds | Happened | Standard error |", "|---" * 5 + "|"]
    for low, high in zip([0, *edges], [*edges, 1], strict=True):
        band = rows.filter(pl.col("chance") >= low, (pl.col("chance") < high) | (high == 1))
        misses = band.group_by("season").agg((pl.col("happened") - pl.col("chance")).sum())
        error = np.sqrt((misses["happened"] ** 2).sum()) / len(band)
        said, seen = band.select(pl.mean("chance", "happened")).row(0)
        cells = f"{len(band):,} | {said:.2%} | {seen:.2%} | {error:.2%}"
        lines.append(f"| {100 * low:g} to {100 * high:g}% | {cells} |")
    return lines


def slope(rows: pl.DataFrame) -> str:
    """Of outcomes on the odds' log-odds, by logistic regression: under 1 is overconfident."""
    chance = rows["chance"].to_numpy().clip(0.5 / RUNS, 1 - 0.5 / RUNS)
    x, y = np.column_stack([np.ones(len(rows)), np.log(chance / (1 - chance))]), rows["happened"]
    weights = np.zeros(2)
    for _ in range(25):
        fitted = 1 / (1 + np.exp(-x @ weights))
        inverse = np.linalg.inv((x.T * fitted * (1 - fitted)) @ x)
        scores = x * (y.to_numpy() - fitted)[:, None]
        weights += inverse @ scores.sum(axis=0)
    season = rows["season"].to_numpy()
    by_season = np.array([scores[season == year].sum(axis=0) for year in np.unique(season)])
    return f"{weights[1]:.2f} ± {np.linalg.norm(by_season @ inverse[1]):.2f}"


def slopes(rows: pl.DataFrame, ends: list[int]) -> list[str]:
    lines = ["| Seasons | Playoffs | Title, regular season | Title, postseason |", "|---" * 4 + "|"]
    era = pl.Series(np.searchsorted(ends, rows["season"]))
    for part in (*(rows.filter(era == n) for n in range(len(ends) + 1)), rows):
        title = part.filter(goal="title")
        kinds = (
            part.filter(goal="playoffs"),
            title.filter("is_regular"),
            title.filter(is_regular=False),
        )
        years = f"{part['season'][0]} to {part['season'][-1]}"
        lines.append(f"| {years} | {' | '.join(map(slope, kinds))} |")
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--league", choices=ERAS, default="nba")
    parser.add_argument("--step", type=int, default=5, help="days between sampled dates")
    parser.add_argument("--check", action="store_true", help="only check, with few runs")
    options = parser.parse_args()
    rows = forecasts(options.league, options.step, 16 if options.check else RUNS)
    print("On every sampled date each round added up, and all that was settled came true.")
    if not options.check:
        for goal, edges in BANDS.items():
            print(f"\n{goal}\n", *calibration(rows.filter(goal=goal), edges), sep="\n")
        print("", *slopes(rows, ERAS[options.league]), sep="\n")


if __name__ == "__main__":
    main()

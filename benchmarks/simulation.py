"""The simulator's speed and, when run as a module, its memory and its accuracy on real seasons."""

import time
import tracemalloc
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import polars as pl

from benchmarks.harness import Row, race
from courtrank.config.league_files import load_league
from courtrank.demo.league import make_seasons
from courtrank.transforms.arrays import day_date
from courtrank.transforms.models.interface import Fit, Inputs
from courtrank.transforms.models.registry import MODELS
from courtrank.transforms.season import PLAYOFF, REGULAR, Season, build_seasons
from courtrank.transforms.simulation.odds import simulate
from testbed.games import as_games, results_frame
from testbed.shared import HAS_REAL_DATA, real_seasons, shared_csv

NBA = load_league("nba")
DAILY_RUNS = 10_000
# NumPy at its best fills one buffer that stays in the processor's cache.
SEASONS_A_BUFFER = 25


def rows(quick: bool) -> list[Row]:
    runs = 10_000 if quick else 100_000
    season, fit = _opening_day(quick)
    ours = partial(simulate, season, NBA, fit, season.days[0], seed=0)
    random, buffer = np.random.default_rng(0), np.empty((SEASONS_A_BUFFER, 1230))

    def draw() -> None:
        for _ in range(runs // SEASONS_A_BUFFER):
            random.random(out=buffer)

    wins = ours(runs=1).expected_wins.sum()  # this also loads the compiled code
    times = race(partial(ours, runs=runs), draw)
    work = f"{runs:,} seasons with tiebreaks and playoffs"
    return [Row(work, "NumPy drawing one number a game", *times, f"{wins:,.0f} games each", True)]


def _opening_day(quick: bool) -> tuple[Season, Fit]:
    if not quick and HAS_REAL_DATA:
        return _fitted(real_seasons(), 2024)
    games = as_games(results_frame(make_seasons(NBA, [2023, 2024]).values()))
    return _fitted(build_seasons(games, NBA), 2024)


def _fitted(seasons: dict[int, Season], year: int) -> tuple[Season, Fit]:
    model = MODELS["dynamic"]
    return seasons[year], model.fit(Inputs.of(seasons, year), model.settings(NBA))


def daily_odds(years: Iterable[int], fitted: Callable[[int], tuple[Season, Fit]]) -> pl.DataFrame:
    """Each regular-season date's odds as they stood before its games, and what came of them."""
    frames = []
    for year in years:
        season, fit = fitted(year)
        is_playoff = season.stage == PLAYOFF
        made = np.isin(np.arange(len(season.teams)), season.home[is_playoff])
        wins = season.record(season.stage == REGULAR)[0][-1]
        for day in season.days[season.days < season.day[is_playoff][0]]:
            odds = simulate(season, NBA, fit, day, runs=DAILY_RUNS, seed=day)
            columns = {"team": season.codes, "made": made, "ours": odds.p_playoffs}
            columns["in_range"] = (odds.wins_low <= wins) & (wins <= odds.wins_high)
            columns["our_title"] = odds.p_title
            frames.append(pl.DataFrame(columns).with_columns(date=day_date(day + 1)))
    return pl.concat(frames)


def brier_scores(fitted: Callable[[int], tuple[Season, Fit]]) -> pl.DataFrame:
    """Ours beside FiveThirtyEight's, over every row that it published."""
    published = shared_csv("nba_published_odds.csv")
    ours = daily_odds(published["season"].unique(), fitted).sort("date")
    # A row from before the opener meets our odds of the season's eve.
    both = (
        published.sort("date")
        .join_asof(
            ours, on="date", by="team", strategy="forward", tolerance="7d", check_sortedness=False
        )
        .drop_nulls("ours")
    )
    if len(both) != len(published):
        raise ValueError(f"only {len(both):,} of {len(published):,} published rows have our odds")

    def brier(chance: str, outcome: str) -> pl.Expr:
        return (pl.col(chance) - pl.col(outcome)).pow(2).mean()

    return both.select(
        rows=pl.len(),
        playoffs=brier("ours", "made_playoffs"),
        their_playoffs=brier("p_playoffs", "made_playoffs"),
        title=brier("our_title", "won_title"),
        their_title=brier("p_title", "won_title"),
        wins_in_range=pl.col("in_range").mean(),
    )


def main() -> None:
    for row in rows(quick=False):
        print(f"{row.work}: {row.ours:.2f} s; {row.beside}: {row.theirs:.2f} s; {row.ratio}")
    season, fit = _opening_day(quick=False)
    for runs in (10_000, 1_000_000):
        tracemalloc.start()
        simulate(season, NBA, fit, season.days[0], runs=runs, seed=0)
        _, peak = tracemalloc.get_traced_memory()
        print(f"Arrays at their peak, {runs:,} runs: {peak / 1e6:.0f} MB")
        tracemalloc.stop()
    if HAS_REAL_DATA:
        start = time.process_time()
        for day in season.days:
            simulate(season, NBA, fit, day, runs=DAILY_RUNS, seed=day)
        print(f"All {len(season.days)} dates: {time.process_time() - start:.1f} s of CPU")
        for name, value in (
            brier_scores(partial(_fitted, real_seasons())).row(0, named=True).items()
        ):
            print(f"{name}: {value:.5g}")


if __name__ == "__main__":
    main()

"""The simulator's speed and, when run as a module, its memory and its accuracy on real seasons."""

import time
import tracemalloc
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from benchmarks.harness import Row, race
from courtrank.config.league_files import load_league
from courtrank.demo.league import make_seasons
from courtrank.transforms.arrays import day_date
from courtrank.transforms.models.interface import Fit, Inputs
from courtrank.transforms.models.registry import MODELS
from courtrank.transforms.season import PLAYOFF, REGULAR, Season, build_seasons
from courtrank.transforms.simulation.odds import odds_days, simulate
from courtrank.transforms.tables.odds import OddsJob, in_jobs, odds_snapshots
from testbed.games import as_games, results_frame
from testbed.shared import HAS_REAL_DATA, real_seasons, shared_csv

NBA = load_league("nba")
DAILY_RUNS = 10_000
# NumPy at its best fills one buffer that stays in the processor's cache.
BUFFER = 30_000


def rows(quick: bool) -> list[Row]:
    seasons = _seasons(quick)
    return [_opening_day(seasons, 10_000 if quick else 100_000), _every_date(seasons, quick)]


def _opening_day(seasons: dict[int, Season], runs: int) -> Row:
    season, fit = _fitted(seasons, 2024)
    ours = partial(simulate, season, NBA, fit, season.days[0], seed=0)
    wins = ours(runs=1).expected_wins.sum()  # this also loads the compiled code
    times = race(partial(ours, runs=runs), partial(_draw, runs * 1230))
    work = f"{runs:,} seasons with tiebreaks and playoffs"
    return Row(work, "NumPy drawing one number a game", *times, f"{wins:,.0f} games each", True)


def _every_date(seasons: dict[int, Season], quick: bool) -> Row:
    years, step = ([2024], 50) if quick else ([2022, 2023, 2024], 1)
    games = sum(int((seasons[y].day > day).sum()) for y in years for day in seasons[y].days[::step])
    ours, theirs = partial(stored_odds, seasons, years, step), partial(_draw, DAILY_RUNS * games)
    times = race(ours, theirs, rounds=1 if quick else 2, clock=time.process_time)
    work = "Stored odds for every date of three seasons, CPU time"
    beside = "NumPy drawing one number for each game still to play, in each run"
    return Row(work, beside, *times, f"{DAILY_RUNS:,} runs a date", True)


def stored_odds(seasons: dict[int, Season], years: Iterable[int], step: int = 1) -> None:
    """As an import does, from the fits to the frames that it writes."""
    with threadpool_limits(1):
        for year in years:
            days = odds_days(seasons[year], NBA)[::step].tolist()
            for job in in_jobs(OddsJob(Inputs.of(seasons, year), NBA, "dynamic", days, DAILY_RUNS)):
                odds_snapshots(job)


def _draw(numbers: int) -> None:
    random, buffer = np.random.default_rng(0), np.empty(BUFFER)
    for _ in range(numbers // BUFFER):
        random.random(out=buffer)


def _seasons(quick: bool) -> dict[int, Season]:
    if not quick and HAS_REAL_DATA:
        return real_seasons()
    games = as_games(
        results_frame(make_seasons(NBA, range(2023 if quick else 2022, 2025)).values())
    )
    return build_seasons(games, NBA)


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
    season, fit = _fitted(_seasons(quick=False), 2024)
    for runs in (10_000, 1_000_000):
        tracemalloc.start()
        simulate(season, NBA, fit, season.days[0], runs=runs, seed=0)
        _, peak = tracemalloc.get_traced_memory()
        print(f"Arrays at their peak, {runs:,} runs: {peak / 1e6:.0f} MB")
        tracemalloc.stop()
    if HAS_REAL_DATA:
        years = sorted(real_seasons())
        start, sample = time.process_time(), years[5::12]
        stored_odds(real_seasons(), sample)
        scaled = (time.process_time() - start) * len(years) / len(sample)
        print(f"All {len(years)} seasons, from {len(sample)} of them: {scaled:.0f} s of CPU")
        for name, value in (
            brier_scores(partial(_fitted, real_seasons())).row(0, named=True).items()
        ):
            print(f"{name}: {value:.5g}")


if __name__ == "__main__":
    main()

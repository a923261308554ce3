"""Odds, stakes and draws from a scenario. Nothing is stored."""

from typing import Any, get_args

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from courtrank.reading.lookup import By
from courtrank.reading.scenario import Scenario
from courtrank.reading.stored_odds import comparable_odds
from courtrank.roles import ROLES
from courtrank.transforms.errors import InputError
from courtrank.transforms.simulation import odds as simulation

MOST_RUNS = 100_000_000
MOST_SAMPLED_VALUES = 10_000_000
# As the stored odds are listed.
_ORDERS = {
    "team": [-pl.col("p_title", "p_finals", "p_playoffs", "expected_wins"), pl.col("team")],
    "seed": [
        pl.col("group"),
        (pl.col("seed") * pl.col("probability")).sum().over("team"),
        pl.col("team"),
    ],
    "round": [-pl.col("probability").sum().over("team"), pl.col("team")],
}


def odds(scenario: Scenario, runs: int | None, seed: int | None, by: By = "team") -> pl.DataFrame:
    """With the default runs and seed, and nothing supposed, these are the stored odds."""
    scenario.lookup.require_odds(scenario.snapshot)
    settings, snapshot = scenario.lookup.settings, scenario.snapshot
    runs = settings.odds_runs if runs is None else runs
    if not 1 <= runs <= MOST_RUNS:
        raise InputError(f"The number of runs must be from 1 to {MOST_RUNS:,}.")
    assume, unlisted = scenario.assumed
    with threadpool_limits(1):  # the batches fill the cores, and idle BLAS threads would spin
        odds = simulation.simulate(
            *scenario.state,
            runs=runs,
            seed=scenario.seed(seed),
            assume=assume,
            unlisted=unlisted,
            threads=settings.cores,
        )
    teams = {team.code: team for team in scenario.season.teams}
    rows = simulation.odds_frames(scenario.season, odds)[get_args(By).index(by)]
    rows = rows.select(
        pl.lit(scenario.league.key).alias("league"),
        pl.lit(snapshot.season).alias("season"),
        pl.lit(snapshot.as_of).alias("as_of"),
        pl.lit(snapshot.model).alias("model"),
        pl.lit(None, pl.Int32).alias("version"),
        "team",
        pl.Series("name", [teams[code].name for code in rows["team"]]),
        pl.Series("conference", [teams[code].conference for code in rows["team"]], pl.String),
        pl.exclude("team"),
        runs=pl.lit(runs),
        is_outdated=False,
        has_earlier_season=scenario.has_earlier_season,
    )
    group = pl.col("team").replace_strict(scenario.season.codes, odds.group)
    rows = _with_changes(rows, _baseline(scenario, runs, seed, by), by)
    return rows.with_columns(group=group).sort(_ORDERS[by], maintain_order=True).drop("group")


def bracket(scenario: Scenario, seed: int | None) -> pl.DataFrame:
    scenario.lookup.require_odds(scenario.snapshot)
    assume, unlisted = scenario.assumed
    return simulation.draw_bracket(
        *scenario.state, seed=scenario.seed(seed), assume=assume, unlisted=unlisted
    )


def samples(scenario: Scenario, count: int, seed: int | None) -> pl.DataFrame:
    """Joint draws of the ratings from the model's uncertainty: one row a draw and team."""
    if scenario.fit.covariance is None:
        raise InputError(
            f"{scenario.snapshot.model} has no uncertainty to draw from. Use {ROLES.talent}."
        )
    row = scenario.day - int(scenario.season.days[0])
    rated = np.flatnonzero(~np.isnan(scenario.fit.rating[row]) & scenario.season.is_member)
    if not 1 <= count <= MOST_SAMPLED_VALUES // len(rated):
        raise InputError(f"Ask for 1 to {MOST_SAMPLED_VALUES // len(rated):,} samples.")
    mean, spread = (
        scenario.fit.rating[row, rated],
        scenario.fit.covariance(row)[np.ix_(rated, rated)],
    )
    generator = np.random.default_rng(scenario.seed(seed))
    drawn = generator.multivariate_normal(mean, spread, count, "ignore", method="eigh")
    return pl.DataFrame(
        {
            "sample": np.arange(1, count + 1).repeat(len(rated)),
            "team": pl.Series(scenario.season.codes).gather(np.tile(rated, count)),
            "rating": drawn.ravel(),
        }
    )


def _baseline(scenario: Scenario, runs: int, seed: int | None, by: By) -> list[dict[str, Any]]:
    """The stored odds or, if those differ for other reasons, these runs with nothing supposed."""
    if stored := comparable_odds(scenario.lookup, scenario.snapshot):
        return scenario.lookup.odds_rows(stored, by).dicts()
    if not scenario.supposed:
        return []
    return odds(Scenario(scenario.lookup, scenario.snapshot), runs, seed, by).to_dicts()


def _with_changes(odds: pl.DataFrame, baseline: list[dict[str, Any]], by: By) -> pl.DataFrame:
    key = list(dict.fromkeys(["team", by]))
    values = odds.select(pl.col("^(p_.*|probability|expected_wins)$")).columns
    before = pl.DataFrame(baseline, odds.select(*key, *values).schema)
    both = odds.join(before, key, "left", suffix="_change", maintain_order="left")
    return both.with_columns(
        (pl.col(v) - pl.col(f"{v}_change")).alias(f"{v}_change") for v in values
    )

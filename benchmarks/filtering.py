"""`dynamic` on every date of a season, beside libraries' Kalman filters of the same linear model.

Ours is the whole fit from a season's arrays, with all that is not linear set to nothing. A peer is
handed each day's prepared matrices, and gives each day's means and covariances.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import simdkalman.primitives
from filterpy.kalman import update as filterpy_update
from msgspec.structs import replace as with_fields
from statsmodels.tsa.statespace import kalman_filter as state_space
from threadpoolctl import threadpool_limits

from benchmarks.fitting import LEAGUE, made_up
from benchmarks.harness import Row, race
from courtrank.transforms.arrays import Floats
from courtrank.transforms.models import dynamic
from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.season import Season
from testbed.shared import HAS_REAL_DATA, real_seasons

LINEAR = with_fields(
    dynamic.MODEL.settings(LEAGUE), home=0.0, form_gain=0.0, outlier=1e6, noise=12, noise_games=1e6
)


@dataclass(frozen=True)
class Problem:
    """By day with games. The state is each member's strength, then the home advantage."""

    design: list[Floats]
    margins: list[Floats]
    drift: list[Floats]  # the covariance gained since the last such day
    prior: Floats

    @classmethod
    def of(cls, season: Season) -> "Problem":
        teams = int(season.is_member.sum())
        identity, days = np.eye(len(season.teams))[:, season.is_member], season.day[season.counts]
        rows = np.column_stack([identity[season.home] - identity[season.away], ~season.is_neutral])
        games = [season.counts & (season.day == day) for day in np.unique(days)]
        step = np.diag([LINEAR.drift**2] * teams + [LINEAR.home_drift**2])
        return cls(
            [rows[today] for today in games],
            [season.margin[today] for today in games],
            [step * gap for gap in np.diff(np.unique(days), prepend=season.eve)],
            np.diag([LINEAR.spread**2] * teams + [LINEAR.home_spread**2]),
        )


# Each returns a function that filters the season, and gives the last day's mean.
def with_statsmodels(problem: Problem) -> Callable[[], Floats]:
    size, days, most = len(problem.prior), len(problem.design), max(map(len, problem.design))
    design, margins = np.zeros((most, size, days), order="F"), np.full((days, most), np.nan)
    for day, (rows, values) in enumerate(zip(problem.design, problem.margins, strict=True)):
        design[: len(rows), :, day], margins[day, : len(rows)] = rows, values
    model = state_space.KalmanFilter(most, size, tolerance=0)
    model.bind(margins)
    model["design"], model["obs_cov"] = design, np.eye(most)
    model["transition"] = model["selection"] = np.eye(size)
    model["state_cov"] = np.stack([*problem.drift[1:], problem.drift[0]], axis=2)
    model.initialize_known(np.zeros(size), problem.prior + problem.drift[0])
    unneeded = state_space.MEMORY_NO_FORECAST | state_space.MEMORY_NO_PREDICTED
    unneeded |= state_space.MEMORY_NO_GAIN | state_space.MEMORY_NO_SMOOTHING
    return lambda: model.filter(conserve_memory=unneeded).filtered_state[:, -1]


def by_updates(problem: Problem, update: Callable[..., tuple[Floats, Floats]]) -> Callable:
    """The drift is added here, which spares the library a product with the identity."""
    noises = [np.eye(len(rows)) for rows in problem.design]

    def run() -> Floats:
        mean, covariance = np.zeros((len(problem.prior), 1)), problem.prior
        for day, noise in enumerate(noises):
            seen = problem.design[day], noise, problem.margins[day][:, None]
            mean, covariance = update(mean, covariance + problem.drift[day], *seen)
        return mean.ravel()

    return run


def compare(work: str, season: Season) -> Row:
    problem = Problem.of(season)
    peers = {
        "statsmodels": with_statsmodels(problem),
        "FilterPy": by_updates(problem, lambda m, p, h, r, y: filterpy_update(m, p, y, r, h)),
        "simdkalman": by_updates(problem, simdkalman.primitives.update),
    }

    def ours() -> Floats:
        return dynamic.fit(Inputs(replace(season)), LINEAR).rating[-1, season.is_member]

    rating, means = ours(), [peer()[:-1] for peer in peers.values()]
    gap = max(np.abs(mean - mean.mean() - rating).max() for mean in means)
    theirs, seconds, name = min((*race(peer, ours, rounds=5), name) for name, peer in peers.items())
    fastest = f"{name}, the fastest of three Kalman filters"
    return Row(f"`dynamic`, every date of {work}", fastest, seconds, theirs, f"within {gap:.0e}")


def rows(quick: bool) -> list[Row]:
    with threadpool_limits(1):
        if quick or not HAS_REAL_DATA:
            return [compare("a made-up season", made_up(30, games_each=82, days=160)[0])]
        return [
            compare("an NBA season", real_seasons()[2023]),
            compare("a college season", real_seasons("ncaam")[2024].among_members),
        ]


if __name__ == "__main__":
    for row in rows(quick=False):
        print(f"{row.work} | {row.beside} | {row.ratio} ({row.ours:.4f} s) | {row.agreement}")

"""`mle` on every date of a season, beside other libraries.

Ours starts from a season's arrays and fits every date. A peer is handed prepared arrays and, where
it takes one, the previous date's answer, and is asked for a gradient near 1e-8 (ours is 1e-11).
Peers fit a sample of the dates with games, and their time is scaled up to all such dates.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import choix
import evalica
import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from benchmarks.harness import Row, race
from benchmarks.wide import random_league
from courtrank.config.league_files import load_league
from courtrank.transforms.arrays import Floats
from courtrank.transforms.models import mle
from courtrank.transforms.models.interface import Fit, Inputs
from courtrank.transforms.season import Season, build_seasons
from testbed.games import as_games
from testbed.shared import HAS_REAL_DATA, real_seasons

LEAGUE = load_league("made-up")
TOLERANCE = 1e-8


@dataclass(frozen=True)
class Date:
    """One date's games, and our answers for the peers to start from and be compared with."""

    rows: sparse.csr_array  # one column per team, then the venue; phantom games come last
    won: Floats
    start: Floats  # our estimate the day before
    rating: Floats
    std_error: Floats
    is_regularized: bool

    def anchored(self) -> tuple[sparse.csr_array, Floats]:
        """The rows and start with the first team fixed at 0, unless phantoms fix the level."""
        if self.is_regularized:
            return self.rows, self.start
        return self.rows[:, 1:], np.append(self.start[1:-1] - self.start[0], self.start[-1])

    def gap(self, estimate: Floats) -> float:
        rating = estimate[:-1] if self.is_regularized else np.append(0, estimate[:-1])
        return float(np.abs(rating - rating.mean() - self.rating).max())


# A peer prepares a date, and returns its fit, and how far that fit's result is from ours.
Prepared = tuple[Callable[[], object], Callable[..., float]]
Peer = Callable[[Date], Prepared]


def fit_ours(season: Season) -> Fit:
    # A copy has none of the work that the last round left on the season.
    return mle.fit(Inputs(replace(season)), mle.MODEL.settings(LEAGUE))


def date_of(season: Season, fit: Fit, day: int) -> Date:
    assert fit.std_error is not None
    games, teams = season.counts & (season.day <= season.days[day]), season.has_played[day]
    identity = sparse.eye_array(len(teams), format="csr")[:, teams]
    sides = identity[season.home[games]] - identity[season.away[games]]
    rows = sparse.hstack([sides, 1.0 - season.is_neutral[games, None]])
    won = season.outcome[games]
    if fit.is_regularized[day]:
        rows = sparse.vstack([rows, *[sparse.eye_array(rows.shape[1])] * 2])
        won = np.append(won, np.repeat([1.0, 0.0], rows.shape[1]))
    rows = sparse.csr_array(sparse.csr_matrix(rows.toarray()))  # scikit-learn wants 32-bit indices
    start = np.append(np.nan_to_num(fit.rating[day - 1, teams]), fit.home_advantage[day - 1])
    answers = fit.rating[day, teams], fit.std_error[day, teams]
    return Date(rows, won, start, *answers, bool(fit.is_regularized[day]))


def with_statsmodels(date: Date) -> Prepared:
    rows, start = date.anchored()
    dense = rows.toarray()

    def run() -> tuple[Floats, Floats]:
        result = sm.Logit(date.won, dense, check_rank=False).fit(start, disp=False, tol=TOLERANCE)
        return result.params, result.normalized_cov_params

    try:
        with np.errstate(all="ignore"):
            run()
    except np.linalg.LinAlgError:  # its undamped steps can diverge from an early date's answer
        start = np.zeros_like(start)

    def gap(result: tuple[Floats, Floats]) -> float:
        centre = (np.eye(len(date.rating)) - 1 / len(date.rating))[:, 1 - date.is_regularized :]
        errors = np.diag(centre @ result[1][:-1, :-1] @ centre.T) ** 0.5
        return max(date.gap(result[0]), np.abs(errors - date.std_error).max())

    return run, gap


def with_scikit_learn(solver: str, is_dense: bool) -> Peer:
    def prepare(date: Date) -> Prepared:
        rows, start = date.anchored()
        rows = rows.toarray() if is_dense else rows
        # Its tolerance is on the mean over games; ours is on each team's own.
        tolerance = TOLERANCE / len(date.rating)
        model = LogisticRegression(
            C=np.inf, fit_intercept=False, solver=solver, tol=tolerance, warm_start=True
        )

        def run() -> Floats:
            model.coef_ = start[None].copy()
            return model.fit(rows, date.won).coef_[0]

        return run, date.gap

    return prepare


def _wins(date: Date) -> Floats:
    signed = date.rows[:, :-1].toarray() * (2 * date.won[:, None] - 1)
    return signed.clip(min=0).T @ (-signed).clip(min=0)


def with_choix(date: Date) -> Prepared:
    wins, start = _wins(date), date.start[:-1]
    return (
        lambda: choix.ilsr_pairwise_dense(wins, 0, start, max_iter=10_000, tol=TOLERANCE),
        lambda rating: np.abs(rating - rating.mean() - date.rating).max(),
    )


def with_evalica(date: Date) -> Prepared:
    wins = _wins(date)
    winners, losers = (side.tolist() for side in wins.nonzero())
    results, weights = [evalica.Winner.X] * len(winners), wins[winners, losers].tolist()
    index = pd.RangeIndex(len(wins))

    def run() -> pd.Series:
        options = {"tolerance": TOLERANCE, "limit": 10_000}
        return evalica.bradley_terry(winners, losers, results, index, weights, **options).scores

    def gap(scores: pd.Series) -> float:
        rating = np.log(scores.sort_index().to_numpy())
        return float(np.abs(rating - rating.mean() - date.rating).max())

    return run, gap


def compare(
    work: str, seasons: Sequence[Season], peers: dict[str, Peer], sample: int, has_venues: bool
) -> list[Row]:
    """Peers without venues are checked against our fit on neutral floors, where one exists."""
    neutral = [replace(season, is_neutral=np.ones_like(season.is_neutral)) for season in seasons]
    fits = [(season, fit_ours(season)) for season in (seasons if has_venues else neutral)]
    game_days = [
        (season, fit, day)
        for season, fit in fits
        for day in np.unique(season.day[season.counts]) - season.days[0]
    ]
    usable = [entry for entry in game_days if has_venues or not entry[1].is_regularized[entry[2]]]
    picks = np.unique(np.linspace(0, len(usable) - 1, sample).astype(int))
    dates = [date_of(*usable[pick]) for pick in picks]
    prepared = [[peer(date) for date in dates] for peer in peers.values()]
    gaps = [max(gap(run()) for run, gap in fitters) for fitters in prepared]
    ours, *theirs = race(
        lambda: [fit_ours(season) for season in seasons],
        *(lambda fitters=fitters: [run() for run, _ in fitters] for fitters in prepared),
    )
    return [
        Row(work, name, ours, seconds * len(game_days) / len(dates), f"within {gap:.0e}")
        for name, seconds, gap in zip(peers, theirs, gaps, strict=True)
    ]


def made_up(teams: int, games_each: int, days: int) -> list[Season]:
    games = random_league(teams, 1, games_each, days).rename({"date": "game_date"})
    return list(build_seasons(as_games(games), LEAGUE).values())


def rows(quick: bool) -> list[Row]:
    if quick or not HAS_REAL_DATA:
        small, large, sample = "one made-up season", "a made-up sparse season", 4
        league, college = made_up(30, games_each=82, days=160), made_up(200, 10, 20)
    else:
        league, college = list(real_seasons().values()), [real_seasons("ncaam")[2024].among_members]
        small, large, sample = f"{len(league)} NBA seasons", "a college season", 600
    work = "`mle` with standard errors, every date of "
    regressions = {
        "statsmodels": with_statsmodels,
        "scikit-learn, no errors": with_scikit_learn("newton-cholesky", is_dense=True),
    }
    rankers = {
        "evalica, no home term or errors": with_evalica,
        "choix, no home term or errors": with_choix,
    }
    for_college = {"scikit-learn, no errors": with_scikit_learn("newton-cg", is_dense=False)}
    with threadpool_limits(1):
        return [
            *compare(work + small, league, regressions, sample, has_venues=True),
            *compare(work + small, league, rankers, sample, has_venues=False),
            *compare(work + large, college, for_college, min(sample, 40), has_venues=True),
        ]


if __name__ == "__main__":
    for row in rows(quick=False):
        times = f"{row.ours:.2f} s against {row.theirs:.2f} s"
        print(f"{row.work} | {row.beside} | {row.ratio} ({times}) | {row.agreement}")

"""Scores for out-of-sample game forecasts.

`evaluate` and `calibration` take played games, one row a game and model, with the columns season,
game_id, game_date, model, is_neutral, home_win_probability and outcome (1, 0.5 or 0). They may also
have draw_probability, and home_margin and total_points beside the real margin and total.

The log loss is −log of the chance that was given to what happened. The Brier score is half the sum
of the squared errors in the chances of a win, a draw and a loss, so with no draws it is (p − y)².
The calibration slope is from Cox (1958), "Two further applications of a model for binary
regression", Biometrika 45, 562-565.
"""

import numpy as np
import polars as pl

from courtrank.roles import ROLES
from courtrank.transforms.arrays import Floats, Ints

BASELINE = "home_only"
BASELINE_GAMES = 2_500  # about two NBA seasons, since home advantage changes over the decades
_Z_95 = 1.959964
_NEAREST_CERTAINTY = 1e-15

# A playoff game is given no chance of a draw, and the odd drawn one must not swamp the rest.
_LEAST_DRAW_CHANCE = 1e-3
_OPTIONAL = "draw_probability", "home_margin", "total_points", "margin", "total"

_WIN, _DRAW, _OUTCOME = (
    pl.col("home_win_probability"),
    pl.col("draw_probability"),
    pl.col("outcome"),
)
_SHARE = _WIN + _DRAW.fill_null(0) / 2  # the home side's expected share of the win


def evaluate(predictions: pl.DataFrame, by_season: bool = False) -> pl.DataFrame:
    """One row a model, or a season and model, best first.

    `vs_elo` is the mean log loss less Elo's on the same games, so negative is better, and
    `vs_elo_low` and `vs_elo_high` are its 95% interval. Whatever the games leave undetermined
    is null.
    """
    keys = ["season", "model"] if by_season else ["model"]
    rows = _with_losses(predictions)
    difference = pl.col("loss") - pl.col("reference_loss")
    reach = _Z_95 * difference.std() / difference.count().sqrt()
    scores = rows.group_by(keys).agg(
        games=pl.len().cast(pl.Int64),
        log_loss=pl.col("loss").mean(),
        brier=pl.col("brier").mean(),
        accuracy=pl.col("is_picked").mean(),
        log_odds=(_SHARE / (1 - _SHARE)).log().drop_nulls(),
        outcomes=_OUTCOME.filter(_SHARE.is_not_null()),
        vs_elo=difference.mean(),
        vs_elo_low=difference.mean() - reach,
        vs_elo_high=difference.mean() + reach,
        margin_rmse=(pl.col("home_margin") - pl.col("margin")).pow(2).mean().sqrt(),
        total_rmse=(pl.col("total_points") - pl.col("total")).pow(2).mean().sqrt(),
    )
    slopes = [
        calibration_slope(log_odds.to_numpy(), outcomes.to_numpy())
        for log_odds, outcomes in zip(scores["log_odds"], scores["outcomes"], strict=True)
    ]
    scores = scores.with_columns(log_odds=pl.Series(slopes, dtype=pl.Float64)).drop("outcomes")
    scores = scores.rename({"log_odds": "calibration_slope"})
    return scores.sort(*keys[:-1], "log_loss", "model", nulls_last=True)


def calibration(predictions: pl.DataFrame, bins: int = 10) -> pl.DataFrame:
    """By model and band of forecasts: the games, their mean forecast and the share won."""
    band = (_SHARE * bins).floor().clip(0, bins - 1)
    return (
        _completed(predictions)
        .group_by("model", bin_low=band / bins, bin_high=(band + 1) / bins)
        .agg(games=pl.len().cast(pl.Int64), predicted=_SHARE.mean(), observed=_OUTCOME.mean())
        .sort("model", "bin_low")
    )


def calibration_slope(log_odds: Floats, outcomes: Floats) -> float | None:
    """The slope of a logistic regression with an intercept: under 1 is overconfident.

    None where no finite slope exists: the forecasts are all alike or separate the results.
    """
    wins, losses = log_odds[outcomes > 0], log_odds[outcomes < 1]
    if not (wins.size and losses.size and wins.min() < losses.max() and losses.min() < wins.max()):
        return None
    spread = log_odds.std()
    design = np.array([np.ones(len(log_odds)), (log_odds - log_odds.mean()) / spread])
    coefficients = np.zeros(2)
    for _ in range(50):
        chance = (1 + np.tanh(coefficients @ design / 2)) / 2
        information = (design * (chance * (1 - chance))) @ design.T
        step = np.linalg.lstsq(information, design @ (outcomes - chance))[0]
        coefficients += step
        if np.abs(step).max() < 1e-6:
            return float(coefficients[1] / spread)
    return None


def _completed(predictions: pl.DataFrame) -> pl.DataFrame:
    absent = {name: pl.lit(None) for name in _OPTIONAL if name not in predictions.columns}
    return predictions.with_columns(**absent).select(
        *("season", "game_id", "game_date", "is_neutral", pl.col("model").cast(pl.String)),
        pl.col("home_win_probability", "outcome", *_OPTIONAL).cast(pl.Float64),
    )


def _with_losses(predictions: pl.DataFrame) -> pl.DataFrame:
    """The forecasts and the baseline's, each with its scores and the reference's log loss."""
    rows = _completed(predictions)
    baseline, game = _home_only(rows), ["season", "game_id"]
    rows = pl.concat([rows, baseline.drop("draw_rate")], how="diagonal")
    # Where games are drawn, a forecast that is silent on it is given the league's rate so far.
    has_draws = (rows["outcome"] == 0.5).any() or rows["draw_probability"].count() > 0
    usual = pl.col("draw_rate") * 4 * _SHARE * (1 - _SHARE) * has_draws
    share = _SHARE.clip(_NEAREST_CERTAINTY, 1 - _NEAREST_CERTAINTY)
    rows = rows.join(baseline.select(*game, "draw_rate"), on=game).with_columns(
        home_win_probability=share - _DRAW.fill_null(usual) / 2,
        draw_probability=_DRAW.fill_null(usual),
    )
    chances = {1: _WIN, 0.5: _DRAW, 0: 1 - _WIN - _DRAW}
    given = pl.coalesce(pl.when(_OUTCOME.eq(result)).then(p) for result, p in chances.items())
    best = pl.max_horizontal(chances.values())
    ties = pl.sum_horizontal(p == best for p in chances.values())
    least = pl.when(_OUTCOME.eq(0.5)).then(_LEAST_DRAW_CHANCE).otherwise(_NEAREST_CERTAINTY)
    rows = rows.with_columns(
        loss=-given.clip(least).log(),
        brier=(_WIN**2 + _DRAW**2 + chances[0] ** 2 + 1) / 2 - given,
        is_picked=(given == best) / ties,
    )
    reference = rows.filter(model=ROLES.reference).select(*game, reference_loss="loss")
    return rows.join(reference, on=game, how="left")


def _home_only(predictions: pl.DataFrame) -> pl.DataFrame:
    """Each game's forecast from the home side's share of recent wins, and the recent draw rate."""
    games = predictions.unique(["season", "game_id"]).sort("game_date", "game_id")

    def recent(earlier: pl.DataFrame, value: pl.Expr) -> Floats:
        """By game: a mean over games on earlier dates, with one 0 and one 1 added."""
        sums = np.append(0.0, earlier.select(value).to_series().to_numpy().cumsum())
        end: Ints = np.searchsorted(earlier["game_date"].to_numpy(), games["game_date"].to_numpy())
        start = np.maximum(end - BASELINE_GAMES, 0)
        return np.asarray((sums[end] - sums[start] + 1) / (end - start + 2))

    share = recent(games.filter(~pl.col("is_neutral")), _OUTCOME)
    return games.drop(_OPTIONAL).with_columns(
        model=pl.lit(BASELINE),
        home_win_probability=np.where(games["is_neutral"].to_numpy(), 0.5, share),
        draw_rate=recent(games, _OUTCOME.eq(0.5)).clip(max=0.5),
    )

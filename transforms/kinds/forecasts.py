"""Someone else's forecasts, joined to our games and turned to their home sides."""

import math

import polars as pl

from courtrank.transforms.games.identity import MEETING
from courtrank.transforms.kinds.kind import Kind, Review
from courtrank.transforms.kinds.known import REPEATED, Known
from courtrank.transforms.parsers.files.forecasts import FIGURES, TYPED_FORECASTS, read_forecasts
from courtrank.transforms.wording import counted

# Figures that favour the loser by this many standard errors have the wrong sign.
MOST_STANDARD_ERRORS_WRONG = 3
FEWEST_TELLING = 12  # fewer figures may look odd by chance

_chance, _margin, _home = pl.col("home_win_probability"), pl.col("home_margin"), pl.col("home")
_draw = pl.col("draw_probability")
_PAIR = {"first": pl.min_horizontal("home", "away"), "second": pl.max_horizontal("home", "away")}
_TURN = pl.int_range(pl.len())


def _settle(rows: pl.DataFrame, known: Known) -> pl.DataFrame:
    rows = known.with_codes(known.with_codes(rows, "home"), "away").with_columns(**_PAIR)
    is_repeat = ~pl.struct("import_number", *MEETING, "home", *FIGURES).is_first_distinct()
    rows = rows.with_columns(is_repeat=is_repeat)
    rows = rows.with_columns(turn=_TURN.over("import_number", *MEETING, "is_repeat"))
    games = known.games.select(
        "game_id",
        "game_date",
        host="home",
        result=pl.col("home_score") - pl.col("away_score"),
        points=pl.col("home_score") + pl.col("away_score"),
        **_PAIR,
    ).with_columns(turn=_TURN.over(MEETING))  # a doubleheader's forecasts come in its order
    rows = rows.join(games, [*MEETING, "turn"], "left", maintain_order="left")
    is_turned, is_unmatched = _home != pl.col("host"), pl.col("game_id").is_null()
    is_rival = is_unmatched & ~pl.col("is_repeat") & (~is_unmatched).any().over(MEETING)
    meeting = pl.format("{} at {} on {}", "away", "home", "game_date")
    return rows.with_columns(
        pl.when(is_turned)
        .then(1 - _chance - _draw.fill_null(0))
        .otherwise(_chance)
        .alias("home_win_probability"),
        pl.when(is_turned).then(0 - _margin).otherwise(_margin).alias("home_margin"),
        is_turned=is_turned,
        first_import=pl.col("import_number").min().over("name", "game_id", "home", *FIGURES),
        problem=pl.when(is_rival)
        .then(pl.format("{} has two different forecasts. Keep one.", meeting))
        .when(known.league.lists_all_teams)
        .then("unknown"),
        left_out=pl.when("is_repeat")
        .then(pl.lit(REPEATED))
        .when(is_unmatched)
        .then(known.why_no_game()),
        detail=pl.coalesce("unknown", meeting),
    )


def _review(rows: pl.DataFrame) -> Review:
    rows = rows.filter(pl.col("left_out").is_null())
    turned = rows.select(pl.col("is_turned").sum()).item()
    note = f"Turned {counted(turned, 'forecast')} round, where our game has the other host."
    doubts = []
    if _are_opposed(rows, _chance, pl.col("result")):
        doubts.append("its chances favour the losers, so they may be the visitors' chances.")
    if _are_opposed(rows, _margin, pl.col("result")) or _are_opposed(rows, _margin, _chance):
        doubts.append(
            "its margins seem to have the wrong sign. Pass --column home_margin=HEADER if a "
            "favoured home team has a positive number, or --column home_spread=HEADER if negative."
        )
    if rows.select(
        (pl.col("result") == 0).any() & (_chance.is_not_null() & _draw.is_null()).any()
    ).item():
        doubts.append(
            "games here can be drawn, and it gives no chance of that. Add a draw_probability "
            "column. Without one, a chance is taken to count a draw as half a win."
        )
    outcomes = (pl.col("result").sign() + 1) / 2, pl.col("result"), pl.col("points")
    for name, outcome in zip(FIGURES, outcomes, strict=False):
        is_exact = rows.select(pl.col(name) == outcome).to_series().drop_nulls()
        if len(is_exact) >= FEWEST_TELLING and is_exact.sum() > 0.9 * len(is_exact):
            doubts.append(f"its {name} is the result itself. Pass --column {name}= to ignore it.")
    typed = rows.select(pl.when("is_turned").then(-_margin).otherwise(_margin)).to_series()
    if typed.n_unique() >= FEWEST_TELLING and not ((typed < 0).any() and (typed > 0).any()):
        doubts.append(
            "its margins all have one sign, so they may be the favourite's, not the home team's."
        )
    return Review((note,) * bool(turned), tuple(doubts))


def _are_opposed(rows: pl.DataFrame, one: pl.Expr, other: pl.Expr) -> bool:
    pairs = rows.select(one=one, other=other).drop_nulls()
    correlation = pairs.select(pl.corr("one", "other")).item() or 0.0
    return bool(correlation * math.sqrt(len(pairs)) < -MOST_STANDARD_ERRORS_WRONG)


KIND = Kind(
    name="forecasts",
    noun="forecast",
    read=read_forecasts,
    typed=TYPED_FORECASTS,
    typed_table="store.forecast_listings",
    settle=_settle,
    replaces=("name", "game_id"),
    table="imported_forecasts",
    columns=pl.Schema(
        {
            "season": pl.Int32(),
            "game_id": pl.String(),
            "name": pl.String(),
            **FIGURES,
            "first_import": pl.Int32(),
        }
    ),
    review=_review,
    dated_by="game_date",
    bears_on_odds=False,
)

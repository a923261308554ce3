"""A made-up season's box scores, as sportsdataverse would publish them."""

import io

import numpy as np
import polars as pl

from courtrank.demo.league import MadeUpSeason
from courtrank.transforms.arrays import Floats, Ints

MINUTES = (36, 34, 32, 30, 26, 22, 20, 16, 14, 10)  # by rank in the team
# Each count's usual rate a minute, and how much of it a point of value adds.
_RATES = {
    "offensive_rebounds": (0.04, 0.03),
    "defensive_rebounds": (0.14, 0.05),
    "assists": (0.10, 0.10),
    "steals": (0.03, 0.05),
    "blocks": (0.02, 0.05),
    "turnovers": (0.06, -0.03),
    "fouls": (0.08, -0.03),
}


def box_score_file(season: MadeUpSeason) -> dict[str, bytes]:
    """By path. A game's lines are the same on whichever day the file is made."""
    lines = _with_counts(_lineups(season), season.year)
    lines.drop("value", "rank", "score", "margin").write_parquet(content := io.BytesIO())
    return {f"/espn_demo_player_boxscores/player_box_{season.year}.parquet": content.getvalue()}


def _lineups(season: MadeUpSeason) -> pl.DataFrame:
    rows = [
        (
            season.year * 10**5 + n,
            game.day,
            team.code,
            p.number,
            p.name,
            p.value,
            rank,
            ours,
            ours - theirs,
        )
        for n, game in enumerate(season.games)
        if game.home_score and game.away_score
        for team, ours, theirs in (
            (game.home, game.home_score, game.away_score),
            (game.away, game.away_score, game.home_score),
        )
        for rank, p in enumerate(season.rosters.playing(team.code, game.day))
    ]
    names = ["game_id", "game_date", "team_abbreviation", "athlete_id", "athlete_display_name"]
    return pl.DataFrame(rows, [*names, "value", "rank", "score", "margin"], orient="row")


def _with_counts(lines: pl.DataFrame, seed: int) -> pl.DataFrame:
    streams = iter(np.random.default_rng(seed).spawn(len(_RATES) + 4))
    size, value = len(lines), lines["value"].to_numpy()
    usual = np.take(MINUTES, lines["rank"].to_numpy()) * next(streams).uniform(0.92, 1.08, size)
    minutes = _shared_out(lines, pl.lit(sum(MINUTES)), usual)
    scoring = minutes * (1 + 0.1 * value) * next(streams).gamma(8, size=size)
    points = _shared_out(lines, pl.col("score"), scoring)
    threes, free_throws = points // 9, (points - 3 * (points // 9)) % 2 + 2 * (points // 12)
    made = threes + (points - 3 * threes - free_throws) // 2
    missed = next(streams).poisson(0.19 * minutes)
    on_floor = lines["margin"].to_numpy() * minutes / 48 + value + next(streams).normal(0, 5, size)
    return lines.with_columns(
        minutes=minutes,
        points=points,
        field_goals_made=made,
        field_goals_attempted=made + missed,
        three_point_field_goals_made=threes,
        three_point_field_goals_attempted=threes + missed // 3,
        free_throws_made=free_throws,
        free_throws_attempted=free_throws + missed // 6,
        plus_minus=on_floor.round().astype(int),
        **{
            name: next(streams).poisson(rate * minutes * (1 + slope * value))
            for name, (rate, slope) in _RATES.items()
        },
    )


def _shared_out(lines: pl.DataFrame, total: pl.Expr, weights: Floats) -> Ints:
    """Whole numbers in proportion to the weights, which add up to each side's total."""
    weight = pl.col("weight")
    running = (total * weight.cum_sum() / weight.sum()).round().cast(pl.Int64)
    shares = (running - running.shift(fill_value=0)).over("game_id", "team_abbreviation")
    return lines.with_columns(weight=weights).select(shares).to_series().to_numpy()

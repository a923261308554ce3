"""BOX_SCORES frames of real games, made without the importer."""

from functools import cache

import polars as pl

from courtrank.config.league_files import load_league
from courtrank.reading.history import History
from courtrank.transforms.games.names import team_index
from courtrank.transforms.players.schemas import BOX_SCORES, COUNTS
from courtrank.transforms.schemas import ROSTER_MOVES, conform
from testbed.shared import real_games, shared

_NBA_COUNTS = "pts fgm fga fg3m fg3a ftm fta oreb dreb ast stl blk tov pf plus_minus"


@cache
def real_history(league="nba"):
    return history_of(real_games(league), real_box_scores(league), league=league)


def history_of(games, box_scores, absences=None, league="any"):
    return History.of(load_league(league), games, ROSTER_MOVES.to_frame(), box_scores, absences)


@cache
def real_box_scores(league="nba"):
    lines = _nba_lines() if league == "nba" else _wnba_lines()
    sides = real_games(league).unpivot(
        ["home", "away"], index=["game_id", "game_date"], value_name="team"
    )
    lines = lines.drop("game_id").join(sides, on=["game_date", "team"])
    lines = conform(lines.with_columns(pl.col("minutes").fill_null(0)), BOX_SCORES)
    is_whole = pl.col("minutes").sum().over("game_id", "team") > 180
    return lines.drop_nulls("player_id").unique(["game_id", "player_id"]).filter(is_whole)


def _nba_lines():
    names = dict(zip(_NBA_COUNTS.split(), COUNTS, strict=True))
    names |= {"date": "game_date", "player_name": "name", "min": "minutes"}
    return pl.read_parquet(shared("data/nba_player_box.parquet")).rename(names)


def _wnba_lines():
    names = {
        "athlete_id": "player_id",
        "athlete_display_name": "name",
        "three_point_field_goals_made": "threes_made",
        "three_point_field_goals_attempted": "threes_attempted",
    }
    seasons = []
    for year in range(2009, 2025):
        path = shared(f"sportsdataverse/espn_wnba_player_boxscores/player_box_{year}.parquet")
        lines, index = pl.read_parquet(path).rename(names), team_index(load_league("wnba"), year)
        codes = {name: index.find(name) for name in lines["team_name"].unique()}
        seasons.append(
            lines.with_columns(
                pl.col("plus_minus").cast(pl.Int16, strict=False),
                team=pl.col("team_name").replace_strict(codes, return_dtype=pl.String),
            )
        )
    return pl.concat(seasons, how="diagonal_relaxed")

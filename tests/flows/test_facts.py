"""A season's fingerprint is worked out again only if this hash changes, so it must miss nothing."""

from datetime import date

import polars as pl
import pytest
from msgspec.structs import replace

from courtrank.config.league_files import load_league
from courtrank.flows.steps.facts import facts_so_far
from courtrank.flows.steps.side_tables import season_hashes
from courtrank.reading.history import History
from courtrank.transforms.players.schemas import ABSENCES, BOX_SCORES
from courtrank.transforms.schemas import GAMES, ROSTER_MOVES, conform

YEARS = [2022, 2023, 2024]


def facts(score=90, minutes=40, value=1, out_on=1, **config):
    """The score, the minutes and the move are the middle season's."""
    rows = pl.DataFrame({"season": YEARS, "home_score": [90, score, 90]}).with_columns(
        game_id="season",
        game_date=pl.date("season", 1, 1),
        first_day=date(2023, 1, out_on),
        minutes=pl.Series([40, minutes, 40]),
        value=pl.Series([1, value, 1]),
        **dict.fromkeys(["home", "team", "to_team", "player_id"], pl.lit("A")),
        away=pl.lit("B"),
        away_score=80,
        stage=pl.lit("regular"),
        has_margin=True,
        is_neutral=False,
    )
    games, *others = (conform(rows, each) for each in (GAMES, ROSTER_MOVES, BOX_SCORES, ABSENCES))
    history = History.of(replace(load_league("any"), **config), games, *others)
    return {*facts_so_far(history, season_hashes(games)).rows()}


@pytest.mark.parametrize(
    ("change", "touched"),
    [
        ({}, []),
        ({"score": 91}, YEARS[1:]),
        ({"minutes": 41}, YEARS[1:]),
        ({"value": 2}, YEARS[1:]),
        ({"out_on": 2}, YEARS),
        ({"turn_month": 9}, YEARS),
    ],
)
def test_a_change_touches_its_season_and_the_later_ones(change, touched):
    assert sorted(year for year, _ in facts(**change) - facts()) == touched

import msgspec
import polars as pl
import pytest

from courtrank.transforms.models import dynamic
from courtrank.transforms.models.dynamic_situation import REMATCH_DECAY, situations
from tests.transforms.models.leagues import LEAGUE, inputs_of, listed


def situated(games, **effects):
    settings = msgspec.structs.replace(dynamic.MODEL.settings(LEAGUE).situation, **effects)
    return situations(inputs_of(games).season, settings)


def test_rest_comes_from_earlier_games_played_or_still_to_come():
    games = listed(
        ("A", "B", 2, 1), ("A", "C", 2, 1), ("D", "C", None, None), ("D", "A", None, None)
    )
    assert situated(games, back_to_back=1.0)[0].tolist() == [0, 1, -1, 1]
    assert situated(games, busy_week=1.0)[0].tolist() == [0, 1, -1, -1]


def test_a_rematch_recalls_only_that_pairs_last_result():
    games = listed(("A", "B", 2, 1), ("A", "C", 2, 1), ("B", "A", 2, 1), ("B", "A", None, None))
    expected = [0, 0, -(REMATCH_DECAY**2), REMATCH_DECAY]
    assert situated(games, rematch=1.0)[0] == pytest.approx(expected)


def test_a_doubleheaders_games_do_not_see_each_other():
    games = pl.concat([listed(("A", "B", 2, 1)), listed(("A", "B", 9, 1))])
    assert not situated(games, rematch=1.0, back_to_back=1.0, busy_week=1.0)[0].any()


def test_a_losing_team_slackens_only_late_and_the_last_games_shrink():
    games = listed(*[("A", "B", 1, 2)] * 20)
    shift, stretch = situated(games, season_games=20, out_of_race=-1.0, closing_stretch=0.5)
    assert not shift[:11].any()
    assert shift[14:] == pytest.approx(-1, abs=0.01)
    assert stretch.tolist() == [1] * 17 + [0.5] * 3


def test_a_playoff_games_home_edge_needs_a_home_floor():
    games = listed(("A", "B", 2, 1), ("A", "B", 2, 1, True)).with_columns(stage=pl.lit("playoff"))
    shift, stretch = situated(games, playoff_home=0.1, playoff_stretch=1.2)
    assert (shift.tolist(), stretch.tolist()) == ([0.1, 0], [1.2, 1.2])


def test_an_event_is_two_teams_that_each_played_another_the_day_before():
    games = [listed(("A", "B", 2, 1), ("A", "C", 2, 1), ("A", "C", 2, 1)), listed(("C", "D", 2, 1))]
    assert situated(pl.concat(games), event_home=-1.0)[0].tolist() == [0, 0, -1, 0]

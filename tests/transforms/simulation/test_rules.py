from datetime import date

import msgspec
import pytest

from courtrank.transforms.simulation.rules import Format, rules_on
from tests.transforms.simulation.made_up import league_of, packaged, rounds


def rules(year, when=None, league="nba"):
    return rules_on(packaged(league).formats, year, when or date(year, 3, 1))


def test_an_exception_lasts_only_for_its_seasons():
    assert [rules(year).games for year in (2011, 2012, 2013, 2021, 2022)] == [82, 66, 82, 72, 82]
    assert rules(1946) is None


def test_the_finals_were_two_three_two_through_2013():
    assert [rules(year).rounds[-1].pattern for year in (2013, 2014)] == ["HHAAAHH", "HHAAHAH"]


def test_the_restart_takes_effect_on_its_date():
    before, after = rules(2020, date(2020, 3, 11)), rules(2020, date(2020, 3, 12))
    assert not (before.ranked_last or before.play_in or before.neutral_floor or before.team_games)
    assert len(after.ranked_last) == 8 and after.play_in and after.neutral_floor
    assert not rules(2021).neutral_floor


@pytest.mark.parametrize(("league", "latest"), [("nba", 2026), ("wnba", 2027)])
def test_a_newer_season_inherits_the_latest_rules(league, latest):
    assert rules(2050, league=league) == rules(latest, league=league)


def test_a_users_entry_for_older_seasons_leaves_later_ones_alone():
    formats = (*packaged("nba").formats, Format(first_season=1999, games=50))
    assert [rules_on(formats, year, date(year, 3, 1)).games for year in (1999, 2010)] == [50, 82]


@pytest.mark.parametrize(
    "wrong",
    [
        {"rounds": rounds("HA")},
        {"rounds": rounds("HXA")},
        {"two_way": ["coin"]},
        {"play_in": [{"seeds": [8, 7]}]},
        {"play_in": [{"seeds": [8, 9], "pattern": "HH"}]},
        {"games": 0},
        {"game": 82},
    ],
)
def test_wrong_rules_are_refused(wrong):
    with pytest.raises(msgspec.ValidationError):
        league_of("AB", **wrong)

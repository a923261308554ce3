"""Imported brackets, in leagues with no other rules."""

from datetime import timedelta

import pytest

from courtrank.transforms.errors import InputError
from courtrank.transforms.league import BracketEntry, Calendar, League
from courtrank.transforms.simulation.odds import odds_days, rules_digest, simulate, why_no_odds
from courtrank.transforms.simulation.real_series import real_series
from courtrank.transforms.simulation.rules import Format, Round
from tests.transforms.simulation.made_up import (
    OPENING,
    YEAR,
    by_code,
    day,
    fit_of,
    index_of,
    pecking_order,
    results,
    season_of,
    sigmoid,
)

REGULAR = pecking_order("ZABCDEFGHI")
REGIONS = "1A/W1 2H/W1 2I/W1 1B/X2 2G/X2 1C/Y2 2F/Y2 1D/Z1 2E/Z1"


def cup(text, **more):
    """Each word is a seed and a team, and perhaps a slash, a region and its semifinal."""
    entries = tuple(
        BracketEntry(YEAR, word[3:4] or None, int(word[0]), word[1], int(word[4:] or 0) or None)
        for word in text.split()
    )
    return League("cup", brackets=entries, **more)


def odds_of(league, games, on, runs=40_000, assume=(), **fit):
    season = season_of(league, games)
    fixed = {index_of(season, number, home): wins for number, home, wins in assume}
    odds = simulate(season, league, fit_of(season, **fit), day(on), runs=runs, seed=1, assume=fixed)
    return season, odds


def reason(league, games):
    season = season_of(league, games)
    return why_no_odds(season, league, season.days[-1])


def test_a_cup_with_a_bye_is_played_on_neutral_floors_by_its_own_teams():
    season, odds = odds_of(cup("1C 2A 3B"), REGULAR, -1, ratings={"A": 1.0}, home=5.0)
    title = by_code(season, odds.p_title)
    assert title["A"] == pytest.approx(sigmoid(1) ** 2, abs=0.01)
    assert title["B"] == pytest.approx(sigmoid(-1) / 2, abs=0.01)
    assert odds.round_names == ("Semifinals", "Final", "Champion")
    assert odds.is_simulated.sum() == 3 and odds.expected_wins[:3].tolist() == [8, 7, 6]


def test_teams_that_share_a_seed_meet_first_and_regions_meet_by_their_semifinal():
    _, odds = odds_of(cup(REGIONS), REGULAR, -1, ratings={"A": 12, "B": 12, "C": 6, "D": 6, "H": 6})
    pairs = [f"{row['round']}{row['high_team']}{row['low_team']}" for row in odds.series]
    assert pairs == ["0HI", "1AH", "1DE", "1BG", "1CF", "2AD", "2BC", "3AB"]
    assert odds.round_odds.sum(axis=0) == pytest.approx([8, 4, 2, 1])


@pytest.mark.parametrize("stage", ["playoff", "regular"])
def test_odds_run_from_the_last_result_before_it_to_its_champion(stage):
    league, games = cup("1A 2B 3C 4D"), REGULAR + results("A<D B>C A>C D>B", 3, stage)
    season = season_of(league, games)
    assert odds_days(season, league).tolist() == [day(number) for number in range(-1, 7)]
    assert "has odds from 2039-12-31" in why_no_odds(season, league, day(-2))
    assert real_series(season, league)["winner"].to_list() == ["D", "B", "D"]
    _, odds = odds_of(league, games, 2, runs=2, assume=[(3, "A", False)])
    assert odds.can_reach[:4, 1].tolist() == [False, True, True, True]


def test_other_postseason_games_are_no_part_of_it():
    others = results("A>B", 0, "playoff") + results("Z>I Z>D", 2, "playoff")
    games = REGULAR + results("A>D", 1, "playoff") + others
    assert odds_of(cup("1A 2B 3C 4D"), games, 3, runs=2)[1].p_finals[0] == 1


def test_a_team_that_goes_on_with_no_game_has_won_it():
    league = cup("1A 2B 3C 4D")
    season, odds = odds_of(league, REGULAR + results("A>D C>A", stage="playoff"), 1, runs=2)
    assert odds.p_title[:4].tolist() == [0, 0, 1, 0]
    assert real_series(season, league)["winner", "winner_wins"].row(1) == ("C", 0)


def test_a_team_that_came_through_an_earlier_winner_has_not_won_its_next_match():
    games = REGULAR + results("D>E A>D B>C", stage="playoff")
    _, odds = odds_of(cup("1A 2B 3C 4D 5E"), games, 2)
    assert odds.p_title[:2] == pytest.approx([0.5, 0.5], abs=0.01)


def test_a_known_matchup_can_be_assumed_with_no_fixture():
    league = cup("1A 2B 3C 4D 5E")
    state = (season := season_of(league, REGULAR)), league, fit_of(season), day(-1)
    odds = simulate(*state, runs=2, seed=0, unlisted=[(4, 3), (4,)])
    assert (odds.p_finals[4], odds.can_miss[4, -2]) == (1, False)
    with pytest.raises(InputError, match="none is listed for E and A"):
        simulate(*state, runs=2, seed=0, unlisted=[(4, 0)])


def test_its_final_may_be_called_a_cup_final_and_one_that_is_played_on_has_no_champion():
    league, semifinals = cup("1A 2B 3C 4D"), REGULAR + results("A>D B>C", stage="playoff")
    season = season_of(league, semifinals + results("A<B", 2, "cup_final"))
    assert real_series(season, league).filter("is_final")["winner"].to_list() == ["B"]
    season = season_of(league, semifinals + results("A<B B<A A>B", 2, "playoff"))
    assert real_series(season, league)["is_final"].to_list() == [False, False]


def test_unmarked_opening_games_are_in_doubt_until_config_says():
    games = REGULAR + results("A>D B>C")
    assert reason(cup("1A 2B 3C 4D"), games).endswith("regular_end = 2039-12-31")
    ended = {YEAR: Calendar(regular_end=OPENING + timedelta(days=1))}
    assert odds_of(cup("1A 2B 3C 4D", seasons=ended), games, 1, 2)[1].can_reach[:4].all()


def test_config_gives_the_last_rounds_their_length_and_floors():
    formats = (Format(YEAR, rounds=(Round("Decider", "HAH"),)),)
    games = REGULAR + results("A>D B>C A>B B>A", stage="playoff")
    assert "between A and B" in reason(cup("1A 2B 3C 4D"), games)
    _, odds = odds_of(cup("1A 2B 3C 4D", formats=formats), games, 3, home=1.0)
    assert odds.p_title[0] == pytest.approx(sigmoid(1), abs=0.01)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("1A 2B 4D", "it has no seed 3"),
        (REGIONS.replace(" 2G/X2", ""), "X has no seed 2"),
        (REGIONS.replace(" 1D/Z1 2E/Z1", ""), "it has 3 regions"),
        (REGIONS.replace("Z1", "Z2"), "need a `semifinal`"),
        ("1A 2B 2C 2D", "more than two teams with seed 2"),
        ("1A", "needs 2 to"),
    ],
)
def test_an_incomplete_bracket_says_what_is_missing(text, fault):
    assert fault in reason(cup(text), REGULAR)
    assert not odds_days(season_of(cup(text), REGULAR), cup(text)).size


@pytest.mark.parametrize(
    ("played", "fault"),
    [("B>C D<E A>E", "and E, as it lacks E."), ("B>C A>C", "between A and C.")],
)
def test_a_bracket_that_the_results_contradict_has_no_odds_on_any_date(played, fault):
    league = cup("1A 2B 3C 4D")
    season = season_of(league, REGULAR + results(played, stage="playoff"))
    assert fault in why_no_odds(season, league, day(-1))
    assert not odds_days(season, league).size


def test_a_team_with_no_game_yet_can_have_a_bye():
    season, odds = odds_of(cup("1Q 2A 3B"), results("A-B"), -1, runs=2)
    assert by_code(season, odds.p_finals)["Q"] == 1


def test_the_digest_follows_the_bracket_on_the_days_that_it_has_odds():
    season, others = season_of(cup(""), REGULAR), (cup("1A 2B"), cup("1B 2A"), cup(""))
    digests = [[rules_digest(season, each, day(on)) for each in others] for on in (-2, -1)]
    assert [len(set(row)) for row in digests] == [1, 3]

from datetime import date

import numpy as np
import pytest

from courtrank.config.league_files import load_league
from courtrank.transforms.arrays import day_number
from courtrank.transforms.errors import InputError
from courtrank.transforms.league import League
from courtrank.transforms.simulation.odds import (
    draw_bracket,
    odds_days,
    rules_digest,
    simulate,
    why_no_odds,
)
from tests.transforms.simulation.made_up import (
    day,
    fit_of,
    game,
    league_of,
    nba_schedule,
    packaged,
    pecking_order,
    results,
    rounds,
    season_of,
)

FOUR = league_of("ABCD", games=3, rounds=rounds("HAH", "H"))


def reason(league, games, year=2040):
    season = season_of(league, games, year)
    return why_no_odds(season, league, season.days[-1])


def test_no_rules():
    assert "[[formats]]" in reason(League("pub"), results("A>B"))
    assert "known from 1947" in reason(packaged("nba"), results("A>B"), 1946)


def test_the_rules_that_a_message_offers_give_odds_with_byes(tmp_path):
    games = pecking_order("ABCDEFGH")
    (tmp_path / "leagues").mkdir()
    (tmp_path / "leagues/pub.toml").write_text(reason(League("pub"), games).split("\n\n")[1])
    league = load_league("pub", tmp_path)
    season = season_of(league, games)
    odds = simulate(season, league, fit_of(season), day(-1), runs=2, seed=0)
    assert odds.round_odds.sum(axis=0).tolist() == [6, 4, 2, 1]


def test_a_team_without_a_conference():
    league = league_of("AB|CD", games=1, rounds=rounds("H"))
    assert "does not know Z" in reason(league, results("A>B C>Z"))


def test_too_few_teams_for_the_bracket():
    assert "cannot fill" in reason(
        league_of("ABC", games=2, rounds=rounds("H", "H")), results("A>B")
    )


def test_four_games_a_team_may_be_missing_and_no_more():
    assert reason(packaged("nba"), nba_schedule(78)) is None
    assert "lacks 5" in reason(packaged("nba"), nba_schedule(78)[1:])


def test_fixtures_listed_on_two_dates_get_no_odds_until_the_first_has_passed():
    assert "too long: A has 4 regular-season games, in a season of 3" in reason(
        FOUR, results("C>D A>C A>D B>C B>D A-B A-B")
    )
    season = season_of(FOUR, results("C>D A-B A>C A>D B>C B>D A-B"))
    for number in (0, 5):
        odds = simulate(season, FOUR, fit_of(season), day(number), runs=10, seed=0)
        assert odds.expected_wins.sum() == pytest.approx(6)


def moved(games, old, new):
    return [row | {side: new for side in ("home", "away") if row[side] == old} for row in games]


def wnba_schedule(codes):
    """Fifty games a team."""
    steps = [*range(1, len(codes))] * 2
    pairs = [zip(codes, codes[step:] + codes[:step], strict=True) for step in steps[:25]]
    return [game(number, *pair) for number, night in enumerate(pairs) for pair in night]


WNBA = sorted(packaged("wnba").teams_in(2040))


@pytest.mark.parametrize(
    ("key", "games", "line"),
    [
        ("nba", nba_schedule(84), "games = 84"),
        ("nba", nba_schedule(72), "games = 72"),
        ("nba", [*nba_schedule(), game(170, "BOS", "NYK")], '{ "BOS" = 83, "NYK" = 83 }'),
        ("nba", moved(nba_schedule(), "MEM", "LVG"), 'franchise = "MEM"'),
        ("nba", nba_schedule() + results("A-B " * 82), 'conference = "?"'),
        ("wnba", moved(wnba_schedule(WNBA), "HOU", "AUS"), 'franchise = "CON"'),
        ("wnba", wnba_schedule(WNBA[1:]), "last_season = 2039"),
    ],
    ids=["longer", "shorter", "two teams", "move", "new teams", "second move", "fold"],
)
def test_a_changed_league_is_told_which_lines_to_add_and_they_work(tmp_path, key, games, line):
    message = reason(packaged(key), games)
    advice, lines = message.split("\n\n", 1)
    assert f"leagues/{key}.toml in the data folder" in advice and line in lines
    (tmp_path / "leagues").mkdir()
    (tmp_path / f"leagues/{key}.toml").write_text(lines.replace("?", "West"))
    assert reason(load_league(key, tmp_path), games) is None


@pytest.mark.parametrize(
    ("playoffs", "good_days"),
    [
        ("A>D A>D A>D", 2),  # a game after the series was won
        ("A>D B>C B>C A>B", 3),  # a final before a semifinal has ended
        ("A>D A>D B>C B>C D>B", 4),  # a loser goes on
        ("A>D A>Z", 1),  # an outsider
    ],
)
def test_odds_stop_on_the_day_that_results_contradict_the_bracket(playoffs, good_days):
    season = season_of(FOUR, pecking_order("ABCD") + results(playoffs, stage="playoff"))
    assert odds_days(season, FOUR).tolist() == list(range(season.days[0], day(good_days)))
    with pytest.raises(InputError, match="do not fit the bracket"):
        simulate(season, FOUR, fit_of(season), day(good_days), runs=10, seed=0)


def test_a_first_round_across_conferences_is_a_contradiction():
    league = league_of("AB|CD", games=3, rounds=rounds("H", "H"))
    assert "do not fit" in reason(league, pecking_order("ABCD") + results("A>C", stage="playoff"))


def test_the_digest_follows_the_rules_and_not_the_fixtures():
    nba = packaged("nba")
    full, short = (season_of(nba, nba_schedule(games)) for games in (82, 80))
    assert rules_digest(full, nba, day(0)) == rules_digest(short, nba, day(9))
    paused = season_of(nba, results("A>B"), 2020)
    days = (day_number(date(2020, 3, number)) for number in (10, 11, 12))
    first, second, third = (rules_digest(paused, nba, number) for number in days)
    assert first == second != third
    leagues = (league_of(teams, games=3) for teams in ("AB|CD", "AC|BD"))
    assert len({rules_digest(full, league, day(0)) for league in leagues}) == 2


@pytest.mark.parametrize(("size", "play_in"), [(16, []), (8, [[7, 8], [9, 10], [8, 9]])])
def test_any_sound_bracket_is_accepted_however_its_teams_were_seeded(size, play_in):
    codes, random = "ABCDEFGHIJKLMNOP", np.random.default_rng(size)
    shape = rounds(*"H" * (size.bit_length() - 1))
    league = league_of(codes, games=15, rounds=shape, play_in=[{"seeds": s} for s in play_in])
    for seed in range(5):
        other = season_of(league, pecking_order(random.permutation(list(codes)).tolist()))
        bracket = draw_bracket(other, league, fit_of(other), day(-1), seed=seed)
        columns = bracket.select("round", "high_team", "low_team", "high_wins").rows()
        games = [
            game(number, high, low, 1 if wins else -1, "playoff" if stage else "play_in")
            for number, (stage, high, low, wins) in enumerate(columns)
        ]
        season = season_of(league, pecking_order(codes) + games)
        assert not any(why_no_odds(season, league, day(number)) for number in range(len(games)))

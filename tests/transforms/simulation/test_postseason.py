"""Series, home court and the play-in, against exact answers."""

import pytest

from courtrank.transforms.errors import InputError
from courtrank.transforms.simulation.eligibility import unqualified_teams
from courtrank.transforms.simulation.odds import draw_bracket, simulate
from courtrank.transforms.simulation.series_chance import series_probability
from tests.transforms.simulation.made_up import (
    day,
    fit_of,
    game_stakes,
    index_of,
    league_of,
    league_playing,
    likely_bracket,
    pecking_order,
    results,
    rounds,
    season_of,
    sigmoid,
)

RUNS = 100_000
ERROR = 4 * 0.5 / RUNS**0.5
ALWAYS = 20.0  # a home advantage that wins every game
PLAY_IN = [{"seeds": [3, 4]}, {"seeds": [5, 6]}, {"seeds": [4, 5]}]
SIX = league_of("ABCDEF", games=5, rounds=rounds("H", "H"), play_in=PLAY_IN)


def odds_of(league, games, *, on=None, assume=(), **fit):
    season = season_of(league, games)
    when = season.days[-1] if on is None else day(on)
    fixed = {index_of(season, number, home): wins for number, home, wins in assume}
    return simulate(season, league, fit_of(season, **fit), when, runs=RUNS, seed=1, assume=fixed)


def near(chances):
    return pytest.approx(chances, abs=ERROR)


@pytest.mark.parametrize("pattern", ["H", "HHA", "HHAAH", "HHAAHAH", "HHAAAHH"])
def test_a_series_matches_the_exact_formula(pattern):
    league = league_of("AB", games=1, rounds=rounds(pattern))
    odds = odds_of(league, results("A>B"), ratings={"A": -0.3}, home=0.5)
    assert odds.p_title[0] == near(series_probability([{"H": 0.2, "A": -0.8}[v] for v in pattern]))


def test_a_half_played_series_goes_on_with_the_right_courts():
    league = league_of("AB", games=1, rounds=rounds("HHAAHAH"))
    games = results("A>B") + results("A>B A<B B>A B>A A>B B<A A>B", 1, "playoff")
    assert odds_of(league, games, on=4, home=1.0).p_title[0] == near(sigmoid(1) ** 2 * sigmoid(-1))
    last = odds_of(league, games)
    assert last.p_title.tolist() == [1, 0] and last.can_miss[:, -1].tolist() == [False, True]


def test_a_neutral_floor_has_no_home_court():
    league = league_of("AB", games=1, rounds=rounds("H"), neutral_floor=True)
    assert odds_of(league, results("A>B"), home=ALWAYS).p_title == near([0.5, 0.5])


def test_seed_eight_does_not_inherit_the_home_court():
    league = league_of("ABCDEFGH", games=7, rounds=rounds("H", "H", "H"))
    odds = odds_of(league, pecking_order("ABCDEFGH") + results("A<H", stage="playoff"), home=ALWAYS)
    assert odds.p_finals.tolist() == [0, 1, 0, 1, 0, 0, 0, 0]


@pytest.mark.parametrize(("rule", "finalist"), [("seed", 2), ("record", 1)])
def test_home_court_by_seed_or_by_record(rule, finalist):
    # C wins its division and is seeded second, above B's better record.
    league = league_of(
        "AB CD", games=3, rounds=rounds("H", "H"), protected_seeds=2, home_court=rule
    )
    assert odds_of(league, pecking_order("ABCD"), home=ALWAYS).p_finals[finalist] == 1


@pytest.mark.parametrize(
    ("games", "chance"),
    [
        ("A>B A>B C>D C<D", 1),  # the record
        ("A>B A>B C>D C>D C>A A>D C<B B>D D>B D>B B>D", 0),  # head-to-head
        ("A>B A>D A<B A>D C>D C>D C>B C<B", 1),  # the record outside the conference
        ("A>B C>D", 0.5),
    ],
)
def test_home_court_between_conferences(games, chance):
    league = league_playing("AB|CD", results(games), rounds=rounds("H"))
    assert odds_of(league, results(games), home=ALWAYS).p_title[0] == near(chance)


def test_the_play_in_from_its_start_and_from_its_middle():
    games = pecking_order("ABCDEF") + results("C<D E<F C>F", stage="play_in")
    home, away = sigmoid(0.5), sigmoid(-0.5)
    odds = odds_of(SIX, games, on=-1, home=0.5)
    assert odds.p_play_in.tolist() == [0, 0, 1, 1, 1, 1]
    assert odds.p_playoffs == near([1, 1, home + away * home, away + home**2, home * away, away**2])
    odds = odds_of(SIX, games, on=0, home=0.5)
    assert odds.p_playoffs == near([1, 1, home, 1, home * away, away**2])
    assert odds.can_miss[:, 0].tolist() == [False, False, True, False, True, True]
    assert odds.seed_odds.diagonal().tolist() == [1] * 6


@pytest.mark.parametrize(("within", "chance", "plays"), [(1, 0.25, 1), (0.5, 0, 0)])
def test_a_close_challenger_has_to_win_twice(within, chance, plays):
    play_in = [{"seeds": [2, 3], "pattern": "HH", "head_start": 1, "within_games": within}]
    league = league_of("ABC", games=2, rounds=rounds("H"), play_in=play_in)
    odds = odds_of(league, pecking_order("ABC"))
    assert odds.p_playoffs[2] == near(chance) and odds.can_reach[2, 0] == plays
    assert odds.p_play_in.tolist() == [0, plays, plays]
    assert odds.can_skip_play_in.tolist() == [True, not plays, not plays]


@pytest.mark.parametrize(("opener", "seeds"), [("B>C", [0, 1, 2, 3]), ("C>B", [0, 2, 1, 3])])
def test_the_real_host_overrules_a_drawn_lot(opener, seeds):
    league = league_of("ABCD", games=2, rounds=rounds("H", "H"))
    regular = results("A>B A>C B>D C>D", -4)
    assert odds_of(league, regular).seed_odds[1] == near([0, 0.5, 0.5, 0])
    odds = odds_of(league, regular + results(opener, stage="playoff"))
    assert odds.seed_odds[range(4), seeds].tolist() == [1] * 4


@pytest.mark.parametrize(("opener", "made"), [("A>B", [1, 1, 0, 0]), ("A>C", [1, 0, 1, 0])])
def test_a_real_matchup_overrules_a_drawn_lot(opener, made):
    league = league_of("ABCD", games=2, rounds=rounds("HAH"))
    regular = results("A>B A>C B>D C>D", -4)
    assert odds_of(league, regular).can_reach[:, 0].tolist() == [True, True, True, False]
    assert odds_of(league, regular + results(opener, stage="playoff")).p_playoffs.tolist() == made


def test_real_matchups_overrule_even_the_records():
    league = league_of("ABCDEF", games=5, rounds=rounds("H", "H"))
    odds = odds_of(league, pecking_order("ABCDEF") + results("A>E", stage="playoff"))
    assert odds.seed_odds.argmax(axis=1).tolist() == [0, 1, 2, 4, 3, 5]
    season = season_of(league, pecking_order("ABCDEF") + results("A>E B>D", stage="playoff"))
    assert unqualified_teams(season, league) == ["E"]


def test_assuming_the_next_games_of_a_series():
    league = league_of("AB", games=1, rounds=rounds("HAH"))
    games = results("A>B") + results("A>B B-A A-B", 1, "playoff")
    assert odds_of(league, games, assume=[(2, "B", True)], home=1.0).p_title[0] == near(sigmoid(1))
    assert odds_of(league, games, assume=[(3, "A", False)]).p_title[0] == near(0.5)
    odds = odds_of(league, games, assume=[(2, "B", False)])
    assert odds.p_title.tolist() == [1, 0] and odds.can_reach[:, -1].tolist() == [True, False]


def test_a_matchup_can_be_assumed_only_once_it_is_known():
    games = pecking_order("ABCDEF") + results("C<D E<F C>F", stage="play_in")
    with pytest.raises(InputError, match="not yet known that C and F meet"):
        odds_of(SIX, games, on=-1, assume=[(2, "C", False)])
    odds = odds_of(SIX, games, on=-1, assume=[(0, "C", False), (1, "E", False), (2, "C", False)])
    assert odds.p_playoffs.tolist() == [1, 1, 0, 1, 0, 1]


def test_the_stakes_of_a_play_in_game():
    season = season_of(SIX, pecking_order("ABCDEF") + results("C-D", stage="play_in"))
    games = [index_of(season, 0, "C")]
    stakes = game_stakes(season, SIX, fit_of(season), day(-1), games, runs=RUNS, seed=0)
    assert stakes.row(0)[:4] == near((1, 0.5, 1, 0.5))
    assert stakes["home_stake", "is_home_win_settled"].row(0) == ("playoffs", True)


def test_a_drawn_bracket_keeps_the_real_games_and_is_played_to_its_end():
    league = league_of("ABCD", games=3, rounds=rounds("HHAAH", "HAH"))
    season = season_of(league, pecking_order("ABCD") + results("A<D A<D D>A B<C", stage="playoff"))
    scores = set()
    for seed in range(40):
        bracket = draw_bracket(season, league, fit_of(season), day(3), seed=seed)
        upset, other, final = bracket.rows(named=True)
        assert tuple(upset.values()) == (1, "Round 1", None, 1, "A", 4, "D", 0, 3, "D")
        assert (final["high_team"], final["low_team"]) == (other["winner"], "D")
        assert (final["high_wins"] == 2) != (final["low_wins"] == 2) == (final["winner"] == "D")
        scores.add((other["high_wins"], other["low_wins"]))
    assert scores == {(3, 1), (3, 2), (0, 3), (1, 3), (2, 3)}


def test_the_likely_bracket_has_real_scores_and_then_the_favourites():
    season = season_of(SIX, pecking_order("ABCDEF") + results("C<D", stage="play_in"))
    bracket = likely_bracket(season, SIX, fit_of(season, {"B": 1.0}, home=0.5), day(0))
    assert bracket.select(
        "round", "high_team", "low_seed", "low_team", "low_wins", "is_set"
    ).rows() == [
        (0, "C", 4, "D", 1, True),
        (0, "E", 6, "F", 0, True),
        (0, "C", 5, "E", 0, False),
        (1, "A", 4, "C", 0, False),
        (1, "B", 3, "D", 0, True),
        (2, "A", 2, "B", 0, False),
    ]
    chances = [0, *[sigmoid(0.5)] * 3, sigmoid(1.5), sigmoid(-0.5)]
    assert bracket["p_high"].to_list() == pytest.approx(chances, abs=0.02)
    assert "".join(bracket["winner"]) == "DECABB"

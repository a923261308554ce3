"""Byes, reseeding, listed matches, round robins, settled ties and league points."""

from collections import Counter
from datetime import timedelta
from itertools import combinations

import numpy as np
import pytest

from courtrank.transforms.simulation.odds import draw_bracket, simulate, why_no_odds
from courtrank.transforms.simulation.real_series import real_series
from courtrank.transforms.simulation.series_chance import series_probability
from courtrank.transforms.simulation.standings import standings
from tests.transforms.simulation.made_up import (
    OPENING,
    YEAR,
    check_certainties,
    day,
    fit_of,
    game,
    league_of,
    league_playing,
    pecking_order,
    results,
    rounds,
    season_of,
    sigmoid,
)

RUNS, HOME = 100_000, 0.4
RATINGS = dict(zip("ABCDEF", [0.3, 0.5, 0.0, 0.4, -0.3, 0.1], strict=True))


def near(chances):
    return pytest.approx(chances, abs=4 * 0.5 / RUNS**0.5)


def stage(pattern="H", **more):
    return {"name": "Round", "pattern": pattern, **more}


def odds_of(league, games, on=None, runs=RUNS, **fit):
    season = season_of(league, games)
    when = season.days[-1] if on is None else day(on)
    return simulate(season, league, fit_of(season, **fit), when, runs=runs, seed=1)


def pairs_of(league, games):
    """The series of a postseason in which the earlier letter always wins."""
    season = season_of(league, games)
    fit = fit_of(season, {code: 24 - 6 * n for n, code in enumerate(season.codes)})
    bracket = draw_bracket(season, league, fit, season.days[-1], seed=0)
    return " ".join(f"{r}{a}{b}" for r, a, b in bracket["round", "high_team", "low_team"].rows())


def chances(one, other, pattern):
    """Each side with its chance. The earlier letter is the better seed."""
    high, low = sorted((one, other))
    lead = RATINGS[high] - RATINGS[low]
    chance = series_probability([lead + HOME * (1 if venue == "H" else -1) for venue in pattern])
    return (high, chance), (low, 1 - chance)


@pytest.mark.parametrize("reseed", [None, "seed", "record"])
def test_byes_reseeding_and_a_half_played_series_match_the_exact_sums(reseed):
    shape = [stage("HHAAH"), stage("HAH", reseed=reseed), stage("HHAAHAH")]
    league = league_of("ABCDEF", games=5, qualifiers=6, rounds=shape)
    games = pecking_order("ABCDEF") + results("C<F C>F", stage="playoff")
    odds = odds_of(league, games, ratings=RATINGS, home=HOME)
    semifinals, final, title = Counter(A=1, B=1), Counter(), Counter()
    for x, p_x in chances("D", "E", "HHAAH"):
        for y, p_y in chances("C", "F", "AAH"):  # what is left at 1-1
            semifinals.update({x: p_x * p_y, y: p_x * p_y})
            meets_a, meets_b = sorted((x, y), reverse=True) if reseed else (x, y)
            for u, p_u in chances("A", meets_a, "HAH"):
                for v, p_v in chances("B", meets_b, "HAH"):
                    weight = p_x * p_y * p_u * p_v
                    final.update({u: weight, v: weight})
                    title.update({w: weight * p for w, p in chances(u, v, "HHAAHAH")})
    exact = [[1, semifinals[code], final[code], title[code]] for code in "ABCDEF"]
    assert odds.round_odds == near(np.array(exact))
    assert not odds.can_play_in.any()
    assert odds.can_miss[:, 1].tolist() == [False] * 2 + [True] * 4


CROSSED = [
    stage(matches=[{"name": "x", "teams": ["d00 2", "d01 2"]}, ["d00 3", "d01 3"]]),
    stage(matches=[["d00 1", "winner x"]]),
    stage(reseed="record"),
    stage(),
]
SECOND_CHANCE = [
    stage(matches=[{"name": "top", "teams": [1, 2]}, {"name": "low", "teams": [3, 4]}]),
    stage(matches=[["loser top", "winner low"]]),
    stage(),
]
THIRD_PLACE = [
    stage(matches=[{"name": "x", "teams": [1, 4]}, {"name": "y", "teams": [2, 3]}]),
    stage(matches=[["winner x", "winner y"], ["loser x", "loser y"]]),
]
DOUBLE_BYES = [stage(byes=4), stage(byes=2, reseed="seed"), stage(reseed="seed"), stage()]
SHAPES = [
    ("ABCDEF", {"qualifiers": 5, "rounds": rounds(*"HHH")}, "1DE 2AD 2BC 3AB"),
    (
        "ACEG BDFH",
        {"seed_by": "division", "rounds": [stage(matches=[[1, 3], [2, 4]]), stage(), stage()]},
        "1AE 1CG 1BF 1DH 2AC 2BD 3AB",
    ),
    ("ACE BDF", {"seed_by": "division", "rounds": CROSSED}, "1CD 1EF 2AC 3BE 4AB"),
    ("CD|BE|AF", {"rounds": rounds(*"HHH")}, "1CD 1BE 1AF 2BC 3AB"),
    ("ABCD", {"rounds": SECOND_CHANCE}, "1AB 1CD 2BC 3AB"),
    ("ABCD", {"rounds": THIRD_PLACE}, "1AD 1BC 2AB 2CD"),
    ("ABCDEFGH", {"qualifiers": 8, "rounds": DOUBLE_BYES}, "1EH 1FG 2DE 2CF 3AD 3BC 4AB"),
    (
        "ABCDE FGH",
        {"qualifiers": 5, "protected_seeds": 5, "protected_per_division": 2}
        | {"rounds": rounds(*"HHH")},
        "1FG 2AF 2BC 3AB",
    ),
]


@pytest.mark.parametrize(("teams", "rules", "series"), SHAPES)
def test_a_shape_pairs_its_teams_and_follows_any_results_with_no_false_claim(teams, rules, series):
    codes = sorted(filter(str.isalpha, teams))
    league, regular = league_of(teams, games=len(codes) - 1, **rules), pecking_order(codes)
    assert pairs_of(league, regular) == series
    season = season_of(league, regular)
    for seed in range(2):
        bracket = draw_bracket(season, league, fit_of(season), day(-1), seed=seed)
        played = bracket["high_team", "low_team", "high_wins"].rows()
        games = [game(n, a, b, 2 * wins - 1, "playoff") for n, (a, b, wins) in enumerate(played)]
        found = real_series(season_of(league, regular + games), league)
        assert found["round", "winner"].equals(bracket["round", "winner"])
        last = odds_of(league, regular + games, runs=2)
        assert [codes[last.p_title.argmax()]] == found.filter("is_final")["winner"].to_list()
        assert (last.can_reach != last.can_miss).all()
        for number in range(-2, len(games)):
            odds = odds_of(league, regular + games, number, runs=100)
            check_certainties(odds)
            assert odds.round_odds.sum(axis=0) == pytest.approx(last.round_odds.sum(axis=0))
            assert odds.can_reach[last.can_reach].all() and odds.can_miss[last.can_miss].all()


def test_a_round_robin_seeds_the_next_round_and_may_skip_an_idle_game():
    robin = stage("HA", round_robin=2, last_day=OPENING + timedelta(days=4))
    league = league_of("ABC", games=2, qualifiers=3, rounds=[robin, stage()])
    games = pecking_order("ABC") + results("A<B C>A B<C B>A A<C C>B", stage="playoff")
    out = Counter()
    for ending in np.ndindex(*[2] * 6):
        meetings = zip([*combinations("ABC", 2)] * 2, ending, strict=True)
        wins = Counter(pair[side] for pair, side in meetings)
        out[min("CBA", key=wins.__getitem__)] += 1 / 64
    assert odds_of(league, games, -1).p_finals == near([1 - out[code] for code in "ABC"])
    assert odds_of(league, games, 4, home=20.0).p_title.tolist() == [0, 0, 1]
    assert real_series(season_of(league, games), league)["winner", "loser"].rows() == [("C", "B")]


def test_only_the_best_seeds_may_have_a_home_floor():
    league = league_of("ABCD", games=3, rounds=[stage(host_seeds=1), stage("N")])
    odds = odds_of(league, pecking_order("ABCD"), home=20.0)
    assert odds.p_title == near([0.5, 0.25, 0.25, 0])


def test_level_records_take_home_court_by_the_tie_steps_and_not_by_seed():
    # C wins its division and is seeded above B, which is level with it and won their game.
    games = results("A>B A>C A>D B>C B<D C>D C>D B>D")
    rules = {"protected_seeds": 2, "home_court": "record", "two_way": ["head_to_head"]}
    league = league_playing("AB CD", games, rounds=rounds("H", "H"), **rules)
    odds = odds_of(league, games, home=20.0)
    assert odds.seed_odds[2, 1] == 1 and odds.p_finals.tolist() == [1, 1, 0, 0]


def test_a_tie_stays_open_until_its_game_even_while_a_series_is_played():
    regular = results("A>B A>C A>D A>E B>C B>D B>E C>D C>E", -9)
    tie = {"order": ["E", "D"], "date": OPENING + timedelta(days=1)}
    league = league_playing("ABCDE", regular, rounds=rounds("H", "H"), ties=[tie])
    games = regular + results("B>C D<E A<E", stage="playoff")
    assert odds_of(league, games, 0).p_playoffs == near([1, 1, 1, 0.5, 0.5])
    assert odds_of(league, games, 0, runs=1).can_reach[:, 0].all()
    assert odds_of(league, games, 1).p_playoffs.tolist() == [1, 1, 1, 0, 1]
    season = season_of(league, games)
    assert real_series(season, league)["winner"].to_list() == ["E", "B"]
    last = standings(season, league).filter(team="E").row(-1, named=True)
    assert (last["seed"], last["tiebreak"]) == (4, "tiebreak game or coin flip")
    assert not league.formats[0].ties_of(YEAR + 1)


def test_a_table_by_league_points():
    # With three points a win, B's win and two losses pass A's two draws. By percentage they do not.
    games = results("A=C A=C B>C B<C B<C")
    points = {"win": 3, "draw": 1}
    for rules, made in (({}, [1, 0, 1]), ({"table_points": points}, [0, 1, 1])):
        league = league_playing("ABC", games, rounds=rounds("H"), **rules)
        assert odds_of(league, games, runs=2).p_playoffs.tolist() == made


def test_winning_a_division_and_avoiding_the_play_in():
    games = results("A>B A>C A>D B>D C>D B-C")
    league = league_of("AD BC", games=3, rounds=rounds("H"), play_in=[{"seeds": [2, 3]}])
    odds = odds_of(league, games, home=0.5)
    assert odds.p_division == near([1, sigmoid(0.5), sigmoid(-0.5), 0])
    assert odds.can_win_division.tolist() == [True, True, True, False]
    assert odds.can_lose_division.tolist() == [False, True, True, True]
    assert odds.p_avoid_play_in.tolist() == odds.can_avoid_play_in.tolist() == [1, 0, 0, 0]


def named(name, *teams):
    return {"name": name, "teams": teams}


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"qualifiers": 2, "rounds": rounds("H", "H")}, "No teams are left"),
        ({"qualifiers": 6, "rounds": rounds("H", "H")}, "3 teams with 0 byes"),
        ({"qualifiers": 4, "rounds": rounds("H")}, "does not end in one final"),
        ({"rounds": [stage(matches=[[1, "winner x"]])]}, "names 'winner x', which is neither"),
        ({"rounds": [stage(matches=[[1, 2], [2, 3]])]}, "names '2', which has a match"),
        (
            {"rounds": [stage(matches=[named("x", 1, 4), named("x", 2, 3)])]},
            "Two matches are named",
        ),
        (
            {
                "rounds": [
                    stage(matches=[named("x", 1, 4), named("y", 2, 3)]),
                    stage(matches=[["loser x", "loser y"], ["winner x", "winner y"]]),
                ]
            },
            "must list the final first",
        ),
    ],
)
def test_rounds_that_cannot_be_played_say_why(rules, message):
    league = league_of("ABCDEF", games=5, **rules)
    assert message in why_no_odds(season_of(league, pecking_order("ABCDEF")), league, day(-1))


def test_a_first_series_after_a_bye_may_be_the_longer_one():
    graph = league_of("ABCDE", qualifiers=5, rounds=rounds("H", "HAH", "HHAAH")).postseason(YEAR)
    assert [graph.most_wins_needed(number) for number in (1, 2, 3, 4)] == [2, 3, 3, None]
    assert graph.fewest_series[graph.final.winner] == 2

"""Made-up leagues, schedules and fits, and what must hold of any odds."""

from collections import Counter
from datetime import date, timedelta
from functools import cache
from itertools import combinations

import msgspec
import numpy as np

from courtrank.config.league_files import load_league
from courtrank.transforms.arrays import day_number
from courtrank.transforms.league import League
from courtrank.transforms.models.interface import Fit
from courtrank.transforms.season import build_seasons
from courtrank.transforms.simulation.odds import odds_frames, simulate
from testbed.games import as_games

YEAR = 2040
OPENING = date(YEAR, 1, 1)
packaged = cache(load_league)


def day(number):
    return day_number(OPENING) + number


def league_of(teams, **rules):
    """`teams` has one letter a team, with | between conferences and a space between divisions."""
    listed = [
        {"code": code, "name": code, "conference": f"c{c}", "division": f"d{c}{d}"}
        for c, conference in enumerate(teams.split("|"))
        for d, division in enumerate(conference.split())
        for code in division
    ]
    formats = [
        {"first_season": 2000, "seed_by": "conference" if "|" in teams else "league", **rules}
    ]
    return msgspec.convert({"key": "toy", "teams": listed, "formats": formats}, League)


def league_playing(teams, games, **rules):
    """A league in which each team's season is as long as these games make it."""
    lengths = Counter(row[side] for row in games for side in ("home", "away"))
    return league_of(teams, games=1, team_games=dict(lengths), **rules)


def rounds(*patterns):
    return [{"name": f"Round {i}", "pattern": p} for i, p in enumerate(patterns, 1)]


def game(number, home, away, margin=None, stage="regular", **more):
    """A game on the day with that number; unplayed without a margin."""
    scores = {} if margin is None else {"home_score": 100 + margin, "away_score": 100}
    when = OPENING + timedelta(days=number)
    return {"game_date": when, "home": home, "away": away, "stage": stage, **scores, **more}


def results(text, first_day=0, stage="regular"):
    """A game a day, home side first: A>B and A<B are won by 5, A=B is drawn, A-B is unplayed."""
    margin = {">": 5, "<": -5, "=": 0, "-": None}
    return [
        game(number, word[0], word[2], int(word[3:]) if word[3:] else margin[word[1]], stage)
        for number, word in enumerate(text.split(), first_day)
    ]


def season_of(league, games, year=YEAR):
    blank = {"season": year, "home_score": None, "away_score": None, "is_neutral": False}
    rows = [blank | row for row in games]
    return build_seasons(as_games({name: [row[name] for row in rows] for name in rows[0]}), league)[
        year
    ]


def pecking_order(codes):
    """A round robin in which each team beats every later one. It takes up the days before 0."""
    pairs = list(combinations(codes, 2))
    return [game(-1 - number, high, low, 5) for number, (high, low) in enumerate(pairs)]


def nba_schedule(games_each=82):
    """Unplayed games over 165 days: two against everyone, and the rest within the conference."""
    teams = packaged("nba").teams_in(YEAR).values()
    pairs = [(a.code, b.code) for a in teams for b in teams if a is not b]
    for conference in ("East", "West"):
        ring = [team.code for team in teams if team.conference == conference]
        for step in range(1, (games_each - 58) // 2 + 1):
            pairs += zip(ring, ring[step:] + ring[:step], strict=True)
    days = np.random.default_rng(0).permutation(len(pairs)) % 165
    return [game(int(number), *pair) for number, pair in zip(days, pairs, strict=True)]


def fit_of(season, ratings=None, home=0.0, variance=0.0, drift=0.0):
    """The same log-odds on every day, by code; a team that is left out is unrated."""
    days, rating = len(season.days), [(ratings or {}).get(c, np.nan) for c in season.codes]
    return Fit(
        rating=np.tile(np.array(rating, float), (days, 1)),
        home_advantage=np.full(days, home),
        is_regularized=np.zeros(days, bool),
        points_per_unit=np.ones(days),
        logit_per_unit=np.ones(days),
        covariance=(lambda _: variance * np.eye(len(rating))) if variance else None,
        drift_variance=drift,
    )


def by_code(season, values):
    return dict(zip(season.codes, values.tolist(), strict=True))


def index_of(season, number, home):
    """The index of the game that a team hosts on the day with that number."""
    (index,) = np.flatnonzero(
        (season.day == day(number)) & (season.home == season.codes.index(home))
    )
    return int(index)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def check_sums(odds, conferences):
    assert np.allclose(odds.seed_odds.sum(axis=1), 1)
    for teams in conferences:
        assert np.allclose(odds.seed_odds[teams].sum(axis=0), 1)
    places = 2 ** np.arange(len(odds.round_names))[::-1]
    assert np.allclose(odds.round_odds.sum(axis=0), places)
    assert (np.diff(odds.round_odds, axis=1) <= 0).all()


def check_certainties(odds):
    assert not odds.round_odds[~odds.can_reach].any()
    assert (odds.round_odds[~odds.can_miss] == 1).all()
    assert not odds.seed_odds[~odds.can_take_seed].any()
    assert not odds.p_play_in[~odds.can_play_in].any()
    assert (odds.p_play_in[~odds.can_skip_play_in] == 1).all()


def likely_bracket(season, league, fit, day):
    return odds_frames(season, simulate(season, league, fit, day, runs=10_000, seed=0))[3]


def game_stakes(season, league, fit, day, games, **options):
    odds = simulate(season, league, fit, day, stakes_of=games, **options)
    return odds_frames(season, odds)[4].drop("game_id", "game_date", "home", "away")

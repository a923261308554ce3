from collections import Counter
from dataclasses import replace
from datetime import date

import msgspec
import numpy as np
import polars as pl
import pytest
from scipy.special import log_expit

from courtrank.config.league_files import load_league
from courtrank.transforms.league import Team
from courtrank.transforms.models import bayes
from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.season import GRACE_DAYS
from testbed.shared import real_seasons, shared_csv
from tests.transforms.models.leagues import (
    LEAGUE,
    design,
    fitted,
    index_of,
    inputs_of,
    listed,
    played,
    random_games,
)

SETTINGS = bayes.MODEL.settings(LEAGUE)
NBA = load_league("nba")
A_WINS_THREE_IN_FOUR = [("A", "B", 100, 90)] * 15 + [("A", "B", 90, 100)] * 5


def two_seasons(last, this=(("A", "B", 100, 90),)):
    return pl.concat([listed(*last, season=2023), listed(*this)])


def memory(games, moves=None):
    return bayes.memory(inputs_of(games, moves=moves), SETTINGS)


def test_known_abilities_of_2017():
    moves = Counter()
    for move in shared_csv("nba_roster_moves_2017.csv").iter_rows(named=True):
        moves[move["to_team"]] += move["value"]
        moves[move["from_team"]] -= move["value"]
    inputs = Inputs.of(real_seasons(), 2017, moves)
    prior = fitted("bayes", inputs, NBA, scale=82).prior
    ability = dict(zip(inputs.season.codes, prior.ability, strict=True))
    known = {"CHI": 40.42, "GSW": 81.80, "OKC": 45.41}
    assert {code: ability[code] for code in known} == pytest.approx(known, abs=0.005)
    assert prior.mean == pytest.approx((prior.ability - prior.ability.mean()) / 82)


def test_the_eve_is_the_prior_from_wins_scaled_to_a_full_season_plus_moves():
    inputs = inputs_of(two_seasons(A_WINS_THREE_IN_FOUR), moves={"A": -1.0, "B": 2.0})
    fit = fitted("bayes", inputs, scale=30, spread=0.5)
    assert fit.prior.ability == pytest.approx([60.5, 22.5])
    assert fit.rating[0] == pytest.approx([19 / 30, -19 / 30])
    assert fit.std_error[0] == pytest.approx(0.5 / np.sqrt(2))
    assert fit.home_advantage[0] == SETTINGS.home_mean


def test_the_prior_follows_a_franchise_and_an_expansion_team_has_its_own():
    teams = (
        Team("A", "Old town", last_season=2023),
        Team("B", "Stayers"),
        Team("M", "New town", first_season=2024, franchise="A"),
        Team("X", "Expansion", first_season=2024),
    )
    league = msgspec.structs.replace(LEAGUE, teams=teams)
    games = two_seasons(A_WINS_THREE_IN_FOUR, [("M", "X", 100, 90)])
    prior = fitted("bayes", inputs_of(games, league)).prior
    assert prior.ability == pytest.approx([20.5, 61.5, SETTINGS.newcomer_wins])
    assert list(prior.std_dev) == [SETTINGS.spread, SETTINGS.spread, SETTINGS.newcomer_spread]


def test_one_win_last_season_does_not_make_a_favourite():
    games = two_seasons([*A_WINS_THREE_IN_FOUR, ("C", "B", 100, 90)])
    prior = fitted("bayes", inputs_of(games)).prior
    assert prior.mean[2] < 0 < prior.mean[0]
    assert prior.std_dev[2] > prior.std_dev[0]


@pytest.mark.parametrize("earlier", [[], [listed(*A_WINS_THREE_IN_FOUR, season=2022)]])
def test_without_the_season_before_the_prior_is_centred_on_zero(earlier):
    games = pl.concat([*earlier, listed(("A", "B", 100, 90))])
    assert not fitted("bayes", inputs_of(games)).prior.mean.any()


def test_a_team_that_does_not_return_drops_out():
    games = two_seasons([("A", "C", 100, 90), ("B", "C", 100, 90)], [("A", "B", 100, 90)] * 40)
    fit = fitted("bayes", inputs_of(games))
    assert np.isfinite(fit.rating[: GRACE_DAYS + 1, 2]).all()
    assert np.isnan(fit.rating[GRACE_DAYS + 1 :, 2]).all()


def test_memory_changes_with_the_prior_and_with_nothing_else():
    games = two_seasons(A_WINS_THREE_IN_FOUR)
    rest = A_WINS_THREE_IN_FOUR[1:]
    playoff = listed(("A", "B", 1, 2), season=2023).with_columns(stage=pl.lit("playoff"))
    assert memory(games) == memory(two_seasons([("A", "B", 130, 90), *rest]))
    assert memory(games) == memory(pl.concat([games, playoff]))
    assert memory(games) == memory(pl.concat([games, listed(("A", "B", 1, 2), season=2022)]))
    assert memory(games) == memory(two_seasons(A_WINS_THREE_IN_FOUR, [("A", "New", 1, 2)]))
    assert memory(games) == memory(games, {"A": 0.0})
    assert memory(games) != memory(two_seasons([("A", "B", 80, 90), *rest]))
    assert memory(games) != memory(games, {"A": 1.0})
    assert memory(games) != memory(games.filter(season=2024))


def sample_posterior(season, day, prior, settings, chains=100, steps=250):
    """Elliptical slice sampling, which uses neither the mode nor any derivative."""
    rng = np.random.default_rng(0)
    games, teams, rows = design(season, day)
    signed = rows * (2 * season.outcome[games, None] - 1)
    mean = np.append(prior.mean[teams], settings.home_mean)
    spread = np.append(prior.std_dev[teams], settings.home_spread)

    def log_likelihood(offsets):
        return log_expit((mean + offsets) @ signed.T).sum(axis=1)

    state, draws = np.zeros((chains, len(mean))), []
    for _ in range(steps):
        level = log_likelihood(state) - rng.exponential(size=chains)
        partner, high = rng.normal(0, spread, state.shape), rng.uniform(0, 2 * np.pi, chains)
        low, waiting = high - 2 * np.pi, np.arange(chains)
        while waiting.size:
            angle = rng.uniform(low[waiting], high[waiting])
            turn = angle[:, None]
            proposal = state[waiting] * np.cos(turn) + partner[waiting] * np.sin(turn)
            is_taken = log_likelihood(proposal) > level[waiting]
            state[waiting[is_taken]] = proposal[is_taken]
            low[waiting[angle < 0]], high[waiting[angle > 0]] = angle[angle < 0], angle[angle > 0]
            waiting = waiting[~is_taken]
        draws.append((mean + state)[:, :-1])
    ratings = np.concatenate(draws[steps // 3 :])
    return ratings - ratings.mean(axis=1, keepdims=True)


def assert_matches_the_sampler(inputs, league, day, **effort):
    fit = fitted("bayes", inputs, league)
    draws = sample_posterior(inputs.season, day, fit.prior, bayes.MODEL.settings(league), **effort)
    assert np.abs((fit.rating[day] - draws.mean(axis=0)) / draws.std(axis=0)).max() < 0.2
    assert fit.std_error[day] == pytest.approx(draws.std(axis=0), rel=0.1)


def test_agrees_with_a_sampler_on_made_up_games():
    games = pl.concat([random_games(1, games=200, season=2023), random_games(2)])
    assert_matches_the_sampler(inputs_of(games), LEAGUE, -1)


def test_agrees_with_a_sampler_on_a_real_season():
    inputs = Inputs.of(real_seasons(), 2017)
    day = index_of(inputs.season, date(2016, 12, 1))
    assert_matches_the_sampler(inputs, NBA, day, chains=30, steps=700)


def test_intervals_cover_the_truth_from_the_eve_on():
    rng, is_covered = np.random.default_rng(7), []
    last = inputs_of(random_games(3, teams=30, games=1230, season=2023)).season
    prior = bayes.prior_of(Inputs(last, (last,)), SETTINGS)
    for _ in range(100):
        strength = rng.normal(prior.mean, prior.std_dev)
        home_edge = rng.normal(SETTINGS.home_mean, SETTINGS.home_spread)
        season = inputs_of(played(rng, strength, 1230, days=10, home_edge=home_edge)).season
        fit = fitted("bayes", Inputs(replace(season, is_expected=np.ones(30, bool)), (last,)))
        miss = fit.rating - strength + strength.mean()
        is_covered.append(np.abs(miss) < 1.96 * fit.std_error)
    assert np.mean(is_covered, axis=(0, 2)) == pytest.approx(0.95, abs=0.02)


def test_last_seasons_record_is_credited_with_its_opponents():
    last = listed(
        ("A", "B", 2, 1), ("B", "C", 2, 1), ("B", "C", 2, 1), ("D", "C", 2, 1), season=2023
    )
    inputs = inputs_of(pl.concat([last, listed(("A", "D", 2, 1))]))
    prior = fitted("bayes", inputs, opponents=2, trusted_games=1, season_games=10).prior
    # A and D are both unbeaten, against B, which won two of three, and the winless C.
    assert prior.ability[[0, 3]] == pytest.approx([10 * (1 + 2 * (2 / 3 - 0.5)), 0])

import numpy as np
import polars as pl
import pytest

from courtrank.config.league_files import load_league
from courtrank.transforms.models import elo
from courtrank.transforms.models.forecast import day_ahead
from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.season import build_seasons
from testbed.forecasts import predictions
from testbed.shared import real_seasons, shared_csv
from tests.transforms.models.leagues import fitted, inputs_of, listed, random_games


def published(inputs, **changes):
    return fitted("elo", inputs, rescale_margins=False, **changes)


def test_matches_the_published_forecasts_from_2006():
    ours = predictions(real_seasons(), load_league("nba"), range(2006, 2024))
    theirs = shared_csv("nba_published_forecasts.csv").rename({"date": "game_date"})
    both = ours.filter(model="elo").join(theirs, on=["game_date", "home", "away"])
    assert len(both) > 22_000
    assert (both["home_win_probability"] - both["elo"]).abs().mean() < 0.0001


@pytest.mark.parametrize(("scores", "winners_edge"), [((110, 100), 100), ((100, 110), -100)])
def test_one_game_moves_ratings_by_the_formula(scores, winners_edge):
    gain = 20 * 13**0.8 / (7.5 + 0.006 * winners_edge) / (1 + 10 ** (winners_edge / 400))
    rating = published(inputs_of(listed(("A", "B", *scores)))).rating[-1]
    assert rating == pytest.approx(np.sign(winners_edge) * np.array([gain, -gain]))


def test_a_new_season_regresses_and_a_newcomer_starts_at_1300():
    last = listed(("A", "B", 110, 100, True), season=2023)
    gain = published(inputs_of(last)).rating[-1, 0]
    inputs = inputs_of(pl.concat([last, listed(("C", "D", 100, 100, True))]))
    a, b, c, _ = published(inputs).rating[-1]
    assert a - b == pytest.approx(0.75 * 2 * gain)
    assert a - c == pytest.approx(1505 + 0.75 * gain - 1300)


def test_a_rating_follows_a_franchise_that_moves():
    nba = load_league("nba")
    games = pl.concat(
        [listed(("SEA", "BOS", 130, 90), season=2008), listed(("OKC", "BOS", 1, 2), season=2009)]
    )
    inputs = inputs_of(games, nba)
    eve = dict(zip(inputs.season.codes, fitted("elo", inputs, nba).rating[0], strict=True))
    assert eve["OKC"] > eve["BOS"] > eve["LAL"]


def test_an_unknown_sport_is_rated_alike_whatever_its_scoring():
    games = random_games(1)
    larger = games.with_columns(pl.col("home_score", "away_score") * 9)
    assert fitted("elo", inputs_of(larger)).rating == pytest.approx(
        fitted("elo", inputs_of(games)).rating, nan_ok=True
    )


def test_an_enormous_upset_still_helps_the_winner():
    inputs = inputs_of(listed(("A", "B", 90, 100)))
    fit = published(inputs, home_edge=1_500.0)
    assert 0 < fit.rating[-1, 1] < 200
    assert np.isfinite(day_ahead(inputs.season, fit)[::2][:2]).all()


def test_each_season_of_a_history_is_replayed_once(monkeypatch):
    games = pl.concat(random_games(year, season=year) for year in range(1980, 2000))
    seasons = build_seasons(games, load_league("made-up"))
    plays, play = [], elo._play
    monkeypatch.setattr(elo, "_play", lambda *given: plays.append(1) or play(*given))
    for year in seasons:
        fitted("elo", Inputs.of(seasons, year))
    assert len(plays) <= 2 * len(seasons)


def test_a_correction_or_a_new_parameter_reaches_through_remembered_seasons():
    later = [random_games(year, season=year) for year in (2022, 2023, 2024)]
    first, corrected = (
        inputs_of(pl.concat([random_games(s, season=2021), *later])) for s in (1, 2)
    )
    eve = fitted("elo", first).rating[0]
    assert not np.allclose(fitted("elo", corrected).rating[0], eve)
    assert not np.allclose(fitted("elo", first, k=10.0).rating[0], eve)
    settings = elo.MODEL.settings(load_league("made-up"))
    assert elo.memory(first, settings) != elo.memory(corrected, settings)
    elo._closing_ratings.clear()
    assert (fitted("elo", first).rating[0] == eve).all()


def test_an_old_correction_stops_changing_the_prior():
    league, later = load_league("made-up"), [random_games(y, season=y) for y in range(1981, 2021)]

    def priors(seed):
        seasons = build_seasons(pl.concat([random_games(seed, season=1980), *later]), league)
        return [elo.memory(Inputs.of(seasons, y), elo.MODEL.settings(league)) for y in seasons]

    is_same = np.equal(priors(1), priors(2))
    assert not is_same[1:4].any()
    assert is_same[-1]

"""Who belongs to a league, and what outsiders may not do to the members' ratings."""

from datetime import date, timedelta

import msgspec
import numpy as np
import polars as pl
import pytest

from courtrank.config.league_files import load_league
from courtrank.transforms.arrays import day_number
from courtrank.transforms.league import Resumes, Team
from courtrank.transforms.models.forecast import day_ahead
from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.models.registry import MODELS, run
from courtrank.transforms.season import build_seasons
from courtrank.transforms.tables.ratings import rating_columns, snapshot_columns
from courtrank.transforms.tables.resumes import resumes
from testbed.forecasts import member_losses
from testbed.games import as_games
from testbed.shared import college_history, real_seasons, shared_csv
from tests.transforms.models.leagues import LEAGUE, played

COLLEGE = load_league("ncaam")
SELECTION_SUNDAY = date(2024, 3, 17)
STRENGTH = np.linspace(-1, 1, 20)


def with_visitors(seed, season):
    """Twenty members, and eight outsiders that each lose twice on the road."""
    rng = np.random.default_rng(seed)
    inside = played(rng, STRENGTH, 300, 60, season=season)
    visits = [
        {
            "season": season,
            "game_date": date(season - 1, 11, 2) + timedelta(n),
            "home": f"T{n:04}",
            "away": f"Visitor {n % 8}",
            "home_score": 130 + 3 * (n % 8),
            "away_score": 100,
            "game_id": f"visit {n}",
        }
        for n in range(16)
    ]
    return pl.concat([inside, as_games(visits)])


def members(season):
    return {season.codes[team] for team in np.flatnonzero(season.is_member)}


@pytest.fixture(scope="module")
def games():
    return pl.concat([with_visitors(1, 2023), with_visitors(2, 2024)])


@pytest.mark.parametrize("name", [name for name in MODELS if name != "roster"])
def test_outsiders_move_no_member_and_are_forecast_to_lose(name, games):
    inside = games.filter(~pl.col("away").str.starts_with("Visitor"))
    inputs, alone = (Inputs.of(build_seasons(g, COLLEGE), 2024) for g in (games, inside))
    season, fit = inputs.season, run(MODELS[name], inputs, COLLEGE)
    expected = run(MODELS[name], alone, COLLEGE)
    assert members(season) == set(alone.season.codes)
    assert fit.rating[:, season.is_member] == pytest.approx(expected.rating, nan_ok=True)
    assert fit.home_advantage == pytest.approx(expected.home_advantage)
    visitors = fit.rating[-1, ~season.is_member]
    assert visitors[0] > visitors[7] and visitors.max() < np.quantile(expected.rating[-1], 0.25)
    chance = day_ahead(season, fit).home_win_probability[~season.is_among_members]
    assert chance.min() > (0.85 if MODELS[name].memory else 0.4)


@pytest.mark.parametrize("name", ["mle", "bayes", "elo", "dynamic"])
def test_an_outsider_is_the_underdog_before_any_member_is_rated(name):
    games = with_visitors(1, 2024)
    games = games.filter(pl.col("away").str.starts_with("V") | (pl.col("game_date").dt.day() > 5))
    season = (inputs := Inputs.of(build_seasons(games, COLLEGE), 2024)).season
    fit = run(MODELS[name], inputs, COLLEGE)
    assert not season.is_among_members[0] and day_ahead(season, fit).home_win_probability[0] > 0.9
    first = np.flatnonzero(np.isfinite(fit.rating[:, season.is_member]).any(axis=1))[0]
    rows = rating_columns(season, fit, season.record(season.counts))
    assert 0 < first == snapshot_columns(season, fit)["day"][0] == rows["day"][0]


def test_a_league_that_says_nothing_has_outsiders_only_where_they_are_evident(games):
    assert len(members(build_seasons(games, LEAGUE)[2024])) == 20
    late_entrant = games.filter(~pl.col("away").str.contains("Visitor [1-7]"))
    assert len(members(build_seasons(late_entrant, LEAGUE)[2024])) == 21
    everyone = msgspec.structs.replace(LEAGUE, full_schedule_share=0)
    assert len(members(build_seasons(games, everyone)[2024])) == 28


def test_named_members_outrank_the_schedule(games):
    named = tuple(Team(code, code, is_member=True) for code in ("T0001", "T0002", "Visitor 0"))
    season = build_seasons(games, msgspec.structs.replace(COLLEGE, teams=named))[2024]
    assert members(season) == {"T0001", "T0002", "Visitor 0"}


def test_a_later_outsider_changes_no_earlier_day(games):
    early = build_seasons(games.filter(pl.col("game_date") <= date(2023, 11, 4)), COLLEGE)[2024]
    whole = build_seasons(games, COLLEGE)[2024]
    assert members(early) == members(whole) and len(early.teams) < len(whole.teams)
    assert early.result_digests == whole.result_digests[: len(early.days)]
    assert early.roster_digest == whole.roster_digest


def test_resumes_equal_a_count_over_every_way_that_the_games_could_go(games):
    inputs = Inputs.of(build_seasons(games, COLLEGE), 2024)
    season, fit = inputs.season, run(MODELS["mle"], inputs, COLLEGE)
    row, team = 25, season.codes.index("T0014")
    ranked = np.sort(fit.rating[row, season.is_member])[::-1]
    own = season.counts & (season.day <= season.days[row])
    own &= (season.home == team) | (season.away == team)
    side = np.where(season.home[own] == team, 1, -1)
    others = fit.rating[row, season.home[own] + season.away[own] - team]
    edge = side * ~season.is_neutral[own] * fit.home_advantage[row] - others
    bubble, top = (1 / (1 + np.exp(-edge - ranked[rank - 1])) for rank in (9, 4))
    wins = np.where(side > 0, season.outcome[own], 1 - season.outcome[own]).sum()
    ways = np.arange(2 ** own.sum())[:, None] >> np.arange(own.sum()) & 1
    worse = np.where(ways, top, 1 - top).prod(axis=1)[ways.sum(axis=1) < wins].sum()

    table = resumes(season, fit, Resumes(bubble=9, contender=4))
    found = table.filter(team="T0014", as_of=date(2023, 11, 25)).row(0, named=True)
    assert 0.01 < worse < 0.99 and found["wins"] == wins
    assert found["wins_above_bubble"] == pytest.approx(wins - bubble.sum())
    assert found["strength_of_record"] == pytest.approx(worse)
    assert set(table["team"]) == members(season)


def test_the_schedule_gives_division_one_in_every_real_season():
    teams = shared_csv("ncaa_men_teams.csv")
    for year, season in college_history().items():
        assert members(season) == set(teams.filter(season=year)["team"])


def test_known_ranks_and_published_wins_above_bubble():
    inputs = Inputs.of(real_seasons("ncaam"), 2024)
    season, fit = inputs.season, run(MODELS["mle"], inputs, COLLEGE)
    rating = fit.rating[season.row_on(day_number(SELECTION_SUNDAY))]
    known = {"Kansas": 12, "Creighton": 15, "Duke": 20, "Princeton": 35, "McNeese State": 47}
    for team, rank in known.items():
        assert (rating[season.is_member] >= rating[season.codes.index(team)]).sum() == rank
    ours = resumes(season, run(MODELS["dynamic"], inputs, COLLEGE), COLLEGE.resumes)
    both = ours.filter(as_of=SELECTION_SUNDAY).join(
        shared_csv("ncaa_men_published_wab.csv"), "team"
    )
    assert len(both) == 362
    assert (both["wins_above_bubble"] - both["wab"]).abs().mean() < 0.4


def test_forecasts_between_members_in_the_seasons_after_those_tuned_on():
    assert member_losses(college_history(), COLLEGE, "dynamic", range(2019, 2025)).mean() < 0.5366

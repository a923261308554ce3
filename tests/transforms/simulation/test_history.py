"""The packaged rules against every real postseason."""

import polars as pl
import pytest

from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.season import PLAYOFF, build_seasons
from courtrank.transforms.simulation.odds import odds_days, simulate
from courtrank.transforms.simulation.standings import standings
from courtrank.transforms.tables.odds import OddsJob, odds_snapshots
from courtrank.transforms.tables.series import series_rows
from testbed.history import rounds_reached, series_played
from testbed.shared import real_games, real_seasons, shared_csv
from tests.transforms.simulation.made_up import fit_of, packaged

RESULT = "round", "winner", "loser", "winner_wins", "loser_wins"


@pytest.mark.parametrize(("key", "seasons"), [("nba", 78), ("wnba", 28)])
def test_the_computed_seeds_give_the_series_that_were_played_and_the_champion(key, seasons):
    league = packaged(key)
    published = shared_csv("nba_alignments.csv").drop_nulls("playoff_seed").filter(key == "nba")
    assert len(real_seasons(key)) == seasons
    for year, season in real_seasons(key).items():
        assert len(odds_days(season, league)) == len(season.days), year
        rows = series_rows(season, league).filter(pl.col("round") > 0)
        code = season.codes
        played = {
            (s.round, code[s.winner], code[s.loser], s.winner_wins, s.loser_wins)
            for s in series_played(season)
        }
        assert set(rows.select(RESULT).rows()) == played, year
        # Real matchups can overrule seeds, so the standings must have had them right unaided.
        seeds = set(standings(season, league).tail(len(code)).select("team", "seed").rows())
        assert seeds >= set(published.filter(season=year).select("team", "playoff_seed").rows())
        if year != 1954 and not (key == "nba" and year >= 2020):  # seeds were played for again
            for side in ("winner", "loser"):
                assert seeds >= set(rows.select(side, f"{side}_seed").rows()), year
        odds = simulate(season, league, fit_of(season), season.days[-1], runs=2, seed=0)
        happened = rounds_reached(season)
        assert (odds.round_odds == happened).all() and (odds.can_miss != happened).all(), year
        assert rows.filter("is_final")["winner"].to_list() == [code[odds.p_title.argmax()]]


def test_a_season_that_cannot_be_seeded_has_series_only_from_its_whole_bracket():
    league, whole = packaged("nba"), series_rows(real_seasons()[1981], packaged("nba"))
    playoffs = real_games().filter(season=1981, stage="playoff")
    columns = *RESULT, "round_name", "is_final"
    alone = series_rows(build_seasons(playoffs, league)[1981], league)
    assert sorted(alone.select(columns).rows()) == sorted(whole.select(columns).rows())
    for part in (playoffs.head(-1), playoffs.tail(6)):
        assert series_rows(build_seasons(part, league)[1981], league).is_empty()


@pytest.mark.parametrize(("key", "year"), [("nba", 1950), ("nba", 1954), ("wnba", 2016)])
def test_every_day_of_an_odd_postseason_has_odds_and_stakes(key, year):
    season, league = real_seasons(key)[year], packaged(key)
    days = season.days[season.days >= season.day[season.stage == PLAYOFF][0] - 1].tolist()
    frames = odds_snapshots(OddsJob(Inputs(season), league, "elo", days, runs=2))
    assert len(frames.dates) == len(days)
    assert set(frames.stakes["game_id"]) >= set(season.game_id.filter(season.stage == PLAYOFF))

"""The national tournament's bracket, from the source's own rows and from files."""

import io
from datetime import date
from functools import cache

import polars as pl
import pytest
from msgspec.structs import replace

from courtrank.transforms.arrays import day_date
from courtrank.transforms.kinds.brackets import with_brackets
from courtrank.transforms.league import Calendar
from courtrank.transforms.parsers.files.brackets import BRACKET
from courtrank.transforms.schemas import conform
from courtrank.transforms.season import build_seasons
from courtrank.transforms.simulation.eligibility import odds_days, rules_digest, why_no_odds
from courtrank.transforms.simulation.real_series import real_series
from testbed.games import read_games
from testbed.shared import shared, shared_csv
from tests.support.college import fetched, filed, loaded, packaged, real_women, womens_file
from tests.support.espn import as_parquet

SUNDAY = date(2025, 3, 16)
WOMEN = packaged("ncaaw")
_note = pl.col("notes_headline")


@cache
def announced():
    """The end of the real file as it stood on that Sunday, with no play-in decided."""
    rows = pl.read_parquet(io.BytesIO(womens_file(2025)))
    played = rows.filter(pl.col("game_date").is_between(date(2025, 2, 25), SUNDAY))
    coming = rows.filter(_note.str.contains("First Four|1st Round"), tournament_id=22)
    play_in = coming.filter(_note.str.contains("First Four"))
    is_open = pl.col("away_id").is_in([*play_in["home_id"], *play_in["away_id"]])
    unknown = {"away_id": -2, "away_location": "TBD", "away_display_name": "TBD"}
    coming = coming.with_columns(
        *(
            pl.when(is_open & _note.str.contains("1st")).then(pl.lit(value)).otherwise(n).alias(n)
            for n, value in unknown.items()
        ),
        status_type_name=pl.lit("STATUS_SCHEDULED"),
        home_score=0,
        away_score=0,
    )
    return pl.concat([played, coming], how="vertical_relaxed")


def state(rows, league=WOMEN, read=lambda content: fetched(content, 2025), **more):
    result = loaded(league, read(as_parquet(rows)), **more)
    season = build_seasons(result.games, result.league)[2025]
    return result, season, why_no_odds(season, result.league, season.days[-1])


def places(brackets):
    return sorted(brackets.select("season", "region", "seed", "team").rows())


def test_the_real_files_give_the_real_brackets():
    real = shared_csv("ncaa_women_brackets.csv").filter(pl.col("season") < 2026)
    assert sorted(real_women().brackets.select(BRACKET.names()).rows()) == sorted(real.rows())


def test_every_real_bracket_replays_to_its_games_and_champion():
    men = with_brackets(packaged("ncaam"), shared_csv("ncaa_men_brackets.csv"))
    history, champions = read_games(shared("data/ncaa_men_history.csv"), men), []
    for league, games in ((men, history), real_women()[:2]):
        seasons = build_seasons(games, league)
        for year in sorted({entry.season for entry in league.brackets} & seasons.keys()):
            series, days = real_series(seasons[year], league), odds_days(seasons[year], league)
            teams = [entry.team for entry in league.brackets if entry.season == year]
            played = games.filter(pl.col("home").is_in(teams), season=year, stage="playoff")
            is_won = pl.col("home_score") > pl.col("away_score")
            real = {
                (home, away) if has_won else (away, home)
                for home, away, has_won in played.select("home", "away", is_won).rows()
            }
            walkovers = {("Oregon", "VCU")} if (league, year) == (men, 2021) else set()
            assert {*series["winner", "loser"].rows()} == real | walkovers
            first, last = day_date(days[0]), day_date(days[-1])
            assert (first.isoweekday(), last) == (7, played["game_date"].max())
            assert 2 <= (played["game_date"].min() - first).days <= 4
            assert len(days) == (last - first).days + 1
            champions += series.filter("is_final")["winner"].to_list()
    assert champions == [
        *("Duke", "Villanova", "UNC", "Villanova", "Virginia", "Baylor", "Kansas"),
        *("UConn", "UConn", "South Carolina", "UConn"),
    ]


@pytest.mark.parametrize("how", [{}, {"read": filed}])
def test_the_file_of_the_announcement_gives_odds_that_later_files_leave_alone(how):
    result, season, reason = state(announced(), **how)
    whole = real_women()
    assert places(result.brackets) == places(whole.brackets.filter(season=2025))
    assert (reason, odds_days(season, result.league).tolist()) == (None, [season.days[-1]])
    assert "TBD" not in season.codes
    later = with_brackets(result.league, shared_csv("ncaa_women_brackets.csv"))
    digests = (rules_digest(season, each, int(season.days[-1])) for each in (result.league, later))
    assert len(set(digests)) == 1


def test_named_regions_have_no_odds_until_it_is_known_which_of_them_meet():
    names = {"1 in Spokane": "WEST", "2 in Birmingham": "East", "3 in Birmingham": "South"}
    names["4 in Spokane"] = "Midwest"
    changes = {f"Regional {old}": f"{new} Region" for old, new in names.items()}
    rows = announced().with_columns(_note.str.replace_many(changes))
    reason = state(rows, packaged("ncaam"))[2]
    assert "which of its regions (East, Midwest, South, West) meet" in reason

    def with_pairs(*pairs):
        return state(rows, replace(packaged("ncaam"), seasons={2025: Calendar(semifinals=pairs)}))[
            2
        ]

    assert with_pairs(("east", "South"), ("West", "Midwest")) is None
    assert with_pairs(("East Region", "South Regional")) is None
    assert "East and West, East and South, which do not" in with_pairs(
        ("East", "West"), ("East", "South")
    )


@pytest.mark.parametrize(
    ("lost", "fault"),
    [
        (_note.str.contains("1 in Spokane - First Four"), "Regional 1 in Spokane has no seed 16"),
        (pl.col("away_current_rank") == 16, "Regional 2 in Birmingham has no seed 1, 16"),
        (_note.str.contains("Regional 4"), "it has 3 regions"),
        (_note.str.contains("Regional [23]"), "it has only 2 of its 4 regions"),
        (pl.lit(True), "It comes with the source's games once it is announced"),
    ],
)
def test_rows_that_are_missing_are_named(lost, fault):
    assert (
        fault
        in state(announced().filter(~(lost & (pl.col("tournament_id") == 22)).fill_null(False)))[2]
    )


def test_a_game_that_was_called_off_still_gives_its_seeds():
    is_off = (pl.col("home_location") == "LSU") & (pl.col("tournament_id") == 22)
    status = pl.when(is_off).then(pl.lit("STATUS_UNCONTESTED")).otherwise("status_type_name")
    result, _, reason = state(announced().with_columns(status_type_name=status))
    assert (len(result.brackets), reason) == (68, None)


def test_a_field_of_64_replays_to_its_champion():
    rows = pl.read_parquet(io.BytesIO(womens_file(2025))).filter(tournament_id=22)
    result, season, reason = state(rows.filter(~_note.str.contains("First Four")))
    assert (len(result.brackets), reason) == (64, None)
    assert real_series(season, result.league).filter("is_final")["winner"].to_list() == ["UConn"]


def test_an_imported_bracket_replaces_the_sources():
    cup = conform(pl.DataFrame({"season": 2025, "seed": [1, 2], "team": ["Duke", "TCU"]}), BRACKET)
    assert state(announced(), bracket=cup)[0].brackets["team"].to_list() == ["Duke", "TCU"]

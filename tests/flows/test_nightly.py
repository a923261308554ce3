import json
from dataclasses import replace
from datetime import date, timedelta

import pytest

from courtrank.config.league_files import load_league
from courtrank.flows.steps.plans import StoredSeason, plan_nightly
from courtrank.transforms.league import Team
from testbed.command import Command
from testbed.games import results_frame
from testbed.site import brief, made_up, renamed

STANDINGS = "/leagues/NBA_2024_standings.html"


def night(courtrank, site, today, *flags):
    site.show(made_up(2024).before(today))
    return courtrank("nightly", "--today", today, *flags)


def test_the_first_night_loads_two_earlier_seasons_without_odds(courtrank, site):
    site.show(brief(2021), brief(2022), brief(2023))
    night(courtrank, site, date(2023, 11, 1))
    assert courtrank.rows("SELECT season FROM seasons ORDER BY 1") == [(2022,), (2023,), (2024,)]
    assert courtrank.rows("SELECT min(as_of), max(as_of) FROM odds") == [
        (date(2023, 10, 21), date(2023, 10, 31))
    ]
    assert (courtrank.home / "reports/demo.html").stat().st_size > 0

    before = courtrank.stored()
    site.requests.clear()
    night(courtrank, site, date(2023, 11, 1))  # a morning with no new games
    assert courtrank.stored() == before
    assert not any("2023" in path or "2022" in path for path in site.paths)


@pytest.mark.slow
def test_a_year_of_nights_stays_healthy_and_ends_like_a_backfill(courtrank, site, tmp_path):
    last = made_up(2024).games[-1].day
    nights = [date(2023, 9, 1), date(2023, 10, 23), date(2024, 4, 3), date(2024, 4, 25), last]
    for today in [*nights, last + timedelta(1), last + timedelta(30), date(2024, 8, 20)]:
        site.requests.clear()
        night(courtrank, site, today)
        courtrank("status")
    assert not any("NBA_2024" in path for path in site.paths)
    assert courtrank.value("SELECT max(version) FROM snapshots") == 1
    assert courtrank.value("SELECT max(version) FROM odds_versions") == 1
    at_once = Command(tmp_path / "at once")
    at_once("backfill", "2024")
    assert courtrank.newest() == at_once.newest()


@pytest.mark.slow
def test_a_season_that_ended_while_nightly_was_off_is_finished(courtrank, site):
    night(courtrank, site, date(2024, 3, 1), "--no-odds")
    site.show(made_up(2024))
    said = courtrank("nightly", "--today", "2024-09-01", "--no-odds").err
    assert "2025: the source has no schedule" in said
    assert courtrank.value("SELECT played FROM seasons") == len(made_up(2024).games)
    assert "2025 was not loaded" in courtrank.fails("nightly", "--today", "2024-11-05", "--no-odds")


def test_a_postponed_game_is_neither_lost_nor_doubled(courtrank, site):
    season = made_up(2024).before(date(2023, 12, 1))
    *others, last = season.games
    moved = replace(last, day=last.day + timedelta(1))
    for games in (season.games, others, [*others, moved]):
        site.show(replace(season, games=games))
        courtrank("nightly", "--today", "2023-12-01", "--no-odds")
        assert courtrank.value("SELECT count(*) FROM games") == len(games)
    assert courtrank.value("SELECT max(game_date) FROM games") == moved.day
    assert courtrank.value("SELECT max(version) FROM snapshots") == 1


@pytest.mark.parametrize(
    ("schedule_lag", "standings_lag", "loads"),
    [(0, 2, True), (2, 0, True), (0, 3, False), (3, 0, False)],
)
def test_the_two_pages_may_differ_by_two_days(courtrank, site, schedule_lag, standings_lag, loads):
    today = date(2023, 12, 1)
    site.show(made_up(2024).before(today - timedelta(standings_lag)))
    standings = site.pages[STANDINGS]
    site.show(made_up(2024).before(today - timedelta(schedule_lag)))
    site.pages[STANDINGS] = standings
    result = courtrank.attempt("nightly", "--today", today, "--no-odds")
    assert (result.code == 0, "held back" in result.err) == (loads, not loads)


def test_a_source_that_stops_updating_is_stale(courtrank, site, monkeypatch):
    monkeypatch.setenv("COURTRANK_WEBHOOK_URL", f"{site.url}/hook")
    night(courtrank, site, date(2023, 12, 1), "--no-odds")
    assert "stale" not in courtrank("ratings").err
    courtrank("nightly", "--today", "2023-12-05", "--no-odds")
    assert "demo is stale" in courtrank.fails("status")
    assert "stale" in courtrank("ratings").err
    assert "stale" in json.loads(site.pages["/hook"])["text"]
    night(courtrank, site, date(2023, 12, 5), "--no-odds")
    courtrank("status")
    courtrank.fails("status", "--today", "2023-12-09")


@pytest.mark.parametrize(
    ("league", "today", "season", "is_optional"),
    [
        ("nba", date(2026, 7, 31), 2026, False),
        ("nba", date(2026, 8, 1), 2027, True),
        ("nba", date(2026, 11, 1), 2027, False),
        ("nba", date(2020, 9, 15), 2020, True),
        ("wnba", date(2027, 1, 2), 2027, True),
        ("wnba", date(2026, 12, 31), 2026, False),
        ("ncaam", date(2026, 11, 3), 2027, True),
    ],
)
def test_the_calendar_picks_the_season(league, today, season, is_optional):
    done = StoredSeason(fetched_on=date(2030, 1, 1))
    (planned,) = plan_nightly(load_league(league), {season - 1: done, season - 2: done}, today)
    assert (planned.year, planned.is_optional) == (season, is_optional)


def test_new_results_do_not_hide_lost_ones(courtrank, site):
    night(courtrank, site, date(2023, 11, 10), "--no-odds")
    season = made_up(2024).before(date(2023, 12, 1))
    site.show(replace(season, games=season.games[:50] + season.games[56:]))
    message = courtrank.fails("nightly", "--today", "2023-12-01", "--no-odds")
    assert message.count(" is gone") == 6
    courtrank(
        "import", courtrank.file("a.csv", "date,winner,loser\n2024-01-13,A,B"), "--league", "x"
    )
    assert "The last nightly failed" in courtrank.fails("status")


def test_results_that_a_source_drops_stay_and_are_reported_until_they_are_settled(courtrank, site):
    def played():
        return courtrank.value("SELECT count(home_score) FROM games")

    today = date(2023, 11, 1)
    season = made_up(2024).before(today)
    night(courtrank, site, today, "--no-odds")
    before = courtrank.newest("games", "ratings")
    for dropped in (1, 2):
        site.show(replace(season, games=season.games[:5] + season.games[5 + dropped :]))
        assert "no longer lists" in courtrank("nightly", "--today", today, "--no-odds").err
    assert courtrank.newest("games", "ratings") == before
    first, second = season.games[5:7]
    assert "keeps 2 results that its source" in courtrank.fails("status", "--today", today)
    courtrank.warehouse.unlink()
    courtrank("backfill", "--offline", "--no-odds")
    assert courtrank.newest("games", "ratings") == before

    results = played()
    fix = f'date = {first.day}\nteams = ["{first.home.code}", "{first.away.code}"]\ndrop = true'
    config = courtrank.file("home/leagues/demo.toml", f"[[corrections]]\n{fix}")
    said = courtrank("nightly", "--today", today, "--no-odds").err
    assert (played(), said.count(" at "), second.home.code in said) == (results - 1, 1, True)
    config.unlink()
    courtrank("nightly", "--today", today, "--no-odds", "--force")
    assert played() == results - 2
    courtrank("status", "--today", today)


def test_the_latest_odds_follow_the_fixtures(courtrank, site):
    def show(games):
        site.show(replace(season, games=games))
        return courtrank("nightly", "--today", "2023-10-25").err

    season, latest = made_up(2024).before(date(2023, 10, 25)), date(2023, 10, 24)
    *others, last = season.games
    show(season.games)
    show([*others, replace(last, home=last.away, away=last.home)])
    assert courtrank.rows("SELECT DISTINCT as_of FROM odds WHERE version > 1") == [(latest,)]
    assert "No odds for 2024" in show([*season.games, replace(last, day=last.day + timedelta(1))])
    assert courtrank.value("SELECT max(as_of) FROM odds") < latest
    assert "83" in courtrank.fails("odds")
    show(season.games)
    assert courtrank.value("SELECT max(version) FROM odds WHERE NOT is_outdated") == 3


def test_a_half_played_season_is_not_final_whenever_it_was_fetched(courtrank, site):
    site.show(made_up(2024).before(date(2023, 11, 1)))
    courtrank("backfill", "2024", "--no-odds", "--force")
    night(courtrank, site, date(2023, 11, 5), "--no-odds")
    assert courtrank.value("SELECT last_result FROM seasons") == date(2023, 11, 4)


def test_a_few_imported_games_do_not_stand_in_for_a_prior_season(courtrank, site):
    site.show(brief(2023))
    text = results_frame([brief(2023)]).head(3).write_csv()
    courtrank("import", courtrank.file("few.csv", text), "--no-odds")
    night(courtrank, site, date(2023, 10, 23), "--no-odds")
    played = courtrank.value("SELECT played FROM seasons WHERE season = 2023")
    assert played == len(brief(2023).games)


def test_a_team_that_the_config_does_not_know_gets_odds_in_place_of_the_one_gone(courtrank, site):
    season = made_up(2024).before(date(2023, 10, 25))
    old, *others = season.teams
    site.show(
        renamed(
            season, [Team("NEW", "Newcomers", 0, 9999, "", old.conference, old.division), *others]
        )
    )
    courtrank("nightly", "--today", "2023-10-25")
    teams = {row["team"] for row in courtrank.json("odds")}
    assert teams == {"NEW", *(team.code for team in others)}

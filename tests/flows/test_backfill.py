from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from testbed.command import Command
from testbed.graph import STAGE_EDGES, latest_graph
from testbed.site import brief, made_up, with_game

CHANGED = 115  # in November, well before a brief season ends


def versions_by_date(courtrank, model):
    return dict(
        courtrank.rows("SELECT DISTINCT as_of, version FROM ratings WHERE model = ?", model)
    )


def flipped(season, index):
    game = season.games[index]
    return with_game(season, index, home_score=game.away_score, away_score=game.home_score)


def show_schedule_only(site, season):
    standings = site.pages[f"/leagues/NBA_{season.year}_standings.html"]
    site.show(season)
    site.pages[f"/leagues/NBA_{season.year}_standings.html"] = standings


def test_a_season_gets_every_model_on_every_date_and_a_rerun_does_nothing(courtrank, site):
    season = made_up(2022)
    site.show(season)
    courtrank("backfill", "2021-22")
    days = (season.games[-1].day - season.games[0].day).days + 1
    assert dict(courtrank.rows("SELECT model, count(*) FROM snapshots GROUP BY ALL")) == {
        **dict.fromkeys(["mle", "margin", "srs", "hybrid", "eigenvector"], days),
        **dict.fromkeys(["bayes", "elo", "dynamic"], days + 1),
    }
    assert courtrank.value("SELECT count(*) FROM games") == len(season.games)
    assert courtrank.value("SELECT count(DISTINCT as_of) FROM odds") == days + 1
    assert courtrank.rows(
        "SELECT team FROM odds WHERE p_title = 1 AND as_of = ?", season.games[-1].day
    ) == [(season.games[-1].winner_and_loser[0],)]
    assert len(site.paths) == len(set(site.paths))
    assert {agent.split(" (+")[0] for *_, agent in site.requests} == {"courtrank/0.2.0"}

    before, requests = courtrank.stored(), len(site.requests)
    assert "no new version" in courtrank("backfill", "2022").err
    assert (courtrank.stored(), len(site.requests)) == (before, requests)
    courtrank("backfill", "2022", "--refresh")
    assert courtrank.stored() == before
    assert len(site.requests) == 2 * requests


def test_the_run_shows_in_prefect_as_a_graph_of_stages_with_logs_and_a_summary(courtrank, site):
    from prefect import get_client
    from prefect.client.schemas.filters import FlowRunFilter, LogFilter

    site.show(made_up(2022).before(date(2021, 10, 30)))
    courtrank("backfill", "2022", "--force")
    with get_client(sync_client=True) as client:
        run, edges = latest_graph(client)
        this_run = FlowRunFilter(id={"any_": [run.id]})
        logs = client.read_logs(LogFilter(flow_run_id={"any_": [run.id]}))
        (summary,) = client.read_artifacts(flow_run_filter=this_run)
    assert run.state.is_completed()
    assert edges >= STAGE_EDGES
    assert any("checked against the standings" in log.message for log in logs)
    assert "demo 2022 win_matrix: passed" in summary.data


@pytest.mark.parametrize("is_flipped", [False, True])
@pytest.mark.slow
def test_a_corrected_score_reversions_that_date_and_later_ones(courtrank, site, is_flipped):
    season, game = brief(2022), brief(2022).games[CHANGED]
    site.show(season)
    courtrank("backfill", "2022", "--no-odds")
    query = "SELECT team, rating, points FROM ratings_as_of(?, league := 'demo', known_at := ?)"
    moment = datetime.now(UTC)
    published = courtrank.rows(query, game.day, None)

    wider = "home_score" if game.home_score > game.away_score else "away_score"
    corrected = (
        flipped(season, CHANGED) if is_flipped else with_game(season, CHANGED, **{wider: 190})
    )
    show_schedule_only(site, corrected)
    courtrank("backfill", "2022", "--no-odds", "--refresh", *["--force"] * is_flipped)
    for model in ("mle", "dynamic"):
        versions = versions_by_date(courtrank, model)
        assert versions == {day: 1 + (day >= game.day) for day in versions}
    assert (
        courtrank.rows(query, game.day, moment)
        == published
        != courtrank.rows(query, game.day, None)
    )
    assert courtrank.value("SELECT count(*) FROM game_versions") == len(season.games) + 1
    explained = courtrank("changes", "--date", game.day, "--versions", 1, 2).err
    assert "a result changed" in explained
    assert (
        f"{game.away.code} {game.away_score} at {game.home.code} {game.home_score} became"
        in explained
    )

    newest, requests = courtrank.newest(), len(site.requests)
    courtrank.warehouse.unlink()
    courtrank("backfill", "--offline", "--no-odds")
    assert (courtrank.newest(), len(site.requests)) == (newest, requests)
    assert courtrank.value("SELECT is_forced FROM scrapes") == is_flipped


def test_a_season_that_fails_a_check_is_held_back_while_others_load(courtrank, site):
    site.show(brief(2021), brief(2022), made_up(2023))  # a brief last season would be stale
    show_schedule_only(site, flipped(brief(2022), CHANGED))
    message = courtrank.fails("backfill", "2021..2023", "--no-odds")
    game = brief(2022).games[CHANGED]
    for first, second in (game.winner_and_loser, game.winner_and_loser[::-1]):
        assert f"- {first} is " in message
        assert f"- {first} against {second} is " in message
    assert courtrank.rows("SELECT season FROM seasons ORDER BY 1") == [(2021,), (2023,)]
    courtrank("backfill", "2021", "--no-odds")
    assert "2022 failed the standings check" in courtrank.fails("status")

    site.show(brief(2022))  # the site fixes itself
    courtrank("backfill", "2022", "--no-odds")
    assert "Healthy" in courtrank("status").out


def test_a_users_correction_lets_a_held_back_season_load(courtrank, site):
    game = brief(2022).games[CHANGED]
    site.show(brief(2022))
    show_schedule_only(site, flipped(brief(2022), CHANGED))
    courtrank.fails("backfill", "2022", "--no-odds")
    courtrank.file(
        "home/leagues/demo.toml",
        f'[[corrections]]\ndate = {game.day}\nteams = ["{game.home.code}", "{game.away.code}"]\n'
        f"scores = [{game.home_score}, {game.away_score}]\nneutral = true\n",
    )
    courtrank("backfill", "2022", "--no-odds")
    stored = courtrank.rows("SELECT home, home_score, away_score FROM games WHERE is_neutral")
    assert stored == [(game.home.code, game.home_score, game.away_score)]


def test_with_no_standings_page_the_checks_are_recorded_as_not_run(courtrank, site):
    site.show(brief(2022))
    del site.pages["/leagues/NBA_2022_standings.html"]
    courtrank("backfill", "2022", "--no-odds")
    checks = dict(courtrank.rows("SELECT name, outcome FROM checks"))
    assert checks == {
        "standings": "not_run",
        "win_matrix": "not_run",
        "results_kept": "passed",
        "plausibility": "passed",
    }
    requests, before = len(site.requests), courtrank.stored()
    courtrank("backfill", "2022", "--no-odds")
    assert len(site.requests) == requests

    season = brief(2022)
    site.show(replace(season, games=season.games[:50] + season.games[70:]))
    del site.pages["/leagues/NBA_2022_standings.html"]
    assert courtrank.fails("backfill", "2022", "--refresh").count(" is gone") == 20
    assert courtrank.stored() == before


def test_pages_with_home_and_away_swapped_are_held_back(courtrank, site):
    season = made_up(2022)
    swapped = [
        replace(g, home=g.away, away=g.home, home_score=g.away_score, away_score=g.home_score)
        for g in season.games
    ]
    site.show(replace(season, games=swapped))
    assert "home and away may be swapped" in courtrank.fails("backfill", "2022")
    assert not courtrank.warehouse.exists()


def test_a_page_is_archived_again_only_if_what_we_read_from_it_changed(courtrank, site):
    site.show(brief(2022))
    courtrank("backfill", "2022", "--no-odds")
    archived = set(courtrank.home.rglob("*.gz"))
    site.show(with_game(brief(2022), CHANGED, day=brief(2022).games[CHANGED - 30].day))
    for path, page in site.pages.items():
        site.pages[path] = page.replace(b"</body>", b"<p>Another day's footer</p></body>")
    assert b"footer" in site.pages["/leagues/NBA_2022_standings.html"]
    courtrank("backfill", "2022", "--no-odds", "--refresh")
    assert len(set(courtrank.home.rglob("*.gz")) - archived) == 1


@pytest.mark.slow
def test_a_removed_last_game_retracts_its_dates(courtrank, site):
    season = made_up(2022)
    site.show(season)
    courtrank("backfill", "2022")
    site.show(replace(season, games=season.games[:-1]))
    courtrank("backfill", "2022", "--refresh", "--no-odds", "--force")
    for table in ("ratings", "odds", "seed_odds", "standings"):
        assert courtrank.value(f"SELECT max(as_of) FROM {table}") == season.games[-2].day
    assert courtrank.value("SELECT max(as_of) FROM rating_versions") == season.games[-1].day
    assert courtrank.value("SELECT count(*) FROM snapshots WHERE is_retracted") == 2 * 8

    site.show(season)
    courtrank("backfill", "2022", "--refresh")
    assert versions_by_date(courtrank, "mle")[season.games[-1].day] == 3
    assert courtrank.value("SELECT max(as_of) FROM odds") == season.games[-1].day


@pytest.mark.slow
def test_load_order_does_not_matter_and_only_models_with_memory_are_reversioned(
    courtrank, site, tmp_path
):
    site.show(*(made_up(year).before(date(year - 1, 11, 5)) for year in (2022, 2023)))
    courtrank("backfill", "2023", "--force")
    courtrank("backfill", "2022", "--force")
    again = "SELECT DISTINCT model, reason FROM snapshots WHERE version > 1 ORDER BY 1"
    assert courtrank.rows(again) == [("bayes", "prior"), ("dynamic", "prior"), ("elo", "prior")]
    in_order = Command(tmp_path / "in order")
    in_order("backfill", "2022", "2023", "--no-odds", "--force")
    assert in_order.value("SELECT count(*) FROM odds") == 0
    in_order("backfill", "2022..2023", "--force")
    assert courtrank.newest() == in_order.newest()


def test_an_interrupted_backfill_resumes_where_it_stopped(courtrank, site):
    site.show(brief(2022))
    site.answer(500, where="november")
    courtrank.fails("backfill", "2022", "--no-odds")
    fetched, site.fault = {path for path in site.paths if "november" not in path}, None
    site.requests.clear()
    courtrank("backfill", "2022", "--no-odds")
    assert set(site.paths) & fetched == {"/robots.txt"}
    assert courtrank.value("SELECT count(*) FROM games") == len(brief(2022).games)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["2019"], "the first is 2020"),
        (["2031"], "does not exist (HTTP 404)"),
        (["2009-11"], "is not a season"),
        ([], "Name the seasons"),
        (["2022", "--offline"], "not in the archive"),
        (["--offline"], "nothing to rebuild"),
        (["2022", "--league", "chess"], "no source to scrape"),
        (["2022", "--source", "sportsdataverse"], "not a source for demo"),
    ],
)
def test_a_backfill_that_cannot_work_says_why(courtrank, site, words, cause):
    assert cause in courtrank.fails("backfill", *words)


def test_a_correction_may_overrule_both_pages_but_must_make_sense(courtrank, site):
    site.show(brief(2022))
    game = brief(2022).games[CHANGED]

    def correct(home, scores):
        text = f'date = {game.day}\nteams = ["{home}", "{game.away.name}"]\nscores = {scores}'
        courtrank.file("home/leagues/demo.toml", f"[[corrections]]\n{text}")

    correct(game.home.code.lower(), [game.away_score, game.home_score])
    courtrank("backfill", "2022", "--no-odds")
    query = "SELECT home_score FROM games WHERE game_date = ? AND home = ?"
    assert courtrank.value(query, game.day, game.home.code) == game.away_score
    correct(game.home.code, [100, 100])
    assert "impossible score" in courtrank.fails("backfill", "2022", "--no-odds")
    correct("Nobody", [100, 99])
    assert "matches no game" in courtrank.fails("backfill", "2022", "--no-odds")


def test_odds_outdated_under_no_odds_stay_marked_until_any_later_run(courtrank, site):
    site.show(brief(2022), made_up(2023).before(date(2022, 10, 25)))
    courtrank("backfill", "2023", "--force")
    rows = courtrank.value("SELECT count(*) FROM odds")
    courtrank("backfill", "2022", "--no-odds")
    assert courtrank.value("SELECT count(*) FROM odds WHERE is_outdated") == rows
    assert "outdated" in courtrank("odds").err
    courtrank("backfill", "2023")
    assert courtrank.rows("SELECT DISTINCT version, is_outdated FROM odds") == [(2, False)]

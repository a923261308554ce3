import json
import os
import re
import shutil
from datetime import date, timedelta
from pathlib import Path

import polars as pl
import pytest

from courtrank.config.league_files import load_league
from courtrank.demo.box_scores import box_score_file
from courtrank.demo.league import make_seasons
from courtrank.report import charts, replay
from courtrank.report.figures import Chance, signed
from courtrank.report.labels import LONGEST, short_labels
from courtrank.report.page import file_stem
from courtrank.report.postseason import in_rounds, trees
from testbed.command import Command
from testbed.games import results_frame
from testbed.shared import shared_csv
from tests.support.report import HEADER, ODD_NAMES, PLAYOFFS, RULES, TEAMS, Page, load, round_robin


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    command = Command(tmp_path_factory.mktemp("town") / "home")
    return load(command, round_robin() + PLAYOFFS, rules=RULES)


@pytest.fixture(scope="module")
def live(demo_home, tmp_path_factory):
    return Command(shutil.copytree(demo_home, tmp_path_factory.mktemp("live") / "home"))


@pytest.fixture(scope="module")
def live_page(live):
    return Page(live)


def test_the_built_charts_are_current_and_hold_no_data():
    specifications = charts.specifications()
    built = Path(charts.__file__).with_name("built") / "charts.json"
    assert json.loads(built.read_bytes()) == specifications, "Run `make charts`."
    assert not any("datasets" in chart for chart in specifications.values())


def test_the_page_carries_the_licence_of_each_pinned_vega_package(live_page):
    recipe = json.loads((Path(__file__).parents[2] / "vega/package.json").read_bytes())
    notices = live_page.html.partition("/*! Made by `make vega`")[2].partition("*/")[0]
    assert "Redistribution and use" in notices
    for name, version in recipe["dependencies"].items():
        assert f"{name} {version}" in notices, "Run `make vega`."


def test_the_demo_page_is_small_labelled_and_self_contained(live, live_page):
    assert live_page.path == live.home / "reports" / "demo.html"
    assert live_page.path.stat().st_size < 2_000_000
    assert "made up" in live_page.text("header .notice")
    assert not live_page.soup.select("[src]")
    assert all(tag["href"].startswith(("#", "data:")) for tag in live_page.soup.select("[href]"))
    assert len(live_page.soup.select(".chart")) == len(charts.specifications())


@pytest.mark.parametrize("model", ["mle", "elo", "dynamic"])
@pytest.mark.parametrize("row", [-1, 40])
def test_the_replay_holds_the_stored_ratings(live, live_page, model, row):
    stored = live.json("ratings", "--model", model, "--date", live_page.data["dates"][row])
    assert len(stored) == len(live_page.codes) == 30
    for team in stored:
        cell = live_page.codes.index(team["team"]), row
        assert live_page.grid(model, "rank")[cell] == team["rank"]
        assert live_page.grid(model, "value")[cell] == pytest.approx(team["points"], abs=0.0501)
        assert ("reach" in live_page.data["models"][model]["grids"]) == bool(team["std_error"])
        if model == "dynamic":
            reach = 1.96 * team["std_error"]
            assert live_page.grid(model, "reach")[cell] == pytest.approx(reach, abs=0.0502)


def test_the_results_carry_the_win_matrix_and_the_stored_forecasts(live, live_page):
    codes, wins = live_page.codes, {}
    for game in live_page.data["results"]:
        home, away = (codes[team] for team in game["teams"])
        wins |= {(home, away): game["wins"][0], (away, home): game["wins"][1]}
    stored = live.rows("FROM win_matrix('2024-02-14', league := 'demo')")
    assert {pair: n for pair, n in wins.items() if n} == {(a, b): n for a, b, n in stored}
    forecasts = live.rows(
        "SELECT home_win_probability FROM predictions WHERE season = 2024 AND model = ? "
        "AND home_win IS NOT NULL ORDER BY game_date, game_id",
        live.json("predict")[0]["model"],
    )
    shown = [game["chances"][0] for game in live_page.data["results"]]
    assert shown == [str(Chance(chance)) for (chance,) in forecasts]


def test_the_track_record_keeps_the_ledger_the_backtest_and_imports_apart(courtrank):
    first = date.today() + timedelta(2)
    load(courtrank, round_robin(played_through=date.min, first=first))
    with_results = round_robin(played_through=first + timedelta(3), first=first)
    load(courtrank, with_results, "--force")
    lines = f"date,home,away,home_margin\n{first + timedelta(1)},Ants,Cats,8\n"
    courtrank("import", "--forecasts", courtrank.file("l.csv", lines), "--name", "book")
    page = Page(courtrank)
    for part, flags in (("#published", ["--published"]), ("#backtest", [])):
        stored = courtrank.json("evaluate", "--model", "dynamic", *flags)
        row = next(row for row in stored if row["model"] == "dynamic")
        assert page.text(f"{part} .note").startswith(f"{row['games']} game")
        assert page.texts(f"{part} .second td")[0] == f"{row['log_loss']:.4f}"
    assert page.texts("#backtest h4") == ["Beside the imported book , on 1 game"]
    assert "book 3.00" in page.texts("#backtest tr")
    book, ours = page.texts("#backtest tbody tr")[-2:]
    assert book == "book 3.00"
    assert float(ours.removeprefix("dynamic ")) > 3


@pytest.mark.slow
def test_an_absent_player_is_named_until_the_season_is_over(courtrank):
    season = make_seasons(load_league("demo"), [2024])[2024]
    star, flags = season.rosters.star("ALD").name, ("--league", "demo", "--no-odds")
    (lines,) = box_score_file(season).values()
    (box := courtrank.home.with_name("box.parquet")).write_bytes(lines)
    courtrank("import", courtrank.file("games.csv", results_frame([season]).write_csv()), *flags)
    courtrank("import", "--box-scores", box, *flags)
    # A game that the player is in would end the absence.
    idle = "SELECT game_date FROM games GROUP BY ALL HAVING NOT bool_or('ALD' IN (home, away))"
    days = sorted(day for (day,) in courtrank.rows(idle))
    out = f"player,from,until\n{star},{days[20]},2024-12-01\n{star},{days[-1]},2024-12-01\n"
    courtrank("import", "--absences", courtrank.file("out.csv", out), *flags)
    for words, is_named in ((["--date", days[20]], True), ([], False)):
        page = Page(courtrank, "--league", "demo", *words)
        players = page.data["teams"][page.codes.index("ALD")]["players"]
        assert [player["missing"] for player in players if player["name"] == star] == [is_named]
        assert bool(page.soup.select("#missing")) == is_named


def test_the_odds_and_next_games_are_the_stored_ones(live, live_page):
    shown = {
        row.select_one(".short").text: row.select("td")[-1].text
        for row in live_page.soup.select(".rounds tbody tr")
    }
    assert shown == {row["team"]: str(Chance(row["p_title"])) for row in live.json("odds")}
    chances = sorted(str(Chance(game["home_win_probability"])) for game in live.json("predict"))
    assert sorted(live_page.texts("#next .side:nth-child(2) b")) == chances != []


def test_the_next_games_have_their_totals_and_stakes(live, live_page):
    games, stakes = live.json("predict"), live_page.texts("#next .stake")
    assert all(f"total {game['total_points']:.1f}" in live_page.text("#next") for game in games)
    game = max(games, key=lambda game: game["home_stake_if_win"] - game["home_stake_if_loss"])
    win, loss = (Chance(game[f"home_stake_if_{result}"]) for result in ("win", "loss"))
    assert f"{game['home']} : {game['home_stake']} {win} / {loss}" in stakes


def test_the_bracket_names_its_conferences(live_page):
    assert sorted(live_page.texts(".bracket .group")) == ["East"] * 3 + ["West"] * 3


def test_what_no_run_drew_is_not_called_certain(live, live_page):
    assert live.value("SELECT count(*) FROM odds WHERE p_title = 0 AND NOT is_title_settled")
    assert not re.search(r"\b(0|100)%", live_page.text("#odds, #next, header"))
    assert "<1%" in live_page.texts(".rounds td")
    assert {"<1", "–"} <= set(live_page.texts(".seeds td"))


@pytest.mark.parametrize(
    ("chance", "text"),
    [(0, "<1%"), (0.004, "<1%"), (0.01, "1%"), (0.99, "99%"), (0.996, ">99%"), (1, ">99%")],
)
def test_rounding_never_makes_a_certainty(chance, text):
    assert str(Chance(chance)) == text


def test_a_season_s_eve_shows_priors_and_nothing_of_last_season_s_games(live):
    page = Page(live, "--date", "2023-10-21")
    assert list(page.data["models"]) == ["bayes", "elo", "dynamic"]
    assert page.data["results"] == page.texts("#luck, #matrix") == []
    assert page.texts("#schedule thead th") == ["Team", "To come"]
    assert len(page.data["talent"]) == 30
    assert all(row["posterior"] == pytest.approx(row["prior"]) for row in page.data["talent"])
    assert set(page.texts(".rounds td:first-of-type")) == {"0–0"}
    assert "Before the first game" in page.text(".dateline")


def test_a_season_without_odds_says_so_and_lists_its_series(live):
    page = Page(live, "--date", "2023-07-01")
    assert page.text("#odds .lede").startswith("No odds have been worked out for this date.")
    assert page.texts("#odds .ahead b") == ["4"] * 15
    assert "before 1 July 2023" in page.text(".dateline")
    assert sorted(page.texts("#conferences summary b")) == ["East", "West"]
    stored = {
        f"{row['name']} {row['conference_wins']}–{row['conference_losses']}"
        for row in live.json("standings", "--date", "2023-07-01")
    }
    assert {row.rsplit(" ", 3)[0] for row in page.texts("#conferences tbody tr")} == stored


@pytest.mark.parametrize(
    ("games", "length", "cause"),
    [
        ("", 20, "the schedule is incomplete: it lists only 6 of 20 games for Dogs"),
        ("", 5, "the schedule lists 6 games for Ants, in a season of 5"),
        (
            PLAYOFFS.replace("Dogs,Ants", "Cats,Ants"),
            6,
            "the season does not fit its playoff rules",
        ),
    ],
)
def test_a_reader_is_told_why_there_are_no_odds(courtrank, games, length, cause):
    rules = RULES.replace("games = 6", f"games = {length}")
    page = Page(load(courtrank, round_robin() + games, rules=rules))
    assert page.text("#odds .lede").startswith(f"There are no odds, because {cause}.")
    assert not re.search(r"--\w|\.toml|[Ll]oad", page.text("header, main > [tabindex]"))


def test_a_bracket_that_the_results_do_not_fit_is_given_as_the_reason(courtrank):
    load(courtrank, round_robin() + "2024-02-01,playoff,Dogs,Ants,90,80\n")
    courtrank("import", "--bracket", courtrank.file("cup.csv", "seed,team\n1,Dogs\n2,Cats\n3,Ants"))
    assert "the results do not fit it" in Page(courtrank).text("#odds .lede")


@pytest.mark.parametrize("day", [date(2024, 1, 7), date(2024, 2, 1)])
def test_a_past_date_shows_nothing_learned_since(town, courtrank, day):
    known = [line for line in PLAYOFFS.splitlines() if line[:10] <= str(day)]
    listed = [re.sub(r"\d+,\d+$", ",", line) for line in PLAYOFFS.splitlines()[2:4]]
    games = round_robin(played_through=day) + "\n".join(known + listed if known else [])
    then, now = (Page(c, "--date", day) for c in (load(courtrank, games, rules=RULES), town))
    # The ledger of a live league has more than each team's next game.
    assert all(game in then.data["coming"] for game in now.data["coming"])
    assert then.data | {"coming": None} == now.data | {"coming": None}
    # A backfill stores the stakes of postseason games alone.
    stakes = then.soup.select(".stake, #stakes-key")
    assert stakes and bool(now.soup.select(".stake")) == bool(known)
    for each in [] if known else stakes:
        each.extract()
    for part in (
        ".dateline",
        ".headlines",
        "#ratings",
        "#next",
        "#odds",
        "#wins",
        "#road",
        "#record",
    ):
        assert then.text(part) == now.text(part)


def test_the_bracket_follows_the_playoffs(town):
    page = Page(town, "--date", "2024-01-04")
    assert len(page.soup.select(".bracket .likely")) == 3
    page = Page(town, "--date", "2024-02-08")
    assert page.texts(".bracket .over") == ["1 Ants 2 ✓ 4 Dogs 0", "2 Bees 0 3 Cats 2 ✓"]
    assert re.fullmatch(r"1 Ants 0 \d+% 3 Cats 1 \d+%", page.texts(".bracket .match")[-1])
    assert page.texts(".bracket .side b")[-2] == page.texts(".rounds td:last-child")[0]
    page = Page(town)
    assert "Champion Cats" in page.text(".headlines")
    assert page.texts(".rounds tbody tr")[2] == "3 Cats Cats 2–4 ✓ ✓ ✓"


def match(number, high, low, conference=None):
    seeds = {"high_seed": 1, "low_seed": 2, "conference": conference, "round_name": f"R{number}"}
    return {"round": number, "high_team": high, "low_team": low, "winner": high} | seeds


def test_a_bracket_of_64_is_cut_into_its_regions():
    series = [
        match(n, f"T{top}", f"T{top + 2 ** (n - 1)}", "NESW"[top // 16] if n < 5 else None)
        for n in range(1, 7)
        for top in range(0, 64, 2**n)
    ]
    found = trees(series)
    assert [tree.title for tree in found] == [*"NESW", "Last rounds"]
    assert [row["winner"] for row in found[1].rounds[1]] == ["T16", "T20", "T24", "T28"]
    assert [len(rows) for rows in found[4].rounds] == [2, 1]
    assert sum(len(rows) for tree in found for rows in tree.rounds) == 63


def test_each_series_is_level_with_those_that_feed_it():
    pairs = [(0, "HI"), (1, "AH"), (1, "BG"), (1, "CF"), (1, "DE"), (2, "AD"), (2, "BC"), (3, "AB")]
    series = [match(number, *pair) for number, pair in pairs]
    winners = ["".join(row["winner"] for row in rows) for rows in in_rounds(series)]
    assert winners == ["ADBC", "AB", "A"]
    placed = [row | {"position": "DCBAH".index(row["winner"])} for row in series]
    assert [row["winner"] for row in in_rounds(placed)[0]] == list("CBDA")
    with_byes = in_rounds([row for row in series if row["low_team"] not in "GH"])
    assert [row.get("bye") for row in with_byes[0]] == ["A", None, "B", None]


def test_an_imported_bracket_gives_odds_and_a_page_until_it_is_forgotten(courtrank):
    load(courtrank, round_robin() + "2024-02-01,playoff,Cats,Ants,90,80\n")
    courtrank("import", "--bracket", courtrank.file("cup.csv", "seed,team\n1,Dogs\n2,Cats\n3,Ants"))
    page = Page(courtrank)
    assert page.texts(".bracket .over") == ["2 Cats ✓ 3 Ants"]
    assert page.texts(".bracket .bye") == ["1 Dogs bye"]
    assert page.texts(".rounds tbody tr")[0].startswith("1 Dogs Dogs 0–6 ✓ ✓")
    assert courtrank.value("SELECT count(DISTINCT as_of) FROM series_odds") > 1
    courtrank("forget", "--file", "cup.csv", "--yes")
    assert not courtrank.rows("FROM odds") + courtrank.rows("FROM series_odds")


@pytest.mark.parametrize("league", ["ncaam", "ncaaw"])
def test_a_college_tournament_of_any_size_has_the_rounds_that_people_name(courtrank, league):
    teams, flags = [f"College {letter}" for letter in "ABCDEFGHIJKL"], ("--league", league)
    games = round_robin(teams, first=date(2023, 11, 1))
    games += f"2024-03-21,playoff,{teams[7]},{teams[8]},70,60\n"
    courtrank("import", courtrank.file("games.csv", HEADER + games), *flags)
    seeds = "seed,team\n" + "".join(f"{n},{team}\n" for n, team in enumerate(teams, 1))
    courtrank("import", "--bracket", courtrank.file("seeds.csv", seeds), *flags)
    names = ["Sweet 16", "Elite Eight", "Final Four", "Championship"]
    page = Page(courtrank, *flags)
    assert page.texts(".stage h4") == names
    assert page.texts(".rounds th.round") == ["Playoffs", *names[1:], "Title"]
    stored = courtrank.json("odds", "--by", "round", "--team", teams[0], *flags)
    assert [row["round_name"] for row in stored] == [*names, "Champion"]
    assert courtrank.rows("SELECT round_name FROM series") == [("Sweet 16",)]


def test_with_no_game_and_no_earlier_season_there_is_no_news(courtrank):
    listed = "teams = [" + ", ".join(f'{{ code = "{t}", name = "{t}" }}' for t in TEAMS) + "]\n"
    page = Page(load(courtrank, round_robin(played_through=date.min), rules=listed + RULES))
    assert len(page.texts(".rounds tbody tr")) == len(page.texts("#table tbody tr")) == 4
    assert page.texts(".headlines") == []


def test_names_stay_text(courtrank):
    league = "../<b>&rec"
    games = courtrank.file("games.csv", HEADER + round_robin(ODD_NAMES))
    courtrank("import", games, "--league", league)
    page = Page(courtrank, "--league", league)
    assert page.path.parent == courtrank.home / "reports"
    assert page.text("h1 bdi") == league
    assert page.texts("#table td.name") == ODD_NAMES
    assert sorted(page.codes) == sorted(ODD_NAMES)
    assert not page.soup.select("img")
    assert "<" not in page.soup.find(id="data").string


def test_a_draw_is_half_a_win(courtrank):
    games = "2024-01-01,regular,Ants,Bees,50,50\n2024-01-02,regular,Ants,Bees,60,50\n"
    page = Page(load(courtrank, games, "--allow-draws"))
    assert page.data["results"][-1]["wins"] == [1.5, 0.5]
    assert page.texts("#table td.record") == ["1–0–1", "0–1–1"]
    assert "No playoff rules" in page.text("#odds")


def test_winners_alone_give_no_luck_and_no_points(courtrank):
    games = courtrank.file("games.csv", "date,winner,loser\n2024-01-05,Ants,Bees\n")
    courtrank("import", games, "--league", "two")
    page = Page(courtrank, "--league", "two")
    stored = courtrank.json("ratings", "--league", "two", "--model", page.data["model"])
    assert page.texts("#table td.value") == [signed(row["rating"], 2) for row in stored]
    assert not re.search("points?\\b", page.text("header, #ratings, #next, #talent, #road"), re.I)
    assert "only winners are known" in page.text("#road")


def test_a_very_large_league_is_replayed_a_week_at_a_time(live, live_page, monkeypatch):
    monkeypatch.setattr(replay, "MOST_CELLS", 100)
    weekly = Page(live)
    assert weekly.data["dates"] == live_page.data["dates"][::-7][::-1]
    for name in ("value", "change"):
        assert (weekly.grid("mle", name) == live_page.grid("mle", name)[:, ::-7][:, ::-1]).all()


@pytest.mark.slow
def test_a_college_page_lists_division_one_and_its_bracket_and_is_under_5_mb(courtrank):
    games = shared_csv("ncaa_men_games.csv").filter(pl.col("date") > date(2023, 7, 1)).write_csv()
    courtrank("import", courtrank.file("games.csv", games), "--league", "ncaam")
    seeds = shared_csv("ncaa_men_brackets.csv").filter(season=2024).write_csv()
    courtrank("import", "--bracket", courtrank.file("seeds.csv", seeds), "--league", "ncaam")
    page = Page(courtrank, "--league", "ncaam")
    assert page.texts(".play-in .group") == ["Midwest", "Midwest", "South", "West"]
    assert len(page.texts(".bracket .match")) == 63
    assert page.texts(".rounds th.round")[:2] == ["First Four", "Round of 64"]
    assert "stale" not in courtrank.attempt("status").out
    assert "Connecticut" in page.data["teams"][page.codes.index("UConn")]["aliases"]
    assert "Champion UConn" in page.text(".headlines")
    assert page.path.stat().st_size < 5_000_000
    assert 350 < len(page.codes) < 370
    assert len(page.texts("#table tbody tr")) == 30


@pytest.mark.parametrize(
    "names",
    [
        [f"Association Sportive et Culturelle de Provence Seniors {end}" for end in "AB"],
        [f"The Honourable {town} Amateur Basketball Club" for town in ("Leith", "Perth")],
        [f"{'x' * 30}{letter}{'y' * 30}" for letter in "abc"] + ["Ants"],
    ],
)
def test_short_labels_tell_long_names_apart(names):
    labels = short_labels(names).values()
    assert len(set(labels)) == len(names)
    assert max(map(len, labels)) <= LONGEST + len("… (1)")


def test_file_names_are_safe_and_distinct():
    leagues = ["nba", "rec league", "a/b", "a\\b", "a-b", "..", "nul", "c:", "🏀" * 60, "é" * 60]
    stems = [file_stem(league) for league in leagues]
    assert stems[:2] == leagues[:2]
    assert len(set(stems)) == len(leagues)
    assert all(re.fullmatch(r"\w[\w -]*", stem) and stem != "nul" for stem in stems)


def test_a_failed_write_leaves_the_old_page(town, tmp_path, monkeypatch):
    out = tmp_path / "new" / "page.html"
    old = Page(town, "--out", out).html

    def half(path, content):
        with path.open("wb") as file:
            file.write(content[:100])
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", half)
    assert "No space" in town.fails("report", "--out", out)
    assert list(out.parent.iterdir()) == [out]
    assert out.read_text(encoding="utf-8") == old


def test_out_keeps_a_link_and_refuses_the_warehouse(town, tmp_path):
    assert "is the warehouse" in town.fails("report", "--out", town.warehouse)
    if os.name == "posix":
        (link := tmp_path / "link.html").symlink_to(tmp_path / "page.html")
        assert Page(town, "--out", link).codes == TEAMS
        assert link.is_symlink()

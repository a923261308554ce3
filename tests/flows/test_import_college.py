"""Brackets and lists of teams as people type them, and what follows a school's change of code."""

from datetime import UTC, date, datetime, timedelta
from itertools import permutations

import pytest
from bs4 import BeautifulSoup

from tests.support.report import Page

SCHOOLS = ["Duke", "Howard", "Purdue", "Virginia", "Wagner", "Utah Tech"]
PAIRS = [*permutations(SCHOOLS, 2), ("Duke", "CSU")]
TEAMS = "team,conference\n" + "".join(f"{school},Big Ten\n" for school in SCHOOLS)
SEEDS = "SELECT region, seed, team, semifinal FROM brackets ORDER BY ALL"


def games(year, pairs=PAIRS):
    return "date,home,away,home_score,away_score\n" + "".join(
        f"{date(year, 1, 1) + timedelta(n)},{home},{away},{70 + n},{60 if n % 3 else 109}\n"
        for n, (home, away) in enumerate(pairs)
    )


@pytest.fixture
def college(courtrank, monkeypatch):
    monkeypatch.setenv("COURTRANK_LEAGUE", "ncaam")
    courtrank("import", courtrank.file("games.csv", games(2024)))
    return courtrank


def test_a_seeded_outsider_is_doubted_by_its_schedule_or_by_the_list(college):
    def attempt(team):
        bracket = college.file("bracket.csv", f"seed,team\n1,Duke\n2,Purdue\n3,{team}\n")
        return college.attempt("import", "--bracket", bracket, "--dry-run")

    assert "row 4: CSU is an outsider in 2024 (games: 1)" in attempt("CSU").err
    assert (attempt("CSU").code, attempt("Wagner").code) == (1, 0)
    college("import", "--teams", college.file("teams.csv", TEAMS.replace("Wagner,Big Ten\n", "")))
    assert "Wagner is an outsider" in attempt("Wagner").err


def test_a_bracket_as_a_newspaper_prints_it(college):
    printed = "region,seed,team,semifinal\nEast,1,Duke (9-2),B\nEast,2/2,Howard / Wagner,b\n"
    said = college("import", "--bracket", college.file("bracket.csv", printed)).err
    assert college.rows(SEEDS) == [
        *(("East", 1, "Duke", 2), ("East", 2, "Howard", 2), ("East", 2, "Wagner", 2))
    ]
    assert "it has only 1 of its 4 regions (East)" in said
    assert college.rows("FROM odds") == []


def test_odds_are_listed_by_seed_and_say_who_is_not_in_them(college):
    apart = TEAMS.replace("Purdue,Big Ten", "Purdue,ACC")
    college("import", "--teams", college.file("teams.csv", apart))
    college("import", "--bracket", college.file("cup.csv", "seed,team\n1,Wagner\n2,Purdue\n"))
    for command in ("odds", "simulate"):
        assert college.json(command, "--by", "seed")[0]["team"] == "Wagner"
    assert "no row for Duke" in college("odds", "--team", "duke").err


def test_a_conferences_spellings_are_one_conference(college):
    typed = TEAMS.replace("Duke,Big Ten", "Duke,Big 10").replace(
        "Howard,Big Ten", "Howard,The Big Ten Conference"
    )
    college("import", "--teams", college.file("teams.csv", typed))
    assert college.rows("SELECT DISTINCT conference FROM teams WHERE is_member") == [("Big Ten",)]
    level = typed.replace("Purdue,Big Ten", "Purdue,B1G").replace("a,Big Ten", "a,B10")
    college("import", "--teams", college.file("teams.csv", level.replace("r,Big Ten", "r,")))
    assert college.value("SELECT min(conference) FROM teams") == "The Big Ten Conference"


def test_what_was_published_is_found_under_a_schools_new_code(college):
    college("import", "--teams", college.file("teams.csv", TEAMS))
    then = "--known-at", datetime.now(UTC).isoformat()
    before = college.json("ratings")
    college.file("home/leagues/ncaam.toml", '[[teams]]\ncode = "UTU"\naliases = ["Utah Tech"]\n')
    college("import", college.file("games.csv", games(2024)))
    assert college.json("ratings", "--team", "Utah Tech")[0]["team"] == "UTU"
    assert college.json("ratings", "--conference", "Big Ten", *then) == before
    assert college.json("ratings", "--team", "UTU", *then)[0]["team"] == "Utah Tech"


def test_the_reports_search_knows_the_names_that_commands_take(college):
    named = '[[teams]]\ncode = "Wagner"\naliases = ["Miami Hurricanes"]\n'
    college.file("home/leagues/ncaam.toml", named)
    college("import", college.file("games.csv", games(2024)))
    aliases = {team["code"]: team["aliases"] for team in Page(college).data["teams"]}
    assert [code for code in aliases if "Miami (FL)" in aliases[code]] == ["Wagner"]
    assert "UVA" in aliases["Virginia"]


def test_forgetting_a_season_rewrites_the_report_without_it(college):
    college("import", college.file("later.csv", games(2025)))
    path = Page(college).path
    assert "2025" in BeautifulSoup(path.read_bytes(), "lxml").title.text
    college("forget", "--league", "ncaam", "--season", 2025, "--yes")
    assert "2024" in BeautifulSoup(path.read_bytes(), "lxml").title.text


def test_a_name_that_ends_like_a_record_is_seeded_as_typed(college):
    college(
        "import",
        college.file("games.csv", games(2024).replace("Wagner", "Duke (14-17)")),
        "--replace",
    )
    college("import", "--bracket", college.file("cup.csv", "seed,team\n1,Duke (14-17)\n2,Purdue\n"))
    assert [team for _, _, team, _ in college.rows(SEEDS)] == ["Duke (14-17)", "Purdue"]


def test_tables_call_a_renamed_school_by_that_seasons_name(college):
    college("import", college.file("earlier.csv", games(2023).replace("Utah Tech", "Dixie State")))
    college("import", "--bracket", college.file("cup.csv", "seed,team\n1,Utah Tech\n2,Duke\n"))
    assert college.json("predict", "Utah Tech", "Duke")[0]["home"] == "Dixie State"
    for words in (["predict", "Utah Tech", "Duke"], ["odds", "--by", "round"], ["ratings"]):
        assert "Utah Tech" in college(*words).out

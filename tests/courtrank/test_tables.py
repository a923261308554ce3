"""Tables to paste: Markdown, the first few rows, one conference, and the power ranking."""

import pytest

from courtrank import Warehouse
from courtrank.cli.output import print_table
from courtrank.transforms.errors import InputError
from courtrank.transforms.games.names import find_conference
from tests.support.college import packaged

CONFERENCES = ["Big Ten Conference", "Big East Conference", "Southeastern Conference", "Ivy League"]
CONFERENCES += ["Atlantic Coast Conference", "Pacific-12 Conference", "Conference USA", "MAC"]


def test_a_conference_is_found_only_when_it_is_certain():
    typed = ["big 10", "Big East", "SEC", "ivy", "the ACC", "Pac 12", "CUSA", "Mid-American"]
    assert [find_conference(packaged("ncaam"), CONFERENCES, name) for name in typed] == CONFERENCES
    assert find_conference(packaged("nba"), ["East", "West"], "Eastern Conference") == "East"
    for name, hint in {
        "Big": "Big Ten Conference or Big East",
        "East": "Big East",
        "7": "",
    }.items():
        with pytest.raises(InputError, match=f"is called '{name}'.*{hint}"):
            find_conference(packaged("ncaam"), CONFERENCES, name)


def test_markdown_keeps_users_text_as_text(capsys):
    names = ["Texas A&M", "a|b\\", "<b>*x*</b>", "[_a_](http://b)", "&lt;\n`c`"]
    print_table(["std_team", "p"], [[name, "<0.1%"] for name in names], "markdown")
    assert capsys.readouterr().out.splitlines() == [
        r"| std_team             |     p |",
        r"| -------------------- | ----: |",
        r"| Texas A&M            | <0.1% |",
        r"| a\|b\\               | <0.1% |",
        r"| &lt;b>\*x\*&lt;/b>   | <0.1% |",
        r"| \[\_a\_\](http\://b) | <0.1% |",
        r"| &amp;lt;\\x0a\`c\`   | <0.1% |",
    ]


@pytest.mark.parametrize(
    "command", ["ratings", "standings", "changes", "power", "odds --by round", "matrix"]
)
def test_a_table_can_be_cut_to_a_conferences_first_teams(demo, command):
    name, teams = demo.rows(
        "SELECT conference, list(team) FROM teams WHERE season = 2024 GROUP BY ALL ORDER BY 1 DESC"
    )[0]
    flags = "--conference", name.lower(), "--top", 3, "--format", "markdown"
    _, rule, *lines = demo(*command.split(), *flags).out.splitlines()
    assert set(rule) <= set("|-: ") and len(lines) == 3
    assert all({cell.strip() for cell in line.split("|")} & {*teams} for line in lines)


def test_the_power_ranking_says_what_the_other_tables_do(demo):
    warehouse = Warehouse(demo.home)
    power = warehouse.power().to_dicts()
    assert [row["team"] for row in power] == warehouse.ratings()["team"].to_list()
    for rows, columns in (
        (demo.json("changes"), ["rank", "rank_change", "rating_change", "points_change"]),
        (warehouse.standings().to_dicts(), ["wins", "last_ten_wins", "last_ten_losses"]),
        (warehouse.odds().to_dicts(), ["p_playoffs", "p_title"]),
    ):
        ours, theirs = ({r["team"]: [r[c] for c in columns] for r in t} for t in (power, rows))
        assert ours == theirs
    assert warehouse.power(season=2022)["p_title"].count() == 0

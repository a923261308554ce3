"""Files of other kinds go through the register, the archive and `forget` as games do."""

import pytest

from courtrank.config.league_files import load_league
from courtrank.reading.history import History
from courtrank.transforms.league import BracketEntry
from courtrank.warehouse.reader import Reader

GAMES = """date,home,away,home_score,away_score,game_id
2024-01-13T19:30-05:00,Owls,Foxes,102,99,202401130OWL
2024-01-14T19:30-05:00,Foxes,Bears,88,90,
2025-01-20T19:30-05:00,Bears,owls,70,95,
"""
LINES = "date,home,away,a,b\n2024-01-13,Owls,Foxes,1,2\n2025-01-20,Bears,Owls,3,4\n"
FORECASTS = "SELECT name, home_margin FROM imported_forecasts ORDER BY ALL"


@pytest.mark.slow
def test_other_kinds_are_listed_undone_and_rebuilt(courtrank, prefect_server, monkeypatch):
    def load(name, text, *flags):
        return courtrank("import", courtrank.file(name, text), "--no-odds", *flags).err

    def lines(text, name, *flags):
        column = f"home_margin={name.lower()}"
        return load("lines.csv", text, "--forecasts", "--name", name, "--column", column, *flags)

    monkeypatch.setenv("COURTRANK_LEAGUE", "office")
    load("games.csv", GAMES)
    for name in ("A", "b", "a"):
        lines(LINES, name)
    load("cup.csv", "seed,team\n1,owls\n2,Bears\n", "--bracket")
    assert [row["name"] for row in courtrank.json("imports")] == [None, "a", "b", None]
    teams = "season,team,conference\n2024,Owls,East\n2024,Foxes,East\n2024,Bears,West\n"
    load("teams.csv", teams + "2025,Owls,North\n2025,Bears,North\n", "--teams")
    load("teams.csv", teams, "--teams", "--replace")
    assert courtrank.rows("SELECT count(conference), max(conference) FROM teams") == [(3, "West")]
    with Reader.open(courtrank.warehouse) as reader:
        assert History.read(reader, load_league("office")).league.brackets == (
            BracketEntry(2025, None, 1, "Owls", None),
            BracketEntry(2025, None, 2, "Bears", None),
        )

    lines("date,home,away,a\n2024-01-13,Owls,Foxes,9\n", "a", "--replace")
    assert courtrank.rows(FORECASTS) == [("a", 9), ("b", 2), ("b", 4)]
    courtrank("forget", "--file", "lines.csv", "--yes")
    assert courtrank.rows(FORECASTS) == [("a", 1), ("a", 3), ("b", 2), ("b", 4)]
    courtrank("forget", "--league", "office", "--season", 2025, "--yes")
    assert (courtrank.rows(FORECASTS), courtrank.rows("FROM brackets")) == (
        [("a", 1), ("b", 2)],
        [],
    )

    before = courtrank.newest()
    courtrank.warehouse.unlink()
    courtrank("backfill", "--offline", "--no-odds")
    assert courtrank.newest() == before
    ids = "SELECT provider, provider_id, epoch(starts_at) FROM game_ids JOIN games USING (game_id)"
    assert courtrank.rows(ids) == [("basketball-reference", "202401130OWL", 1705192200)]


def test_a_bracket_gives_odds_that_go_when_it_is_undone(courtrank, monkeypatch):
    monkeypatch.setenv("COURTRANK_LEAGUE", "office")
    courtrank("import", courtrank.file("games.csv", GAMES.rpartition("2025")[0]))
    bracket = courtrank.file("cup.csv", "seed,team\n1,Owls\n2,Bears\n")
    title = "SELECT sum(p_title), max(version) FROM odds WHERE as_of = '2024-01-14'"
    courtrank("import", "--bracket", bracket)
    assert courtrank.rows(title) == [(pytest.approx(1), 1)]
    courtrank("forget", "--file", "cup.csv", "--yes")
    assert courtrank.rows("FROM odds") == []
    courtrank("import", "--bracket", bracket)
    assert courtrank.rows(title) == [(pytest.approx(1), 1)]  # the same odds stand again


def test_forecasts_need_a_name_of_their_own(courtrank):
    path = courtrank.file("lines.csv", LINES)
    assert "--name line" in courtrank.fails("import", "--forecasts", path)
    assert "one of courtrank's models" in courtrank.fails(
        "import", "--forecasts", path, "--name", "Elo"
    )
    assert "only with --forecasts" in courtrank.fails("import", path, "--name", "line")

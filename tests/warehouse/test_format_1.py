"""A made-up data folder that release 0.1.0 wrote.

Its `office` league had old.csv (2022 and 2023, of which 2022 was forgotten), games.csv with a
mistyped date, the same corrected, fix.csv with one score, games.csv again with February, roster
moves, and a correction in its config. Its `demo` league was scraped on the third day of a season,
with odds. A user added the table `mine`.
"""

import shutil
import tarfile
from datetime import UTC, datetime
from pathlib import Path

import duckdb
import pytest

from courtrank.flows.sources.archive import Archive
from courtrank.transforms.games.editions import Import

HEADER = "date,home,away,home_score,away_score\n"
JANUARY = HEADER + (
    "2024-01-13,Owls,Foxes,102,99\n2024-01-14,Foxes,Bears,88,90\n"
    "2024-01-20,Bears,Owls,70,95\n2024-01-20,Bears,Owls,50,45\n"
)
OFFICE = ("--league", "office")
PUBLIC = (
    "FROM information_schema.tables WHERE table_schema = 'main' AND table_catalog = 'courtrank'"
)


@pytest.fixture
def old(courtrank):
    with tarfile.open(Path(__file__).with_name("format_1.tar.xz")) as folder:
        folder.extractall(courtrank.home, filter="data")
    return courtrank


def test_every_row_of_every_public_table_is_unchanged(old):
    with duckdb.connect(old.warehouse, read_only=True) as connection:
        assert connection.execute("FROM store.format").fetchall() == [(1,)]
        names = [name for (name,) in connection.execute(f"SELECT table_name {PUBLIC}").fetchall()]
        columns = {
            name: ", ".join(f'"{c}"' for c in connection.table(name).columns) for name in names
        }
        queries = [f"SELECT {columns[name]} FROM {name} ORDER BY ALL" for name in names]
        before = [connection.execute(query).fetchall() for query in queries]
    old("ratings", *OFFICE)
    assert old.value("FROM store.format") == 2
    assert "mine" in names
    for name, released in columns.items():
        now = ", ".join(f'"{column[0]}"' for column in old.rows(f"DESCRIBE {name}"))
        assert now.startswith(released)
    assert [old.rows(query) for query in queries] == before


def test_a_users_view_is_not_replaced_by_a_new_one_of_ours(old):
    with duckdb.connect(old.warehouse) as connection:
        connection.execute("CREATE VIEW Players AS FROM mine")
    assert "ALTER VIEW Players RENAME TO my_Players" in old.fails("ratings", *OFFICE)


@pytest.mark.parametrize("is_opened_first", [False, True])
@pytest.mark.slow
def test_its_archive_rebuilds_the_same_tables(old, prefect_server, is_opened_first):
    old("imports")
    before, history = facts(old), set(old.rows("FROM rating_versions"))
    ratings, chances = elo(old)
    # Its prior is now rounded to five decimals, which may move a rating by half of the last.
    elo_before = [pytest.approx(ratings, abs=5e-6, rel=0), pytest.approx(chances, abs=2e-8, rel=0)]
    if is_opened_first:
        old("backfill", "--offline")
        assert history < set(old.rows("FROM rating_versions"))
        assert (facts(old), elo(old)) == (before, elo_before)
        upgraded = old.newest()
    old.warehouse.unlink()
    old("backfill", "--offline")
    assert (facts(old), elo(old)) == (before, elo_before)
    assert old.value("SELECT count(*) - count(games_behind) FROM standings") == 0
    assert not is_opened_first or old.newest() == upgraded


def facts(folder):
    """What 0.1.0 stored that no later change to forecasts and odds should move."""
    tables = {
        "games": "game_id, season, stage, home, home_score, away_score, is_neutral, has_margin",
        "ratings": "league, as_of, model, team, rank, wins, losses",
        "ratings WHERE model <> 'elo'": "league, as_of, model, team, rating, std_error, points",
        "predictions WHERE model <> 'elo'": "game_id, model, round(home_win_probability, 9)",
        "standings": "league, as_of, team, wins, losses, draws, seed, tiebreak",
        "odds": "league, as_of, team",
    }
    whole = folder.newest("teams", "priors", "source_standings", "roster_moves")
    return whole | {t: folder.rows(f"SELECT {c} FROM {t} ORDER BY ALL") for t, c in tables.items()}


def elo(folder):
    ratings = "SELECT rating FROM ratings WHERE model = 'elo' ORDER BY league, as_of, team"
    chances = "SELECT home_win_probability FROM predictions WHERE model = 'elo' ORDER BY game_id"
    return [[value for (value,) in folder.rows(query)] for query in (ratings, chances)]


@pytest.mark.parametrize("has_archive", [True, False])
def test_its_imports_can_be_repeated_and_undone(old, has_archive):
    def score():
        return old.value("SELECT home_score FROM games WHERE game_id LIKE 'office/2024-01-13%'")

    if not has_archive:
        shutil.rmtree(old.home / "archive")
    old("imports")
    # Elo's prior has been rounded since then.
    revised = "reason = 'parameters' OR (model, reason) = ('elo', 'prior, parameters')"
    snapshots = old.value(unrevised := f"SELECT count(*) FROM snapshots WHERE NOT ({revised})")
    report = old("import", old.file("games.csv", JANUARY), *OFFICE).err
    assert "0 added, 0 changed, 0 removed" in report
    assert old.value(unrevised) == snapshots
    assert (score(), old.value("SELECT count(*) FROM roster_moves")) == (120, 1)
    while "fix.csv" in old("imports").out:
        old("forget", "--file", "fix.csv", "--yes")
    assert score() == 102


@pytest.mark.slow
def test_a_file_that_is_now_refused_stops_no_other_part_of_a_rebuild(old, prefect_server):
    """As 0.1.0 would have archived them: a code that meant Seattle, and a status it passed over."""
    archive, entries = Archive(old.home, "nba"), []
    files = {
        "okc.csv": HEADER + "2005-11-01,OKC,SAC,93,67\n2005-11-02,BOS,NYK,114,100\n",
        "status.csv": "status," + HEADER + "Whatever,2005-11-03,MIA,IND,102,105\n",
    }
    for name, text in files.items():
        checksum = archive.put(text.encode())
        entries.append(Import(name, "games", name, name, checksum, datetime.now(UTC), {}, [2006]))
    with archive.editing_imports() as imports:
        imports += entries
    old.warehouse.unlink()
    message = old.fails("backfill", "--offline", "--no-odds")
    assert all(part in message for part in ("okc.csv", "'OKC'", "status.csv", "Import it again"))
    assert old.rows("SELECT home FROM games WHERE league = 'nba'") == [("BOS",)]
    old("import", old.file("again.csv", files["status.csv"]), "--column", "status=")
    old.warehouse.unlink()
    old("backfill", "--offline", "--no-odds")
    assert old.value("SELECT count(*) FROM games WHERE league = 'nba'") == 2

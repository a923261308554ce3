import shutil
from hashlib import sha256

import duckdb
import pytest

from courtrank.warehouse import reader as reading
from courtrank.warehouse.errors import WarehouseError
from courtrank.warehouse.publish import publishing
from courtrank.warehouse.schema import glossary
from courtrank.warehouse.statements import FOLDER

# A released migration never changes. A change to the tables, views or comments is a new one.
RELEASED = {"001_initial.sql": "491ef196069b0fe2"}

GRAINS = {
    "teams": "league, season, team",
    "games": "game_id",
    "snapshots": "league, as_of, model, version",
    "source_standings": "league, season, team",
    "standings": "league, as_of, team",
    "ratings": "league, as_of, model, team",
    "rating_versions": "league, as_of, model, version, team",
    "season_ratings": "league, season, model, team",
    "predictions": "game_id, model",
    "odds": "league, as_of, team",
    "odds_versions": "league, as_of, version, team",
    "seed_odds": "league, as_of, team, seed",
    "round_odds": "league, as_of, team, round",
    "series_odds": "league, as_of, position",
    "stakes": "league, as_of, game_id",
    "series": "league, season, round, winner",
    "champions": "league, season",
    "runs": "run_id",
    "checks": "run_id, league, season, name",
}


def test_released_migrations_are_not_edited():
    found = {m.name: sha256(m.read_bytes()).hexdigest()[:16] for m in reading.migrations()}
    assert found.items() >= RELEASED.items()


def test_everything_has_a_comment_and_no_comment_is_unused(demo):
    for listing in ("duckdb_tables()", "duckdb_views()", "duckdb_columns()", "duckdb_functions()"):
        counts = f"SELECT count(*), count(comment) FROM {listing} WHERE database_name = 'courtrank'"
        ((objects, commented),) = demo.rows(counts)
        assert objects == commented > 0
    used = {text for (text,) in demo.rows("SELECT comment FROM duckdb_columns()")}
    assert set(glossary()["columns"].values()) <= used


@pytest.mark.parametrize(("table", "key"), GRAINS.items())
def test_each_table_has_one_row_for_its_key(demo, table, key):
    ((rows, keys),) = demo.rows(f"SELECT count(*), count(DISTINCT ({key})) FROM {table}")
    assert rows == keys > 0


def test_the_macro_repeats_the_stored_predictions(demo):
    gap = """
        SELECT max(abs(home_win_probability - win_probability(
            home, away, game_date - 1, model := model, league := league, neutral := is_neutral)))
        FROM predictions WHERE game_date = '2023-12-01' AND model <> 'dynamic'
    """
    assert demo.value(gap) < 1e-8
    equal = "SELECT win_probability('ALD', ?, '2023-12-01', league := 'demo', neutral := true)"
    assert (demo.value(equal, "ALD"), demo.value(equal, "nobody")) == (0.5, None)


def test_ratings_as_of_looks_back_a_year_at_most(demo):
    query = "SELECT max(as_of)::TEXT FROM ratings_as_of(?, league := 'demo')"
    days = ("2021-10-21", "2024-01-01", "2025-02-14", "2025-02-15")
    assert [demo.value(query, day) for day in days] == [None, "2024-01-01", "2024-02-14", None]


def test_the_win_matrix_adds_up_to_each_record(demo):
    for day in ("2022-05-20", "2023-12-01"):
        wins = "SELECT winner, sum(wins) FROM win_matrix(?, league := 'demo') GROUP BY ALL"
        records = "SELECT team, wins FROM ratings_as_of(?, league := 'demo')"
        assert dict(demo.rows(wins, day)) == dict(demo.rows(records, day))


@pytest.fixture
def copy(courtrank, demo):
    shutil.copytree(demo.home, courtrank.home)
    return courtrank


def test_a_later_release_migrates_the_warehouse_whole_and_this_one_then_refuses_it(
    copy, tmp_path, monkeypatch
):
    with duckdb.connect(copy.warehouse) as connection:
        connection.execute("CREATE TABLE mine AS SELECT 42 AS answer")
    before, table = copy.stored(), copy("ratings").out
    later = shutil.copytree(FOLDER / "migrations", tmp_path / "release/migrations")
    (later / "999_later.sql").write_text("ALTER TABLE runs ADD COLUMN host TEXT;")
    with monkeypatch.context() as release:
        release.setattr(reading, "FOLDER", later.parent)
        assert copy("ratings").out == table
        assert copy.stored() == before
        assert copy.rows("SELECT answer, (SELECT count(host) FROM runs) FROM mine") == [(42, 0)]
    for words in (["ratings"], ["status"], ["forget", "--league", "demo", "--yes"]):
        assert "written by a newer courtrank" in copy.fails(*words)
    content = copy.warehouse.read_bytes()
    with pytest.raises(WarehouseError, match="newer"), publishing(copy.warehouse, "run", 0):
        pass
    assert copy.warehouse.read_bytes() == content


def test_an_error_in_a_publish_leaves_the_file_as_it_was(copy):
    content = copy.warehouse.read_bytes()
    with pytest.raises(ZeroDivisionError), publishing(copy.warehouse, "run", 0) as writer:
        writer.delete("games", "demo")
        raise ZeroDivisionError
    assert copy.warehouse.read_bytes() == content
    assert not (copy.home / ".staging").exists()


def test_a_file_that_is_no_warehouse_says_how_to_rebuild(copy):
    copy.warehouse.write_bytes(b"not a database" * 1000)
    assert "backfill --offline" in copy.fails("ratings")

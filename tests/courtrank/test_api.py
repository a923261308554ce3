import subprocess
import sys
from datetime import date

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import courtrank as package
from courtrank.transforms.models.registry import MODELS


@pytest.fixture
def warehouse(demo_home):
    return package.Warehouse(demo_home)


def test_frames_hold_what_the_commands_print(warehouse, demo):
    for name in ("ratings", "standings", "odds", "matrix", "simulate"):
        frame = getattr(warehouse, name)("2024-01-10").with_columns(pl.col(pl.Date).cast(pl.String))
        assert frame.to_dicts() == demo.json(name, "--date", "2024-01-10")
    assert warehouse.sql("SELECT count(*) FROM teams WHERE season = ?", [2023]).item() == 30
    assert len(warehouse.games(2024)) == 1230
    assert warehouse.predict("ALD", "BRI", date(2024, 1, 10)).row(0, named=True)["as_of"] == date(
        2024, 1, 10
    )


def test_fit_on_a_frame_refuses_the_model_that_needs_box_scores(warehouse):
    with pytest.raises(ValueError, match="roster needs more than results"):
        package.fit(warehouse.games(), "roster", league="demo")


@pytest.mark.parametrize("model", [name for name in MODELS if name != "roster"])
def test_fit_on_a_frame_gives_the_warehouses_ratings(warehouse, model):
    fitted = package.fit(warehouse.games(), model, league="demo")
    stored = warehouse.ratings(model=model).select(fitted.columns)
    assert_frame_equal(fitted, stored, check_dtypes=False, abs_tol=1e-8)


def test_fit_takes_plain_columns_and_gives_every_date():
    games = {"date": ["2024-01-01", "2024-01-03"], "winner": ["A", "B"], "loser": ["B", "C"]}
    ratings = package.fit(pl.DataFrame(games), every_date=True)
    assert ratings.group_by("as_of").len().sort("as_of")["len"].to_list() == [2, 2, 3]
    assert ratings["rating"][0] == pytest.approx(0.52805, abs=1e-5)


def test_samples_have_the_posteriors_means_and_spreads(warehouse):
    samples = (
        warehouse.samples(count=4000)
        .group_by("team")
        .agg(mean=pl.col("rating").mean(), spread=pl.col("rating").std())
    )
    both = warehouse.ratings(model="bayes").join(samples, on="team")
    assert ((both["mean"] - both["rating"]).abs() / both["std_error"]).max() < 0.07
    assert (both["spread"] / both["std_error"] - 1).abs().max() < 0.05


def test_a_new_publish_is_seen_while_an_older_connection_is_open(courtrank):
    text = "date,home,away,home_score,away_score\n2024-01-13,Owls,Foxes,102,99\n"
    courtrank("import", courtrank.file("a.csv", text), "--league", "office")
    warehouse = package.Warehouse(courtrank.home, "office")
    with duckdb.connect(courtrank.warehouse, read_only=True) as older:
        assert len(warehouse.games()) == 1
        courtrank("import", courtrank.file("b.csv", text.replace("13", "20")), "--league", "office")
        assert len(warehouse.games()) == 2
        assert older.execute("SELECT count(*) FROM games").fetchall() == [(1,)]


def test_it_works_beside_a_users_config_module_and_without_prefect(demo_home, tmp_path):
    (tmp_path / "config.py").write_text("HOME = None")
    script = (
        "import sys, config, courtrank\n"
        f"games = courtrank.Warehouse({str(demo_home)!r}).games(2024)\n"
        "print(len(courtrank.fit(games)), config.HOME, 'prefect' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout == "30 None False\n", done.stderr

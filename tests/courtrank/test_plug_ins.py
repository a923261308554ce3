import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from courtrank.transforms.errors import InputError
from courtrank.transforms.models.plug_ins import plug_ins
from courtrank.transforms.models.registry import MODELS, run
from tests.transforms.models.leagues import LEAGUE, inputs_of, listed, played

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/plug-ins.md").read_text()
COLLEY, PROJECT = (re.search(rf"```{k}\n(.*?)```", PAGE, re.DOTALL)[1] for k in ("python", "toml"))
RULES = (
    '[[formats]]\nfirst_season = 2024\ngames = 2\nrounds = [{ name = "Final", pattern = "H" }]\n'
)
HEADER = "date,home,away,home_score,away_score\n"
FIRST, SECOND = "2024-01-05,Owls,Foxes,80,70\n", "2024-01-09,Foxes,Owls,{}\n"


@pytest.fixture
def install(tmp_path_factory, monkeypatch):
    """Lay a package out as an installer would, and look for plug-ins as a new process does."""

    def install(name, source):
        folder = tmp_path_factory.mktemp("site")
        (folder / f"{folder.name}.py").write_text(source)
        about = folder / "mine-1.dist-info"
        about.mkdir()
        (about / "METADATA").write_text("Name: mine\nVersion: 1\n")
        (about / "entry_points.txt").write_text(f"[courtrank.models]\n{name} = {folder.name}:rate")
        monkeypatch.syspath_prepend(folder)
        for model in plug_ins(taken=MODELS.keys() - {"mine"}):
            monkeypatch.setitem(MODELS, model.name, model)

    monkeypatch.setenv("COURTRANK_LEAGUE", "office")
    return install


def load(courtrank, score=","):
    return courtrank("import", courtrank.file("a.csv", HEADER + FIRST + SECOND.format(score))).err


def dates(courtrank, model):
    return courtrank.value("SELECT count(DISTINCT as_of) FROM ratings WHERE model = ?", model)


def test_the_example_is_installed_and_scored(courtrank, tmp_path):
    package = courtrank.file("colley/colley.py", COLLEY).parent
    (package / "pyproject.toml").write_text(PROJECT)
    words = ["pip", "install", "--quiet", "--python", sys.executable, "--target", tmp_path / "site"]
    subprocess.run([ROOT / ".tools/bin/uv", *words, package], check=True)
    rng = np.random.default_rng(0)
    games = played(rng, rng.normal(0, 0.8, 12), 500, 40).select(
        "game_date", "home", "away", "home_score", "away_score", "is_neutral"
    )
    file = courtrank.file("games.csv", games.write_csv())
    subprocess.run(
        [sys.executable, "-m", "courtrank", "import", file, "--league", "x"],
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site"), "COURTRANK_HOME": courtrank.home},
        check=True,
    )
    scores = {row["model"]: row for row in courtrank.json("evaluate", "--league", "x")}
    assert scores["colley"]["games"] == 500
    assert scores["colley"]["log_loss"] < scores["mle"]["log_loss"]
    assert scores["colley"]["log_loss"] == pytest.approx(scores["bayes"]["log_loss"], abs=0.01)
    assert 0.8 < scores["colley"]["calibration_slope"] < 1.25


def test_a_plug_in_draws_the_odds_and_keeps_its_history_when_it_is_gone(
    courtrank, install, monkeypatch
):
    install("mine", COLLEY)
    courtrank.file("home/leagues/office.toml", RULES)
    with monkeypatch.context() as patch:
        patch.setenv("COURTRANK_ODDS_MODEL", "mine")
        load(courtrank)
        best, game = courtrank.json("odds")[0], courtrank.json("predict")[0]
    assert (best["model"], best["team"], game["model"]) == ("mine", "Owls", "mine")
    query = "SELECT win_probability('Foxes', 'Owls', '2024-01-05', league := 'office')"
    assert courtrank.value(query) == game["home_win_probability"]
    assert [row["rating"] for row in courtrank.json("ratings", "--model", "mine")] == [
        0.125,
        -0.125,
    ]
    monkeypatch.delitem(MODELS, "mine")
    with monkeypatch.context() as patch:
        patch.setenv("COURTRANK_ODDS_MODEL", "mine")
        assert "no model 'mine'" in load(courtrank, "60,75")
    assert (dates(courtrank, "mine"), dates(courtrank, "mle")) == (1, 5)
    assert "not installed" in courtrank.fails("simulate", "--model", "mine", "--date", "2024-01-05")
    assert courtrank.json("predict", "--model", "mine")[0]["as_of"] == "2024-01-05"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import nowhere", "cannot be imported"),
        ("def rate(games):\n    return {}", "a Polars frame with `team` and `rating`"),
        (COLLEY.replace('"team": teams', '"team": ["A", "B"]'), "'A', which is in none"),
        (COLLEY.replace("record)})", "record * np.nan)})"), "a rating of nan"),
    ],
)
def test_a_faulty_one_is_refused_with_the_cause(install, source, cause):
    install("mine", source)
    with pytest.raises(InputError, match=cause):
        run(MODELS["mine"], inputs_of(listed(("X", "Y", 2, 1))), LEAGUE)


def test_one_that_fails_is_reported_and_stops_no_other(courtrank, install):
    install("mine", COLLEY)
    load(courtrank)
    install("mine", "def rate(games):\n    raise BaseException")
    assert re.search(
        "mine failed on office 2024.*BaseException.* at line 2", load(courtrank, "60,75")
    )
    assert (dates(courtrank, "mine"), dates(courtrank, "mle")) == (1, 5)


def test_it_cannot_take_a_built_in_name(courtrank, install):
    install("Elo", COLLEY)
    assert "'elo' is taken" in load(courtrank)
    assert courtrank.json("ratings", "--model", "elo")[0]["rating"] > 1

"""Where compiled code is cached, tried on a tiny package that has a copy of the module."""

import os
import pickle
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from courtrank.transforms import compiling
from courtrank.transforms.models import newton, registry
from courtrank.transforms.models.interface import Inputs
from courtrank.transforms.players.schemas import BOX_SCORES, COUNTS
from courtrank.transforms.schemas import conform
from courtrank.transforms.season import build_seasons
from courtrank.transforms.tables import season_frames
from testbed.games import as_games, results_frame
from testbed.players import history_of
from testbed.site import made_up
from tests.transforms.models.leagues import LEAGUE, played

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses POSIX owners and modes")

CALLEE = "from compiling import compiled\n@compiled()\ndef inner(): return {}\n"
CALLER = """
from compiling import compiled
from models.callee import inner
@compiled()
def outer(): return inner()
"""
PROGRAM = """
import os, tempfile, numba
tempfile.tempdir = os.environ["TMPDIR"]  # or Python would fall back on the machine's own
from numba.core.event import install_recorder
from simulation.caller import outer
with install_recorder("numba:compile") as compiles:
    answer = outer()
print(answer, "compiled" if compiles.buffer else "loaded", repr(numba.config.CACHE_DIR))
"""


@pytest.fixture
def package(tmp_path):
    for name, text in (("models/callee.py", CALLEE.format(1)), ("simulation/caller.py", CALLER)):
        (path := tmp_path / "package" / name).parent.mkdir(parents=True)
        path.write_text(text)
    shutil.copy(compiling.__file__, tmp_path / "package")
    return tmp_path / "package"


def run(package, **settings):
    env = {"HOME": package.parent / "home", "TMPDIR": package.parent / "tmp", **settings}
    words = [sys.executable, "-B", "-c", PROGRAM]
    done = subprocess.run(words, cwd=package, env=env, capture_output=True, text=True)
    assert done.stderr == ""
    return done.stdout.strip()


def caches(folder):
    return {index.parent.parent for index in folder.rglob("*.nbi")}


def test_a_change_in_a_callees_file_rebuilds_its_caller_and_drops_the_old_cache(package):
    assert run(package) == "1 compiled ''"
    (package / "models/stranger.py").write_text("")
    assert run(package) == "1 loaded ''"
    (package / "models/callee.py").write_text(CALLEE.format(2))
    assert run(package) == "2 compiled ''"
    assert len(caches(package.parent)) == len(caches(package)) == 1


def test_each_unwritable_place_gives_way_to_the_next_and_the_last_to_none(package, tmp_path):
    # A file where a folder should be stops even root, whom modes do not bind.
    for folder in (package, package / "models", package / "simulation"):
        (folder / "__pycache__").touch()
    for place in (tmp_path / "home", tmp_path / "tmp"):
        assert run(package) == "1 compiled ''"
        assert len(caches(place)) == 1
        shutil.rmtree(place)
        place.touch()
    assert run(package) == "1 compiled ''"
    assert not caches(tmp_path)


def test_a_users_numba_cache_dir_is_used_and_left_as_it_was(package, tmp_path):
    theirs = tmp_path / "theirs"
    assert run(package, NUMBA_CACHE_DIR=theirs) == f"1 compiled {str(theirs)!r}"
    assert len(caches(tmp_path)) == len(caches(theirs)) == 1


@pytest.fixture
def shared_folder(tmp_path, monkeypatch):
    """Like /tmp, and the only place on offer."""
    (folder := tmp_path / "shared").mkdir()
    folder.chmod(0o1777)
    monkeypatch.setattr(compiling, "_places", lambda: [folder])
    return folder


choose_folder = partial(compiling._cache_folder.__wrapped__, Path(compiling.__file__))


@pytest.mark.parametrize("fault", ["open", "link", "owner", "open parent", "parent's owner"])
def test_a_folder_that_another_account_could_fill_is_not_used(shared_folder, tmp_path, fault):
    own = choose_folder().parent
    assert own.stat().st_mode & 0o777 == 0o700
    target = shared_folder if "parent" in fault else own
    if fault == "link":
        own.symlink_to(own.rename(tmp_path / "elsewhere"))
    elif "open" in fault:
        target.chmod(0o777)
    elif os.getuid() == 0:
        os.chown(target, 12345, -1)
    else:
        pytest.skip("only root can give a folder away")
    assert choose_folder() is None


def test_another_installations_cache_stays_until_it_is_long_unused(shared_folder):
    ours = choose_folder()
    recent, unused = ours.with_name("recent-1"), ours.with_name("unused-1")
    for folder, days in ((ours, 90), (recent, 29), (unused, 31)):
        folder.mkdir(exist_ok=True)
        os.utime(folder, (time.time() - days * 86_400,) * 2)
    assert choose_folder() == ours
    assert set(ours.parent.iterdir()) == {ours, recent}
    assert ours.stat().st_mtime > recent.stat().st_mtime


def test_a_files_sources_are_what_it_imports_however_indirectly():
    sources = {path.name for path in compiling.sources_of(Path(newton.__file__))}
    assert {"newton.py", "information.py", "win_matrix.py", "season.py"} <= sources
    assert "kalman.py" not in sources
    assert Path(newton.__file__) in compiling.sources_of(Path(registry.__file__))


SMALL_FITS = """
import pickle, sys
from numba.core.event import install_recorder
from courtrank.transforms.tables.season_frames import fit_models
with install_recorder("numba:compile") as compiles:
    fits = [fit_models(job) for job in pickle.load(sys.stdin.buffer)]
sys.stdout.buffer.write(pickle.dumps((fits, len(compiles.buffer))))
"""


def small_jobs():
    """Two short seasons with rules and box scores, a draw, and a result with no margin."""
    rows = pl.concat(results_frame([made_up(year)]).head(30) for year in (2022, 2023))
    index = pl.int_range(pl.len())
    games = as_games(rows).with_columns(
        has_margin=index != 5,
        away_score=pl.when(index == 40).then("home_score").otherwise("away_score"),
    )
    sides = games.unpivot(["home", "away"], index="game_id", value_name="team")
    lines = sides.join(pl.DataFrame({"shirt": range(8)}), how="cross").filter(index % 11 > 0)
    player = pl.format("{} {}", "team", "shirt")
    lines = lines.with_columns(
        **{name: (index + n) % 7 for n, name in enumerate(COUNTS)},
        player_id=player,
        name=player,
        minutes=40 - 2 * pl.col("shirt"),
    )
    history = history_of(games, conform(lines, BOX_SCORES), league="demo")
    return [season_frames.FitJob.of(history.inputs(y), history.league) for y in history.seasons]


def test_many_teams_on_many_dates_are_worth_compiling():
    def is_small(days):
        games = played(np.random.default_rng(0), np.zeros(40), 190, days)
        return season_frames.is_small(Inputs(*build_seasons(games, LEAGUE).values()))

    assert is_small(days=10) and not is_small(days=190)


def test_a_new_machine_fits_small_seasons_uncompiled_and_stores_the_same(tmp_path, monkeypatch):
    jobs = small_jobs()
    words, env = [sys.executable, "-c", SMALL_FITS], os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run(words, input=pickle.dumps(jobs), env=env, capture_output=True)
    assert done.stderr == b""
    fits, compiles = pickle.loads(done.stdout)
    assert compiles == 0
    monkeypatch.setattr(season_frames, "FEW_RESULTS", -1)
    for job, uncompiled in zip(jobs, fits, strict=True):
        assert set(uncompiled.ratings["model"]) == set(registry.MODELS)
        with ThreadPoolExecutor(2) as pool:  # as a lone season's models are fitted
            side_by_side = season_frames.fit_models(job, pool.map)
        for ours, theirs in zip(uncompiled, side_by_side, strict=True):
            assert_frame_equal(ours, theirs, check_exact=True)

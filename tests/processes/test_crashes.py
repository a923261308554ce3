import os
import shutil
import signal
import subprocess

import pytest

from testbed.command import Command
from testbed.games import results_frame
from testbed.kills import WORDS, Moment, Trial, seeded_moments
from testbed.processes import Gate, short_season
from testbed.site import made_up, running_site

pytestmark = pytest.mark.slow
# Moves the folder $1 onto a disk with $2 KB to spare, runs the rest, and moves it back.
ON_A_SMALL_DISK = """
home=$1 spare=$2; shift 2
mv "$home" "$home.kept" && mkdir "$home" && mount -t tmpfs tmpfs "$home" || exit 99
cp -a "$home.kept/." "$home" && rm -r "$home.kept"
mount -o "remount,size=$(( $(du -sk "$home" | cut -f1) + spare ))k" "$home" || exit 99
"$@"; code=$?
cp -a "$home" "$home.kept" && umount -l "$home" && cp -a "$home.kept/." "$home"
rm -r "$home.kept"; exit $code
"""


@pytest.fixture(scope="module")
def site(prefect_server):
    with running_site() as site, pytest.MonkeyPatch.context() as patch:
        patch.setenv("COURTRANK_BBREF_URL", site.url)
        patch.setenv("COURTRANK_LEAGUE", "demo")
        site.show(short_season(2022), short_season(2023))
        yield site


@pytest.fixture(scope="module")
def trial(site, tmp_path_factory):
    return Trial(tmp_path_factory.mktemp("crashes"), site)


@pytest.fixture
def small_disk():
    mounting = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*mounting, "true"]).returncode:
        pytest.skip("this user may not mount a small disk")
    return lambda home, spare: [*mounting, "sh", "-c", ON_A_SMALL_DISK, "sh", home, spare]


def test_a_kill_leaves_a_whole_state_and_the_next_run_finishes(trial):
    moments = [*seeded_moments(4, seed=1), Moment("publishing ratings", 0)]
    assert any([had_draft for _, had_draft in map(trial.kill_at, moments)])  # noqa: C419


def test_a_kill_that_takes_the_temporary_server_while_it_sets_up_its_database(trial, start):
    courtrank = trial.copy("first start")
    run = start(courtrank.home, *WORDS, own_server=True)
    run.until((courtrank.home / "prefect/prefect.db-wal").exists, pause=0.005)
    run.kill_tree()
    assert trial.state_of(courtrank) == "old"

    # Killed alone, a run must take its server with it.
    run = trial.run_until(start, courtrank, Moment("publishing ratings", 0.5, own_server=True))
    assert len(run.tree()) == 2
    run.popen.kill()
    run.ends(-signal.SIGKILL)
    trial.state_of(courtrank)
    start(courtrank.home, *WORDS, own_server=True).ends()
    trial.assert_finished(courtrank)


@pytest.mark.parametrize("stage", ["journal", "archive", "copy", "writing"])
def test_a_full_disk_is_named_and_changes_nothing(trial, start, small_disk, stage):
    courtrank = trial.copy("full")
    size = courtrank.warehouse.stat().st_size // 1024
    spare = {"journal": 0, "archive": 12, "copy": size // 2, "writing": size + 200}[stage]
    output = start(courtrank.home, *WORDS, under=small_disk(courtrank.home, spare)).ends(1)
    assert "No space left on device" in output
    assert "damaged" not in output
    assert trial.state_of(courtrank) == "old"
    if stage != "journal":
        assert "The last backfill" in courtrank.fails("status")
    trial.assert_recovers(courtrank)


def test_a_limit_on_file_sizes_is_named_and_changes_nothing(trial, start):
    """Much like a full disk, and it needs no right to mount one."""
    courtrank = trial.copy("limited")
    limited = ["sh", "-c", 'ulimit -f "$0" && exec "$@"', courtrank.warehouse.stat().st_size // 512]
    assert "File too large" in start(courtrank.home, *WORDS, under=limited).ends(1)
    assert trial.state_of(courtrank) == "old"
    trial.assert_recovers(courtrank)


def test_a_disk_too_full_for_prefects_database_is_named_and_the_webhook_hears(
    trial, site, start, small_disk
):
    courtrank = trial.copy("full")
    options = {
        "under": small_disk(courtrank.home, 100),
        "COURTRANK_WEBHOOK_URL": f"{site.url}/hook",
    }
    assert "is full" in start(courtrank.home, *WORDS, own_server=True, **options).ends(1)
    assert b"is full" in site.pages["/hook"]
    assert trial.state_of(courtrank) == "old"


@pytest.mark.parametrize("phase", ["start-up", "publishing ratings"])
def test_ctrl_c_stops_a_backfill_cleanly(trial, start, phase):
    courtrank = trial.copy("interrupted")
    run = trial.run_until(start, courtrank, Moment(phase, 0.3))
    run.press_ctrl_c()
    assert "Interrupted" in run.ends(130)
    trial.state_of(courtrank)
    trial.assert_recovers(courtrank)


def test_a_signal_does_not_wait_for_a_download_or_a_simulation(site, start, tmp_path):
    courtrank, gate = Command(tmp_path), Gate(site, "standings")
    run = start(courtrank.home, *WORDS, COURTRANK_REQUEST_SECONDS=9999)
    run.until(lambda: gate.is_reached)
    os.kill(run.pid, signal.SIGTERM)
    assert "Interrupted" in run.ends(143)

    run = start(courtrank.home, *WORDS, COURTRANK_ODDS_RUNS=10_000_000)  # many minutes of work
    run.until(courtrank.warehouse.exists)
    busy_from = run.tree()[0].cpu_times().user
    run.until(lambda: run.tree()[0].cpu_times().user > busy_from + 2)
    run.press_ctrl_c()
    assert "Interrupted" in run.ends(130)
    assert "last backfill was interrupted" in courtrank.fails("status")


def test_a_signal_ends_a_machines_first_import_and_its_second_compiler(start, tmp_path):
    results_frame([made_up(2023)]).write_csv(games := tmp_path / "games.csv")
    new_machine = {"NUMBA_CACHE_DIR": tmp_path / "compiled", "COURTRANK_WORKERS": 2}
    run = start(tmp_path / "home", "import", games, "--league", "demo", **new_machine)
    run.until(lambda: len(run.tree()) > 1)
    os.kill(run.pid, signal.SIGTERM)
    assert "Interrupted" in run.ends(143)

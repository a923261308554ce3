"""The package as users get it, in a new environment outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
UV = ROOT / ".tools/bin/uv"


def run(*words, **options):
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_a_fresh_install_runs_the_demo_and_writes_the_report(kind, tmp_path):
    if kind == "wheel":
        run(UV, "build", "--wheel", "--out-dir", tmp_path, ROOT)
    package = next(tmp_path.glob("*.whl"), f"git+{ROOT.as_uri()}")
    env = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT")}
    env |= {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}
    run(UV, "tool", "install", "--compile-bytecode", "--python", sys.executable, package, env=env)
    (tmp_path / "config.py").write_text("raise ImportError('the user has their own')")
    command = tmp_path / "bin/courtrank"
    table = run(command, "demo", cwd=tmp_path, env=env)
    assert len(table.splitlines()) == 2 + 30
    assert "Alderport Anchors" in (tmp_path / "courtrank-demo/reports/demo.html").read_text()
    assert "Healthy" in run(command, "status", "--home", "courtrank-demo", cwd=tmp_path, env=env)

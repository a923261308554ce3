"""The manual is run and held against the program."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

import courtrank as package
from courtrank.cli.main import COMMANDS, courtrank
from courtrank.config.league_files import load_league
from courtrank.config.settings import Settings, load_settings
from courtrank.demo.league import make_seasons
from courtrank.transforms.league import Calendar, Correction, League, Team
from courtrank.warehouse.manual import schema_page
from testbed.command import Command
from testbed.games import results_frame

ROOT = Path(__file__).parent.parent
PAGES = {path: path.read_text() for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
MANUAL = "\n".join(PAGES.values())


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


QUERIES = blocks("sql") + re.findall(r'courtrank sql "(?!QUERY)(.*?)"', MANUAL, re.DOTALL)


@pytest.fixture(scope="module")
def nba(tmp_path_factory):
    """Made-up results under the NBA's names, for the seasons that the examples use."""
    nba = Command(tmp_path_factory.mktemp("docs") / "home")
    for year in (2010, 2016, 2017):
        games = results_frame(make_seasons(load_league("nba"), [year], seed=year).values())
        nba("import", nba.file(f"{year}.csv", games.write_csv()), *["--no-odds"] * (year < 2017))
    return nba


def test_every_query_gives_rows(nba):
    assert len(QUERIES) > 10
    assert [query for query in QUERIES if not nba.json("sql", query)] == []


def test_every_python_example_runs(nba, monkeypatch):
    monkeypatch.setenv("COURTRANK_HOME", str(nba.home))
    monkeypatch.chdir(nba.home)
    results = {}
    for example in blocks("python"):
        exec(example, results)
    assert (len(results["top"]), len(results["what_if"]), len(results["ratings"])) == (5, 30, 3)


def test_every_config_example_loads(tmp_path):
    settings, *leagues = re.findall(
        r"```toml\n(.*?)```", PAGES[ROOT / "docs/configuration.md"], re.DOTALL
    )
    (tmp_path / "config.toml").write_text(settings)
    assert load_settings(tmp_path).leagues == ("nba", "wnba")
    (tmp_path / "leagues").mkdir()
    for example in leagues:
        (tmp_path / "leagues/mine.toml").write_text(example)
        assert load_league("mine", tmp_path) != load_league("mine")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_flag_is_documented_and_has_an_example(name):
    command = courtrank.get_command(click.Context(courtrank), name)
    assert f"`courtrank {name}" in PAGES[ROOT / "docs/commands.md"]
    assert f"courtrank {name}" in command.epilog
    flags = [option.opts[0] for option in command.params if isinstance(option, click.Option)]
    assert [flag for flag in flags if not re.search(rf"{flag}(?![\w-])", MANUAL)] == []


def test_every_setting_and_api_call_is_documented():
    fields = {
        name
        for kind in (Settings, League, Team, Calendar, Correction)
        for name in kind.__struct_fields__
    }
    page = PAGES[ROOT / "docs/configuration.md"]
    assert {
        name for name in fields if not re.search(rf"`{name}[` ]|^{name} =", page, re.MULTILINE)
    } == {"home", "key", "file", "brackets"}
    methods = [name for name in vars(package.Warehouse) if not name.startswith("_")]
    assert [name for name in methods if f"`{name}(" not in PAGES[ROOT / "docs/python.md"]] == []


def test_the_schema_page_is_current():
    assert PAGES[ROOT / "docs/schema.md"] == schema_page() + "\n", "run `make docs`"


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    for page, text in PAGES.items():
        for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            path = (page.parent / target).resolve() if target else page
            assert path.exists(), (page, target)
            titles = re.findall(r"^#+ (.*)", PAGES.get(path, ""), re.MULTILINE)
            assert heading in [
                "",
                *(re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles),
            ], (page, heading)
    assert [
        p.name
        for p in PAGES
        if p.name != "README.md" and f"(docs/{p.name})" not in PAGES[ROOT / "README.md"]
    ] == []


@pytest.mark.slow
def test_a_duckdb_1_4_client_runs_every_query(nba, tmp_path):
    install = [ROOT / ".tools/bin/uv", "pip", "install", "--quiet", "--python", sys.executable]
    subprocess.run([*install, "--target", tmp_path, "duckdb==1.4.*"], check=True)
    script = (
        "import duckdb, json, sys\n"
        "config = {'autoinstall_known_extensions': False}\n"
        "connection = duckdb.connect(sys.argv[1], read_only=True, config=config)\n"
        "counts = [len(connection.execute(query).fetchall()) for query in json.load(sys.stdin)]\n"
        "print(json.dumps([duckdb.__version__[:3], counts]))"
    )
    queries = QUERIES + [f"FROM {name} LIMIT 1" for (name,) in nba.rows("SHOW TABLES")]
    done = subprocess.run(
        [sys.executable, "-c", script, nba.warehouse],
        input=json.dumps(queries),
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == ["1.4", [len(nba.rows(query)) for query in queries]]


def test_each_figure_in_the_readme_stands_in_a_page_that_its_claim_links_to():
    figures = re.compile(r"\d[\d,]*(?:\.\d+)?(?:x faster| s\b)|\d\.\d+").findall
    section = PAGES[ROOT / "README.md"].partition("## What you get")[2].partition("\n## ")[0]
    claims = [claim for claim in section.split("\n- ") if figures(claim)]
    assert len(claims) >= 4
    for claim in claims:
        pages = " ".join(PAGES[ROOT / path] for path in re.findall(r"\((docs/[\w-]+\.md)", claim))
        assert set(figures(claim)) <= set(figures(pages)), claim

"""Score `roster` on real seasons that came after those its parameters were fitted on.

python -m benchmarks.roster
"""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterable

import numpy as np
import polars as pl

from benchmarks.shell import COURTRANK, environment
from benchmarks.simulation import brier_scores
from courtrank.reading.history import History
from courtrank.transforms.models import roster
from courtrank.transforms.models.adjustments import with_players
from courtrank.transforms.models.evaluation import evaluate
from courtrank.transforms.models.forecast import Forecasts, Pairings, day_ahead, forecast
from courtrank.transforms.models.interface import Fit
from courtrank.transforms.models.registry import run
from courtrank.transforms.season import Season
from testbed.forecasts import beside_the_market, held_out, laid_out
from testbed.players import history_of, real_box_scores, real_history
from testbed.shared import HAS_REAL_DATA, SHARED, games_file, real_games, shared, shared_csv

NBA_YEARS, WNBA_YEARS = range(2016, 2024), range(2019, 2025)
REPORTED_MINUTES = 20  # an injury report is taken to name those who usually get this many
UNSEEN_TEAMS = "CHI", "NOP"
TOLD = "roster, told who sits"


def fitted(history: History, year: int) -> tuple[Season, Fit]:
    return history.seasons[year], run(roster.MODEL, history.inputs(year), history.league)


def told_who_sits(season: Season, fit: Fit) -> Forecasts:
    """Each day's games as `--out` forecasts them, given the regulars who then did not play."""
    rosters, found = fit.rosters, []
    assert rosters
    for day in np.unique(season.day).tolist():
        row, games = day - season.eve, np.flatnonzero(season.day == day)
        has_game = np.isin(rosters.days.team[row - 1], [season.home[games], season.away[games]])
        is_regular = rosters.days.usual[row - 1] * rosters.game_length[row - 1] >= REPORTED_MINUTES
        sits = has_game & is_regular & (rosters.days.last_played[row] < day)
        told = with_players(
            fit, rosters, {rosters.player_ids[i]: day for i in np.flatnonzero(sits)}, {}
        )
        found.append(forecast(season, told, Pairings.listed(season, row - 1, games)))
    return Forecasts(*np.hstack(found))


def predictions(history: History, years: Iterable[int], *, told: bool = False) -> pl.DataFrame:
    """Beside those of the models that use only scores."""
    frames = [held_out(history.league.key, years)]
    for season, fit in (fitted(history, year) for year in years):
        frames.append(laid_out(season, "roster", day_ahead(season, fit)))
        frames += [laid_out(season, TOLD, told_who_sits(season, fit))] if told else []
    return pl.concat(frames)


def beside_raptor(ours: pl.DataFrame) -> pl.DataFrame:
    published = shared_csv("nba_published_forecasts.csv")
    theirs = published.select("home", "away", "raptor", game_date="date").drop_nulls()
    both = ours.join(theirs, on=["game_date", "home", "away"])
    raptor = both.filter(model="market")
    return pl.concat(
        [both, raptor.with_columns(model=pl.lit("raptor"), home_win_probability="raptor")]
    )


def import_costs() -> pl.DataFrame:
    """Every NBA game, and then the box scores, each in a process of its own."""
    files = {
        "games": [games_file("nba")],
        "box scores": ["--box-scores", shared("data/nba_player_box.parquet")],
    }
    rows = []
    with tempfile.TemporaryDirectory() as home:
        for name, words in files.items():
            arguments = [COURTRANK, "import", *words, "--no-odds", "--home", home]
            start = time.perf_counter()
            process = subprocess.Popen(arguments, env=environment(), stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                raise RuntimeError(f"Importing the {name} failed.")
            seconds = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
            rows.append((name, *seconds, usage.ru_maxrss * 1024 / 1e9))
    return pl.DataFrame(rows, ["import", "seconds", "cpu_seconds", "peak_gb"], orient="row")


def main() -> None:
    if not HAS_REAL_DATA:
        raise SystemExit(f"This needs the real box scores in {SHARED}.")
    history = real_history()
    nba = beside_the_market(predictions(history, NBA_YEARS, told=True))
    lines = real_box_scores().filter(~pl.col("team").is_in(UNSEEN_TEAMS))
    gaps = beside_the_market(predictions(history_of(real_games(), lines, league="nba"), NBA_YEARS))
    is_theirs = pl.col("home").is_in(UNSEEN_TEAMS) | pl.col("away").is_in(UNSEEN_TEAMS)
    games = {
        "NBA, 2016 to 2023, games with a closing line": nba,
        "Those with a RAPTOR forecast": beside_raptor(nba),
        f"With no box scores for {' or '.join(UNSEEN_TEAMS)}": gaps,
        "Those two teams' games": gaps.filter(is_theirs),
        "WNBA, 2019 to 2024": predictions(real_history("wnba"), WNBA_YEARS),
    }
    columns = "model", "games", "log_loss", "brier", "accuracy", "^.*slope$", "margin_rmse"
    tables = {title: evaluate(rows).select(columns) for title, rows in games.items()}
    by_season = evaluate(nba, by_season=True).sort("season", "model")
    tables["NBA log loss by season"] = by_season.pivot("model", index="season", values="log_loss")
    tables["Brier scores of daily odds"] = brier_scores(lambda year: fitted(history, year))
    tables["Importing, with no odds"] = import_costs()
    with pl.Config(float_precision=4, tbl_cols=-1, tbl_width_chars=140, tbl_formatting="MARKDOWN"):
        pl.Config.set_tbl_hide_column_data_types().set_tbl_hide_dataframe_shape()
        for title, table in tables.items():
            print(f"{title}\n\n{table}\n")
    start = time.process_time()
    for year in NBA_YEARS:
        fitted(history, year)
    print(f"One NBA season's fit: {(time.process_time() - start) / len(NBA_YEARS):.3f} s of CPU")


if __name__ == "__main__":
    main()

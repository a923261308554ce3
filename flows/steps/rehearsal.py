"""On a new machine, compile before the real games are ready, by rating a few made-up ones.

numba compiles one function at a time in a process. So the forecasting models, which are fitted last
and are half of the work, are compiled by a second one and come back through the cache. It goes on
to the simulator, which is needed after them.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

import polars as pl

from courtrank.config.league_files import load_league
from courtrank.reading.history import History
from courtrank.roles import ROLES
from courtrank.transforms.compiling import awaits_compiling
from courtrank.transforms.models import kalman, newton
from courtrank.transforms.models.registry import BUILT_IN, run
from courtrank.transforms.players.schemas import BOX_SCORES, COUNTS
from courtrank.transforms.schemas import GAMES, ROSTER_MOVES, conform
from courtrank.transforms.tables.odds import OddsFrames, OddsJob, odds_snapshots

_YEAR, _GAMES, _PLAYERS, _RUNS = 2024, 6, 6, 1000


@contextmanager
def compiling_forecasters_aside(cores: int) -> Iterator[None]:
    """If the other process fails or is late, this one compiles what it needs, as it would have."""
    if cores < 2 or not awaits_compiling(kalman):
        yield
        return
    nowhere, words = subprocess.DEVNULL, [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(words, stdin=nowhere, stdout=nowhere, stderr=nowhere) as process:
        try:
            yield
        finally:
            process.kill()


def compile_other_models() -> None:
    if awaits_compiling(newton):
        _rehearse(forecasters=False)


def _rehearse(*, forecasters: bool) -> None:
    history = _made_up_history()
    for model in BUILT_IN:
        if (model.name in ROLES.forecasts) == forecasters:
            run(model, history.inputs(_YEAR), history.league)


def _rehearse_odds() -> OddsFrames:
    history = _made_up_history()
    inputs = history.inputs(_YEAR)
    days = [int(inputs.season.days[-1])]
    return odds_snapshots(OddsJob(inputs, history.league, ROLES.forecasts[-1], days, _RUNS))


def _made_up_history() -> History:
    league, turn = load_league("demo"), pl.int_range(pl.len())
    pair = list(league.teams_in(_YEAR))[:2]
    games = pl.DataFrame({"home": pair * (_GAMES // 2), "away": pair[::-1] * (_GAMES // 2)})
    games = games.with_columns(
        game_id=turn,
        season=_YEAR,
        game_date=pl.lit(date(_YEAR, 1, 1)) + pl.duration(days=turn),
        stage=pl.lit("regular"),
        home_score=99 + 2 * (turn % 3),
        away_score=100,
        has_margin=True,
        is_neutral=False,
    )
    sides = games.unpivot(["home", "away"], index="game_id", value_name="team")
    lines = sides.join(pl.DataFrame({"shirt": range(_PLAYERS)}), how="cross").with_columns(
        player_id=pl.concat_str("team", "shirt"), minutes=40, **dict.fromkeys(COUNTS, 1)
    )
    moves = ROSTER_MOVES.to_frame()
    return History.of(league, conform(games, GAMES), moves, conform(lines, BOX_SCORES))


if __name__ == "__main__":
    _rehearse(forecasters=True)
    _rehearse_odds()

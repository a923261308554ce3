"""Hold a scraped season's games against the source's own records."""

from datetime import date, timedelta
from typing import NamedTuple

import polars as pl

from transforms.merge import is_played
from transforms.schemas import Standings

# The site rebuilds its pages at different times, so they may disagree on games this recent.
LAG_DAYS = 2
# A source that agrees with its own standings may strike this many results, as after a protest.
MOST_STRUCK_RESULTS = 3


class Check(NamedTuple):
    name: str
    outcome: str  # passed, failed, forced or not_run
    problems: tuple[str, ...] = ()


def check_season(
    games: pl.DataFrame,
    standings: Standings | None,
    fetched_on: date,
    stored_results: int = 0,
    void_teams: tuple[str, ...] = (),
) -> list[Check]:
    sides = _sides(
        games.filter(stage="regular"), _first_unsettled_day(games, fetched_on), fetched_on
    )
    records, head_to_head = standings or (None, None)
    checks = [
        _compare("standings", sides, records, ["team"], void_teams),
        _compare("win_matrix", sides, head_to_head, ["team", "opponent"], void_teams),
    ]
    lost = stored_results - games["home_score"].count()
    allowed = MOST_STRUCK_RESULTS if checks[0].outcome == "passed" else 0
    problems = [f"the source lists {lost} fewer results than are stored"] if lost > allowed else []
    return [*checks, _verdict("results_kept", problems)]


def _first_unsettled_day(games: pl.DataFrame, fetched_on: date) -> date:
    last_result: date = games.select(pl.col("game_date").filter(is_played).max()).item() or date.min
    return max(fetched_on, last_result + timedelta(days=1)) - timedelta(days=LAG_DAYS)


def _sides(games: pl.DataFrame, unsettled_from: date, today: date) -> pl.DataFrame:
    """Each game from each side: what it must add to a record, and what it may add."""
    is_recent = pl.col("game_date") >= unsettled_from
    is_awaited = ~is_played & is_recent & (pl.col("game_date") <= today)
    frames = []
    for team, opponent in (("home", "away"), ("away", "home")):
        won = (pl.col(f"{team}_score") > pl.col(f"{opponent}_score")).fill_null(False)
        lost = is_played & ~won
        frames.append(
            games.select(
                team=team,
                opponent=opponent,
                our_wins=won,
                our_losses=lost,
                recent_wins=won & is_recent,
                recent_losses=lost & is_recent,
                awaited=is_awaited,
            )
        )
    return pl.concat(frames)


def _compare(
    name: str,
    sides: pl.DataFrame,
    theirs: pl.DataFrame | None,
    key: list[str],
    void: tuple[str, ...],
) -> Check:
    if theirs is None:
        return Check(name, "not_run")
    ours = sides.group_by(key).agg(pl.col(pl.Boolean).sum().cast(pl.Int32))
    theirs = theirs.select(*key, "wins", "losses")
    theirs = theirs.filter(~pl.any_horizontal(pl.col(key).is_in(list(void))))
    both = ours.join(theirs, on=key, how="full", coalesce=True).fill_null(0)
    more_wins, more_losses = (pl.col(n) - pl.col(f"our_{n}") for n in ("wins", "losses"))
    agrees = (
        (more_wins >= -pl.col("recent_wins"))
        & (more_losses >= -pl.col("recent_losses"))
        & (more_wins.clip(0) + more_losses.clip(0) <= pl.col("awaited"))
    )
    problem = pl.format(
        "{} is {}-{} by the schedule but {}-{} on the standings page",
        pl.concat_str(key, separator=" against "),
        *("our_wins", "our_losses", "wins", "losses"),
    )
    return _verdict(name, both.filter(~agrees).sort(key).select(problem).to_series().to_list())


def _verdict(name: str, problems: list[str]) -> Check:
    return Check(name, "failed" if problems else "passed", tuple(problems))

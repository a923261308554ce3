"""The stored bracket, laid out as trees."""

from math import inf
from typing import NamedTuple

from courtrank.report.league_day import Row

MOST_ROUNDS = 4  # in one tree; a larger bracket is cut into its regions and its last rounds
# A series, a team's bye (a row with `bye` and `seed`), or a gap.
Rounds = list[list[Row | None]]


class Tree(NamedTuple):
    title: str | None
    round_names: list[str]
    rounds: Rounds


def trees(series: list[Row]) -> list[Tree]:
    rounds = in_rounds(series)
    names = list({row["round"]: row["round_name"] for row in series if row["round"]}.values())
    if len(rounds) <= MOST_ROUNDS:
        return [Tree(None, names, rounds)] if rounds else []
    cut = min(MOST_ROUNDS, len(rounds) - 2)
    branches = []
    for number, last in enumerate(rounds[cut - 1]):
        sizes = (2**depth for depth in reversed(range(cut)))
        part = [rows[number * n : (number + 1) * n] for rows, n in zip(rounds, sizes, strict=False)]
        title = last and last.get("conference")
        branches.append(Tree(title or f"Part {number + 1}", names[:cut], part))
    return [*branches, Tree("Last rounds", names[cut:], rounds[cut:])]


def in_rounds(series: list[Row]) -> Rounds:
    """Without the play-in, and each series level with the two that feed it."""
    rounds: Rounds = []
    entrants: list[Row | None] = []  # from top to bottom, those that go on from this round
    for number in sorted({row["round"] for row in series} - {0}, reverse=True):
        rows = [row for row in series if row["round"] == number]
        won_by = {row["winner"]: row for row in rows}
        slots = _in_order([team and won_by.get(team["bye"], team) for team in entrants])
        slots = slots or [rows[0]]  # the final; a match for third place has no branch of its own
        entrants = [team for slot in slots for team in _feeding(slot)]
        rounds.insert(0, slots + [row for row in rows if row not in slots])
    return rounds


def _in_order(slots: list[Row | None]) -> list[Row | None]:
    """Two series that feed a third keep their places, whichever is won by the better seed."""
    for top in range(0, len(slots), 2):
        upper, lower = slots[top : top + 2]
        if upper and lower and upper.get("position", 0) > lower.get("position", inf):
            slots[top : top + 2] = lower, upper
    return slots


def _feeding(slot: Row | None) -> list[Row | None]:
    """Each side as a bye, which it is unless it won a series in the round before."""
    if slot is None or "bye" in slot:
        return [slot, None]
    return [
        {"bye": slot[f"{end}_team"], "seed": slot[f"{end}_seed"], "conference": slot["conference"]}
        for end in ("high", "low")
    ]

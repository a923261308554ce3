"""One postseason as rows, a series each: drawn at random, or the likeliest."""

from typing import Any

import numpy as np

from courtrank.transforms.simulation.field import Field
from courtrank.transforms.simulation.postseason import Finish, PlayedMatch, share_true
from courtrank.transforms.simulation.replay import Series
from courtrank.transforms.simulation.simulator import Batch, Simulator
from courtrank.transforms.simulation.tally import Tally
from courtrank.transforms.simulation.tie_steps import TieSteps


def drawn_postseason(simulator: Simulator) -> list[dict[str, Any]]:
    batch = simulator.batch(0, 1)
    finish = simulator.finish(batch)
    return [
        _row(simulator.start.field, finish, played, _played_out(played))
        for played in simulator.postseason(batch, finish).played.values()
        if played.is_held[0] and played.match.is_series
    ]


def likeliest_postseason(simulator: Simulator, tally: Tally, batch: Batch) -> list[dict[str, Any]]:
    """Seed the teams by their mean place, then send each favourite through a batch's runs."""
    start, runs = simulator.start, int(tally.places[0].sum())
    field, matches = start.field, start.field.graph.matches
    order = np.argsort(np.arange(len(field)) @ tally.places, kind="stable")
    wins, share = tally.halves[:, None] / runs, (tally.share[:, None] / runs).astype(np.float32)
    table = simulator.table._replace(share=share, lots=batch.lots)
    steps = TieSteps(field, table, 2 * tally.division[:, None] > runs)
    finish = Finish(
        order[:, None].astype(np.int16), wins.round().astype(np.int16), simulator.total, steps
    )
    chances = {
        match: count / runs
        for match, count in zip(matches, tally.advances.tolist(), strict=True)
        if start.possible.teams(match.sides)
        and (match.within_games is None or start.final_order is not None)
    }
    bracket = simulator.postseason(batch, finish, chances).played.values()
    return [
        _row(field, finish, played, played.series, chances.get(played.match))
        | {"is_set": played.is_set, "position": position}
        for position, played in enumerate(bracket, 1)
        if played.is_held[0] and played.match.is_series
    ]


def _played_out(played: PlayedMatch) -> Series:
    """The first run's games, up to the one that ends the series."""
    first, second = int(played.first[0]), int(played.second[0])
    winners = [first if won else second for won in played.first_won[:, 0]]
    series = Series({}, walkover=played.series.walkover)
    while not series.is_over(played.match, first, second):
        series.winners[len(series.winners)] = winners[len(series.winners)]
    return series


def _row(
    field: Field, finish: Finish, played: PlayedMatch, score: Series, chance: float | None = None
) -> dict[str, Any]:
    """The high side has the better seed or, between groups, the better record."""
    match, p_first = played.match, share_true(played.first_advances) if chance is None else chance
    first, second = int(played.first[0]), int(played.second[0])
    by_seed = field.group[first] == field.group[second] or match.home_court == "seed"
    sides = [(played.first_seed[0], first, p_first), (played.second_seed[0], second, 1 - p_first)]
    sides.sort(key=lambda side: (side[0] * by_seed, -finish.table.share[side[1], 0]))
    row: dict[str, Any] = {
        "round": match.round,
        "round_name": field.rules.round_name(match.round),
        "conference": _common_name(field, first, second),
        "winner": field.codes[first if p_first >= 0.5 else second],
        "p_high": sides[0][2],
        "best_of": len(match.pattern),
        "is_over": score.is_over(match, first, second),
    }
    for name, (seed, team, _) in zip(("high", "low"), sides, strict=True):
        row[f"{name}_seed"], row[f"{name}_team"] = int(seed), field.codes[team]
        row[f"{name}_wins"] = score.wins(team)
    return row


def _common_name(field: Field, first: int, second: int) -> str | None:
    """The two teams' group, or else their conference, if they share it."""
    if field.group[first] == field.group[second]:
        return field.group_names[first] or None
    is_shared = field.conference[first] == field.conference[second]
    return (field.alignments[first][0] or None) if is_shared else None

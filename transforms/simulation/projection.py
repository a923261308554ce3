"""One postseason as a table: drawn at random, or the likeliest."""

from typing import Any

import numpy as np
import polars as pl

from courtrank.transforms.simulation.field import Field
from courtrank.transforms.simulation.postseason import Finish, PlayedMatch
from courtrank.transforms.simulation.replay import Series
from courtrank.transforms.simulation.simulator import Simulator

LIKELY_RUNS = 10_000
BRACKET = pl.Schema(
    {
        "round": pl.Int32(),  # from 1; the play-in is 0
        "round_name": pl.String(),
        "conference": pl.String(),  # or group; null between two, and where the league seeds as one
        "high_seed": pl.Int32(),  # in the playoffs, the seed after any play-in
        "high_team": pl.String(),
        "low_seed": pl.Int32(),
        "low_team": pl.String(),
        "high_wins": pl.Int32(),
        "low_wins": pl.Int32(),
        "winner": pl.String(),
    }
)


def drawn_postseason(simulator: Simulator) -> pl.DataFrame:
    batch = simulator.batch(0, 1)
    finish = simulator.finish(batch)
    rows = [
        _row(simulator.start.field, finish, played, _played_out(played))
        for played in simulator.postseason(batch, finish).play(batch.postseason_draws)
        if played.is_held[0] and played.match.is_series
    ]
    return pl.DataFrame(rows, BRACKET).sort("round", maintain_order=True)


def likeliest_postseason(simulator: Simulator) -> pl.DataFrame:
    """Seed the teams by their mean place, then send each favourite through."""
    start, batch = simulator.start, simulator.batch(0, LIKELY_RUNS)
    finish = simulator.finish(batch)
    order = np.argsort(np.argsort(finish.order, axis=0).mean(axis=1), kind="stable")
    finish = finish._replace(
        order=order[:, None],
        wins=finish.wins.mean(axis=1, keepdims=True).round().astype(np.int16),
        table=finish.table._replace(share=finish.table.share.mean(axis=1, keepdims=True)),
    )
    matches = simulator.postseason(batch, finish).play(
        batch.postseason_draws, follow_favourite=True
    )
    rows = [
        _row(start.field, finish, played, played.series) | {"is_set": played.is_set}
        for played in matches
        if played.is_held[0] and played.match.is_series
    ]
    schema = {**BRACKET, "p_high": pl.Float64(), "is_set": pl.Boolean()}
    return pl.DataFrame(rows, schema).sort("round", maintain_order=True)


def _played_out(played: PlayedMatch) -> Series:
    """The first run's games, up to the one that ends the series."""
    first, second = int(played.first[0]), int(played.second[0])
    winners = [first if won else second for won in played.first_won[:, 0]]
    series = Series({})
    while not series.is_over(played.match, first, second):
        series.winners[len(series.winners)] = winners[len(series.winners)]
    return series


def _row(field: Field, finish: Finish, played: PlayedMatch, score: Series) -> dict[str, Any]:
    """The high side has the better seed or, between groups, the better record."""
    match, p_first = played.match, float(played.first_advances.mean())
    first, second = int(played.first[0]), int(played.second[0])
    is_inside = field.group[first] == field.group[second]
    sides = [(played.first_seed[0], first, p_first), (played.second_seed[0], second, 1 - p_first)]
    sides.sort(key=lambda side: side[0] if is_inside else -finish.table.share[side[1], 0])
    row: dict[str, Any] = {
        "round": match.round,
        "round_name": field.rules.round_name(match.round),
        "conference": _common_name(field, first, second),
        "winner": field.codes[first if p_first >= 0.5 else second],
        "p_high": sides[0][2],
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

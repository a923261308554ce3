"""Each day's records and seeds, with the rule that decided each tie."""

import numpy as np
import polars as pl

from courtrank.transforms.arrays import Ints, day_date
from courtrank.transforms.league import League
from courtrank.transforms.season import REGULAR, Season
from courtrank.transforms.simulation.field import MOST_SEEDED, Field, rule_spans
from courtrank.transforms.simulation.rules import rules_on

REASONS = {
    "head_to_head": "head-to-head record",
    "division_winner": "division title",
    "division_record": "division record",
    "conference_record": "conference record",
    "own_contenders": "record against the conference's playoff teams",
    "other_contenders": "record against the other conference's playoff teams",
    "winning_teams": "record against teams at .500 or better",
    "head_to_head_points": "head-to-head point differential",
    "points": "point differential",
    "lot": "random draw",
    "settled_tie": "tiebreak game or coin flip",
    "protected": "top seed kept for a division winner",
    "ranked_last": "ranked last by rule",
}


def standings(season: Season, league: League) -> pl.DataFrame:
    """One row for each day after the eve and each team known then, from regular-season games.

    `seed` is the one before any play-in. It is null where there are no rules, or where a team
    lacks the conference that they need. `tiebreak` is null where the record alone decided.
    """
    wins, losses, draws = season.record(season.is_played & (season.stage == REGULAR))
    seed, reason = np.zeros_like(wins), np.zeros_like(wins)
    for field, rows in _fields(season, league):
        _seed_days(field, rows, seed, reason)
    is_shown = season.is_known & (season.days > season.days[0])[:, None]
    row, team = np.nonzero(is_shown)
    counts = {"wins": wins, "losses": losses, "draws": draws, "seed": seed}
    return pl.DataFrame(
        {
            "as_of": pl.Series(season.days[row], dtype=pl.Int32).cast(pl.Date),
            "team": pl.Series(season.codes, dtype=pl.String).gather(team),
            **{name: values[is_shown].astype(np.int32) for name, values in counts.items()},
            "tiebreak": pl.Series([None, *REASONS.values()]).gather(reason[is_shown]),
        }
    ).with_columns(pl.when(pl.col("seed") > 0).then("seed"))


def _fields(season: Season, league: League) -> list[tuple[Field, Ints]]:
    """Each run of days with the same rules and teams, as rows of `season.days`."""
    fields = []
    for days in rule_spans(season, league):
        rules = rules_on(league.formats, season.year, day_date(days[0]))
        rows = days[days > season.days[0]] - season.days[0]
        if rules is None or not rows.size:
            continue
        changes = np.flatnonzero(np.diff(season.is_known[rows], axis=0).any(axis=1)) + 1
        for run in np.split(rows, changes):
            fields.append((Field.of(season, rules, season.is_known[run[0]]), run))
    return [(f, rows) for f, rows in fields if 0 < len(f) <= MOST_SEEDED and not f.unaligned]


def _seed_days(field: Field, rows: Ints, seed: Ints, reason: Ints) -> None:
    """Fill in some rows of the arrays by day and team. A reason counts from 1 in REASONS."""
    from courtrank.transforms.simulation.tiebreaks import NO_TIE, STEPS, seed_teams

    table = field.table(field.season.days[rows])
    order, step, _ = seed_teams(field, table)
    number = {name: index for index, name in enumerate(REASONS, 1)}
    why = np.where(step == NO_TIE, 0, np.array([number[name] for name in STEPS])[step])
    share = np.take_along_axis(table.share, order, axis=0)
    for places in field.groups:
        for place in places[:-1][: field.rules.protected_seeds]:
            best_below = share[place + 1 : places.stop].max(axis=0)
            is_level = (best_below == share[place]) & (why[place] == 0)
            why[place, (best_below > share[place]) | is_level] = number["protected"]
    why[(share < 0) & (why == 0)] = number["ranked_last"]
    seed[rows, field.members[order]] = field.seed[:, None]
    reason[rows, field.members[order]] = why

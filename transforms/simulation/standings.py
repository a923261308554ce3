"""Each day's table: records, form, seeds with the rule that decided each tie, and magic numbers."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from courtrank.transforms.arrays import Floats, Ints, day_date
from courtrank.transforms.league import League
from courtrank.transforms.season import Season
from courtrank.transforms.simulation.field import MANY_TEAMS, MOST_SEEDED, Field, rule_spans
from courtrank.transforms.simulation.magic_numbers import GOALS, magic_numbers
from courtrank.transforms.simulation.records import (
    conference_records,
    points_scored,
    recent_records,
    regular_results,
    streaks,
    table_points,
)
from courtrank.transforms.simulation.rules import rules_on

# In one table of all pairs of teams on some days.
MOST_CELLS = 4_000_000
RESULTS = ("wins", "losses", "draws")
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
    record = np.array(season.record(regular_results(season)))
    net = np.where(season.is_known, record[0] - record[1], -np.inf)
    seed, reason = np.zeros((2, *net.shape), np.int64)
    leader = np.repeat(net.max(axis=1, keepdims=True), net.shape[1], axis=1)
    points = np.full(net.shape, np.nan)
    magic = np.full((len(GOALS), *net.shape), np.nan)
    for field, rows in _fields(season, league):
        _seed_days(field, rows, seed, reason)
        for teams in field.groups:
            cells = np.ix_(rows, field.members[teams])
            leader[cells] = net[cells].max(axis=1, keepdims=True)
        if worth := field.rules.table_points:
            points[rows], leader[rows] = table_points(record[:, rows], worth), np.nan
        days, members = np.ix_(rows, field.members)
        first_day = int(season.days[rows[0]])
        magic[:, days, members] = magic_numbers(field, record[:, days, members], first_day)
    is_shown = season.is_known & (season.days > season.days[0])[:, None]
    row, team = np.nonzero(is_shown)

    def columns(pattern: str, names: Iterable[str], values: Ints | Floats) -> dict[str, pl.Series]:
        return {
            pattern.format(name): pl.Series(by_day[is_shown], nan_to_null=True).cast(pl.Int64)
            for name, by_day in zip(names, values, strict=True)
        }

    kind, length = (values[is_shown] for values in streaks(record))
    words = [f"{k}{n}" if n else None for n in range(length.max(initial=0) + 1) for k in "WLD"]
    return pl.DataFrame(
        {
            "as_of": pl.Series(season.days[row], dtype=pl.Int32).cast(pl.Date),
            "team": pl.Series(season.codes, dtype=pl.String).gather(team),
            **columns("{}", RESULTS, record),
            "seed": pl.Series(seed[is_shown]).replace(0, None),
            "tiebreak": pl.Series([None, *REASONS.values()]).gather(reason[is_shown]),
            "games_behind": pl.Series((leader[is_shown] - net[is_shown]) / 2, nan_to_null=True),
            **columns("{}", ["table_points"], points[None]),
            **columns("points_{}", ("for", "against"), points_scored(season)),
            **columns("last_ten_{}", RESULTS, recent_records(record)),
            "streak": pl.Series(words, dtype=pl.String).gather(length * len(RESULTS) + kind),
            **columns("magic_{}", GOALS, magic),
            **columns("conference_{}", RESULTS, conference_records(season)),
        }
    )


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
    return [
        (field, some)
        for field, rows in fields
        if 0 < len(field) <= (MOST_SEEDED if field.rules.games else MANY_TEAMS)
        if not field.unaligned
        for some in np.array_split(rows, 1 + len(rows) * len(field) ** 2 // MOST_CELLS)
    ]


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

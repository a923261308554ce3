"""Carry the same players through consecutive seasons' box scores."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from courtrank.transforms.arrays import Floats
from courtrank.transforms.players.box_scores import ON_THE_FLOOR, BoxScores
from courtrank.transforms.players.careers import (
    NO_TEAM,
    Careers,
    Days,
    Lineups,
    Playing,
    Sheets,
    Valuing,
    follow,
)
from courtrank.transforms.players.parameters import Chances, Values, Weights
from courtrank.transforms.players.schemas import COUNTS

# What is known of a team's players keeps this weight through a game that has no box score.
TRUST_DECAY = 0.95
# Without the shots that they took, points alone would flatter whoever shoots most.
ATTEMPTS_PER_POINT = 0.8
_POINTS, _ATTEMPTS, _PLUS_MINUS = map(
    COUNTS.index, ("points", "field_goals_attempted", "plus_minus")
)


class Followed(NamedTuple):
    """One season."""

    box_scores: BoxScores
    player_ids: Sequence[str]  # of all the seasons that were followed together
    days: Days
    lineups: Lineups  # with `played` for every side: 0 where it has no sheet
    trust: Floats  # by day and team: 1 after a game with a sheet, and 0 before the first


def follow_seasons(
    seasons: Sequence[BoxScores], values: Values, chances: Chances
) -> list[Followed]:
    ids = sorted({player_id for season in seasons for player_id in season.player_ids})
    place = {player_id: i for i, player_id in enumerate(ids)}
    now, followed = Careers.new(len(ids)), list[Followed]()
    rates = Valuing._make(named(values, Valuing)), Playing._make(named(chances, Playing))
    for box_scores in seasons:
        season = box_scores.season
        trust = np.zeros(len(season.teams))
        if followed:
            last = followed[-1]
            places = {team.lineage: i for i, team in enumerate(season.teams)}
            teams = last.box_scores.season.teams
            next_team = np.array([places.get(team.lineage, NO_TEAM) for team in teams])
            next_team[~np.append(season.is_expected, False)[next_team]] = NO_TEAM
            now.rest(values.carry_over, next_team)
            is_back = next_team != NO_TEAM
            np.maximum.at(trust, next_team[is_back], last.trust[-1, is_back])
        sheets = _sheets(box_scores, [place[each] for each in box_scores.player_ids], values)
        days, shape = Days.new(len(season.days), len(ids)), (len(season.days), len(season.teams))
        lineups = Lineups(np.zeros(shape), np.zeros(shape), np.zeros(len(sheets.row)))
        follow(sheets, *rates, now, days, lineups)
        played = np.zeros(len(box_scores.side_team))
        played[box_scores.has_sheet] = lineups.played
        lineups = lineups._replace(played=played)
        followed.append(Followed(box_scores, ids, days, lineups, _trust(box_scores, trust)))
    return followed


def named(settings: Any, kind: Any) -> list[float]:
    """The settings that a named tuple has fields for, since compiled code cannot read a Struct."""
    return [float(getattr(settings, name)) for name in kind._fields]


def in_order(weights: Weights) -> Floats:
    """As COUNTS."""
    return np.array([weights.get(name, 0.0) for name in COUNTS])


def production(box_scores: BoxScores, values: Values) -> Floats:
    """By line: the weighted counts, less the league's so far for the same time on the floor.

    Each count is set against the sides that have it, so one that is missing is taken as average.
    Shots and plus-minus have better stand-ins.
    """
    share, side, totals = box_scores.share, box_scores.side, box_scores.side_counts.copy()
    weights = np.outer(in_order(values.counts), np.ones(totals.shape[1]))  # by count and side
    weights[_POINTS] += np.isnan(totals[_ATTEMPTS]) * ATTEMPTS_PER_POINT * weights[_ATTEMPTS]
    # With no plus-minus, a player's time on the floor is taken to have gone as the game did.
    stand_in = np.isnan(box_scores.counts[_PLUS_MINUS]) * share * box_scores.margin[side]
    totals[_PLUS_MINUS] = np.nan_to_num(totals[_PLUS_MINUS]) + box_scores.by_side(stand_in)
    own, league_rate = weights[_PLUS_MINUS, side] * stand_in, np.zeros(totals.shape[1])
    for weight, counts, total in zip(weights, box_scores.known_counts, totals, strict=True):
        own += weight[side] * counts
        having = np.flatnonzero(box_scores.has_sheet & ~np.isnan(total))
        rows = box_scores.side_row[having]
        so_far, sheets = (np.bincount(rows, each).cumsum()[rows] for each in (total[having], None))
        league_rate[having] += weight[having] * so_far / (ON_THE_FLOOR * sheets)
    return np.asarray(own - share * league_rate[side])


def _sheets(box_scores: BoxScores, places: Sequence[int], values: Values) -> Sheets:
    sides = np.flatnonzero(box_scores.has_sheet)
    return Sheets(
        box_scores.season.eve,
        box_scores.side_row[sides],
        box_scores.side_team[sides],
        box_scores.margin[sides],
        np.searchsorted(box_scores.side, sides),
        np.searchsorted(box_scores.side, sides, "right"),
        np.array(places, np.int64)[box_scores.player],
        box_scores.share,
        production(box_scores, values),
    )


def _trust(box_scores: BoxScores, on_eve: Floats) -> Floats:
    season, has_sheet = box_scores.season, box_scores.has_sheet.reshape(-1, 2).T * 1.0
    sheets, without = (season.cumulative(season.is_played, *c) for c in (has_sheet, 1 - has_sheet))
    is_fresh = np.diff(sheets, axis=0, prepend=0) > 0
    since = without - np.maximum.accumulate(without * is_fresh, axis=0)
    return np.asarray(np.where(sheets > 0, 1.0, on_eve) * TRUST_DECAY**since)

"""`dynamic`, told who is playing.

A team's strength is its players' values, weighted by their expected minutes, plus what they do not
explain. Results teach the filter with the line-up that played; forecasts use the one expected.

Only a change in who plays moves a rating. When a player's value changes, the unexplained part takes
up the difference, because the filter has already learned from the same games.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import Struct

from courtrank.transforms.arrays import Floats
from courtrank.transforms.league import League
from courtrank.transforms.models import dynamic
from courtrank.transforms.models.dynamic import SEASONS_BACK, Explained
from courtrank.transforms.models.interface import Fit, Inputs, Model
from courtrank.transforms.models.win_matrix import centred
from courtrank.transforms.players.absences import daily_digests
from courtrank.transforms.players.box_scores import BoxScores
from courtrank.transforms.players.following import Followed, follow_seasons, in_order, named
from courtrank.transforms.players.moves import moves_seen
from courtrank.transforms.players.parameters import Chances, Moves, Share, Values, Weights
from courtrank.transforms.players.rosters import Returning, Rosters, reported_out
from courtrank.transforms.season import digest


class Parameters(Struct, frozen=True, forbid_unknown_fields=True):
    dynamic: dynamic.Parameters
    carry_over: Share  # of the strength that a team's players do not explain
    luck: Weights  # the part of a margin that says nothing of strength
    values: Values
    chances: Chances
    moves: Moves  # for a model that takes roster moves


def fit(inputs: Inputs, settings: Parameters) -> Fit:
    season = inputs.season
    seasons = follow_seasons(inputs.box_scores_of(SEASONS_BACK), settings.values, settings.chances)
    *before, now = (_explained(followed, settings) for followed in seasons)
    _, ids, days, lineups, trust = seasons[-1]
    rosters = Rosters(
        *(season, ids, days, reported_out(season, ids, days, inputs.absences), trust),
        game_length=_game_length([followed.box_scores for followed in seasons]),
        returning=Returning._make(named(settings.chances, Returning)),
    )
    now = now._replace(reported=trust * (rosters.tomorrow - lineups.expected))
    fitted = dynamic.fit(inputs, settings.dynamic, [*before, now])
    lineup = centred(now.strength - now.strength[0] + now.reported, season.is_known)
    return replace(fitted, lift=rosters.lift, rosters=rosters, lineup=lineup)


def _explained(followed: Followed, settings: Parameters) -> Explained:
    """Each line-up counts as far as its team's box scores can be trusted."""
    box_scores, _, _, (expected, revalued, played), trust = followed
    level = (trust * expected).sum(axis=1) / trust.sum(axis=1).clip(1e-9)
    of_players = trust * (expected - level[:, None])
    moves = trust[:-1] * (np.diff(expected, axis=0) - revalued[1:])
    strength = np.vstack([of_players[:1], moves]).cumsum(axis=0)
    before = np.clip(box_scores.side_row - 1, 0, len(trust) - 1), box_scores.side_team
    surprise = trust[before] * (played - expected[before]) * box_scores.has_sheet
    counts = box_scores.side_counts
    leads = np.nan_to_num(counts[:, ::2] - counts[:, 1::2])  # 0 unless both sides have the count
    carry_over = settings.dynamic.carry_over
    return Explained(
        strength=strength,
        reported=np.zeros_like(strength),
        surprise=surprise[::2] - surprise[1::2],
        luck=(in_order(settings.luck)[:, None] * leads).sum(axis=0),
        kept=strength[-1] - of_players[-1],
        carry_over=carry_over + trust[-1] * (settings.carry_over - carry_over),
    )


def _game_length(seasons: Sequence[BoxScores]) -> Floats:
    """By day of the last season: the commonest length so far, in minutes."""
    lengths = [each.game_length[each.has_sheet].round().astype(np.int64) for each in seasons]
    rows = [np.zeros_like(past) for past in lengths[:-1]]
    rows.append(seasons[-1].side_row[seasons[-1].has_sheet])
    kinds, kind = np.unique(np.concatenate([[0], *lengths]), return_inverse=True)
    counts = np.zeros((len(seasons[-1].season.days), len(kinds)))
    np.add.at(counts, (np.concatenate(rows), kind[1:]), 1)
    return np.asarray(kinds[counts.cumsum(axis=0).argmax(axis=1)], np.float64)


def seen_moves(inputs: Inputs, league: League) -> Floats | None:
    """For `Inputs.seen_moves`, which needs this season's box scores and the last one's."""
    year = inputs.season.year
    if inputs.roster_moves or not inputs.box_scores.keys() >= {year - 1, year}:
        return None
    settings, (last, now) = MODEL.settings(league), inputs.box_scores_of(1)
    return moves_seen(last, now, settings.values, settings.moves)


def memory(inputs: Inputs, settings: Parameters) -> bytes:
    return dynamic.memory(inputs, settings.dynamic)


def players_digests(inputs: Inputs) -> list[bytes]:
    *earlier, now = inputs.box_scores_of(SEASONS_BACK)
    carried_to = (each.season.roster_digest for each in earlier[1:])
    past = digest(*(each.digests[-1] for each in earlier), *carried_to)
    absences = daily_digests(inputs.season, inputs.absences)
    return [digest(past, *day) for day in zip(now.digests, absences, strict=True)]


def applies(inputs: Inputs) -> bool:
    """With no box scores to look back on it equals `dynamic`, so a first one moves no past date."""
    return bool(inputs.box_scores)


MODEL = Model(
    name="roster",
    unit="points",
    revision=2,
    parameters=Parameters,
    fit=fit,
    memory=memory,
    applies=applies,
    players_digests=players_digests,
    builds_on="dynamic",
)

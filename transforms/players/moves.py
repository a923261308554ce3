"""Roster moves as the box scores show them: each on the day of a first sheet for a new team."""

import numpy as np

from courtrank.transforms.arrays import Floats
from courtrank.transforms.players.box_scores import BoxScores
from courtrank.transforms.players.careers import NO_TEAM
from courtrank.transforms.players.following import production
from courtrank.transforms.players.parameters import Moves, Values


def moves_seen(last: BoxScores, now: BoxScores, values: Values, settings: Moves) -> Floats:
    """By snapshot day and team: the net gain so far, as a share of a season's games won.

    A player is worth the points produced last season over a replacement, for each game that a team
    played. One who was on no sheet then, or has yet to appear, has not moved.
    """
    points = production(last, values) + settings.replacement * last.share
    team_games = last.has_sheet.sum() / len(np.unique(last.side_team[last.has_sheet]))
    worth = np.bincount(last.player, points) / team_games / settings.points_per_win
    places = {team.lineage: i for i, team in enumerate(now.season.teams)}
    next_team = np.array([places.get(team.lineage, NO_TEAM) for team in last.season.teams])
    index = {player_id: i for i, player_id in enumerate(last.player_ids)}
    before = np.array([index.get(player_id, -1) for player_id in now.player_ids])[now.player]
    is_known = before >= 0
    player = np.concatenate([last.player, before[is_known]])
    team = np.concatenate([next_team[last.side_team[last.side]], now.side_team[now.side][is_known]])
    row = np.concatenate([np.zeros_like(last.row), now.row[is_known]])
    order = np.argsort(player, kind="stable")
    player, team, row = player[order], team[order], row[order]
    moved = 1 + np.flatnonzero((np.diff(player) == 0) & (np.diff(team) != 0) & (row[1:] > 0))
    # The extra column is NO_TEAM's.
    gains = np.zeros((len(now.season.days), len(now.season.teams) + 1))
    np.add.at(gains, (row[moved], team[moved]), worth[player[moved]])
    np.add.at(gains, (row[moved], team[moved - 1]), -worth[player[moved]])
    return gains[:, :-1].cumsum(axis=0).round(9)

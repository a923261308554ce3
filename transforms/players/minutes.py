"""How a team's minutes are shared among those who may play."""

import numpy as np

from courtrank.transforms.arrays import Floats, Ints
from courtrank.transforms.compiling import compiled
from courtrank.transforms.players.box_scores import ON_THE_FLOOR

# A player who usually has this share of the game gets no more of it when a team-mate is out.
FULL_LOAD = 0.8
# A player with no load at all could take this many times the usual share on top of it.
MOST_EXTRA = 2.0


@compiled()
def expected_shares(team: Ints, chance: Floats, usual: Floats, teams: int) -> Floats:
    """By player: the expected share of a game on the floor. A team below 0 is no team.

    Minutes that are spare or lacking go to or come from the bench first. A team's shares add up
    to five unless it has too few players to fill the floor.
    """
    shares, extra = np.zeros(len(team)), np.zeros(len(team))
    usual_total, room, total = np.zeros(teams), np.zeros(teams), np.zeros(teams)
    for i in range(len(team)):
        if team[i] >= 0:
            extra[i] = usual[i] * max(1 - usual[i] / FULL_LOAD, 0.0)
            usual_total[team[i]] += chance[i] * usual[i]
            room[team[i]] += chance[i] * extra[i]
    for i in range(len(team)):
        if team[i] >= 0:
            taken = (ON_THE_FLOOR - usual_total[team[i]]) / max(room[team[i]], 1e-9)
            taken = min(max(taken, -1.0), MOST_EXTRA)
            shares[i] = chance[i] * (usual[i] + taken * extra[i])
            total[team[i]] += shares[i]
    for i in range(len(team)):
        if team[i] >= 0:
            shares[i] = min(shares[i] * ON_THE_FLOOR / max(total[team[i]], 1e-9), chance[i])
    return shares


@compiled()
def strengths(team: Ints, shares: Floats, value: Floats, teams: int) -> Floats:
    """By team. A minute that nobody fills goes to a newcomer, whose value is 0."""
    total = np.zeros(teams)
    for i in range(len(team)):
        if team[i] >= 0:
            total[team[i]] += shares[i] * value[i]
    return total

"""The stakes of coming regular-season games, from the same runs as the odds.

To seed every run again for every game would cost many times as much as the odds. So each run only
gives a team's *standing* with either result: how many rivals have a better record, and how many
are level. The runs that really had that result then say which seeds a standing leads to, through
tiebreaks and protected seeds. All the runs say how often a seed leads to the playoffs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.compiling import compiled
from courtrank.transforms.simulation.field import WIN, Shorts, Singles
from courtrank.transforms.simulation.games import Results
from courtrank.transforms.simulation.postseason import Postseason
from courtrank.transforms.simulation.simulator import Batch, Simulator
from courtrank.transforms.simulation.stakes import Stake
from courtrank.transforms.simulation.starting_point import seed_bounds
from courtrank.transforms.simulation.tally import Tally, tally_runs
from courtrank.transforms.simulation.tiebreaks import SEASONS_AT_ONCE

# The playoffs matter more than a seed, so a seed's chance must move this many times as far.
PLAYOFFS_WEIGHT = 4
# A result that fewer of the runs had is simulated by itself.
RARE = 0.05
# A standing has none, one, or more rivals that are level.
LEVELS = 3
# Shares that differ by less are equal, but for rounding.
_HAIR = np.float32(5e-7)
# A standing is counted as one number: this much for each rival above, and 1 for each that is level.
_ABOVE = 1024
# By side (home, away) and its result (win, loss).
_HOME_WINS = np.array([[True, False], [False, True]])


class SeasonStakes:
    """For those of some games that are fixtures. Arrays run by game, side and result."""

    def __init__(self, simulator: Simulator, games: Sequence[int]) -> None:
        self.simulator, self.start = simulator, simulator.start
        field, fixtures = self.start.field, self.start.fixtures
        self.fixtures = np.flatnonzero((fixtures.game[:, None] == games).any(axis=1))
        self.teams = np.column_stack([fixtures.home[self.fixtures], fixtures.away[self.fixtures]])
        self.groups = np.array([(each.start, each.stop) for each in field.groups])[field.group]
        self.last_seed = int(field.seed[field.graph.used_places].max())
        # By game, side and seed. All that are out of the postseason count as one more seed.
        self.places = self.groups[self.teams, :1] + np.arange(self.last_seed)

    def count(self, batch: Batch, postseason: Postseason) -> Ints:
        """Runs by rivals above, rivals level, and seed; or by seed 0 with the other result."""
        field, finish, seeds = self.start.field, postseason.finish, self.last_seed + 1
        counts = np.zeros((*self.teams.shape, 2, seeds, LEVELS, seeds + 1), np.int64)
        if self.fixtures.size:
            place_seed = np.minimum(field.seed, seeds).astype(np.int16)
            after = np.empty((2, SEASONS_AT_ONCE), np.float32)
            room = np.empty((len(field) + 1, SEASONS_AT_ONCE), np.uint32)
            games = self.teams, batch.watched, self._share_gains()
            runs = finish.table.share, finish.order, place_seed, self.groups
            _count_standings(*games + runs, after, room, counts)
        return counts

    def stakes(self, counts: Ints, tally: Tally, runs: int) -> Iterator[tuple[int, list[Stake]]]:
        """Of the playoffs and each line between two seeds, the one that the result moves most."""
        if not self.fixtures.size:
            return
        names = self._names()
        chances = self._chances(counts, tally, runs)[..., : len(names)].round(12)
        is_settled = self._are_settled()[..., : len(names)] & (chances % 1 == 0)
        swing = np.abs(chances[:, :, 0] - chances[:, :, 1])
        swing[..., 0] *= PLAYOFFS_WEIGHT
        chosen = np.where(is_settled.all(axis=2) & (swing == 0), -1, swing).argmax(axis=2)
        for row, game in enumerate(self.start.fixtures.game[self.fixtures].tolist()):
            sides = zip(
                chosen[row], chances[row].mT.tolist(), is_settled[row].mT.tolist(), strict=True
            )
            yield game, [Stake(own[0], names[n], own[n], settled[n]) for n, own, settled in sides]

    def _names(self) -> list[str]:
        play_in = self.start.field.rules.play_in
        direct = min((game.seeds[0] - 1 for game in play_in), default=0)
        special = {direct: "avoiding the play-in", 0: "playoffs", 1: "the top seed"}
        return [special.get(n, f"a top-{n} seed") for n in range(self.last_seed + bool(play_in))]

    def _chances(self, counts: Ints, tally: Tally, runs: int) -> Floats:
        """First of the playoffs, and then at n of seed n or better."""
        seeds = _runs_by_seed(counts)[..., :-1] / runs
        from_seed = _playoffs_by_place(tally)[self.places, self.teams[..., None]]
        playoffs = (seeds * from_seed[:, :, None]).sum(axis=-1)
        is_rare = counts[:, :, 0, ..., 1:].sum(axis=(2, 3, 4)) < RARE * runs
        for row, winner in np.argwhere(is_rare).tolist():
            assumed = self._assumed()[:, row, winner]
            simulator = self.simulator.starting_from(replace(self.start, assumed=assumed))
            own = tally_runs(simulator, runs).tally
            for side, team in enumerate(self.teams[row]):
                result = int(side != winner)
                seeds[row, side, result] = own.places[self.places[row, side], team] / runs
                playoffs[row, side, result] = own.rounds[0, team] / runs
        return np.concatenate([playoffs[..., None], seeds.cumsum(axis=-1)], axis=-1)

    def _are_settled(self) -> Bools:
        """Like `_chances`."""
        field, table, fixtures = self.start.field, self.start.table, self.start.fixtures
        assumed = self._assumed().reshape(len(fixtures.game), -1)
        case = 2 * np.arange(len(self.teams))[:, None, None] + ~_HOME_WINS
        best, worst = (
            bound[self.teams[..., None], case, None]
            for bound in seed_bounds(field, table, fixtures, assumed)
        )
        seed, graph = np.arange(1, self.last_seed + 1), field.graph
        may_take = (best <= seed) & (seed <= worst)
        can_make, can_miss = (
            np.array([not graph.leads_to[place].isdisjoint(slots) for place in range(len(field))])
            for slots in (graph.entrants[0], graph.eliminated[0])
        )
        may_make, may_miss = (
            (may_take & can[self.places[:, :, None]]).any(axis=-1, keepdims=True)
            for can in (can_make, can_miss)
        )
        is_decided = may_make != (may_miss | (worst > self.last_seed))
        return np.concatenate([is_decided, (worst <= seed) | (best > seed)], axis=-1)

    def _assumed(self) -> Ints:
        """As the starting point's, by fixture, then by game and the side that wins it."""
        assumed = np.tile(self.start.assumed[:, None, None], (1, *self.teams.shape))
        assumed[self.fixtures, np.arange(len(self.teams))] = 1, -1
        return assumed

    def _share_gains(self) -> Singles:
        """By team and its halves of a win in one game: what they add to its share."""
        halves = np.tile(np.arange(WIN + 1), (len(self.start.field), 1))
        return self.start.field.share(halves, self.simulator.total, halves % WIN)


def _runs_by_seed(counts: Ints) -> Floats:
    """Share each standing's runs among the seeds, as those that had the result were shared.

    A standing that none of those had goes by record alone.
    """
    seen = counts[..., 1:]
    by_record = np.eye(seen.shape[-1])[:, None]
    shares = np.where(seen.any(axis=-1, keepdims=True), seen, by_record)
    shares /= shares.sum(axis=-1, keepdims=True)
    return np.asarray((counts.sum(axis=-1, keepdims=True) * shares).sum(axis=(-3, -2)))


def _playoffs_by_place(tally: Tally) -> Floats:
    """By place and team: its chance from there, or anyone's if no run put it there."""
    anyone = tally.qualified.sum(axis=1, keepdims=True) / tally.places[0].sum()
    own: Floats = tally.qualified / tally.places.clip(1)
    return np.where(tally.places > 0, own, anyone)


@compiled()
def _count_standings(
    teams: Ints,
    results: Results,
    gains: Singles,
    share: Singles,
    order: Shorts,
    place_seed: Shorts,
    groups: Ints,
    after: Singles,
    room: NDArray[np.uint32],
    counts: Ints,
) -> None:
    """`after` is room for two teams' shares in some runs, and `room` for standings and seeds."""
    standing, seed, most = room[0], room[1:], np.uint32(counts.shape[3] - 1)
    for first in range(0, share.shape[1], SEASONS_AT_ONCE):
        runs = min(SEASONS_AT_ONCE, share.shape[1] - first)
        for place in range(len(order)):
            for run in range(runs):
                seed[np.uint16(order[place, np.uint64(first + run)]), run] = place_seed[place]
        for case in range(4 * len(teams)):
            game, side, result = case // 4, case // 2 % 2, case % 2
            had, home_result = results[game, first:], 1 if side == result else -1
            for each in range(2):
                team = teams[game, each]
                lost, drew = gains[team, WIN * each], gains[team, 1]  # by the home side's result
                won = gains[team, WIN - WIN * each]
                wanted = won if home_result > 0 else lost
                for run in range(runs):
                    undone = won if had[run] > 0 else lost if had[run] else drew
                    after[each, run] = share[team, np.uint64(first + run)] + (wanted - undone)
                    standing[run] = 0
            team, opponent, own = teams[game, side], teams[game, 1 - side], after[side]
            for rival in range(groups[team, 0], groups[team, 1]):
                theirs = after[1 - side] if rival == opponent else share[rival, first:]
                for run in range(runs if rival != team else 0):
                    lead = theirs[run] - own[run]
                    standing[run] += _ABOVE if lead > _HAIR else lead >= -_HAIR
            found, seeds = counts[game, side, result], seed[team]
            for run in range(runs):
                above = np.uint16(min(standing[run] // _ABOVE, most))
                level = np.uint16(min(standing[run] % _ABOVE, LEVELS - 1))
                found[above, level, np.uint16(seeds[run] * (had[run] == home_result))] += 1

"""The stakes of coming regular-season games. Runs are seeded again with the other result."""

from collections.abc import Iterator, Sequence

import numpy as np

from courtrank.transforms.arrays import Bools, Ints
from courtrank.transforms.simulation.field import WIN
from courtrank.transforms.simulation.games import Results, credit
from courtrank.transforms.simulation.postseason import Finish, Postseason
from courtrank.transforms.simulation.simulator import Batch, Simulator
from courtrank.transforms.simulation.stakes import Stake
from courtrank.transforms.simulation.starting_point import seed_bounds
from courtrank.transforms.simulation.tie_steps import of_teams

# The playoffs matter more than a seed, so a seed's chance must move this many times as far.
PLAYOFFS_WEIGHT = 4
# By side (home, away) and its result (win, loss).
_RESULTS = np.array([[1, -1], [-1, 1]])


class SeasonStakes:
    """For those of some games that are fixtures. Arrays run by game, side and result."""

    def __init__(self, simulator: Simulator, games: Sequence[int]) -> None:
        self.simulator, self.start = simulator, simulator.start
        field, fixtures = self.start.field, self.start.fixtures
        self.fixtures = np.flatnonzero((fixtures.game[:, None] == games).any(axis=1))
        self.teams = np.column_stack([fixtures.home[self.fixtures], fixtures.away[self.fixtures]])
        self.last_seed = int(field.seed[field.graph.used_places].max())
        # By game, side and seed, as far as seeds lead anywhere.
        first_place = np.array([each.start for each in field.groups])[field.group]
        self.places = first_place[self.teams, None] + np.arange(self.last_seed)

    def count(self, batch: Batch, postseason: Postseason) -> Ints:
        """First the runs with the playoffs, and then at n those with seed n or better."""
        counts = np.zeros((*self.teams.shape, 2, self.last_seed + 1), np.int64)
        for game, matters in enumerate(self._runs_that_matter(batch, postseason.finish)):
            if not matters.any():
                continue
            # Picking runs out copies them, which pays only if most are left behind.
            some = batch.of_runs(matters) if matters.mean() < 0.5 else batch
            kept = np.where(some.watched[game] < 0, -1, 1).astype(np.int8)  # a draw is made a win
            for results in (kept, -kept):
                if np.array_equal(results, some.watched[game]):
                    end, own = postseason, batch.watched[game]
                else:
                    end, own = self._with(some, game, results), results
                for side, result in np.ndindex(2, 2):
                    is_counted = own == _RESULTS[side, result]
                    counts[game, side, result] += self._reached(end, game, side, is_counted)
        return counts

    def _runs_that_matter(self, batch: Batch, finish: Finish) -> Iterator[Bools]:
        """By game: in which runs one more win would bring a side up to a seed that counts."""
        if not self.fixtures.size:
            return
        field, runs = self.start.field, np.arange(batch.wins.shape[1])
        seeded = (finish.order[places[: self.last_seed]] for places in field.groups)
        cut = np.array([of_teams(finish.table.share, teams, runs).min(axis=0) for teams in seeded])
        is_near = field.share(batch.wins + WIN, finish.total, batch.drawn) >= cut[field.group]
        yield from (is_near[home] | is_near[away] for home, away in self.teams)

    def _with(self, batch: Batch, game: int, results: Results) -> Postseason:
        """The same runs with these results for one game, and all other luck as it was."""
        (home, away), had = self.teams[game, :, None], batch.watched[game]
        swing, wins, drawn = batch.swing.copy(), batch.wins.copy(), batch.drawn.copy()
        credit(home, away, self.simulator.table.pair, (results - had)[None], swing, wins)
        if not had.all():
            drawn[self.teams[game]] -= had == 0
        other = batch._replace(swing=swing, wins=wins, drawn=drawn)
        return self.simulator.postseason(other, self.simulator.finish(other))

    def _reached(self, end: Postseason, game: int, side: int, is_counted: Bools) -> Ints:
        def runs_in(slot: int) -> int:
            return int(np.count_nonzero((end.team[slot] == self.teams[game, side]) & is_counted))

        playoffs = sum(map(runs_in, self.start.field.graph.entrants[0]))
        return np.append(playoffs, np.cumsum([runs_in(p) for p in self.places[game, side]]))

    def stakes(self, counts: Ints, runs: int) -> Iterator[tuple[int, list[Stake]]]:
        """Of the playoffs and each line between two seeds, the one that the result moves most."""
        if not self.fixtures.size:
            return
        names = self._names()
        chances = counts[..., : len(names)] / runs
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

    def _are_settled(self) -> Bools:
        """Like `count`."""
        field, table, fixtures = self.start.field, self.start.table, self.start.fixtures
        assumed = self._assumed().reshape(len(fixtures.game), -1)
        case = 2 * np.arange(len(self.teams))[:, None, None] + (_RESULTS < 0)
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

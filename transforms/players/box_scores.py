"""One season's box scores as arrays, beside its games."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

import numpy as np
import polars as pl
from numpy.typing import NDArray

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.players.schemas import COUNTS
from courtrank.transforms.season import Season, digest

ON_THE_FLOOR = 5


@dataclass(frozen=True)
class BoxScores:
    """Lines in order of side and then of player. One side's lines are its sheet."""

    season: Season
    player_ids: tuple[str, ...]  # sorted
    side: Ints  # twice the game's index, plus 1 for the away team
    player: Ints  # an index into player_ids
    minutes: Floats
    counts: NDArray[np.float32]  # as COUNTS, then by line; NaN where the source does not say

    @classmethod
    def empty(cls, season: Season) -> "BoxScores":
        index = np.empty(0, np.int64)
        return cls(season, (), index, index, np.empty(0), np.empty((len(COUNTS), 0), np.float32))

    @cached_property
    def side_team(self) -> Ints:
        return np.column_stack([self.season.home, self.season.away]).ravel()

    @cached_property
    def side_row(self) -> Ints:
        """By side: the index of the first snapshot that knows of its game."""
        return np.repeat(self.season.day - self.season.days[0], 2)

    @cached_property
    def margin(self) -> Floats:
        """By side; 0 where it is not known."""
        return np.outer(np.nan_to_num(self.season.margin), [1.0, -1.0]).ravel()

    @cached_property
    def row(self) -> Ints:
        """By line."""
        return self.side_row[self.side]

    @cached_property
    def game_length(self) -> Floats:
        """By side, in minutes; 0 where it has no sheet."""
        return self.by_side(self.minutes) / ON_THE_FLOOR

    @cached_property
    def has_sheet(self) -> Bools:
        """By side."""
        return self.game_length > 0

    @cached_property
    def known_counts(self) -> NDArray[np.float32]:
        return np.where(np.isnan(self.counts), 0, self.counts)

    @cached_property
    def side_counts(self) -> Floats:
        """As COUNTS, then by side: its total, or NaN where none who played has the count."""
        is_given = ~np.isnan(self.counts) & (self.minutes > 0)
        totals, given = (
            np.array([*map(self.by_side, each)]) for each in (self.known_counts, is_given)
        )
        return np.where(given > 0, totals, np.nan)

    @cached_property
    def share(self) -> Floats:
        """By line: the share of the game that the player was on the floor."""
        share: Floats = self.minutes / self.game_length[self.side]
        return share

    def by_side(self, values: Floats) -> Floats:
        return np.bincount(self.side, values, len(self.side_team)).astype(np.float64)

    @cached_property
    def digests(self) -> list[bytes]:
        """By snapshot day: a hash of every line through that day."""
        teams, players = (
            np.array([int.from_bytes(digest(name.encode())[:6]) for name in names], float)
            for names in (self.season.codes, self.player_ids)
        )
        row, team = self.row, self.side_team[self.side]
        lines = np.column_stack([row, teams[team], players[self.player], self.minutes])
        counts = np.fmax(self.counts.T, -(2**15)).astype("<i2", order="C")
        ends = np.searchsorted(row, np.arange(len(self.season.days)), "right").tolist()
        running, digests = blake2b(digest_size=12), []
        for start, end in zip([0, *ends], ends, strict=False):
            running.update(lines[start:end].astype("<f8").tobytes() + counts[start:end].tobytes())
            digests.append(running.digest())
        return digests


def build_box_scores(lines: pl.DataFrame, seasons: Mapping[int, Season]) -> dict[int, BoxScores]:
    """Each season that has a sheet for one of its results, from a BOX_SCORES frame."""
    if lines.is_empty() or not seasons:
        return {}
    sides = pl.concat(map(_sides, seasons.values()))
    lines = lines.select("game_id", "team", "player_id", "minutes", *COUNTS)
    placed = lines.join(sides, on=["game_id", "team"]).drop("game_id", "team")
    placed = placed.filter(pl.col("minutes").sum().over("season", "side") > 0)
    parts = {rows["season"][0]: rows for rows in placed.partition_by("season")}
    return {year: _arrays(seasons[year], parts[year]) for year in sorted(parts)}


def _sides(season: Season) -> pl.DataFrame:
    side = np.flatnonzero(season.is_played.repeat(2))
    return pl.DataFrame(
        {
            "season": np.full(len(side), season.year),
            "game_id": season.game_id.gather(side // 2),
            "team": pl.Series(season.codes).gather(BoxScores.empty(season).side_team[side]),
            "side": side,
        }
    )


def _arrays(season: Season, lines: pl.DataFrame) -> BoxScores:
    ids = lines["player_id"].unique().sort()
    player = pl.col("player_id").cast(pl.Enum(ids)).to_physical().cast(pl.Int64)
    lines = lines.with_columns(player=player).sort("side", "player")
    side, players, minutes = (lines[n].to_numpy().copy() for n in ("side", "player", "minutes"))
    counts = lines.select(pl.col(COUNTS).cast(pl.Float32)).to_numpy().T
    return BoxScores(season, tuple(ids), side, players, minutes, counts)

"""The settings under [models.roster] that concern players. docs/players.md explains each."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from courtrank.transforms.players.schemas import COUNTS

Weight = Annotated[float, Meta(ge=-50, le=50)]
Share = Annotated[float, Meta(ge=0, le=1)]
Length = Annotated[float, Meta(ge=0.01, le=10_000)]
# What one of each count in a box score is worth, in points. One that is left out is worth nothing.
Weights = dict[Literal[COUNTS], Weight]  # type: ignore[valid-type]


class Values(Struct, frozen=True, forbid_unknown_fields=True):
    decay: Share  # by game played
    carry_over: Share
    prior_games: Length
    seen: Weight
    minutes: Weight
    depth: Weight
    counts: Weights


class Moves(Struct, frozen=True, forbid_unknown_fields=True):
    replacement: Weight  # points a game below an average player
    points_per_win: Length


class Chances(Struct, frozen=True, forbid_unknown_fields=True):
    """Terms in the log-odds of playing in the next game, then how absent players come back."""

    base: Weight
    usual: Weight
    recent: Weight
    opener: Weight
    cut_short: Weight
    missed: Weight
    missed_more: Weight
    listed: Weight
    listed_usual: Weight
    unseen: Weight
    back: Share
    back_unseen: Share
    back_days: Length
    back_days_per_game: Length

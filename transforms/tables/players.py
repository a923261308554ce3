"""The players' ratings that the warehouse stores for one season."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from courtrank.transforms.players.box_scores import ON_THE_FLOOR
from courtrank.transforms.players.careers import NO_TEAM
from courtrank.transforms.players.rosters import Rosters
from courtrank.transforms.schemas import conform

# There are many of these rows, and short numbers compress well.
DECIMALS = 4
_NUMBERS = "value", "minutes", "usual_minutes", "p_plays"


def player_rows(by_model: Mapping[str, Rosters], model_type: pl.DataType) -> pl.DataFrame:
    """One row for each model, day and player on a team."""
    keys = {"season": pl.Int32(), "model": model_type, "as_of": pl.Date()}
    texts = dict.fromkeys(["player_id", "team"], pl.String())
    schema = pl.Schema(keys | texts | dict.fromkeys(_NUMBERS, pl.Float64()))
    frames = (
        _rows(rosters).with_columns(season=rosters.season.year, model=pl.lit(name, model_type))
        for name, rosters in by_model.items()
    )
    return pl.concat([schema.to_frame(), *(conform(frame, schema) for frame in frames)])


def _rows(rosters: Rosters) -> pl.DataFrame:
    """A value is stored against that of the day's average minute."""
    season, days = rosters.season, rosters.days
    next_days = list(enumerate((season.days + 1).tolist()))
    chance = np.array([rosters.chance(*each) for each in next_days])
    shares = np.array([rosters.shares(*each) for each in next_days])
    level = (shares * days.value).sum(axis=1) / shares.sum(axis=1).clip(ON_THE_FLOOR)
    row, player = cells = np.nonzero(days.team != NO_TEAM)
    length = rosters.game_length[row]
    numbers = (
        days.value[cells] - level[row],
        shares[cells] * length,
        days.usual[cells] * length,
        chance[cells],
    )
    return pl.DataFrame(
        {
            "as_of": season.days[row].astype(np.int32),
            "player_id": pl.Series(rosters.player_ids, dtype=pl.String).gather(player),
            "team": pl.Series(season.codes).gather(days.team[cells]),
            **{name: v.round(DECIMALS) + 0.0 for name, v in zip(_NUMBERS, numbers, strict=True)},
        }
    )

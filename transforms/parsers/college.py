"""What ESPN's college schedules say beside each game, whether they are fetched or imported."""

import polars as pl

from courtrank.transforms.schemas import SIDES

COLUMNS = (
    *("groups_name", "conference_competition", "type_abbreviation", "tournament_id"),
    *(f"{side}_{part}" for side in SIDES for part in ("id", "conference_id", "current_rank")),
)
_NATIONAL_TOURNAMENT = 22
_UNRANKED = 99

has_seed = pl.any_horizontal(pl.col("home_seed", "away_seed").is_not_null())


def college_facts(text: pl.DataFrame) -> pl.DataFrame:
    """The teams' ids and the COLLEGE_FACTS, from the COLUMNS as text."""

    def number(name: str) -> pl.Expr:
        value = pl.col(name).cast(pl.Float64, strict=False).cast(pl.Int32, strict=False)
        return pl.when(value > 0).then(value)

    facts = dict[str, pl.Expr]()
    for side in SIDES:
        team, rank = number(f"{side}_id"), number(f"{side}_current_rank")
        is_seeded = (number("tournament_id") == _NATIONAL_TOURNAMENT) & (rank < _UNRANKED)
        facts |= {
            f"{side}_id": team.cast(pl.String),
            f"{side}_conference_id": number(f"{side}_conference_id").cast(pl.String),
            f"{side}_seed": pl.when(is_seeded & team.is_not_null()).then(rank),
        }
    # ESPN marks no game as a conference's if it has lost track of one of the teams' conference.
    is_placed = pl.all_horizontal(number(f"{side}_conference_id").is_not_null() for side in SIDES)
    is_denied = pl.col("conference_competition").str.contains(r"(?i)^(false|f|0|0\.0)$")
    return text.select(
        **facts,
        conference=pl.col("groups_name").replace(["", "NA"], None),
        is_non_conference=(pl.col("type_abbreviation") == "TRNMNT") | (is_placed & is_denied),
    )

"""What providers and files call each game and team, so that other data can be joined to ours."""

import polars as pl

from courtrank.transforms.games.settle import game_id
from courtrank.transforms.league import League
from courtrank.transforms.schemas import SIDES


def game_ids(identified: pl.DataFrame, games: pl.DataFrame, league: League) -> pl.DataFrame:
    """One id for each game and provider: a scrape's, or else the latest import's."""
    listed = identified.filter(~pl.col("is_withdrawn")).drop_nulls("provider_id")
    listed = listed.sort("last_import", "provider_id", nulls_last=True)
    ids = listed.select("provider", "provider_id", game_id=game_id(league))
    ids = ids.unique(["game_id", "provider"], keep="last")
    return games.select("season", "game_id").join(ids, "game_id")


def team_aliases(identified: pl.DataFrame, games: pl.DataFrame, league: League) -> pl.DataFrame:
    """A spelling that means two teams in a season is left out, unless it is the code of one."""
    listed = identified.filter(~pl.col("is_withdrawn"))
    spelled = (
        listed.select("season", alias=f"{side}_{part}", team=side).unique()
        for side in SIDES
        for part in ("typed", "name", "id")
    )
    playing = pl.concat(games.select("season", team=side) for side in SIDES).unique()
    codes = playing.select("season", alias="team", team="team")
    rows = [
        (year, spelling, team.code)
        for year in playing["season"].unique()
        for team in league.teams_in(year).values()
        for spelling in (team.name, *team.aliases)
    ]
    others = pl.concat([pl.DataFrame(rows, codes.schema, orient="row"), *spelled]).drop_nulls()
    others = others.unique().join(playing, ["season", "team"], "semi")
    others = others.unique(["season", "alias"], keep="none")
    return pl.concat([codes, others.join(codes, ["season", "alias"], "anti")])

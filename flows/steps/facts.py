"""A quick hash of all that a season's fingerprint can depend on, which spares working that out."""

from collections.abc import Mapping

import msgspec
import polars as pl

from courtrank.flows.steps.side_tables import season_hashes
from courtrank.reading.history import History
from courtrank.transforms.models.registry import MODELS
from courtrank.transforms.season import digest
from courtrank.transforms.tables.hashes import REVISION
from courtrank.version import VERSION

FACTS = "store.season_facts"


def facts_so_far(history: History, games_hashes: Mapping[int, int]) -> pl.DataFrame:
    """By season: a hash of the code, the config, and the facts of that season and earlier ones."""
    models = {m.name: (m.revision, m.settings(history.league)) for m in MODELS.values()}
    running = _hash(VERSION, REVISION, models, history.league, history.absences)
    lines, rows = season_hashes(history.lines.drop("name", strict=False)), []
    for year, season in history.seasons.items():
        teams = season.teams, season.is_member.tolist(), season.is_expected.tolist()
        moves = history.moves.get(year)
        running = _hash(running, games_hashes[year], teams, lines.get(year), moves)
        rows.append((year, running))
    return pl.DataFrame(rows, {"season": pl.Int32, "facts_hash": pl.String}, orient="row")


def _hash(*facts: object) -> str:
    plain = msgspec.to_builtins(facts, str_keys=True)
    return digest(msgspec.json.encode(plain, order="sorted")).hex()

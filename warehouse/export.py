"""Copy tables out to files."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

from courtrank.warehouse.errors import WarehouseError
from courtrank.warehouse.reader import Reader
from courtrank.warehouse.schema import glossary
from courtrank.warehouse.statements import literal, statement

# The columns that say when a row was written.
_STAMPS = "created_at", "seen_at", "checked_at", "imported_at", "fetched_at", "started_at"
# For a table with none: where its rows' versions are, their time, and what identifies one.
_DATE = "league", "season", "as_of", "model", "version"
_VERSIONS = {
    **dict.fromkeys(["ratings", "season_ratings"], ("store.snapshots", "created_at", _DATE)),
    **dict.fromkeys(
        ["odds", "seed_odds", "round_odds", "series_odds", "stakes"],
        ("store.odds_snapshots", "created_at", _DATE),
    ),
    **dict.fromkeys(
        ["games", "results", "postponements"], ("store.game_news", "seen_at", ("game_id",))
    ),
    "predictions": ("store.prediction_versions", "created_at", ("game_id", "model", "as_of")),
}


def public_tables(reader: Reader, asked: Sequence[str], since: datetime | None) -> list[str]:
    """With none asked for, all of them, or all that can tell what is new."""
    public = [name for name in glossary()["relations"] if "." not in name]
    names = [name.lower() for name in asked]
    if unknown := [name for name in names if name not in public]:
        raise WarehouseError(f"There is no table {unknown[0]!r}. Choose from {', '.join(public)}.")
    if since is None:
        return names or public
    dated = [name for name in public if _is_new(name, reader.connection.table(name).columns)]
    if undated := [name for name in names if name not in dated]:
        raise WarehouseError(
            f"{undated[0]} does not record when its rows were written. With --since, choose from "
            f"{', '.join(dated)}."
        )
    return names or dated


def export_table(
    reader: Reader,
    table: str,
    path: Path,
    keep: Mapping[str, object],
    since: datetime | None,
    csv_formula_starts: Sequence[str] | None,
) -> int:
    """Parquet, or CSV with a quote before text that a spreadsheet would run. Gives the rows."""
    relation = reader.connection.table(table)
    columns = []
    for name, kind in zip(relation.columns, relation.types, strict=True):
        is_guarded = csv_formula_starts and str(kind) == "VARCHAR"
        guard = statement("export.inert_text") if is_guarded else '"{column}"'
        columns.append(
            guard.format(column=name, starts=", ".join(map(literal, csv_formula_starts or ())))
        )
    filters = {name: value for name, value in keep.items() if value and name in relation.columns}
    conditions = [f"{name} = ${name}" for name in filters]
    if since:
        conditions.append(_is_new(table, relation.columns))
        filters["since"] = since
    query = statement("export.copy").format(
        columns=", ".join(columns),
        table=table,
        filters=" AND ".join(["true", *conditions]),
        path=literal(path.absolute()),
        format="csv" if csv_formula_starts else "parquet",
    )
    rows: int = reader.connection.execute(query, filters).fetchall()[0][0]
    return rows


def _is_new(table: str, columns: Sequence[str]) -> str:
    """A condition on the table's rows; empty if it has no way to tell."""
    if table in _VERSIONS:
        versions, stamp, key = _VERSIONS[table]
        same_key = " AND ".join(f"v.{name} = {table}.{name}" for name in key)
        return statement("export.has_new_version").format(
            versions=versions, stamp=stamp, same_key=same_key
        )
    return next((f"{stamp} > $since" for stamp in _STAMPS if stamp in columns), "")

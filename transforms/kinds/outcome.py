"""Say what became of an import's rows, or refuse the import."""

import polars as pl

from courtrank.transforms.errors import InputError, bulleted
from courtrank.transforms.kinds.kind import Kind
from courtrank.transforms.kinds.known import AWAITED, NO_GAME
from courtrank.transforms.wording import counted, season_ranges

MOST_EXAMPLES = 3
# Beyond both of these, rows that match no game are a fault of the whole file.
MOST_UNMATCHED, MOST_UNMATCHED_SHARE = 5, 0.1

_is_used = pl.col("left_out").is_null()


def describe_import(
    kind: Kind, settled: pl.DataFrame, number: int, file_name: str, *, force: bool
) -> list[str]:
    """`settled` has the rows of all the kind's imports, and `number` names one."""
    rows = settled.filter(import_number=number)
    review = kind.review(rows)
    # The rest needs few columns, and box scores have many.
    needed = {"import_number", "season", "row", "problem", "left_out", "detail", *kind.replaces}
    settled, rows = (each.select(sorted(needed & {*each.columns})) for each in (settled, rows))
    if problems := _distinct_lines(rows, "problem"):
        raise InputError(
            f"{file_name}: nothing was loaded, because of these rows:{bulleted(problems)}\n"
            "Correct the file, or add a team's spelling to its `aliases` (docs/configuration.md)."
        )
    used = rows.filter(_is_used)
    doubts = bulleted([*(_too_many_unmatched(rows) or _nothing_counts(rows)), *review.doubts])
    if doubts and not force:
        raise InputError(
            f"{file_name}: nothing was loaded, because it is hard to believe:{doubts}\n"
            "Correct the file or its flags. If it is right as it is, pass --force."
        )
    seasons = season_ranges(used["season"].unique())
    lines = [f"{file_name}: {counted(len(used), kind.noun)} in {seasons}."]
    for (reason,), left in rows.filter(~_is_used).group_by("left_out", maintain_order=True):
        examples = bulleted(_distinct_lines(left, "detail"), MOST_EXAMPLES)
        lines.append(f"Left out {counted(len(left), 'row')} {reason}{':' if examples else '.'}")
        lines[-1] += examples
    earlier = settled.filter(_is_used, pl.col("import_number") < number)
    earlier = earlier.filter(pl.col("import_number") == pl.max("import_number").over(kind.replaces))
    if replaced := len(earlier.join(used, list(kind.replaces), "semi")):
        lines.append(f"It replaces {counted(replaced, kind.noun)} that came before it.")
    return [*lines, *review.notes, *[f"Forced in despite:{doubts}"] * bool(doubts)]


def _too_many_unmatched(rows: pl.DataFrame) -> list[str]:
    unmatched, used = rows.filter(left_out=NO_GAME), len(rows.filter(_is_used))
    most = max(MOST_UNMATCHED, MOST_UNMATCHED_SHARE * (used + len(unmatched))) if used else 0
    if len(unmatched) <= most:
        return []
    return [
        f"no game matches {len(unmatched):,} of its {len(rows):,} rows, such as "
        f"{_distinct_lines(unmatched, 'detail')[0].rstrip('.')}. Check --league and --date-order, "
        "and name the zone of its times with --time-zone."
    ]


def _nothing_counts(rows: pl.DataFrame) -> list[str]:
    if len(rows.filter(_is_used | (pl.col("left_out") == AWAITED))):
        return []
    first = rows.head(1)
    return [f"every row is left out, the first {first['left_out'][0]} ({first['detail'][0]})"]


def _distinct_lines(rows: pl.DataFrame, column: str) -> list[str]:
    rows = rows.drop_nulls(column).unique(column, keep="first", maintain_order=True)
    line = pl.format("row {}: {}", "row", column) if "row" in rows else pl.col(column)
    return rows.select(line).to_series().to_list()

"""Print rows as a table, Markdown, CSV or JSON, with users' text kept as text in each."""

import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any
from unicodedata import combining, east_asian_width

Row = Mapping[str, Any]
Layout = Mapping[str, str | Callable[[Row], str]]  # by heading: a column's name, or its text

# A terminal would obey these.
_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160))}
_CONTROLS_BUT_NEWLINE = _CONTROLS | {ord("\n"): "\n"}
_JSON_CONTROLS = {code: f"\\u{code:04x}" for code in _CONTROLS}
# A spreadsheet would take a cell that starts with one of these for a formula.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# These have every column in full, where a table or Markdown has a layout.
DATA_FORMATS = ("csv", "json")
# What Markdown would take for markup, a cell's end or a link. Within a word, _ is plain.
_MARKUP = re.compile(r"[\\`*\[\]|~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE)
_HTML = re.compile(r"<(?!\d)|&(?=#?\w+;)")


def printable(text: str) -> str:
    return text.translate(_CONTROLS_BUT_NEWLINE)


def say(message: str) -> None:
    """Everything that is not data goes to standard error."""
    print(printable(message), file=sys.stderr)


def show(
    columns: Sequence[str], rows: Iterable[Sequence[Any]], form: str, layout: Layout | None = None
) -> None:
    """CSV and JSON carry every column in full. A table shows the layout's, rounded for reading."""
    if form == "csv":
        import csv

        writer = csv.writer(sys.stdout, lineterminator="\n")
        cell = _shown if sys.stdout.isatty() else _inert
        writer.writerow(map(cell, columns))
        writer.writerows(map(cell, row) for row in rows)
    elif form == "json":
        repeats = [columns[:place].count(name) for place, name in enumerate(columns)]
        keys = [f"{name}_{n}" if n else name for name, n in zip(columns, repeats, strict=True)]
        print_json([dict(zip(keys, row, strict=True)) for row in rows])
    elif layout is None:
        print_table(columns, [[_plain(value) for value in row] for row in rows], form)
    else:
        named = (dict(zip(columns, row, strict=True)) for row in rows)
        cells = [
            [c(row) if callable(c) else _plain(row[c]) for c in layout.values()] for row in named
        ]
        print_table(list(layout), cells, form)


def print_json(value: object) -> None:
    from msgspec.json import Encoder

    text = Encoder(enc_hook=str, decimal_format="number").encode(value).decode()
    print(text.translate(_JSON_CONTROLS) if sys.stdout.isatty() else text)


def print_table(
    headings: Sequence[str], rows: Sequence[Sequence[str]], form: str = "table"
) -> None:
    columns, is_markdown = [], form == "markdown"
    for heading, *cells in zip(headings, *rows, strict=True):
        texts = [text.translate(_CONTROLS) for text in (heading, *cells)]
        texts = list(map(_escaped, texts)) if is_markdown else texts
        width = max(3 * is_markdown, *map(_width, texts))
        is_numeric = not any(cell.strip("0123456789+-±.,<>%e ()") for cell in cells)
        texts.insert(1, (":" * (is_markdown and is_numeric)).rjust(width, "-"))
        padded = ((text, " " * (width - _width(text))) for text in texts)
        columns.append([pad + text if is_numeric else text + pad for text, pad in padded])
    for line in zip(*columns, strict=True):
        print(f"| {' | '.join(line)} |" if is_markdown else "  ".join(line).rstrip())


def number(column: str, spec: str) -> Callable[[Row], str]:
    return lambda row: "" if row[column] is None else format(row[column], spec)


def percent(chance: float, *, is_settled: bool = False) -> str:
    """Only a certainty is shown as 0% or 100%."""
    if is_settled:
        return f"{chance:.0%}"
    return "<0.1%" if chance < 0.001 else ">99.9%" if chance > 0.999 else f"{chance:.1%}"


def _plain(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else f"{value:.6g}" if _is_inexact(value) else str(value)


def _is_inexact(value: object) -> bool:
    return isinstance(value, float) and abs(value) < 1e5


def _inert(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if value.startswith(FORMULA_STARTS) else value
    if isinstance(value, bool):
        return str(value).lower()
    return value


def _escaped(text: str) -> str:
    text = _HTML.sub(lambda found: "&lt;" if found[0] == "<" else "&amp;", text)
    return _MARKUP.sub(r"\\\g<0>", text)


def _shown(value: object) -> object:
    """A CSV cell for a terminal. A file or a pipe gets the text as it is."""
    cell = _inert(value)
    return cell.translate(_CONTROLS) if isinstance(cell, str) else cell


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)

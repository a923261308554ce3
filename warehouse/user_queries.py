"""Let a user's SQL read anything, their own files included, and write nothing.

DuckDB's switches cover the warehouse, settings, extensions, secrets and temporary files. It has no
switch that lets files be read but not written, so its parse tree must also hold only reading parts.
"""

import re
from itertools import pairwise

import duckdb

from courtrank.warehouse.errors import WarehouseError
from courtrank.warehouse.reader import Reader
from courtrank.warehouse.statements import statement, view_scripts

# A WITH clause can hold other statements than these, such as COPY.
_QUERY_NODES = {"SELECT_NODE", "SET_OPERATION_NODE", "CTE_NODE", "RECURSIVE_CTE_NODE"}
# Other table functions start logs, or run SQL that is given to them as text.
_READING_FUNCTION = re.compile(
    r"(read|parquet|duckdb|pragma)_\w+|glob|sniff_csv|range|generate_series|unnest|repeat(_row)?"
    r"|summary|histogram(_values)?|json_(each|tree)|pg_timezone_names|icu_calendar_names"
)
_EXPLAIN = re.compile(r"explain (analy[sz]e |\( (analy[sz]e|format) [\w ,']*\) )?")


def confine(reader: Reader, query: str) -> None:
    """Lock the reader's connection for good, and refuse the query unless it only reads."""
    reader.connection.execute(statement("user_queries.lock"))
    parts = reader.connection.extract_statements(query)
    if not parts:
        raise WarehouseError("The query is empty. Try: SELECT * FROM ratings LIMIT 5")
    for part in parts:
        tokens = _without_explain(_tokens(part.query))
        plain = _without_pivots(tokens) if part.type.name == "MULTI" else tokens
        ((is_query, types, functions),) = reader.rows(
            "user_queries.parse", query="".join(plain)
        ).rows
        if not is_query:
            raise _refusal(f"this {_word(tokens[0]).upper()} statement")
        if others := {name for name in types if str(name).endswith("_NODE")} - _QUERY_NODES:
            raise _refusal(min(others).split("_")[0])
        for name in map(str.lower, functions):
            if not _READING_FUNCTION.fullmatch(name) and _is_built_in(reader, name):
                raise _refusal(f"a table function called {name}")


def _refusal(what: str) -> WarehouseError:
    return WarehouseError(
        f"This connection is read-only and runs only queries, so it does not run {what}. See "
        "docs/cookbook.md. To save a result, use --format csv or `courtrank export`."
    )


def _is_built_in(reader: Reader, name: str) -> bool:
    """The warehouse's macros are looked for first, since listing DuckDB's functions is slow."""
    if any(f"MACRO {name}(" in script for script in view_scripts()):
        return False
    return bool(reader.rows("user_queries.built_in", function=name).rows)


def _tokens(query: str) -> list[str]:
    """By DuckDB's own lexer, each with the space and comments that follow it."""
    text = query.encode()
    starts = [start for start, kind in duckdb.tokenize(query) if kind.name != "comment"]
    return [text[start:end].decode() for start, end in pairwise([*starts, len(text)])]


def _word(token: str) -> str:
    return re.split(r"\s|--|/\*", token, maxsplit=1)[0].lower()


def _without_explain(tokens: list[str]) -> list[str]:
    """EXPLAIN ANALYZE runs the statement that it explains."""
    opening = _EXPLAIN.match("".join(f"{_word(token)} " for token in tokens))
    return tokens[opening[0].count(" ") :] if opening else tokens


def _without_pivots(tokens: list[str]) -> list[str]:
    """DuckDB gives no tree for `PIVOT t ON a USING b`. `FROM t SELECT a, b` has the same parts."""
    plain, in_pivot = [], [False]  # by depth of brackets
    for token in tokens:
        word = _word(token)
        if word == "(":
            in_pivot.append(False)
        elif word == ")":
            in_pivot.pop()
        elif word in ("pivot", "pivot_wider"):
            in_pivot[-1], token = True, " FROM "
        elif in_pivot[-1]:
            token = {"on": " SELECT ", "using": " , "}.get(word, token)
        plain.append(token)
    return plain

"""Print the tables of docs/benchmarks.md."""

import argparse
from importlib import import_module

from benchmarks import wide

RACES = ("fitting", "filtering", "simulation", "commands")


def print_table(rows: list[list[str]]) -> None:
    heading, *body = rows
    for cells in (heading, ["---"] * len(heading), *body):
        print(f"| {' | '.join(cells)} |", flush=True)
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--quick", action="store_true", help="tiny made-up inputs, to see that it runs"
    )
    parser.add_argument("--only", choices=(*RACES, "wide"))
    options = parser.parse_args()
    races = [import_module(f"benchmarks.{name}") for name in RACES if options.only in (None, name)]
    results = [
        [
            row.work,
            row.beside,
            f"{row.ours:.3g}",
            f"{row.theirs:.3g}",
            f"**{row.ratio}**",
            row.agreement,
        ]
        for module in races
        for row in module.rows(options.quick)
    ]
    if results:
        print_table([["Work", "Beside", "Ours, s", "Theirs, s", "Ratio", "Answers"], *results])
    if options.only in (None, "wide"):
        print_table(wide.table(options.quick))


main()

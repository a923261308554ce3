"""Score `dynamic` and `elo` on real seasons that came after those their parameters were fitted on.

python -m benchmarks.forecasts
"""

import polars as pl

from courtrank.transforms.models.evaluation import evaluate
from testbed.forecasts import beside_the_market, held_out, margin_coverage, total_errors
from testbed.shared import HAS_REAL_DATA, SHARED


def main() -> None:
    if not HAS_REAL_DATA:
        raise SystemExit(f"This needs the real results in {SHARED}.")
    ours = held_out("nba", range(2016, 2024))
    print(
        "Totals in {:,} games: an error of {:.2f}, and the line's {:.2f}".format(
            *total_errors(ours)
        )
    )
    print(f"Margins inside their 80% range: {margin_coverage(ours):.1%}\n")
    nba = beside_the_market(ours)
    by_season = evaluate(nba, by_season=True).sort("season", "model")
    tables = {
        "NBA, 2016 to 2023, games with a closing line": evaluate(nba),
        "Their log loss by season": by_season.pivot("model", index="season", values="log_loss"),
    }
    for key in ("nba", "wnba"):
        tables[f"{key}, 2024"] = evaluate(held_out(key, [2024]))
    with pl.Config(float_precision=4, tbl_cols=-1, tbl_width_chars=140, tbl_formatting="MARKDOWN"):
        pl.Config.set_tbl_hide_column_data_types().set_tbl_hide_dataframe_shape()
        for title, table in tables.items():
            print(f"{title}\n\n{table}\n")


if __name__ == "__main__":
    main()

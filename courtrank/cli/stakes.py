"""The columns in which `predict` shows what is at stake."""

from functools import partial

from courtrank.cli.output import Layout, Row, percent


def _stake(side: str, row: Row) -> str:
    if row[f"{side}_stake"] is None:
        return ""
    win, loss = (
        percent(row[f"{side}_stake_if_{result}"], is_settled=row[f"is_{side}_{result}_settled"])
        for result in ("win", "loss")
    )
    if win == loss == "100%":
        return "clinched"
    return "eliminated" if win == loss == "0%" else f"{row[f'{side}_stake']}: {win} / {loss}"


STAKES: Layout = {f"{side} stakes: win / loss": partial(_stake, side) for side in ("home", "away")}

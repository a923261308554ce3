"""Columns of decimal numbers, under either mark for decimals."""

import math
import re
from collections.abc import Callable, Iterable

from courtrank.transforms.parsers.files import values
from courtrank.transforms.parsers.files.problems import shown

_in_doubt = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}").fullmatch


def number_reader(name: str, texts: Iterable[str]) -> Callable[[str], float | None]:
    """One decimal mark holds for a whole column, as shown by the numbers that leave no doubt."""
    clear = (text for text in map(values.plain, texts) if not _in_doubt(text))
    marks = {last[1] for text in clear if (last := re.search(r"([.,])\d+(e.*)?$", text))}

    def read(text: str) -> float | None:
        if values.is_blank(text):
            return None
        digits = re.sub(r"^\((.*)\)$", r"-\1", values.plain(text)).replace("–", "-")
        if _in_doubt(digits) and "," in digits and len(marks) != 1:
            raise ValueError(f"the comma in {shown(text)} could mark decimals or thousands")
        grouping = "." if marks == {","} else "," if marks == {"."} else ""
        digits = re.sub(rf"(?<=\d)[ '’{grouping}](?=\d{{3}}(?!\d))", "", digits)
        value = values.number(digits)
        if value is None or not math.isfinite(value):
            raise ValueError(f"the {name} {shown(text)} is not a number")
        return value

    return read

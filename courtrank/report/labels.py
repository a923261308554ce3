"""Short names for narrow places, which still tell the teams apart."""

from collections import Counter

LONGEST = 24
_HEAD = 11


def short_labels(codes: list[str]) -> dict[str, str]:
    """A long name keeps its two ends or, where those are shared, the part that is its own."""
    labels = {code: _cut(code, len(code)) for code in codes}
    for shared in _repeated(labels):
        alike = [code for code in codes if labels[code] == shared]
        first = alike[0]
        start = max(n for n in _word_starts(first) if all(c.startswith(first[:n]) for c in alike))
        labels |= {code: _cut(code, start) for code in alike}
    for shared in _repeated(labels):
        alike = [code for code in codes if labels[code] == shared]
        labels |= {code: f"{shared} ({number})" for number, code in enumerate(alike, 1)}
    return labels


def _cut(name: str, start: int) -> str:
    if len(name) <= LONGEST:
        return name
    room = LONGEST - _HEAD - 1
    if start >= len(name) - room:  # the end, in whole words if it has any
        start = min(start, name.find(" ", len(name) - room - 1) + 1 or len(name) - room)
    part = name[start : start + room].strip()
    return f"{name[:_HEAD].rstrip()}…{part}" + "…" * (start + room < len(name))


def _word_starts(name: str) -> list[int]:
    return [0, *(place + 1 for place, letter in enumerate(name) if letter == " ")]


def _repeated(labels: dict[str, str]) -> list[str]:
    return [label for label, count in Counter(labels.values()).items() if count > 1]

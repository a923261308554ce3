"""Which column is which: a header row matched against the names that people use."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product

from courtrank.transforms.errors import InputError

# Units, R's number for a repeat, or the word that flattening doubles in homeTeam_teamName.
_DECORATION = re.compile(r"(?i)\([^()]*\)|\[[^][]*\]|\.\.\.\d+$|team(?=[._ ]team)")

Names = Mapping[str, Sequence[str]]  # our name -> its headers, in groups from best to last resort
Matches = dict[str, list[int]]  # our name -> the positions that have an equal claim to it


def key(text: str) -> str:
    """Letters and digits only, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def compounds(firsts: str, seconds: str) -> str:
    """Each word of one list joined to each of the other, both ways round."""
    return " ".join(f"{a}{b} {b}{a}" for a, b in product(firsts.split(), seconds.split()))


class Vocabulary:
    def __init__(self, names: Names, columns: Mapping[str, str]) -> None:
        self.known = {key(name): (name, 0) for name in names}  # by key: our name, and its rank
        for name, groups in names.items():
            self.known |= {h: (name, rank) for rank, g in enumerate(groups) for h in g.split()}
        if unknown := [typed for typed in columns if key(typed) not in self.known]:
            raise InputError(f"--column {unknown[0]}=... is not one of: {', '.join(names)}.")
        self.chosen = {self.known[key(ours)][0]: theirs.strip() for ours, theirs in columns.items()}
        for name, theirs in self.chosen.items():
            if theirs and not re.fullmatch(r"#\d+", theirs):  # = marks the very text
                self.known |= {key(theirs) or theirs: (name, -1), f"={theirs}": (name, -2)}

    def lookup(self, header: str) -> tuple[str, int] | None:
        spellings = [f"={header}", key(header) or header, key(_DECORATION.sub("", header))]
        spellings += [key(header.replace("%", "pct"))] if "%" in header else []
        return next(filter(None, map(self.known.get, spellings)), None)

    def is_header(self, text: str) -> bool:
        return self.lookup(text) is not None

    def match(self, header: Sequence[str]) -> Matches:
        claims: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        numbered = {theirs: (name, -1) for name, theirs in self.chosen.items()}
        for position, text in enumerate(header):
            name, rank = numbered.get(f"#{position + 1}") or self.lookup(text) or ("", 0)
            if name and (rank < 0 or name not in self.chosen):
                claims[name][rank].append(position)
        return {name: ranks[min(ranks)] for name, ranks in claims.items()}

    def unmatched(self, matches: Matches) -> list[str]:
        """The headers that --column names and that the row lacks."""
        return [theirs for name, theirs in self.chosen.items() if theirs and name not in matches]

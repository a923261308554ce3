"""Every kind of file but games, in the order in which they are settled."""

from courtrank.transforms.kinds import (
    absences,
    box_scores,
    brackets,
    forecasts,
    members,
    roster_moves,
)
from courtrank.transforms.kinds.kind import Kind

_MODULES = [members, roster_moves, brackets, forecasts, box_scores, absences]
KINDS: dict[str, Kind] = {module.KIND.name: module.KIND for module in _MODULES}

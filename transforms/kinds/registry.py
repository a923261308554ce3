"""Every kind of file but games, in the order in which they are settled."""

from courtrank.transforms.kinds import absences, box_scores, brackets, forecasts, roster_moves

_KINDS = [roster_moves.KIND, brackets.KIND, forecasts.KIND, box_scores.KIND, absences.KIND]
KINDS = {kind.name: kind for kind in _KINDS}

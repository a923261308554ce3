"""Every kind of file but games, in the order in which they are settled."""

from courtrank.transforms.kinds import brackets, forecasts, roster_moves

KINDS = {kind.name: kind for kind in (roster_moves.KIND, brackets.KIND, forecasts.KIND)}

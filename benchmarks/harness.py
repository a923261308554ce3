"""Time ours beside a peer in one run, and report the ratio."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    work: str
    beside: str
    ours: float  # seconds
    theirs: float
    agreement: str = ""  # how closely the answers matched
    is_floor: bool = False  # `beside` is a lower limit on the time, not a rival

    @property
    def ratio(self) -> str:
        if self.is_floor:
            return f"{self.ours / self.theirs:.2f}x its time"
        return f"{self.theirs / self.ours:.1f}x faster"


def race(
    *contestants: Callable[[], object],
    rounds: int = 3,
    clock: Callable[[], float] = time.perf_counter,
) -> list[float]:
    """Each contestant's best time. They take turns, so that a busy spell hits them all."""
    best = [float("inf")] * len(contestants)
    for _ in range(rounds):
        for lane, contestant in enumerate(contestants):
            start = clock()
            contestant()
            best[lane] = min(best[lane], clock() - start)
    return best

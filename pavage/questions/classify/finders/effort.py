"""How much each round of a search may spend on one step."""

from __future__ import annotations

from typing import NamedTuple


class Effort(NamedTuple):
    conflicts: int  # for one call of the SAT solver, and nodes for one search of corners
    states: int  # that a scan may hold
    depth: int  # of the deepest rim that is scanned
    misses: int  # boards left open, after which the round ends
    seconds: float | None  # for `solve`, `prove` or a scan; None leaves it all to the SAT solver
    window: int = 6  # the side of the square in which one corner must lead to another


# The first round settles most pieces within seconds, and does the same on any machine.
EFFORTS = (
    Effort(5_000, 20_000, 3, 12, None),
    Effort(30_000, 150_000, 6, 30, 1, 8),
    Effort(100_000, 400_000, 8, 30, 4, 10),
    Effort(300_000, 1_000_000, 10, 30, 16, 12),
    Effort(3_000_000, 2_000_000, 12, 30, 100, 14),
)

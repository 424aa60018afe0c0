"""A depth-first search that can start below any options, pause, and hand over part of its work."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pavage.arrays import Floats, Ints
from pavage.jit import helper

Records = NDArray[Any]

SECONDS_PER_WORK = 5e-9  # roughly; each compiled search counts its work in this unit
MOST_SOLUTIONS = 2**61  # counts stick here, short of overflowing

# The fields that every compiled search keeps, for each depth and for the whole.
NODE = [
    ("next", "i8"),  # the branches `next:end` on the stack are still to be tried
    ("end", "i8"),
    ("option", "i8"),  # the one being tried
    ("solutions", "i8"),  # found below so far
]
STATUS = [
    ("depth", "i8"),  # -1 once the search is over
    ("top", "i8"),  # the depth at which the given options end and the search begins
    ("nodes", "i8"),
    ("work", "i8"),
    ("random", "i8"),
]


@helper
def uniform(statuses: Records) -> float:
    """A random number below 1, by Knuth's linear congruence."""
    status = statuses[0]
    status.random = status.random * 6364136223846793005 + 1442695040888963407
    return float((status.random >> 33) & 0xFFFFFF) / 0x1000000


class Walk:
    """For one thread. A subclass has the compiled search, and the rest of its state.

    Each node's branches follow its parent's on one stack. The root's only branch is `nothing`, an
    option that changes nothing, so that the top is a child like any other.
    """

    def __init__(self, status: Records, nodes: Records, stack: NDArray[Any], nothing: int) -> None:
        self._status = status[0]
        self._nodes = nodes
        self._stack = stack
        self._nothing = nothing

    def _reset(self, laid: Sequence[int]) -> bool:
        """Clears the subclass's state. False if these options cannot be laid together."""
        raise NotImplementedError

    def _descend(self, found: Ints, until: int) -> int:
        raise NotImplementedError

    def start(self, laid: Sequence[int] = ()) -> None:
        """Abandons any search, and begins that for the solutions which have these options."""
        root, possible = self._nodes[0], self._reset(laid)
        root["next"], root["end"], root["solutions"] = 0, 1, 0
        self._status["depth"], self._status["top"] = 0 if possible else -1, len(laid) + 1
        if possible:
            self._stack[: len(laid) + 1] = [self._nothing, *laid]

    def advance(self, work: int, most: int = 0) -> Ints:
        """Does about so much work, but stops at `most` solutions, which are rows padded with -1.

        With `most` = 0 it only counts them, which can be far quicker.
        """
        found = np.empty((most, len(self._nodes)), np.int64)
        return found[: 0 if self.finished else self._descend(found, self.work + work)]

    @property
    def finished(self) -> bool:
        return bool(self._status["depth"] < 0)

    @property
    def solutions(self) -> int:
        """Their number, once it has finished; or MOST_SOLUTIONS, if there are too many."""
        return int(self._nodes[0]["solutions"])

    @property
    def nodes(self) -> int:
        return int(self._status["nodes"])

    @property
    def work(self) -> int:
        return int(self._status["work"])

    @property
    def laid(self) -> Ints:
        """The options that lead to where the search stands."""
        return np.array(self._nodes["option"][1 : max(self._status["depth"], 0)])

    def _untried(self, depth: int) -> list[int]:
        node = self._nodes[depth]
        return list(map(int, self._stack[node["next"] : node["end"]]))

    def branches(self, laid: Sequence[int]) -> list[int] | None:
        """Options of which each solution below these has just one. None if these are a solution."""
        self.start(laid)
        self.advance(0)
        if self.finished:
            return None if self.solutions else []
        return self._untried(len(laid) + 1)

    def _widths(self) -> tuple[Ints, Floats]:
        """From the top down: each node's untried branches, and the part of the tree under one."""
        nodes = self._nodes[self._status["top"] - 1 : self._status["depth"] + 1]
        end = nodes["end"]
        return (end - nodes["next"])[1:], np.cumprod(1 / np.diff(end).clip(1), dtype=float)

    def part_left(self) -> float:
        """How much of the tree is still to be searched, if sister branches are equally large."""
        untried, part = self._widths()
        return float(untried @ part)

    def shed(self) -> tuple[list[tuple[int, ...]], float]:
        """Gives up the untried branches of the highest node with any, and keeps the one it is in.

        Returns the options that lead to each, and the part of the tree that one stands for.
        """
        untried, part = self._widths()
        if not len(open_nodes := np.flatnonzero(untried[:-1])):
            return [], 1.0
        depth = int(self._status["top"] + open_nodes[0])
        laid = self._nodes["option"][1:depth].tolist()
        shed = [(*laid, option) for option in self._untried(depth)]
        self._nodes["next"][depth] = self._nodes["end"][depth]
        self._status["top"] = depth + 1
        return shed, float(part[open_nodes[0]])

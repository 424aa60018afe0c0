"""A flat or glued board for dominoes, as three masks."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools
from pavage.geometry import Board
from pavage.spec import Spec
from pavage.spec.values import not_covered

_COVERED = {"holes", "topology", "given", "forbid", "pieces"}


class Net(NamedTuple):
    """A link joins two free cells. Those from the last row or column go through a seam."""

    masks: Bools  # by row and column: a domino may go down from here; to the right; a free cell
    twisted: tuple[bool, bool]  # the top-bottom seam, and the left-right one

    @property
    def free(self) -> Bools:
        return np.asarray(self.masks[2])

    def transposed(self) -> Net:
        return Net(self.masks[[1, 0, 2]].transpose(0, 2, 1), self.twisted[::-1])

    def trimmed(self) -> Net:
        """Without blank margins, unless a seam needs them."""
        if self.masks[0, -1].any() or self.masks[1, :, -1].any() or not self.free.any():
            return self
        rows, columns = (np.flatnonzero(self.free.any(axis=axis)) for axis in (1, 0))
        return self._replace(
            masks=self.masks[:, rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        )


def net_of(board: Board) -> Net:
    """Flattened, its masks are indexed by link, and after the links by cell."""
    links = np.zeros(2 * board.cells, bool)
    links[board.placements.links] = True
    twisted = board.spec.surface.twisted
    return Net(np.append(links, board.free).reshape(3, *board.size), (0 in twisted, 1 in twisted))


def beyond_a_net(spec: Spec, *covered: str) -> str | None:
    """Why the spec's solutions are not just the perfect matchings of its net."""
    beyond, is_alone = set(spec.features - _COVERED - set(covered)), len(spec.pieces) == 1
    for piece in spec.pieces:
        enough = piece.high is None or spec.area <= 2 * piece.high
        not_too_many = 2 * piece.low <= spec.area if is_alone else not (piece.low or spec.is_square)
        if not (piece.area == 2 and enough and not_too_many):
            beyond.add("pieces")
    return not_covered(beyond)


def beyond_kasteleyn(spec: Spec, *covered: str) -> str | None:
    """Likewise, where a lattice or a graph may stand in for the net."""
    if spec.is_square:
        return beyond_a_net(spec, *covered)
    return beyond_a_net(spec, "grid", "graph", "pieces.marks", *covered)


def beyond_a_fault_free_net(spec: Spec) -> str | None:
    """The refusal of a method that is only for fault-free dominoes."""
    return beyond_a_net(spec, "fault_free") if spec.fault_free else "is for `fault_free` boards"

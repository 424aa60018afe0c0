"""The walk over a matrix, and the two ways to order a complete search of it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pavage.arrays import Ints
from pavage.backends.methods.exact_cover.state import Indices, Matrix, Policy, new_frames, new_path
from pavage.backends.methods.exact_cover.walk import Walk
from pavage.jit.native import NativeLoop, packed

_FIRST_MEMO_ROWS = 2**12
_MEMO_GROWTH = 4
_MEMO_BYTES = 2**28
_LOG_SIZE = 2**20
_SCAN_PLENTY = 3  # a scan leaves its front only for an item with fewer options than this

_descend = NativeLoop(f"{__package__}.descent", "descend")


def fewest_first(matrix: Matrix) -> Policy:
    """The smallest tree, for distinct pieces."""
    return Policy(np.ones(len(matrix.low)), np.zeros(matrix.options + 1))


def scanning(matrix: Matrix) -> Policy:
    """From one end of the board to the other, so that the memo meets its states again."""
    return fewest_first(matrix)._replace(plenty=_SCAN_PLENTY)


class Tree(Walk):
    """What it learns below one start serves all the later ones."""

    def __init__(
        self, matrix: Matrix, policy: Policy, memory: int, seed: int = 0, logs: bool = False
    ) -> None:
        self.matrix = matrix
        self.policy = policy  # may be changed before a start
        self._frames, self._path = new_frames(matrix), new_path(matrix, _LOG_SIZE * logs)
        super().__init__(self._path.status, self._path.nodes, self._path.branches, matrix.options)
        self._status["random"] = seed % 2**63
        self._memo = np.zeros((_FIRST_MEMO_ROWS, self._path.key.shape[1] + 1), np.int64)
        self._memo_bytes = min(_MEMO_BYTES, memory)
        self._packed = packed(matrix), packed(self._frames), packed(self._path)

    def _reset(self, laid: Sequence[int]) -> bool:
        self._path.tally[:] = 0
        return self.matrix.admits(laid)

    def logged(self) -> Indices:
        """With `logs`: the item of each node since the last call. A leaf's has no option left."""
        count, self._status["logged"] = self._status["logged"], 0
        return self._path.log[:count].copy()

    def _descend(self, found: Ints, until: int) -> int:
        if room := len(self._path.log):  # each node is at least one unit of work
            until = min(until, self.work + room - int(self._status["logged"]))
        crowded = self._status["remembered"] > len(self._memo) // 2
        if crowded and _MEMO_GROWTH * self._memo.nbytes <= self._memo_bytes:
            # A row is chosen by the low bits of a hash, so one of the copies is in the right place.
            self._memo = np.tile(self._memo, (_MEMO_GROWTH, 1))
        matrix, frames, path = self._packed
        return _descend(matrix, self.policy, frames, path, self._memo, found, until)

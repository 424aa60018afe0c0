"""Motions: the permutations of cells that a bare board has, whatever its pieces and rules.

Squares, lattices and graphs each have a file that lists theirs.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from pavage.arrays import Ints
from pavage.geometry.board import Board
from pavage.geometry.tiles import Tiles


class Motions:
    """Those of one board."""

    def __init__(self, board: Board) -> None:
        self.board = board

    @cached_property
    def cells(self) -> Ints:
        """Those that move."""
        return np.flatnonzero(self.board.free)

    def __iter__(self) -> Iterator[Motion]:
        """The identity first. Some may take a free cell to a hole."""
        raise NotImplementedError

    def search(self, looks: Ints) -> None:
        """Finds any that are not listed otherwise. They keep these labels of the cells."""

    def named(self, name: Any) -> Motion:
        """What an entry under `symmetry` stands for. Raises BadInput if the board lacks it."""
        raise NotImplementedError


class Motion:
    mirrors = False

    def __init__(self, among: Motions) -> None:
        self.among, self.board = among, among.board

    @property
    def name(self) -> str:
        """As results give it."""
        raise NotImplementedError

    def image(self, cells: Ints) -> Ints:
        """Of some of the cells that move; -1 is off the board."""
        raise NotImplementedError

    @cached_property
    def cells(self) -> Ints:
        """Where each cell goes."""
        cells = np.arange(self.board.cells)
        cells[self.among.cells] = self.image(self.among.cells)
        return cells

    def windings(self, tiles: Tiles) -> Ints:
        """On a glued board: for each tile's image, what tells it from others on the same cells."""
        raise NotImplementedError

    @property
    def effect(self) -> bytes | None:
        """The same for two motions that move everything alike; None if no other can."""
        return None

"""Frames: how users name the cells of a board, which Pavage holds in an array.

A cell's *place* is its row and column in that array, from 0. Its *index* counts in reading order.
"""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.errors import BadInput
from pavage.spec.shapes import Size, write_size
from pavage.spec.values import integer, is_list, shown

if TYPE_CHECKING:
    from pavage.spec.graphs import Graph
    from pavage.spec.lattices import Lattice

Cell: TypeAlias = Any  # as users name it: a tuple of coordinates, or the name of a graph's vertex

_CHESS_NAME = re.compile(r"([a-z]{1,4})(\d{1,8})")


def written_cell(cell: Cell) -> Any:
    return list(cell) if isinstance(cell, tuple) else cell


class Frame:
    size: Size
    cell_length: int  # how many coordinates a cell has; 0 for a bare name

    def read(self, typed: Any) -> Cell:
        """Raises BadInput unless it is a cell of the board, or one of its holes."""
        raise NotImplementedError

    def index(self, cell: Cell) -> int:
        raise NotImplementedError

    def at(self, places: Ints) -> Ints:
        """Users' coordinates of places, which may lie beyond the array. Both are on a last axis."""
        raise NotImplementedError

    def places(self, coordinates: Ints) -> Ints:
        """The reverse of `at`."""
        raise NotImplementedError

    def coordinates(self, indices: Ints) -> Ints:
        """Cells as users write them, on a new last axis. A graph's vertices need no such axis."""
        places = np.empty((*indices.shape, len(self.size)), np.int32)
        for axis in range(len(self.size) - 1, 0, -1):
            indices, places[..., axis] = np.divmod(indices, self.size[axis])
        places[..., 0] = indices
        return self.at(places)

    def written(self, indices: Any) -> Any:
        """Cells as results save them, in lists nested as `indices` are."""
        return self.coordinates(np.asarray(indices, np.int64)).tolist()

    def cells(self, indices: Any) -> list[Cell]:
        written = self.written(indices)
        return list(map(tuple, written) if self.cell_length else written)

    def cell(self, index: int) -> Cell:
        return self.cells([index])[0]

    def mask(self, cells: Any) -> Bools:
        """True at these cells, in the shape of the array."""
        mask = np.zeros(self.size, bool)
        mask.flat[list(map(self.index, cells))] = True
        return mask


class SquareFrame(Frame):
    """Rows, columns and layers count from 1, from the top left. Flat boards take chess names."""

    def __init__(self, size: Size) -> None:
        self.size, self.cell_length = size, len(size)

    def chess_cell(self, letters: str, digits: str) -> Cell | None:
        column, size = 0, self.size
        for letter in letters:
            column = 26 * column + ord(letter) - ord("a") + 1
        on_board = len(size) == 2 and 1 <= int(digits) <= size[0] and column <= size[1]
        return (size[0] + 1 - int(digits), column) if on_board else None

    def read(self, typed: Any) -> Cell:
        size = self.size
        may_be_named = len(size) == 2 and isinstance(typed, str)
        if may_be_named and (name := _CHESS_NAME.fullmatch(typed.strip().lower())):
            if cell := self.chess_cell(name[1], name[2]):
                return cell
            raise BadInput(f"{typed} is off the {write_size(size)} board")
        form = "[row, column]" if len(size) == 2 else "[row, column, layer]"
        if not is_list(typed) or len(typed) != len(size):
            raise BadInput(f"{shown(typed)} is not a cell; write {form} in square brackets")
        numbers = [integer(part) for part in typed]
        if 0 in numbers:
            raise BadInput(f"{numbers} is off the board: rows and columns count from 1")
        parts = []
        for part, side in zip(numbers, size, strict=True):
            if abs(part) > side:
                board = f"the {write_size(size)} board"
                raise BadInput(f"{shown(numbers)} is off {board}; cells are {form}")
            parts.append(part if part > 0 else side + 1 + part)
        return tuple(parts)

    def index(self, cell: Cell) -> int:
        index = 0
        for part, side in zip(cell, self.size, strict=True):
            index = index * side + part - 1
        return index

    def cell(self, index: int) -> Cell:
        parts = []
        for side in reversed(self.size):
            index, part = divmod(index, side)
            parts.append(part + 1)
        return tuple(reversed(parts))

    def at(self, places: Ints) -> Ints:
        return places + 1

    def places(self, coordinates: Ints) -> Ints:
        return coordinates - 1


class LatticeFrame(Frame):
    """Cells keep the lattice's own coordinates. `corner` is its place of the array's first cell."""

    def __init__(self, lattice: Lattice, corner: tuple[int, int], outline: Bools) -> None:
        self.lattice, self.corner, self.outline = lattice, corner, outline
        self.size, self.cell_length = outline.shape, lattice.cell_length

    def _place(self, cell: Cell) -> tuple[int, int]:
        x, y, *kind = cell
        return -y - self.corner[0], self.lattice.kinds * x + sum(kind) - self.corner[1]

    def read(self, typed: Any) -> Cell:
        cell = read_lattice_cell(typed, self.lattice)
        row, column = self._place(cell)
        in_array = 0 <= row < self.size[0] and 0 <= column < self.size[1]
        if not (in_array and self.outline[row, column]):
            raise BadInput(
                f"{shown(list(cell))} is off the board; cells are {self.lattice.notation}, "
                f"such as {self.written(self.outline.argmax())}"
            )
        return cell

    def index(self, cell: Cell) -> int:
        row, column = self._place(cell)
        return row * self.size[1] + column

    def at(self, places: Ints) -> Ints:
        return self.lattice.cells(places + np.array(self.corner, np.int64))

    def places(self, coordinates: Ints) -> Ints:
        return self.lattice.places(coordinates) - np.array(self.corner, np.int64)


def read_lattice_cell(typed: Any, lattice: Lattice) -> Cell:
    if not is_list(typed) or len(typed) != lattice.cell_length:
        raise BadInput(f"{shown(typed)} is not a cell of {lattice}; write {lattice.notation}")
    cell = tuple(map(integer, typed))
    if lattice.kinds > 1 and not 0 <= cell[2] < lattice.kinds:
        kinds = " or ".join(map(str, range(lattice.kinds)))
        raise BadInput(f"{shown(list(cell))} is not a cell of {lattice}; z is {kinds}")
    return cell


class GraphFrame(Frame):
    """The array is one row, with a cell for each vertex."""

    cell_length = 0

    def __init__(self, graph: Graph) -> None:
        self.graph, self.size = graph, (1, len(graph.vertices))

    @cached_property
    def _names(self) -> Ints:
        return np.array(self.graph.vertices, object)

    def read(self, typed: Any) -> Cell:
        return self.graph.vertex(typed)

    def index(self, cell: Cell) -> int:
        return self.graph.indices[cell]

    def coordinates(self, indices: Ints) -> Ints:
        return np.asarray(self._names[indices], object)

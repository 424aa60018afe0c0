"""A saved spec: its board, pieces, numbers and objective. `rules` reads the other keys."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from math import isqrt
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from .grid import DIRECTIONS, SURFACES, Grid, Shapes, grid_of
from .pieces import Piece, all_that_fit, domino, is_one_of_all, read_piece
from .saved import (
    MOST_CELLS,
    Bools,
    Ints,
    bounds,
    expect,
    keyed,
    listed,
    picture,
    size_of,
    whole,
)
from .sets import HOLE, UNKNOWN, UNLIMITED, DominoSet, number_table, read_set
from .tiles import Tiles

if TYPE_CHECKING:
    from .clues import Clues

T = TypeVar("T")
Solution = tuple[Tiles, Ints | None]  # with its numbers

_OF_SQUARES_ONLY = ("fault_free", "tatami", "set", "numbers", "goals", "labels", "show")
_WITHOUT_SHEAR = ("graph", "fault_free", "goals")
SENSES = ("maximize", "minimize")
BOUNDED = ("non-double-singles", "product", "singles", "solutions")  # what `goals` may limit


class Goal(NamedTuple):
    """An objective. `terms` sums a list of `parts`, and `frequency` a list such as [0-1, 6-6]."""

    maximize: bool
    quantity: str
    parts: Any = None

    def better(self, value: int, than: int) -> bool:
        return value > than if self.maximize else value < than

    def __str__(self) -> str:
        if self.quantity == "frequency":
            return f"frequency of {' + '.join(self.parts)}"
        return {"cover": "cells covered", "terms": "sum"}.get(self.quantity, self.quantity)


def _outline(shape: Any) -> Bools:
    if isinstance(shape, str):
        return np.ones(size_of(shape), bool)
    if isinstance(shape, dict) and "aztec" in shape:
        order = whole(keyed(shape, ["aztec"])["aztec"], 1, isqrt(MOST_CELLS) // 2)
        from_middle = np.r_[order - 1 : -1 : -1, :order].astype(np.int16)
        return np.asarray(from_middle[:, None] + from_middle < order)
    return picture(shape)


class Problem:
    """Make one with `rules.read_problem`, which refuses keys that the kernel does not state."""

    KEYS = frozenset({"name", "shape", "holes", "topology", "numbers", "goals", "objective"})
    KEYS |= {"grid", "graph", "regions", "labels", "show", "shear"}
    grid: Grid
    pieces: list[Piece]
    rectangles: str | None = None  # `rectangles` or `squares`, if the pieces are all that fit
    # (variable, 0 or 1) for one case of a divided proof. A certificate may rely on these.
    assumed: tuple[tuple[int, int], ...] = ()
    # A solution, with any images of it, in a proof that there is no other.
    ruled_out: Sequence[Solution] = ()

    def __init__(self, spec: dict[str, Any]) -> None:
        self.spec = spec = {"cover": "all", "topology": "plane", **spec}
        self._kept: dict[str, Any] = {}
        self.cover: str = spec["cover"]
        expect(self.cover in ("all", "most", "any", "maximal"), "a kind of cover")
        expect(spec["topology"] in tuple(SURFACES), "one of the six surfaces")
        self._shear = whole(spec.get("shear", 0), 0)
        for key in _WITHOUT_SHEAR if self._shear else ():
            expect(key not in spec, f"no `shear` with `{key}`")
        if "graph" in spec:
            outline = self._read_graph()
        else:
            outline = self._read_lattice() if "grid" in spec else self._read_squares()
        self.size = self.grid.size
        for key in () if self.grid.is_square else _OF_SQUARES_ONLY:
            expect(key not in spec, f"a board of squares with `{key}`")
        self.free = outline  # for each cell, whether it is in the shape and is no hole
        if "holes" in spec:  # a list names the holes, and a picture the cells that are left
            named = self.grid.cell_set(spec["holes"])
            self.free = outline & (named if isinstance(spec["holes"], dict) else ~named)
        if "labels" in spec or "show" in spec:
            self._read_labels()
        if self.rectangles:
            self._read_rectangles()
        self.set: DominoSet | None = None
        self.numbers: Ints | None = None  # for each cell, just when there is a set
        if "set" in spec:
            self._read_set()
        expect(self.set or "numbers" not in spec, "a `set` with the numbers")
        self.area = int(np.count_nonzero(self.free))
        self._read_goals()
        names = listed(spec.get("booleans", []))
        self.booleans = {name: at for at, name in enumerate(names) if isinstance(name, str)}
        expect(len(self.booleans) == len(names), "different names for the Booleans")

    def _read_squares(self) -> Bools:
        """This and the next two read the pieces and the grid, and return the shape's cells."""
        outline = _outline(self.spec.get("shape"))
        self.pieces = [domino(outline.ndim)]
        self.rectangles = all_that_fit(self.spec)
        if "pieces" in self.spec and not self.rectangles:
            self._read_pieces(lambda entry: read_piece(entry, outline.ndim))
        self.grid = grid_of(outline.shape, self.spec["topology"], *self._forms(), shear=self._shear)
        return outline.ravel()

    def _read_lattice(self) -> Bools:
        from .lattices import LatticeGrid, lattice_named  # which most specs need not load

        spec, lattice = self.spec, lattice_named(self.spec["grid"])
        self._read_pieces(lattice.read_piece)
        self.grid = LatticeGrid(
            lattice, spec.get("shape"), spec["topology"], *self._forms(), shear=self._shear
        )
        return self.grid.outline

    def _read_graph(self) -> Bools:
        from .graphs import PLAIN_DOMINO, GraphGrid, piece_on_edges

        is_alone = self.spec["topology"] == "plane" and not self.spec.keys() & {"grid", "shape"}
        expect(is_alone, "a graph without a `grid`, a `shape` or glued edges")
        self.spec.setdefault("pieces", [PLAIN_DOMINO])
        self._read_pieces(piece_on_edges)
        self.grid = GraphGrid(self.spec["graph"], *self._forms())
        return np.ones(self.grid.cells, bool)

    def _read_rectangles(self) -> None:
        """Which fit depends on the holes and the clues, so the grid is made anew."""
        from .clues import rectangles

        self.pieces = rectangles(self, self.spec["pieces"][0])
        self.grid = grid_of(self.size, self.spec["topology"], *self._forms())

    def _read_labels(self) -> None:
        """`.` is off the board, and so is a label that must show."""
        words = [[str(word) for word in listed(row)] for row in listed(self.spec.get("labels"))]
        fits = len(self.size) == 2 and [*map(len, words)] == [self.size[1]] * self.size[0]
        expect(fits, "a label for each cell")
        shown = [".", *map(str, listed(self.spec.get("show", [])))]
        known = {word for row in words for word in row} - {"."}
        expect(known.issuperset(shown[1:]), "labels under `show`, as they are spelt")
        self.free = self.free & np.array([word not in shown for row in words for word in row])

    def _forms(self) -> tuple[Shapes, tuple[str, ...]]:
        """The forms of each piece, and the marks of each form."""
        marks = tuple(marks for piece in self.pieces for marks in piece.marks)
        return tuple(piece.forms for piece in self.pieces), marks

    def _read_pieces(self, read: Callable[[Any], Piece]) -> None:
        self.pieces = [read(entry) for entry in listed(self.spec.get("pieces"))]
        names = {piece.name for piece in self.pieces}
        expect(0 < len(names) == len(self.pieces), "pieces with different names")
        # The manual makes one piece of entries that can lie alike, unless each has its own `name`.
        alike = Counter((piece.forms, piece.marks) for piece in self.pieces)
        for piece, entry in zip(self.pieces, self.spec["pieces"], strict=True):
            expect("name" in entry or alike[piece.forms, piece.marks] == 1, "each piece once")

    def _read_set(self) -> None:
        expect(len(self.size) == 2 and "pieces" not in self.spec, "a set alone on a flat board")
        numbers: Ints = np.full(len(self.free), UNKNOWN)
        if "numbers" in self.spec:
            numbers = number_table(self.spec["numbers"], self.size, HOLE)
        self.free = self.free & (numbers != HOLE)
        self.numbers = np.where(self.free, numbers, HOLE)
        given = numbers[self.free & (numbers != UNKNOWN)]
        self.set = dominoes = read_set(self.spec["set"], given)
        expect(((dominoes.first <= given) & (given <= dominoes.last)).all(), "numbers of the set")
        low, high = (int(np.full(dominoes.kinds, uses, np.int64).sum()) for uses in dominoes[2:])
        is_unlimited = high >= UNLIMITED and high > low
        self.pieces = [domino(2)._replace(low=low, high=None if is_unlimited else high)]

    def _read_goals(self) -> None:
        self.goals: dict[str, Any] = self.spec.get("goals", {})
        self.limits = {}
        found = [Goal(True, "cover")] * (self.cover == "most")
        if "goals" in self.spec:
            keyed(self.goals, (), ("frequency", "unique", *BOUNDED, *SENSES))
            expect(self.goals.get("unique", True) is True, "unique: true")
            self.limits = {key: bounds(self.goals[key]) for key in BOUNDED if key in self.goals}
            for sense in self.goals.keys() & set(SENSES):
                found.append(self._goal(sense == "maximize", self.goals[sense]))
            about_faults = all(key in SENSES and self.goals[key] == "faults" for key in self.goals)
            expect(self.set or about_faults, "a `set` with goals about numbers")
        if "objective" in self.spec:
            for sense, terms in keyed(self.spec["objective"], (), SENSES).items():
                quantity = "count" if isinstance(terms, dict) else "terms"
                quantity = "distance" if quantity == "count" and "distance" in terms else quantity
                found.append(Goal(sense == "maximize", quantity, terms))
        expect(len(found) <= 1, "one objective")
        self.goal = found[0] if found else None

    def _goal(self, maximize: bool, quantity: Any) -> Goal:
        if quantity in (*BOUNDED, "spread", "faults"):
            return Goal(maximize, quantity)
        names = quantity if isinstance(quantity, list) else [quantity]
        kinds = self.set.named_kinds(names) if self.set else []
        expect(0 < len(set(kinds)) == len(names), "a quantity, or different dominoes of the set")
        return Goal(maximize, "frequency", names)

    def kept(self, name: str, make: Callable[[], T]) -> T:
        """Something that is worked out once, however many solutions are checked."""
        if name not in self._kept:
            self._kept[name] = make()
        return self._kept[name]  # type: ignore[no-any-return]

    def has_piece(self, name: Any) -> bool:
        """Among all the rectangles, one may have no placement, and so not be in `pieces`."""
        if self.rectangles:
            return is_one_of_all(self.rectangles, name)
        return any(piece.name == name for piece in self.pieces)

    @property
    def pairs_only(self) -> bool:
        return all(piece.area == 2 for piece in self.pieces)

    @property
    def dominoes_only(self) -> bool:
        return self.pairs_only and self.grid.is_square

    @cached_property
    def marks(self) -> list[str]:
        """What a tile can show on a cell."""
        if self.set:
            return [str(number) for number in range(self.set.first, self.set.last + 1)]
        return sorted({mark for piece in self.pieces for mark in piece.marks[0]})

    @cached_property
    def chooses_numbers(self) -> bool:
        return self.numbers is not None and bool((self.numbers == UNKNOWN).any())

    @cached_property
    def clues(self) -> Clues | None:
        if "clues" not in self.spec:
            return None
        from .clues import Clues

        return Clues(self)

    @cached_property
    def every_placement(self) -> Tiles:
        """Whatever is given or forbidden, and whatever the clues say."""
        return self.placements_on(self.free)

    def placements_on(self, cells: Bools, heeds_clues: bool = False) -> Tiles:
        """What the clues rule out is never listed, if they are heeded."""
        if not (self.rectangles or (heeds_clues and self.clues)):
            return self.grid.placements(cells)
        from .clues import origins_of  # its sums are also quicker for many large rectangles

        return self.grid.placements(cells, origins_of(self, cells, heeds_clues))

    @cached_property
    def must_cover(self) -> Bools:
        if self.cover == "all":
            return self.free
        given = listed(self.spec.get("given", []))
        points = (tile.get("cells") if isinstance(tile, dict) else tile for tile in given)
        cells = self.grid.cell_set([point for cells in points for point in listed(cells)])
        return cells | self.clues.covered if self.clues else cells

    @cached_property
    def adjacent(self) -> Tiles:
        """With a set: a domino on each link between two free cells, in the order of the links."""
        return self.every_placement[np.argsort(self.every_placement.links[:, 0])]

    def slab_areas(self, axis: int) -> Ints:
        """The free cells in each row, column or layer."""
        others = tuple(other for other in self.grid.axes if other != axis)
        return np.asarray(self.free.reshape(self.size).sum(others))

    @cached_property
    def lines(self) -> Bools:
        """Which lines count as faults if uncrossed: those with free cells on both sides."""
        lines = np.zeros(sum(self.size), bool)
        for axis in self.grid.axes if self.area else ():
            after = self.grid.lines_after(axis)
            if axis not in self.grid.glued:
                filled = self.slab_areas(axis).nonzero()[0]
                after = after[filled[0] : filled[-1]]
            lines[after] = True
        return lines

    @cached_property
    def required_lines(self) -> Bools:
        """Those that `fault_free` says must be crossed."""
        which = self.spec.get("fault_free", False)
        expect(type(which) is bool or which in DIRECTIONS[:2], "fault_free: true or a direction")
        wanted = [which is True or which == DIRECTIONS[axis] for axis in self.grid.axes]
        return np.asarray(self.lines & np.array(wanted).repeat(self.size))

"""One problem, read from its keys and checked."""

from __future__ import annotations

from collections.abc import ItemsView, Iterator, KeysView, Mapping
from copy import deepcopy
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, Literal, cast

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.errors import BadInput, under
from pavage.spec.constraints import Constraint, Quota
from pavage.spec.frames import Frame
from pavage.spec.goals import Goals, Objective
from pavage.spec.keys import BOARD_KEYS, KEYS, PLANE_KEYS, Key, declaration
from pavage.spec.numbers import UNKNOWN, DominoSet
from pavage.spec.outlines import EDGE, SQUARES, Space
from pavage.spec.pieces import Piece, Supply
from pavage.spec.shapes import Size
from pavage.spec.sides import has_free_side
from pavage.spec.source import Source
from pavage.spec.surfaces import Surface
from pavage.spec.tiles import Tile
from pavage.spec.values import limited, mapping, shown, word

if TYPE_CHECKING:
    from pavage.models.overlays import Regions
    from pavage.models.rule import Rule
    from pavage.models.rules.apart import Contact
    from pavage.spec.clues import CellClues
    from pavage.spec.graphs import Graph
    from pavage.spec.lattices import Lattice
    from pavage.spec.rectangles import Rectangles

# Every problem has these, if only by default.
_ALWAYS = ("shape", "name", "holes", "topology", "cover", "pieces")
_NOTHING = ("none", "false", "no", "off")

FaultFree = bool | Literal["vertical", "horizontal"]


def _asks_for_something(value: object) -> bool:
    return bool(value) if isinstance(value, (bool, tuple)) else value is not None


def _has_only_pieces(keys: object, more: dict[str, Any]) -> bool:
    keys = {} if keys is None else keys
    if not isinstance(keys, Mapping) or keys.get("shape") is not None:
        return False
    names = {word(key) for each in (keys, more) for key, item in each.items() if item is not None}
    return "pieces" in names and names.issubset(PLANE_KEYS)


@cache
def _to_read(typed: frozenset[str]) -> list[type[Key[Any]]]:
    """These keys and all that come with them, in the order in which they are read."""
    names = {*_ALWAYS, *typed} - {"sweep"}
    names |= {needed for name in names for needed in declaration(name).needs}
    return sorted(map(declaration, names), key=lambda key: (key.rank, key.key))


class Spec(Mapping[str, Any]):
    """A tiling problem: `Spec(shape="6x6", topology="mobius", fault_free=True)`.

    The arguments are the keys of a spec file, given as keywords or as one dict. A wrong key or
    value raises BadInput. To read a file or a bundled example, call `load`.

    A spec never changes, and `replace` makes another. Read it as a dict: `spec["shape"]` and
    `dict(spec)` give the keys as a result saves them, which may not be as you typed them.

    Some keys make a special kind of spec. With `sweep` it stands for many problems, and is for
    `batch` or `compare`. With a letter in its shape, as in `8xn`, it is for `classify` or
    `sequence`. With pieces but no board, it is for `plane`.
    """

    name: str
    own_words: Mapping[str, str] = {}  # the setter's `title` and `rules`, which change no problem
    source: Source
    shape: Any  # as results write it
    lattice: Lattice | None = None  # for any grid but squares
    graph: Graph | None = None
    frame: Frame  # how users name the cells
    size: Size  # of the array that holds them
    typed_width: int | None = None  # if `shape` is given; it settles how some pictures are read
    typed_confined: bool = False  # and so does this
    outline: Bools  # the shape, before holes are cut
    free: Bools
    surface: Surface
    supply: Supply
    rectangles: Rectangles | None = None  # if the pieces are all those that fit
    rules: dict[str, Rule[Any]]  # those in force, by key, in order of rank

    # Each rule's value is an attribute too. These are the ones that methods ask for by name.
    cover: str
    pieces: tuple[Piece, ...]
    clues: CellClues | None = None
    fault_free: FaultFree = False
    tatami: bool = False
    given: tuple[Tile, ...] = ()
    forbid: tuple[Tile, ...] = ()
    set: DominoSet | None = None
    numbers: Ints | None = None  # with UNKNOWN and HOLE; None just when `set` is
    goals: Goals = Goals()
    regions: Regions | None = None
    apart: Contact | None = None
    connected: str | None = None
    coronas: int | None = None
    booleans: tuple[str, ...] = ()
    constraints: tuple[Constraint | Quota, ...] = ()
    objective: Objective | None = None  # from `goals`, `cover: most` or `objective`

    def __new__(cls, keys: Any = None, source: Source | None = None, /, **more: Any) -> Spec:
        if cls is not Spec:
            return super().__new__(cls)
        # `pavage.Spec(sweep=...)` is the documented way to make a family of problems.
        if more.get("sweep") is not None or (isinstance(keys, dict) and "sweep" in map(word, keys)):
            from pavage.spec.sweep import Sweep

            return Sweep({**(keys or {}), **more}, source or Source())  # type: ignore[return-value]
        if has_free_side(keys) or (more and has_free_side(more)):
            from pavage.spec.families import Family

            return super().__new__(Family)
        if _has_only_pieces(keys, more):
            from pavage.spec.plane import Plane

            return super().__new__(Plane)
        return super().__new__(cls)

    def __init__(self, keys: Any = None, source: Source | None = None, /, **more: Any) -> None:
        self.source = source or Source()
        with self.source.locating():
            typed = {} if keys is None else mapping(keys, KEYS)
            if more:
                typed |= {k: value for k, value in mapping(more, KEYS).items() if value is not None}
            self._read(typed)
        self._frozen = True

    def __setattr__(self, name: str, value: object) -> None:
        if "_frozen" in self.__dict__:
            raise AttributeError("a Spec is immutable; use spec.replace(key=value)")
        self.__dict__[name] = value

    def _read(self, typed: dict[str, Any]) -> None:
        if typed.get("coronas") is not None:
            from pavage.spec.corona_board import with_board

            typed = with_board(typed)
        keys = [declared() for declared in _to_read(frozenset(typed))]
        typed = {key.key: typed.get(key.key, key.default) for key in keys}
        self.supply = Supply(deepcopy(typed["pieces"]))
        drawn = []
        for key in keys.copy():
            with under(key.key):
                if key.on_any_grid or self.is_square:
                    drawn.append(key.sketch(typed[key.key], self))
                elif word(typed[key.key]) in _NOTHING:
                    keys.remove(key)
                else:
                    self.refuse_off_squares(f"`{key.key}`")
        if typed["shape"] is None and self.is_square:
            typed["shape"] = max(filter(None, drawn), default=None) or self._size_of_set()
        if self.supply.all_that_fit:  # these keys decide which fit, and so are read first
            early = dict.fromkeys(("clues", "regions", "confined"), declaration("stock").rank)
            keys.sort(key=lambda key: early.get(key.key, key.rank))
        self.rules = {}
        self._board_keys: list[Key[Any]] = []
        for key in keys:
            with under(key.key):
                key.value = value = key.read(typed[key.key], self)
            if key.key in BOARD_KEYS:
                self._board_keys.append(key)
            elif _asks_for_something(value):
                self.rules[key.key] = cast("Rule[Any]", key)
                setattr(self, key.key, value)
        self.rules = dict(sorted(self.rules.items(), key=lambda item: item[1].rank))
        for array in (self.outline, self.free, self.numbers):
            if array is not None:
                array.flags.writeable = False

    def _size_of_set(self) -> Size:
        if self.set is None or self.set.is_partial:
            raise BadInput(
                "there is no board; add a `shape`, such as `shape: 8x8`, "
                "or `shape: 8xn` for `sequence` and `classify`"
            )
        with under("set"):
            return limited((self.set.values, self.set.each_number))

    @property
    def is_square(self) -> bool:
        """Whether its cells are squares or cubes, and so neither of a lattice nor of a graph."""
        return self.lattice is None and self.graph is None

    @property
    def space(self) -> Space:
        """Where its pieces lie."""
        return self.lattice or (EDGE if self.graph else SQUARES)

    def refuse_off_squares(self, what: str) -> None:
        if not self.is_square:
            raise BadInput(
                f"{what} is only for square grids, and not for {self.lattice or 'a graph'}"
            )

    def refuse_shear(self, what: str) -> None:
        if self.surface.shear:
            raise BadInput(f"{what} is not for a torus with `shear`")

    @property
    def topology(self) -> str:
        return self.surface.name

    @cached_property
    def area(self) -> int:
        return int(np.count_nonzero(self.free))

    @cached_property
    def pairs_only(self) -> bool:
        """Whether every piece has two cells, as a domino or a lozenge has."""
        return all(piece.area == 2 for piece in self.pieces)

    @cached_property
    def dominoes_only(self) -> bool:
        return self.pairs_only and self.is_square

    @cached_property
    def distinct_pieces(self) -> bool:
        """Whether no piece may be used twice."""
        return all(piece.high == 1 for piece in self.pieces)

    @cached_property
    def unlimited_pieces(self) -> bool:
        """Whether any number of each piece will do."""
        return all((piece.low, piece.high) == (0, None) for piece in self.pieces)

    @cached_property
    def chooses_numbers(self) -> bool:
        return self.numbers is not None and bool((self.numbers == UNKNOWN).any())

    @cached_property
    def shown_marks(self) -> tuple[str, ...]:
        """What a tile can show on a cell: the pieces' marks, or the numbers of the set."""
        if self.set:
            return tuple(map(str, range(self.set.first, self.set.double + 1)))
        return tuple(sorted({mark for piece in self.pieces for mark in piece.marks}))

    @property
    def is_puzzle(self) -> bool:
        """Whether all the numbers are given."""
        return self.set is not None and not self.chooses_numbers

    @cached_property
    def features(self) -> frozenset[str]:
        """The keys that take this beyond covering a flat rectangle with dominoes.

        A method lists the features that it covers, and so refuses every rule that it never met.
        """
        board = {
            "box": len(self.size) == 3,
            "grid": not self.is_square,
            "graph": self.graph is not None,
            "holes": self.area < self.free.size,
            "topology": self.surface.glued,
            "shear": self.surface.shear,
        }
        rules = (feature for rule in self.rules.values() for feature in rule.features(self))
        return frozenset((*(name for name, used in board.items() if used), *rules))

    @cached_property
    def _written(self) -> dict[str, Any]:
        keys = (*self._board_keys, *self.rules.values())
        return {key.key: written for key in keys if (written := key.written(self))}

    def replace(self, **keys: Any) -> Spec:
        """This problem with some keys changed; None takes a key away."""
        changed = {*keys, *(keys["sweep"] if isinstance(keys.get("sweep"), Mapping) else ())}
        keeps_supply = changed.isdisjoint((*Supply._fields, "grid", "graph"))
        kept = self._written if keeps_supply else self._written | self.supply._asdict()
        if self.coronas:  # which makes the board anew
            kept = {key: kept.get(key) for key in (*PLANE_KEYS, "coronas")}
        typed = {**kept, **self.own_words, **keys}
        merged = {key: value for key, value in typed.items() if value is not None}
        spec = Spec(merged, Source(self.source.name))
        if keeps_supply:
            vars(spec)["supply"] = self.supply
        return spec

    @property
    def leaves_stock_in_doubt(self) -> bool:
        """Whether its pieces may be reused, but look like those of a puzzle, where none is."""
        given = {cell for tile in self.given for cell in tile}
        areas = {area - laid for area in self._areas_to_cover() for laid in (0, len(given))}
        return self.supply.just_fills(areas, self.pieces)

    def _areas_to_cover(self) -> Iterator[int]:
        """The board's, and any that a constraint on its covered or empty cells asks for."""
        yield self.area
        for quota in self.constraints:
            if isinstance(quota, Quota) and quota.counted.each is None:
                unit, which, within, _ = quota.counted
                if unit == "cells" and which in ("covered", "empty") and within is None:
                    for cells in (end for end in (quota.low, quota.high) if isinstance(end, int)):
                        yield cells if which == "covered" else self.area - cells

    def refuse_doubtful_stock(self) -> None:
        """For a problem that is asked about by itself. In a sweep, areas may match by chance."""
        if self.leaves_stock_in_doubt:
            with self.source.locating(), under("pieces"):
                raise BadInput(
                    "one of each drawn piece just fills the board, but no count is given; add "
                    "`stock: once` to use each once, or `stock: any` to allow any number of each"
                )

    def __getitem__(self, key: str) -> Any:
        return self._written[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._written)

    def keys(self) -> KeysView[str]:
        return self._written.keys()

    def items(self) -> ItemsView[str, Any]:
        return self._written.items()

    def __len__(self) -> int:
        return len(self._written)

    def __bool__(self) -> bool:
        return True

    def __hash__(self) -> int:
        return hash((self.name, self.size, self.surface, self.area))

    def __repr__(self) -> str:
        return f"Spec({', '.join(f'{key}={shown(value)}' for key, value in self.items())})"

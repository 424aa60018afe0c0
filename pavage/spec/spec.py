"""One problem, read from its keys and checked."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, Literal

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.errors import BadInput, under
from pavage.spec.cells import Tile, holes_picture, read_holes, read_tiles
from pavage.spec.constraints import Constraint, read_constraints, read_terms
from pavage.spec.goals import SENSES, Goals, Objective, read_goals
from pavage.spec.numbers import (
    HOLE,
    UNKNOWN,
    DominoSet,
    check_numbers,
    infer_set,
    read_numbers,
    read_set,
    write_numbers,
)
from pavage.spec.pieces import Piece, plain_domino, read_pieces
from pavage.spec.shapes import Size, read_shape, write_picture, write_size
from pavage.spec.source import Source
from pavage.spec.surfaces import SURFACES, Surface, read_surface
from pavage.spec.values import choice, flag, is_list, mapping, shown, word

KEYS = (
    *("shape", "name", "holes", "topology", "fault_free", "tatami", "cover", "given", "forbid"),
    *("pieces", "set", "numbers", "goals", "constraints", "objective", "sweep"),
)
_LISTED_HOLES = 50_000  # more than this are written as a picture

FaultFree = bool | Literal["vertical", "horizontal"]
_FAULT_FREE: dict[str, FaultFree] = {"vertical": "vertical", "horizontal": "horizontal"}


class Spec(Mapping[str, Any]):
    """A tiling problem: `Spec(shape="6x6", topology="mobius", fault_free=True)`.

    It is immutable. As a mapping it gives its keys as results write them. With a `sweep` key the
    constructor returns a Sweep instead.
    """

    name: str
    source: Source
    shape: Any  # as results write it
    size: Size
    outline: Bools  # the shape, before holes are cut
    free: Bools
    surface: Surface
    fault_free: FaultFree
    tatami: bool
    cover: str
    given: tuple[Tile, ...]
    forbid: tuple[Tile, ...]
    pieces: tuple[Piece, ...]
    set: DominoSet | None
    numbers: Ints | None  # with UNKNOWN and HOLE; None just when `set` is
    goals: Goals
    constraints: tuple[Constraint, ...]
    objective: Objective | None  # from `goals`, `cover: most` or `objective`

    def __new__(cls, keys: Any = None, source: Source | None = None, /, **more: Any) -> Spec:
        if more.get("sweep") is not None or (isinstance(keys, dict) and "sweep" in map(word, keys)):
            from pavage.spec.sweep import Sweep

            return Sweep({**(keys or {}), **more}, source or Source())  # type: ignore[return-value]
        return super().__new__(cls)

    def __init__(self, keys: Any = None, source: Source | None = None, /, **more: Any) -> None:
        self.source = source or Source()
        with self.source.locating():
            found = mapping({} if keys is None else keys, KEYS) | {
                key: value for key, value in mapping(more, KEYS).items() if value is not None
            }
            self._read_board(found)
            self._read_rules(found)
            self._read_objective(found)
        for array in (self.outline, self.free, self.numbers):
            if array is not None:
                array.flags.writeable = False
        self._frozen = True

    def __setattr__(self, name: str, value: object) -> None:
        if "_frozen" in self.__dict__:
            raise AttributeError("a Spec is immutable; use spec.replace(key=value)")
        super().__setattr__(name, value)

    def _read_board(self, keys: dict[str, Any]) -> None:
        if is_list(name := keys.get("name")) or isinstance(name, Mapping):
            raise BadInput("expected text; put it in quotes", ("name",))
        self.name = self.source.stem if name is None else str(name)
        with under("set"):
            dominoes = None if keys.get("set") is None else read_set(keys["set"])
        with under("numbers"):
            numbers = None if keys.get("numbers") is None else read_numbers(keys["numbers"])
        with under("holes"):
            picture = holes_picture(keys.get("holes"))
        shape = keys.get("shape")
        if shape is None and (drawn := numbers if numbers is not None else picture) is not None:
            shape = drawn.shape
        elif shape is None and dominoes:
            shape = (dominoes.values, dominoes.each_number)
        elif shape is None:
            raise BadInput("there is no board; add a `shape`, such as `shape: 8x8`")
        with under("shape" if "shape" in keys else "set"):
            self.outline, self.shape = read_shape(shape)
        self.size = self.outline.shape
        with under("holes"):
            self.free = self.outline & ~read_holes(keys.get("holes"), picture, self.size)
        with under("topology"):
            self.surface = (
                read_surface(keys["topology"]) if "topology" in keys else SURFACES["plane"]
            )
        with under("cover"):
            self.cover = choice(
                keys.get("cover", "all"), {c: c for c in ("all", "most", "any")}, "cover"
            )
        with under("pieces"):
            self.pieces = read_pieces(keys.get("pieces"), len(self.size))
        self.set, self.numbers = dominoes, numbers
        if dominoes or numbers is not None:
            with under("set" if numbers is None else "numbers"):
                self._read_numbers(dominoes, numbers)

    def _read_numbers(self, dominoes: DominoSet | None, numbers: Ints | None) -> None:
        if len(self.size) == 3 or self.pieces != (plain_domino(2),):
            raise BadInput("numbers go with dominoes on a flat board; leave out `pieces` and boxes")
        if numbers is None:
            numbers = np.full(self.size, UNKNOWN, np.int32)
        elif numbers.shape != self.size:
            raise BadInput(
                f"these are {write_size(numbers.shape)} but the board is {write_size(self.size)}"
            )
        self.free = self.free & (numbers != HOLE)
        self.numbers = np.where(self.free, numbers, HOLE).astype(np.int32)
        self.set = dominoes or infer_set(self.numbers)
        check_numbers(self.numbers, self.set, self.cover == "all")
        count = self.set.kinds * self.set.copies
        self.pieces = (plain_domino(2)._replace(low=count, high=count),)

    def _read_rules(self, keys: dict[str, Any]) -> None:
        typed = keys.get("fault_free", False)
        try:
            self.fault_free = _FAULT_FREE.get(word(typed)) or flag(typed)
        except BadInput:
            cause = f"expected true, false, vertical or horizontal, found {shown(typed)}"
            raise BadInput(cause, ("fault_free",)) from None
        with under("tatami"):
            self.tatami = flag(keys.get("tatami", False))
            if self.tatami and len(self.size) == 3:
                raise BadInput("this rule is for flat boards, not boxes")
        with under("given"):
            self.given = read_tiles(keys.get("given"), self.size)
            self._check_given()
        with under("forbid"):
            self.forbid = read_tiles(keys.get("forbid"), self.size)
        with under("constraints"):
            self.constraints = read_constraints(keys.get("constraints"), self.size, self.set)
        if self.cover == "any" and not any(piece.low for piece in self.pieces):
            raise BadInput(
                "with `any` the empty board is an answer; require a piece, as in "
                "`pieces: {piece: domino, count: 5}`, or use `cover: most`",
                ("cover",),
            )

    def _check_given(self) -> None:
        owners: dict[tuple[int, ...], Tile] = {}
        for index, tile in enumerate(self.given):
            for cell in tile:
                if not self.free[tuple(part - 1 for part in cell)]:
                    raise BadInput(f"the tile {tile} lies on the hole {list(cell)}", (index,))
                if set(owners.setdefault(cell, tile)) != set(tile):
                    raise BadInput(f"the tiles {owners[cell]} and {tile} overlap", (index,))

    def _read_objective(self, keys: dict[str, Any]) -> None:
        with under("goals"):
            self.goals = read_goals(keys.get("goals"), self.set)
        found = {"cover": Objective(True, "cover")} if self.cover == "most" else {}
        if self.goals.objective:
            found["goals"] = self.goals.objective
        with under("objective"):
            for sense, terms in mapping(keys.get("objective") or {}, SENSES).items():
                with under(sense):
                    terms = read_terms(terms, self.size, self.set)
                found[f"objective.{sense}"] = Objective(sense == "maximize", "terms", terms=terms)
        if len(found) > 1:
            first, second = list(found)[:2]
            cause = f"there can be one objective, and `{first}` sets another"
            raise BadInput(cause, tuple(second.split(".")))
        self.objective = next(iter(found.values()), None)

    @property
    def topology(self) -> str:
        return self.surface.name

    @cached_property
    def area(self) -> int:
        return int(np.count_nonzero(self.free))

    @cached_property
    def dominoes_only(self) -> bool:
        return all(piece.area == 2 for piece in self.pieces)

    @cached_property
    def chooses_numbers(self) -> bool:
        return self.numbers is not None and bool((self.numbers == UNKNOWN).any())

    @property
    def is_puzzle(self) -> bool:
        """Whether all the numbers are given."""
        return self.set is not None and not self.chooses_numbers

    @cached_property
    def features(self) -> frozenset[str]:
        """The keys that take this beyond covering a flat rectangle with dominoes.

        Backends and file formats refuse problems by these names.
        """
        piece = self.pieces[0]
        plain = (
            len(self.pieces) == 1 and piece.area == 2 and len(piece.orientations) == len(self.size)
        )
        used = {
            "box": len(self.size) == 3,
            "holes": self.area < self.free.size,
            "topology": self.surface.glued,
            "fault_free": self.fault_free,
            "tatami": self.tatami,
            "cover": self.cover != "all",
            "given": self.given,
            "forbid": self.forbid,
            "pieces": not self.set and not (plain and (piece.low, piece.high) == (0, None)),
            "set": self.set,
            "constraints": self.constraints,
            "objective": self.objective and self.objective.quantity == "terms",
        }
        goals = (f"goals.{key}" for key in self.goals.keys())  # noqa: SIM118
        return frozenset((*(key for key, on in used.items() if on), *goals))

    @cached_property
    def _written(self) -> dict[str, Any]:
        cut = self.outline & ~self.free
        listed = np.count_nonzero(cut) <= _LISTED_HOLES
        pieces = not self.set and self.pieces != (plain_domino(len(self.size)),)
        given = self.numbers is not None and (self.numbers >= 0).any()
        keys = {
            "name": self.name,
            "shape": self.shape,
            "holes": cut.any()
            and ((np.argwhere(cut) + 1).tolist() if listed else write_picture(~cut)),
            "topology": self.topology,
            "fault_free": self.fault_free,
            "tatami": self.tatami,
            "cover": self.cover != "all" and self.cover,
            "given": [tile.written() for tile in self.given],
            "forbid": [tile.written() for tile in self.forbid],
            "pieces": pieces and [piece.written() for piece in self.pieces],
            "set": self.set and self.set.written(),
            "numbers": self.numbers is not None and given and write_numbers(self.numbers),
            "goals": self.goals.written(),
            "constraints": [constraint.written() for constraint in self.constraints],
            "objective": self.objective
            and "objective" in self.features
            and self.objective.written(),
        }
        return {key: value for key, value in keys.items() if value}

    def replace(self, **keys: Any) -> Spec:
        """This problem with some keys changed; None takes a key away."""
        merged = {key: value for key, value in (self._written | keys).items() if value is not None}
        return Spec(merged, Source(self.source.name))

    def __getitem__(self, key: str) -> Any:
        return self._written[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._written)

    def __len__(self) -> int:
        return len(self._written)

    def __bool__(self) -> bool:
        return True

    def __hash__(self) -> int:
        return hash((self.name, self.size, self.surface, self.area))

    def __repr__(self) -> str:
        return f"Spec({', '.join(f'{key}={shown(value)}' for key, value in self.items())})"

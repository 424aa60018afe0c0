"""A spec whose shape has a free side, such as `8xn`: one problem for each size."""

from __future__ import annotations

from collections.abc import Iterable
from math import prod
from typing import Any, NoReturn

from pavage.errors import BadInput, under
from pavage.spec.family_holes import corner_holes, holes_anywhere, margin
from pavage.spec.pieces import Supply
from pavage.spec.shapes import Size, maybe_size, write_size
from pavage.spec.sides import Side, read_sides
from pavage.spec.source import Source
from pavage.spec.spec import Spec
from pavage.spec.values import MAX_CELLS, maybe_integer, word

# The keys are checked on two members, with room for whatever cells they name.
_SAMPLES = (30, 31)
_ONLY_CLASSIFY = "only `pavage classify` takes holes `anywhere`; use that, or list the holes"
_OF_ONE_BOARD = ("size", "outline", "free")


def is_off_squares(typed: dict[str, Any]) -> bool:
    """Whether these keys, as yet unread, ask for a lattice or a graph."""
    return typed.get("graph") is not None or word(typed.get("grid") or "square") != "square"


def _sides(shape: Any) -> tuple[Side, ...]:
    """With holes anywhere, no side need be free, and the default is every rectangle."""
    if sides := read_sides("mxn" if shape is None else shape):
        return sides
    if (size := maybe_size(shape)) is None:
        raise BadInput("holes `anywhere` need a rectangle or a box, such as 8x8, nxn or mxn")
    return tuple(map(Side, size))


class Family(Spec):
    """What `Spec(shape="8xn", ...)` returns. It has a spec's keys and rules, but no board."""

    sides: tuple[Side, ...]
    corner_holes: tuple[Size, ...]  # a negative coordinate counts from the far edge
    anywhere: int  # how many holes may lie anywhere
    sample: Spec  # one member, for questions whose answer does not depend on the size

    def _read(self, typed: dict[str, Any]) -> None:
        with under("holes"):
            self.anywhere = holes_anywhere(typed.get("holes"))
        if is_off_squares(typed):
            if self.anywhere:
                cause = "holes `anywhere` are only for square grids; `sweep` over the holes instead"
                raise BadInput(cause, ("holes",))
            raise BadInput(
                "free sides, and so `classify` and `sequence`, are only for square grids; "
                "`sweep` over the measures of a named shape instead",
                ("shape",),
            )
        if Supply(typed.get("pieces")).all_that_fit or typed.get("clues") is not None:
            key = "pieces" if typed.get("clues") is None else "clues"
            fix = "list the sizes of the pieces, or " * (key == "pieces")
            cause = f"this depends on the size, so no side can be free; {fix}`sweep` over `shape`"
            raise BadInput(cause, (key,))
        with under("shape"):
            self.sides = _sides(typed.get("shape"))
        if maybe_integer(typed.get("shear")):
            cause = "a board with `shear` can have no free side; `sweep` over its sizes instead"
            raise BadInput(cause, ("shear",))
        self.shape = "x".join(map(str, self.sides))
        self._read_holes(typed.get("holes"))
        sizes = [self.size_at(*(n + max(v - 1, 0) for v in self.least_values)) for n in _SAMPLES]
        if prod(sizes[-1]) > MAX_CELLS:
            cause = f"boards such as {write_size(sizes[0])} would have over {MAX_CELLS:,} cells"
            what = "the sides and the holes" if self.corner_holes else "the sides"
            raise BadInput(f"the numbers in {what} are too large: {cause}", ("shape",))
        holes = list(map(list, self.corner_holes))
        self.sample, other = (
            Spec(typed | {"shape": size, "holes": holes or None}, self.source) for size in sizes
        )
        for key in self.sample.keys() - {"shape", "holes"}:
            if self.sample[key] != other.get(key):
                raise BadInput("this depends on the size, so no side can be free", (key,))
        self.name, self.surface = self.sample.name, self.sample.surface
        self.own_words = self.sample.own_words
        self.rules, self.supply = self.sample.rules, self.sample.supply
        for key, rule in self.rules.items():
            setattr(self, key, rule.value)
        self.features = self.sample.features | ({"holes"} if self.anywhere else set())
        self._written = dict(self.sample) | {"shape": self.shape}
        if self.anywhere or holes:
            self._written["holes"] = holes or {"anywhere": self.anywhere}

    def _read_holes(self, typed: Any) -> None:
        huge = [self.size_at(*[n] * len(self.letters)) for n in (MAX_CELLS, MAX_CELLS + 1)]
        with under("holes"):
            self.corner_holes = () if self.anywhere else corner_holes(typed, self.shape, *huge)
            if not self.letters and prod(huge[0]) < self.anywhere:
                raise BadInput(f"the {self.shape} board has no room for {self.anywhere} holes")

    @property
    def letters(self) -> tuple[str, ...]:
        """Each free letter once, in the order of the sides."""
        return tuple(dict.fromkeys(side.letter for side in self.sides if side.letter))

    @property
    def free_axes(self) -> tuple[int, ...]:
        return tuple(axis for axis, side in enumerate(self.sides) if side.letter)

    @property
    def has_holes(self) -> bool:
        return bool(self.anywhere or self.corner_holes)

    @property
    def is_tied(self) -> bool:
        """Whether two sides have the same letter."""
        return len(self.letters) < len(self.free_axes)

    @property
    def is_plain(self) -> bool:
        """Whether each free side is a multiple of a letter of its own, and there are no holes."""
        return not (self.has_holes or self.is_tied or any(side.offset for side in self.sides))

    def size_at(self, *values: int) -> Size:
        """The size for one value of each letter."""
        value_of = dict(zip(self.letters, values, strict=True))
        return tuple(side.at(value_of.get(side.letter, 0)) for side in self.sides)

    @property
    def least_values(self) -> tuple[int, ...]:
        """Of each letter, from 0: those for which each side has a cell, and room for the holes."""
        least = dict.fromkeys(self.letters, 0)
        for axis in self.free_axes:
            times, letter, offset = self.sides[axis]
            shortest = max(1, margin(self.corner_holes, axis))
            least[letter] = max(least[letter], -((offset - shortest) // times))
        return tuple(least.values())

    def member(self, *values: int) -> Spec:
        """The problem for one value of each letter: for `4x2n`, `member(3)` is 4x6."""
        return self.sized(self.size_at(*values))

    def sized(self, size: Size, holes: Iterable[Size] | None = None) -> Spec:
        """The problem on a board of this size, with these holes or else with the corner holes."""
        cells = list(map(list, self.corner_holes if holes is None else holes))
        keys = self._written | {"shape": write_size(size), "holes": cells or None}
        return Spec(keys, Source(self.source.name))

    def refuse(self) -> NoReturn:
        """Stops a command that needs one board."""
        if self.anywhere:
            with self.source.locating(), under("holes"):
                raise BadInput(_ONLY_CLASSIFY)
        example = write_size(self.size_at(*(max(8, least) for least in self.least_values)))
        or_count = " or `pavage sequence` to count them" * (len(self.free_axes) == 1)
        with self.source.locating(), under("shape"):
            raise BadInput(
                f"{self.shape} has a free side; give a size such as {example}, or use "
                f"`pavage classify` to decide every size{or_count}"
            )

    def refuse_limited_pieces(self, need: str) -> NoReturn:
        """Stops a command whose boards grow beyond any stock of pieces."""
        has_set = self.supply.uncounted_set(len(self.sides))
        fix = f"`{has_set}` has one of each, so add `stock: any` or write" if has_set else "write"
        with self.source.locating(), under("pieces"):
            raise BadInput(f"{need}; {fix} `count: any`")

    def __getattr__(self, name: str) -> Any:
        if name in _OF_ONE_BOARD:
            self.refuse()
        raise AttributeError(name)

    def __hash__(self) -> int:
        return hash((self.name, self.sides, self.surface))

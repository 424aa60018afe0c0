"""Users' own sums. A term counts its weight when its statement is true.

A sum is two arrays, of codes and of weights, so that a million terms are not a million objects.
"""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import prod
from typing import TYPE_CHECKING, Any

from pavage.errors import BadInput, under
from pavage.spec.frames import Cell, Frame, SquareFrame, written_cell
from pavage.spec.schema import CELL, INTEGER, TEXT, TILE, any_of, keys_of, list_of
from pavage.spec.tiles import Tile, read_tile
from pavage.spec.values import choice, integer, is_list, listed, mapping, shown, suggestion

if TYPE_CHECKING:
    from pavage.spec import Spec
    from pavage.spec.rectangles import Rectangles

MAX_WEIGHT = 1_000_000  # keeps every sum exact in the ILP solvers' floating point
MAX_CONSTANT = 10**12  # likewise

TERM_PARTS = {
    "tile": TILE,
    "cell": CELL,
    "number": INTEGER,
    "covered": any_of(CELL, list_of(CELL)),
    "piece": TEXT,
    "boolean": any_of(TEXT, INTEGER),
    "constant": INTEGER,
    "weight": INTEGER,
}
TERMS = list_of(keys_of(TERM_PARTS))
_NO_BOARD = SquareFrame(())
_NAMING = ({"tile"}, {"cell", "number"}, {"boolean"})


@dataclass(frozen=True)
class Number:
    """The statement that a cell shows a number."""

    cell: Cell
    number: int


@dataclass(frozen=True)
class Boolean:
    """The statement that one of the spec's free `booleans` is true."""

    name: str


Named = Tile | Number | Boolean


def read_number(cell: Any, number: Any, spec: Spec) -> Number:
    if spec.set is None:
        raise BadInput("this board has no numbers; add a `set`")
    return Number(spec.frame.read(cell), integer(number, spec.set.first, spec.set.double))


def _written(term: Named) -> dict[str, Any]:
    if isinstance(term, Tile):
        return {"tile": term.written()}
    if isinstance(term, Number):
        return {"cell": list(term.cell), "number": term.number}
    return {"boolean": term.name}


class Glossary:
    """What codes stand for. Many sums share one, so that each statement is looked up once.

    The code `~i` is `named[i]`. The code `cell` says that some tile covers that cell, and
    `(p + 1) * cells + cell` that piece p does.
    """

    def __init__(
        self,
        frame: Frame = _NO_BOARD,
        pieces: tuple[str, ...] = (),
        rectangles: Rectangles | None = None,
    ) -> None:
        self.frame, self.cells, self.pieces = frame, prod(frame.size), pieces
        self._rectangles = rectangles
        self._square_size = frame.size if isinstance(frame, SquareFrame) else ()
        self.named: list[Named] = []
        self._codes: dict[Named, int] = {}
        self._written: dict[int, Any] = {}

    @staticmethod
    def of(spec: Spec) -> Glossary:
        return Glossary(spec.frame, tuple(piece.name for piece in spec.pieces), spec.rectangles)

    def code(self, term: Named) -> int:
        code = self._codes.setdefault(term, ~len(self.named))
        if ~code == len(self.named):
            self.named.append(term)
        return code

    def covering(self, cell: Any, piece: Any = None) -> int:
        """The code for a cell as a user names it, under a piece or any."""
        first = 0 if piece is None else (self._piece(piece) + 1) * self.cells
        try:  # the usual form, for which the full reader would take ten times as long
            (row, column), (rows, columns) = cell, self._square_size
            if 0 < row <= rows and 0 < column <= columns:
                return first + (row.__index__() - 1) * columns + column.__index__() - 1  # type: ignore[no-any-return]
        except (TypeError, ValueError, AttributeError):
            pass
        return first + self.frame.index(self.frame.read(cell))

    def _piece(self, name: Any) -> int:
        if self._rectangles and name not in self.pieces and (own := self._rectangles.name_of(name)):
            name = own
            if name not in self.pieces:  # it has no placement
                self.pieces += (name,)
        if name in self.pieces:  # `A` and `a` may be two pieces
            return self.pieces.index(name)
        return choice(name, {piece: at for at, piece in enumerate(self.pieces)}, "piece")

    def written(self, code: int) -> Any:
        """A named term without its weight, or a cell."""
        if (found := self._written.get(code)) is None:
            if code < 0:
                found = _written(self.named[~code])
            else:
                found = written_cell(self.frame.cell(code % self.cells))
            self._written[code] = found
        return found


def no_numbers() -> array[int]:
    return array("q")


@dataclass(frozen=True, slots=True)
class Terms:
    glossary: Glossary = field(default_factory=Glossary)
    codes: array[int] = field(default_factory=no_numbers)
    weights: array[int] = field(default_factory=no_numbers)
    constant: int = 0

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator[tuple[Named, int]]:
        """The tiles, numbers and Booleans, with their weights."""
        named, pairs = self.glossary.named, zip(self.codes, self.weights, strict=True)
        return ((named[~code], weight) for code, weight in pairs if code < 0)

    @property
    def only_names(self) -> bool:
        """Whether it has no covered cell and no constant."""
        return max(self.codes, default=-1) < 0 and not self.constant

    def written(self) -> list[dict[str, Any]]:
        """Covered cells of one piece and weight go together."""
        glossary, found = self.glossary, []
        groups = defaultdict(list)
        for code, weight in zip(self.codes, self.weights, strict=True):
            if code < 0:
                found.append(glossary.written(code) | {"weight": weight})
            else:
                groups[code // glossary.cells, weight].append(glossary.written(code))
        for (slot, weight), cells in groups.items():
            piece = {"piece": glossary.pieces[slot - 1]} if slot else {}
            found.append({"covered": cells, **piece, "weight": weight})
        return found + [{"constant": self.constant}] * bool(self.constant)


class TermReader:
    """Reads sums into one Glossary. A statement that is typed again is not read again."""

    def __init__(self, spec: Spec) -> None:
        self.spec, self.glossary = spec, Glossary.of(spec)
        self._booleans = set(spec.booleans)
        self._seen: dict[str, int] = {}

    def read(self, typed: Any) -> Terms:
        if isinstance(typed, Terms):  # from `pavage.model`, which has checked them
            return typed
        codes, weights, constant = no_numbers(), no_numbers(), 0
        for index, entry in enumerate(listed(typed)):
            with under(index):
                keys = mapping(entry, TERM_PARTS)
                if keys.keys() == {"constant"}:
                    constant = integer(
                        constant + integer(keys["constant"]), -MAX_CONSTANT, MAX_CONSTANT
                    )
                    continue
                weight = integer(keys.pop("weight", 1), -MAX_WEIGHT, MAX_WEIGHT)
                found = self._covered(keys) if "covered" in keys else [self._named(keys)]
            codes.extend(found)
            weights.extend([weight] * len(found))
        return Terms(self.glossary, codes, weights, constant)

    def _covered(self, keys: dict[str, Any]) -> list[int]:
        if keys.keys() - {"covered", "piece"}:
            raise BadInput("`covered` goes only with `piece` and `weight`")
        cells = listed(keys["covered"])
        has_numbers = cells and not is_list(cells[0]) and not str(cells[0])[:1].isalpha()
        is_one_cell = has_numbers and not self.spec.graph
        piece = keys.get("piece")
        return [self.glossary.covering(cell, piece) for cell in ([cells] if is_one_cell else cells)]

    def _named(self, keys: dict[str, Any]) -> int:
        if (code := self._seen.get(typed := repr(keys))) is None:
            code = self._seen[typed] = self.glossary.code(self._statement(keys))
        return code

    def _statement(self, keys: dict[str, Any]) -> Named:
        if set(keys) not in _NAMING:
            raise BadInput(
                "a term has either `tile`, or `cell` and `number`, or `covered`, or `boolean`"
            )
        if "tile" in keys:
            return read_tile(keys["tile"], self.spec.frame)
        if "cell" in keys:
            return read_number(keys["cell"], keys["number"], self.spec)
        if (name := str(keys["boolean"])) not in self._booleans:
            known = self.spec.booleans
            advice = suggestion(name, known) if known else "list it under `booleans`"
            raise BadInput(f"there is no Boolean {shown(name)}; {advice}")
        return Boolean(name)

"""A spec with pieces and no board: do they tile the whole plane?"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn, cast

from pavage.errors import BadInput, under
from pavage.spec.keys import BOARD_KEYS, OWN_WORDS, PLANE_KEYS, declaration
from pavage.spec.outlines import forget_if_many
from pavage.spec.pieces import ANY, SolidPiece, Supply, entries_in, read_pieces
from pavage.spec.source import Source
from pavage.spec.spec import Spec
from pavage.spec.surfaces import read_surface

if TYPE_CHECKING:
    from pavage.models.rule import Rule
    from pavage.spec.pieces import Piece

_OF_A_BOARD = ("shape", "frame", "size", "outline", "free")
_FLAT = read_surface("plane")
_OR_A_BOARD = "or add a `shape` to ask about a board"


def _refuse_other_keys(typed: Mapping[str, Any]) -> None:
    for key in sorted(typed, key=lambda key: key != "coronas"):  # it brings keys of its own
        if key == "sweep":
            raise BadInput("this is a family of problems; use `pavage batch --task plane`", (key,))
        if key in PLANE_KEYS:
            continue
        why = "has no board" if key in BOARD_KEYS else "takes only `grid` and `pieces`, and no rule"
        raise BadInput(f"`plane` {why}; leave out `{key}`, or use `pavage solve`", (key,))


def _refuse_counts_and_marks(pieces: tuple[Piece, ...]) -> None:
    if any((piece.low, piece.high) != ANY for piece in pieces):
        raise BadInput(
            f"the plane takes any number of each piece; leave out `count`, {_OR_A_BOARD}",
            ("count",),
        )
    if any(piece.marks for piece in pieces):
        raise BadInput(
            f"no rule reads marks in the plane; leave out `marks`, {_OR_A_BOARD}", ("marks",)
        )


class Plane(Spec):
    """What `Spec(pieces=...)` returns. It has `grid`, `pieces` and `name`, but no board."""

    surface, cover = _FLAT, "all"

    @classmethod
    def of(cls, problem: Mapping[str, Any], source: Source | None = None) -> Plane:
        """From keys or a spec. A board or a rule among them is refused by name."""
        if isinstance(problem, Plane):
            return problem
        return cls(dict(problem), problem.source if isinstance(problem, Spec) else source)

    def _read(self, typed: dict[str, Any]) -> None:
        typed = {key: value for key, value in typed.items() if value is not None}
        _refuse_other_keys(typed)
        if not entries_in(typed.get("pieces")):
            raise BadInput("there are no pieces; add some, as in `pieces: X-pentomino`")
        self.supply = Supply(stock="any")
        for key in ("name", *OWN_WORDS):
            with under(key):
                declaration(key)().read(typed.get(key), self)
        if "grid" in typed:
            with under("grid"):
                declaration("grid")().sketch(typed["grid"], self)
        with under("stock"):
            declaration("stock")().read(typed.get("stock"), self)
            if self.supply.stock != "any":
                cause = "the plane takes any number of each piece; leave out `stock`"
                raise BadInput(f"{cause}, {_OR_A_BOARD}")
        with under("pieces"):
            self.pieces = self._read_pieces(typed["pieces"])

    def _read_pieces(self, typed: Any) -> tuple[Piece, ...]:
        forget_if_many()
        try:
            pieces = read_pieces(typed, 2, "any", self.space)
        except SolidPiece as error:
            cause = "this piece is solid but the plane is flat; add a `shape`, such as 3x3x3"
            raise BadInput(cause, error.path) from None
        try:
            _refuse_counts_and_marks(pieces)
        except BadInput:  # entries may have been merged, so look for the one to blame
            for index, entry in enumerate(entries_in(typed)):
                with under(index):
                    _refuse_counts_and_marks(read_pieces([entry], 2, "any", self.space))
            raise
        return pieces

    @cached_property
    def rules(self) -> dict[str, Rule[Any]]:  # type: ignore[override]
        """Only `pieces`, for its words."""
        rule = declaration("pieces")()
        rule.value = self.pieces
        return {"pieces": cast("Rule[Any]", rule)}

    @cached_property
    def features(self) -> frozenset[str]:
        return frozenset((*self.rules["pieces"].features(self), *["grid"] * (not self.is_square)))

    @cached_property
    def _written(self) -> dict[str, Any]:
        pieces = [piece.written() for piece in self.pieces]
        keys = {"name": self.name, "grid": self.lattice and self.lattice.name, "pieces": pieces}
        return {key: value for key, value in keys.items() if value}

    @property
    def leaves_stock_in_doubt(self) -> bool:
        return False

    def replace(self, **keys: Any) -> Spec:
        merged = {key: value for key, value in (self._written | keys).items() if value is not None}
        return Spec(merged, Source(self.source.name))

    def refuse(self) -> NoReturn:
        """Stops a command that needs a board."""
        example = "{parallelogram: [6, 6]}" if self.lattice else "8x8, or 8xn for `sequence`"
        with self.source.locating():
            raise BadInput(
                "there is no board; use `pavage plane` to tile the whole plane, "
                f"or add a `shape` (such as {example}) or a number of `coronas`"
            )

    def __getattr__(self, name: str) -> Any:
        if name in _OF_A_BOARD:
            self.refuse()
        raise AttributeError(name)

    def __hash__(self) -> int:
        return hash((self.name, self.pieces))


def is_about_the_plane(spec: Spec) -> bool:
    """Whether it has no board, or only the one that `coronas` makes."""
    return isinstance(spec, Plane) or bool(spec.coronas)

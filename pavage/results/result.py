"""What a command found: the one declaration of a result's fields.

Results are written, read and described from the class below and its bases. To add a field, add its
line here, or in `groups.py` if it belongs to one question.
"""

# ruff: noqa: RUF009
# That rule takes `saved(...)` for a shared default value, but it returns a `dataclasses.field`.

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field, fields
from functools import cached_property
from inspect import get_annotations
from typing import TYPE_CHECKING, Any, Literal

from pavage.errors import BadInput
from pavage.geometry import Board, Solution
from pavage.results.groups import (
    Classified,
    Counted,
    Explained,
    InPlane,
    InStudy,
    Measured,
    Sequenced,
    saved,
)
from pavage.results.parts import SavedCertificate, SavedTile, Verdict
from pavage.results.proof_files import as_saved
from pavage.results.tiles_json import saved_tiles, write_tiles
from pavage.spec import Spec

if TYPE_CHECKING:
    from pavage.results.plane_json import PlaneTables
    from pavage.results.verdicts import Verdicts

FORMAT = 1  # stays while fields are only added
MAX_RESULT_BYTES = 2_000_000_000

Status = Literal[
    "solved",
    "optimal",
    "feasible",
    "impossible",
    "unknown",
    "error",
    "unsupported",
    "classified",
    "partial",
]
SETTLED = ("solved", "optimal", "impossible")  # nothing is left to find out about the board
ANSWERED = (*SETTLED, "feasible")
FINISHED = (*SETTLED, "classified")


def _rows_of_numbers(solution: Solution | None) -> list[list[int | None]] | None:
    if solution is None or solution.numbers is None:
        return None
    return [[n if n >= 0 else None for n in row] for row in solution.numbers.tolist()]


def lacks_heesch(said: Mapping[str, Any]) -> bool:
    """Of a result's fields: one piece does not tile, but the run stopped before its numbers."""
    is_refuted = (said.get("certificate") or {}).get("kind") == "coronas"
    return is_refuted and len(said["spec"]["pieces"]) == 1 and said.get("heesch") is None


@dataclass(repr=False, eq=False)
class Result(Counted, Sequenced, Classified, InPlane, Explained, InStudy, Measured):
    """An answer, with the problem that it answers, which is its `spec`.

    Look at `status` first. After `solve` or `prove` it is one of these:

    - `solved`: `tiles` has a solution.
    - `optimal`: so it does, and no solution has a better `objective`.
    - `feasible`: `tiles` has the best solution that was found, but a better one may exist.
    - `impossible`: there is no solution. Any evidence is in `certificate`, which `reason` words.
    - `unknown`: the search stopped before it found out, and `reason` says why.

    After `count`, the attribute `count` has the number as text, so use `int(result.count)`.
    Attributes that do not apply are None. Give a result to `draw` for a picture, to `verify` to
    check it again, or to `save_result` to keep it.
    """

    spec: Spec
    status: Status
    backend: str | None = saved("The method that found the answer.")
    seconds: float | None = saved("The wall time.")
    reason: str | None = saved("The certificate in words, or why the search stopped.")
    solution: Solution | None = None  # as arrays; saved as `tiles` and `numbers`
    other: Solution | None = None  # saved as `other_tiles` and `other_numbers`
    frequencies: dict[str, int] | None = saved("How often each pair, such as `0-1`, is adjacent.")
    unique: bool | None = saved("Whether the solution is the only one.")
    objective: int | None = saved("The value of the solution's objective.")
    bound: int | None = saved("No solution has a better objective than this.")
    _: KW_ONLY
    certificate: SavedCertificate | None = saved("The proof: its `kind`, and that kind's data.")
    unique_among: str | None = saved("From `--unique`: among `all` solutions, or the `best`.")
    proved_by: str | None = saved("The method that wrote the certificate.")
    cubes: int | None = saved("With `--out`: how many cubes in that folder the answer rests on.")
    seal: str | None = saved("In such a folder: a digest, by which a later run knows the result.")

    # What a later release or the user added to a saved result. It is saved again as it came.
    unrecognised: dict[str, Any] = field(default_factory=dict)

    format = FORMAT

    @property
    def title(self) -> str | None:
        """The spec's own title. It is free text, and no part of the problem that is checked."""
        return self.spec.own_words.get("title")

    @property
    def numbers(self) -> list[list[int | None]] | None:
        """The solution's numbers in rows, with null where a cell has none."""
        return _rows_of_numbers(self.solution)

    @property
    def other_numbers(self) -> list[list[int | None]] | None:
        """A second solution's numbers, where some were to be chosen."""
        return _rows_of_numbers(self.other) if self.other and self.spec.chooses_numbers else None

    @property
    def booleans(self) -> dict[str, bool] | None:
        """The values of the spec's free Booleans, by name."""
        return self._booleans_of(self.solution)

    @property
    def other_booleans(self) -> dict[str, bool] | None:
        """Their values in the second solution."""
        return self._booleans_of(self.other)

    def _booleans_of(self, solution: Solution | None) -> dict[str, bool] | None:
        if solution is None or solution.booleans is None:
            return None
        return dict(zip(self.spec.booleans, solution.booleans.tolist(), strict=True))

    @cached_property
    def tiles(self) -> list[SavedTile] | None:
        """The solution's tiles. In the plane, those that `periods` repeat."""
        return saved_tiles(self.solution.tiles) if self.solution else self.repeated

    @cached_property
    def other_tiles(self) -> list[SavedTile] | None:
        """A second solution, if `unique` is false."""
        return saved_tiles(self.other.tiles) if self.other else None

    @cached_property
    def plane_tables(self) -> PlaneTables:
        """For a result of `plane`: its tiling or patches as arrays."""
        from pavage.results.plane_json import read_tables

        return read_tables(self)

    @property
    def lacks_heesch(self) -> bool:
        return lacks_heesch(vars(self))

    @property
    def board(self) -> Board:
        return self.solution.tiles.board if self.solution else Board(self.spec)

    def verdict(self, shape: Any = None, holes: Any = None) -> Verdict:
        """What a theorem from `classify` says of one board, with no search.

        `shape` and `holes` are written as in a spec. Corner holes may be left out. Raises BadInput
        for a board that the theorem is not about.
        """
        verdicts = self._verdicts
        at = verdicts.deciding(verdicts.board(shape, holes))
        return "unknown" if at is None else verdicts.saved[at]["status"]

    @cached_property
    def _verdicts(self) -> Verdicts:
        from pavage.results.verdicts import Verdicts

        return Verdicts(self)

    def to_json(self, proof_file: str | None = None) -> str:
        """One line. Tiles come last, so that a reader can leave them out without parsing them.

        A large clause proof is included, unless the caller saves it beside this as `proof_file`.
        """
        head = {"format": FORMAT, "spec": dict(self.spec), "status": self.status}
        for name in ("title", *MEANINGS, "numbers", "booleans", "other_booleans", "other_numbers"):
            if (value := getattr(self, name)) is not None:
                head[name] = value
        if self.certificate:
            head["certificate"] = as_saved(self.certificate, proof_file)
        if self.patches:  # a census reads only the small fields, so those come first
            for name in filter(head.__contains__, ("patches", "certificate")):
                head[name] = head.pop(name)
        text = json.dumps(head | self.unrecognised).removesuffix("}")
        if self.repeated is not None:
            text += f', "tiles": {json.dumps(self.repeated)}'
        for name, solution in (("tiles", self.solution), ("other_tiles", self.other)):
            if solution:
                text += f', "{name}": {write_tiles(solution.tiles)}'
        return text + "}"

    def to_dict(self) -> dict[str, Any]:
        """The saved fields, as plain lists, dicts, text and numbers. `from_dict` reads them."""
        return dict(json.loads(self.to_json()))

    @staticmethod
    def from_dict(saved: Any, where: str = "") -> Result:
        """Raises BadInput for what is no result, and CheckFailed for tiles that fit no board."""
        from pavage.results.reading import read_result

        return read_result(saved, where)

    def __repr__(self) -> str:
        names: tuple[str, ...] = ("status", "backend", "objective", "bound", "unique", "difficulty")
        names += ("periods", "heesch", "reached", "reason")
        known = [
            f"{name}={getattr(self, name)!r}" for name in names if getattr(self, name) is not None
        ]
        known += [f"count={self.count!r}"] if self.count else []
        known += [f"{key}=True" for key in ("up_to_symmetry", "turns_only") if getattr(self, key)]
        known += [f"modulo={self.modulo!r}"] if self.modulo else []
        known += [f"{len(self.terms)} terms"] if self.terms else []
        known += [f"{len(self.solution.tiles)} tiles"] if self.solution else []
        known += [f"{len(self.repeated)} tiles"] if self.repeated else []
        return f"<Result {', '.join(known)}>"

    def _repr_svg_(self) -> str | None:
        from pavage.render.pictures import svg_of

        with suppress(BadInput):  # it is too large to draw
            return None if self.terms else svg_of(self)
        return None


_DECLARED = {each.name: each.metadata.get("meaning") for each in fields(Result)}
# The fields that are saved as they are, in the order of the JSON, and what each means.
MEANINGS: dict[str, str] = {
    name: meaning
    for group in (Result, *Result.__bases__)
    for name in get_annotations(group)
    if (meaning := _DECLARED.get(name))
}

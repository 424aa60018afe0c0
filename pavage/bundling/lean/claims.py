"""What a result claims, or why Lean cannot be told all of it."""

from __future__ import annotations

import json
from typing import Any, Literal, NamedTuple

from pavage.errors import Unsupported
from pavage.kernel.families.boards import Shape
from pavage.kernel.fields import CLAIMED, SOLVED, THEOREMS, conform_spec, fields_of, is_boardless
from pavage.spec.piece_names import ALL_THAT_FIT

Kind = Literal["exists", "none", "optimum", "bounded", "theorem"]

_BOARD_KEYS = ("shape", "holes", "labels", "show", "topology", "shear", "grid", "graph")
_KEYS = {"name", *_BOARD_KEYS, "pieces", "given", "forbid", "fault_free", "tatami", "cover"}
_FIELDS = {"tiles", "certificate", "objective", "bound", "families"}
_OTHER_CLAIMS = {"terms": "a sequence", "count": "a count", "unique": "a claim about uniqueness"}
# Kinds of certificate that `classify --using` can bring into a theorem about plain rectangles.
_NOT_IN_LEAN = {
    "cubes": "a proof in cubes",
    "image": "a turned or mirrored certificate",
    "pocket": "a pocket",
    "fault": "a line that no tiling crosses",
    "slice": "the area of one row or column",
}


class Claim(NamedTuple):
    """`optimum` and `bounded` are for `cover: most`, and `theorem` is about every size."""

    kind: Kind
    saved: dict[str, Any]  # the result
    label: str  # the user's own name for it, which is only ever put in a comment
    area: int | None = None  # with `cover: most`, the cells that the result's tiling covers
    bound: int | None = None  # no tiling covers more

    @property
    def spec(self) -> dict[str, Any]:
        return dict(self.saved["spec"])


def _refuse(what: str) -> Unsupported:
    return Unsupported(f"--lean cannot state {what}; bundle this without --lean")


def refuse_other_problems(spec: dict[str, Any]) -> None:
    if others := [key for key in spec if key not in _KEYS]:
        raise _refuse(f"a spec with {' or '.join(f'`{key}`' for key in others)}")
    if is_boardless(spec):
        raise _refuse("a result about the whole plane")
    if spec.get("cover") == "maximal":
        raise _refuse("`cover: maximal`")
    if any("marks" in piece for piece in spec.get("pieces", ())):
        raise _refuse("pieces with `marks`")
    for piece in spec.get("pieces", ()):
        if piece["piece"] in ALL_THAT_FIT:
            raise _refuse(f"`pieces: {piece['piece']}`")


def _refuse_other_claims(fields: dict[str, Any]) -> None:
    others = fields.keys() & CLAIMED.keys() - _FIELDS
    for name, words in _OTHER_CLAIMS.items():
        if name in others:
            raise _refuse(words)
    if others:
        raise _refuse(f"the field `{min(others)}`")
    if fields["status"] in THEOREMS:
        _refuse_other_theorems(fields)


def _refuse_other_theorems(fields: dict[str, Any]) -> None:
    shape, families = Shape(fields["spec"]), json.dumps(fields.get("families"))
    if len(shape.sides) == 3:
        raise _refuse("a theorem about boxes of every size")
    if "holes" in fields["spec"]:
        raise _refuse("a theorem about boards with holes")
    if len(shape.ties) < len(shape.sides) or any(side.offset for side in shape.sides):
        raise _refuse("a theorem about tied sides, or sides with an offset")
    for kind, words in _NOT_IN_LEAN.items():
        if f'"kind": "{kind}"' in families:
            raise _refuse(f"a theorem that rests on {words}")


def _kind(fields: dict[str, Any]) -> Kind:
    status = fields["status"]
    if status in THEOREMS:
        return "theorem"
    if status in ("impossible", "optimal"):
        if not fields.keys() & {"certificate", "cubes"}:
            cause = f"this result is `{status}`, but has no certificate for --lean to use"
            raise Unsupported(f"{cause}; `pavage prove`, or `batch --task prove`, gives one")
        return "none" if status == "impossible" else "optimum"
    return "bounded" if fields.keys() & {"objective", "bound"} else "exists"


def _label(fields: dict[str, Any]) -> str:
    swept = (f"{key}: {value}" for key, value in fields.get("sweep", {}).items())
    return ", ".join([fields["spec"].get("name", "no name"), *swept])


def claim_of(saved: Any) -> Claim:
    """Raises Unsupported, unless the Claim says all that the result does."""
    fields = fields_of(saved)
    if fields["status"] not in (*SOLVED, *THEOREMS, "impossible"):
        raise Unsupported(f"this result is `{fields['status']}`, so --lean has nothing to prove")
    conform_spec(fields["spec"])
    refuse_other_problems(fields["spec"])
    _refuse_other_claims(fields)
    kind, area = _kind(fields), fields.get("objective")
    if kind not in ("optimum", "bounded"):  # with no tiling, any bound holds
        return Claim(kind, fields, _label(fields))
    if area is None:
        raise _refuse("a bound without the tiling's `objective`")
    return Claim(
        kind, fields, _label(fields), area, area if kind == "optimum" else fields.get("bound")
    )

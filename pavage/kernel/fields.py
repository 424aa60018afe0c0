"""The type of all that a saved result may hold. Each kind of certificate declares its own."""

import re
from typing import Any, Literal, NotRequired, TypedDict

from .errors import Unreadable
from .saved import expect
from .schema import conform

FORMAT = 1
SOLVED = ("solved", "optimal", "feasible")  # the statuses that say that there is a solution
THEOREMS = ("classified", "partial")  # those of a result about every size
NOT_RUN = ("error", "unsupported")
STATUSES = (*SOLVED, "impossible", "unknown", *NOT_RUN, *THEOREMS)

_AREA = "row|column|layer|region|diagonal|[1-9][0-9]*(x[1-9][0-9]*){1,2}"
_DOMINOES = "all|doubles|non-doubles|[0-9]+-[0-9]+"

Vertex = int | str
Cells = list[list[int] | Vertex]


class Picture(TypedDict):
    picture: str
    cell: Literal["#"]


class Solid(TypedDict):
    layers: list[str]
    cell: Literal["#"]


class Anywhere(TypedDict):
    anywhere: int


class Aztec(TypedDict):
    aztec: int


class Listed(TypedDict):
    cells: list[list[int]]


class ListedByName(TypedDict):
    cells: dict[str, Cells]


class Graph(TypedDict):
    vertices: list[Vertex]
    edges: list[list[Vertex]]


class Layers(TypedDict):
    layers: list[str | list[list[str]]]


class Limits(TypedDict, total=False):
    min: int
    max: int


class Clues(TypedDict):
    picture: str | list[list[str]] | Layers | ListedByName
    mean: Literal["area", "piece", "proportions", "part", "cover"]
    per_tile: NotRequired[int | Limits]


class Piece(TypedDict):
    piece: str | Picture | Solid | Layers | Listed
    count: int | Literal["any"] | Limits
    rotate: bool
    reflect: bool
    name: NotRequired[str]
    marks: NotRequired[Literal[True] | str]


class Tile(TypedDict):
    cells: Cells
    piece: NotRequired[str]
    marks: NotRequired[str]
    wraps: NotRequired[list[Literal["top-bottom", "left-right"]]]
    offsets: NotRequired[Cells]


class TileTerm(TypedDict):
    tile: Cells | Tile
    weight: int


class NumberTerm(TypedDict):
    cell: list[int]
    number: int
    weight: int


class CoveredTerm(TypedDict):
    covered: Cells
    piece: NotRequired[str]
    weight: int


class BooleanTerm(TypedDict):
    boolean: str
    weight: int


class Constant(TypedDict):
    constant: int


class Mark(TypedDict):
    mark: str


class Cycles(TypedDict):
    cycles: list[list[int | str]]


class Contact(TypedDict):
    by: Literal["edges", "corners"]
    only: Literal["same-piece", "same-mark", "different-mark"]


Terms = list[TileTerm | NumberTerm | CoveredTerm | BooleanTerm | Constant]
Numbers = list[list[int | Literal["?"] | None]]
Limit = int | list[int | None]
Relation = Literal["equal", "different"]
FullSet = TypedDict("FullSet", {"double": int, "from": int, "copies": int})
PartialSet = TypedDict("PartialSet", {"double": int, "from": int, "each": Limits})
Count = TypedDict("Count", {"cells": str | Mark, "tiles": str, "in": str | Cells}, total=False)
Goals = TypedDict(
    "Goals",
    {
        "frequency": dict[str, Limits],
        "singles": Limits,
        "non-double-singles": Limits,
        "product": Limits,
        "solutions": Limits,
        "unique": Literal[True],
        "maximize": str | list[str],
        "minimize": str | list[str],
    },
    total=False,
)


class Quota(Count, total=False):
    each: str
    exactly: Limit
    min: Limit
    max: Limit
    all: Relation | list[Relation | None]


class Inequality(TypedDict):
    terms: Terms
    min: NotRequired[int]
    max: NotRequired[int]


class Distance(TypedDict):
    distance: Numbers


class Objective(TypedDict, total=False):
    maximize: Terms | Distance | Count
    minimize: Terms | Distance | Count


SPEC: dict[str, Any] = {
    "name": str,
    "grid": str,
    "graph": Graph,
    "shape": str | Aztec | Picture | Solid,
    "holes": Cells | Picture | Solid | Anywhere,
    "topology": str,
    "shear": int,
    "labels": list[list[str]],
    "show": list[str],
    "cover": str,
    "pieces": list[Piece],
    "clues": Clues,
    "fault_free": bool | Literal["horizontal", "vertical"],
    "tatami": Literal[True],
    "numbers": Numbers,
    "set": str | list[str] | FullSet | PartialSet,
    "goals": Goals,
    "given": list[Cells | Tile],
    "forbid": list[Cells | Tile],
    "regions": str | list[list[str]] | Layers,
    "confined": Literal[True],
    "marks": str | Layers,
    "booleans": list[str],
    "constraints": list[Inequality | Quota],
    "apart": Literal["edges", "corners"] | Contact,
    "connected": Literal["covered", "empty"],
    "symmetry": str | Cycles | list[str | Cycles],
    "objective": Objective,
    "coronas": int,
}
_OFF_SQUARES = SPEC | {
    "shape": dict[str, int | list[int | list[int]]],
    "regions": ListedByName,
    "marks": ListedByName,
}


class Share(Tile):
    count: str
    share: float


class CellCount(TypedDict):
    cell: list[int] | Vertex
    count: str


class Fixed(TypedDict):
    symmetry: str
    axes: NotRequired[list[int]]
    count: str


class Family(TypedDict):
    """It has sides, or else an `order` of holes and their `gaps`."""

    rows: NotRequired[list[int]]
    columns: NotRequired[list[int]]
    layers: NotRequired[list[int]]
    order: NotRequired[list[list[int]]]
    gaps: NotRequired[list[list[list[int]]]]
    status: Literal["solved", "impossible", "unknown"]
    certificate: NotRequired[dict[str, Any]]


class Heesch(TypedDict):
    hole_free: int
    with_holes: int


class Reached(TypedDict):
    torus_area: int
    coronas: int


# The fields that assert something about the problem. The check of a tiling or a patch tests the
# types of its tiles, numbers and Booleans, since a miswritten tiling is a wrong one.
CLAIMED: dict[str, Any] = {
    **dict.fromkeys(("tiles", "other_tiles", "numbers", "other_numbers"), Any),
    **dict.fromkeys(("booleans", "other_booleans", "certificate"), dict[str, Any]),
    **dict.fromkeys(("objective", "bound", "group_order", "offset"), int),
    **dict.fromkeys(("unique", "up_to_symmetry", "turns_only"), bool),
    **dict.fromkeys(("count", "total", "modulo", "at"), str),
    **dict.fromkeys(("numerator", "denominator"), list[int]),
    "frequencies": dict[str, int],
    "placements": list[Share],
    "fixed": list[Fixed],
    "distribution": dict[str, str],
    "map": list[list[str | list[str]] | CellCount],
    "terms": list[str],
    "families": list[Family],
    "periods": list[list[int]],
    "patches": dict[str, Any],
    "heesch": Heesch,
    "reached": Reached,
}
# Those that say what a claim is about.
SUBJECTS: dict[str, Any] = {
    **dict.fromkeys(("status", "by", "map_of", "unique_among"), str),
    **dict.fromkeys(("format", "cells"), int),
    "laid": bool,
    "spec": dict[str, Any],
}
# Those that state a result in words. One is vouched for only if the check arrives at those words.
SENTENCES: dict[str, Any] = {"reason": str, "theorem": str, "steps": list[dict[str, Any]]}
# Those that describe the run, and are never vouched for.
LABELS: dict[str, Any] = {
    **dict.fromkeys(("backend", "proved_by", "entrant", "encoding", "source", "clock"), str),
    **dict.fromkeys(("difficulty", "game_id", "failure", "seal", "title"), str),
    **dict.fromkeys(("job", "problem", "repeat", "seed", "threads", "image_of", "cubes"), int),
    **dict.fromkeys(("seconds", "cpu_seconds", "check_seconds", "time_limit"), float),
    **dict.fromkeys(("encoding_seconds", "solving_seconds", "memory_limit"), float),
    **dict.fromkeys(("proof_bytes", "base_memory", "peak_memory"), int),
    **dict.fromkeys(("sweep", "sketch", "counters", "machine", "options"), dict[str, Any]),
    "model_size": dict[str, int],
    "trace": list[list[float | None]],
    "still_encoding": bool,
}
FIELDS = CLAIMED | SUBJECTS | SENTENCES | LABELS


def fields_of(saved: Any) -> dict[str, Any]:
    """A result's fields that are not null, once their types are known to be right."""
    if not (isinstance(saved, dict) and isinstance(saved.get("spec"), dict) and "status" in saved):
        raise Unreadable("not a result: it needs `spec` and `status`; save one with -o")
    fields = {name: value for name, value in saved.items() if value is not None}
    if fields.get("format", FORMAT) != FORMAT:
        raise Unreadable(f"result format {fields['format']!r} is unknown here; upgrade Pavage")
    if saved["status"] not in STATUSES:
        raise Unreadable(f"status: use one of: {', '.join(STATUSES)}")
    for name, value in fields.items():
        if type(value) is not (declared := FIELDS.get(name, Any)):
            conform(value, declared, name)
    return fields


def is_boardless(spec: dict[str, Any]) -> bool:
    """Such a spec asks whether its pieces tile the whole plane."""
    return not spec.keys() & {"shape", "graph"}


def conform_spec(spec: dict[str, Any]) -> None:
    """A rule that has no line in SPEC must test its own value. `read_problem` refuses the rest."""
    declared = _OFF_SQUARES if spec.keys() & {"grid", "graph"} else SPEC
    for key, value in spec.items():
        conform(value, declared.get(key, Any), f"spec.{key}")
    for constraint in spec.get("constraints", ()):
        expect(re.fullmatch(_AREA, constraint.get("each", "row")), "a kind of area under `each`")
    for which in spec.get("goals", {}).get("frequency", ()):
        expect(re.fullmatch(_DOMINOES, which), "dominoes like 0-1 under `frequency`")

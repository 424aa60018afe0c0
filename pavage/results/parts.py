"""The shapes of the objects that a result's fields hold. They are plain dictionaries."""

from typing import Any, Literal, NotRequired, TypedDict

Point = list[int]  # [row, column] or [row, column, layer], from 1
# It may come from any file, so its keys are not known until the kernel has checked it.
SavedCertificate = dict[str, Any]


class SavedTile(TypedDict):
    """One laid piece. `piece` is left out for a domino."""

    cells: list[Point]
    piece: NotRequired[str]
    marks: NotRequired[str]
    wraps: NotRequired[list[str]]
    offsets: NotRequired[list[Point]]


class TileOfPatch(SavedTile):
    """A tile in the plane. `corona` counts outwards, from 0 for the tile in the middle."""

    corona: int


class Heesch(TypedDict):
    """The most coronas: with no hole at any stage, and with holes allowed in the outermost."""

    hole_free: int
    with_holes: int


class Reached(TypedDict):
    """No torus of at most `torus_area` cells has a tiling, and a patch has so many `coronas`."""

    torus_area: int
    coronas: int


class Share(SavedTile):
    """A placement, with the number and the fraction of the solutions that use it."""

    count: str
    share: float


class Fixed(TypedDict):
    """A symmetry, and the number of solutions that it leaves unchanged.

    Only squares have `axes`. It takes axis `abs(axes[i])` to axis i, both from 1, and reverses it
    if that is negative.
    """

    symmetry: str
    axes: NotRequired[list[int]]
    count: str


class Variable(SavedTile):
    """A domino placement, as a variable of the linear system."""

    name: str


class System(TypedDict):
    """An augmented matrix. `reduced` divided by `denominator` is its reduced form."""

    variables: list[Variable]
    matrix: list[list[int]]
    reduced: list[list[int]]
    denominator: int
    solutions: list[list[int]]


class SavedStep(TypedDict):
    """One deduction. An assumption holds the `steps` that refute it."""

    rule: str
    text: str
    placed: list[SavedTile]
    removed: list[SavedTile]
    level: NotRequired[str]
    numbers: NotRequired[list[list[int]]]  # [row, column, number] for each hidden one that is found
    cells: NotRequired[list[Point]]
    using: NotRequired[list[SavedTile]]
    steps: NotRequired[list["SavedStep"]]


Verdict = Literal["solved", "impossible", "unknown"]


class SavedFamily(TypedDict):
    """Sizes with one verdict. `[first, step]` is first, first + step, ...; step 0 is one size.

    A family that says where the holes are has their `order` and `gaps` in place of sides.
    """

    rows: NotRequired[list[int]]
    columns: NotRequired[list[int]]
    layers: NotRequired[list[int]]
    order: NotRequired[list[list[int]]]
    gaps: NotRequired[list[list[list[int]]]]
    status: Verdict
    certificate: NotRequired[SavedCertificate]

"""The pieces and sets of pieces that have names."""

from __future__ import annotations

import re

import numpy as np

from pavage.arrays import Bools
from pavage.spec.outlines import all_outlines, mask_of, normalised, orientations
from pavage.spec.values import choice

Named = tuple[str, Bools]

ONE_SIDED = "one-sided-"

# Results refer to these by name, so the kernel has the same table. Other pieces are saved as
# pictures. Rows are parted by `/` and layers by `|`.
DRAWINGS = {
    "monomino": "#",
    "domino": "##",
    "I-tromino": "###",
    "L-tromino": "#./##",
    "I-tetromino": "####",
    "O-tetromino": "##/##",
    "T-tetromino": "###/.#.",
    "L-tetromino": "#./#./##",
    "S-tetromino": ".##/##.",
    "J-tetromino": ".#/.#/##",
    "Z-tetromino": "##./.##",
    "F-pentomino": ".##/##./.#.",
    "I-pentomino": "#####",
    "L-pentomino": "#./#./#./##",
    "N-pentomino": ".#/.#/##/#.",
    "P-pentomino": "##/##/#.",
    "T-pentomino": "###/.#./.#.",
    "U-pentomino": "#.#/###",
    "V-pentomino": "#../#../###",
    "W-pentomino": "#../##./.##",
    "X-pentomino": ".#./###/.#.",
    "Y-pentomino": ".#/##/.#/.#",
    "Z-pentomino": "##./.#./.##",
    "A-tetracube": "##/#.|.#/..",
    "B-tetracube": "##/#.|../#.",
    "P-tetracube": "##/#.|#./..",
}
_TETROMINOES = [f"{letter}-tetromino" for letter in "IOTLS"]
_PENTOMINOES = [f"{letter}-pentomino" for letter in "FILNPTUVWXYZ"]
_SOLID_TETRACUBES = [f"{letter}-tetracube" for letter in "ABP"]
_LISTED_SETS = {
    "trominoes": ["I-tromino", "L-tromino"],
    "tetrominoes": _TETROMINOES,
    "pentominoes": _PENTOMINOES,
    "tetracubes": _TETROMINOES + _SOLID_TETRACUBES,
    "soma": ["L-tromino", "L-tetromino", "T-tetromino", "S-tetromino", *_SOLID_TETRACUBES],
}
_GROWN_SETS = {"hexominoes": 6, "heptominoes": 7, "octominoes": 8}  # by their areas
_SETS = (*_LISTED_SETS, *_GROWN_SETS, "pentacubes")
_MIRROR_NAMES = {"L-tetromino": "J-tetromino", "S-tetromino": "Z-tetromino"}
_ALIASES = {
    "dominoes": "domino",
    "straight-tromino": "I-tromino",
    "V-tromino": "L-tromino",
    "square-tetromino": "O-tetromino",
    "skew-tetromino": "S-tetromino",
}
_ONE_SIDED_SETS = [ONE_SIDED + name for name in _SETS if name != "soma"]
NAMES = {name: name for name in (*DRAWINGS, *_SETS, *_ONE_SIDED_SETS)} | _ALIASES


def drawn(name: str) -> Bools:
    layers = [layer.split("/") for layer in DRAWINGS[name].split("|")]
    marks = [[[mark == "#" for mark in row] for row in rows] for rows in layers]
    return np.moveaxis(np.array(marks), 0, 2)


def read_name(typed: str) -> str:
    """A key of NAMES. One piece may be in the plural, as in `L-trominoes`."""
    return choice(re.sub(r"(?i)^(\w[ _-]\w+ino)e?s$", r"\1", typed.strip()), NAMES, "piece")


def _numbered(stem: str, masks: list[Bools]) -> list[Named]:
    return [(f"{stem}-{number}", mask) for number, mask in enumerate(masks, 1)]


def _both_hands(name: str, mask: Bools) -> list[Named]:
    """A flat piece, and its mirror image if no turn in the plane gives that."""
    cells = np.argwhere(mask)[:, :2]
    if normalised(cells * (1, -1)) in orientations(normalised(cells), True, False):
        return [(name, mask)]
    return [(name, mask), (_MIRROR_NAMES.get(name, f"{name}-mirrored"), mask[:, ::-1])]


def members(name: str) -> list[Named]:
    """The pieces of a set, or the one piece, that a name stands for."""
    if name.startswith(ONE_SIDED):
        free = members(name.removeprefix(ONE_SIDED))
        if name.endswith("cubes"):  # a solid cannot be turned over, so these have both hands
            return free
        return [hand for member in free for hand in _both_hands(*member)]
    if name in _GROWN_SETS:
        outlines = all_outlines(_GROWN_SETS[name], 2)
        return _numbered(name.removesuffix("es"), list(map(mask_of, outlines)))
    if name == "pentacubes":
        solids = [mask for mask in map(mask_of, all_outlines(5, 3)) if min(mask.shape) > 1]
        return members("pentominoes") + _numbered("pentacube", solids)
    return [(member, drawn(member)) for member in _LISTED_SETS.get(name, [name])]

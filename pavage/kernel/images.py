"""The rule `symmetry`: a tiling is its own image."""

from __future__ import annotations

from typing import Any

import numpy as np

from .areas import showing
from .motions import Motion, motions, numbered, turned
from .problem import Problem
from .saved import expect
from .statement import Entries, Statement, merged

_AXES = {  # each moves every layer of a box alike
    "half-turn": (-1, -2, 3),
    "quarter-turn": (2, -1, 3),
    "left-right": (1, -2, 3),
    "top-bottom": (-1, 2, 3),
    "diagonal": (2, 1, 3),
    "anti-diagonal": (-2, -1, 3),
}


def _named(problem: Problem, name: Any) -> Motion:
    expect(name in tuple(_AXES), "the name of a symmetry")
    motion = turned(problem, _AXES[name][: len(problem.size)])
    expect(motion, "a symmetry that the surface has")
    assert motion
    return motion


def own_image(statement: Statement, written: Any) -> None:
    """Whatever is laid or shown is the image of something that is laid or shown."""
    problem, tiles = statement.problem, statement.tiles
    before = np.column_stack([tiles.piece, next(motions(problem)).looks(tiles)])
    for name in written if isinstance(written, list) else [written]:
        motion = _named(problem, name)
        look = numbered(before, np.column_stack([tiles.piece, motion.looks(tiles)]))
        sides = [(2 * len(tiles), look[0], look[1], np.arange(len(tiles)))]
        for mark in problem.marks if problem.set else ():
            cell, variable = showing(statement, [mark])
            sides.append((problem.grid.cells, cell, motion.cells[cell], variable))
        for rows, own, image, variable in sides:
            difference = merged(Entries(own, variable), Entries(image, variable, -1))
            failure = f"the tiling lacks the {name} symmetry"
            statement.add(rows, difference, low=0, high=0, failure=lambda *_, text=failure: text)

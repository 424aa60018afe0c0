"""`explain` for a board without numbers: its linear system, reduced and solved."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from pavage.backends.base import Run
from pavage.backends.methods.holes_paper.elimination import augmented_matrix, paper_order, reduce
from pavage.backends.methods.holes_paper.gauss import FreeVariables, Gauss
from pavage.backends.search import Search
from pavage.errors import Unsupported, under
from pavage.geometry import Tiles
from pavage.questions.solve import solve
from pavage.results import Result
from pavage.results.parts import Variable
from pavage.spec import Spec

MOST_CELLS = 400
MOST_COUNTED, MOST_LISTED = 10_000, 20  # solutions
MOST_NODES = 5_000_000


def _refuse_what_has_no_system(spec: Spec) -> None:
    with spec.source.locating():
        with under("graph" if spec.graph else "grid"):
            spec.refuse_off_squares("`explain`")
        if beyond := sorted(spec.features - Gauss.features):
            raise Unsupported(
                "`explain` shows the linear system of a board covered by dominoes, and this is "
                "not part of it; leave it out, or see every row with `pavage export -o FILE.lp`",
                (beyond[0].split(".")[0],),
            )
        if spec.area > MOST_CELLS:
            raise Unsupported(
                f"`explain` takes at most {MOST_CELLS} cells, and there are {spec.area:,}; "
                "`pavage export -o FILE.lp` writes the system of any board",
                ("shape",),
            )


def _variables(dominoes: Tiles) -> list[Variable]:
    """Named as in the paper: d12 covers the free cells 1 and 2, counted in reading order."""
    board = dominoes.board
    between = "" if board.spec.area < 10 else "_"
    found: dict[str, Any] = {}
    pairs = np.sort(np.cumsum(board.free)[dominoes.cells], axis=1).tolist()
    for (first, second), tile in zip(pairs, dominoes.named(), strict=True):
        name = f"d{first}{between}{second}"
        while name in found:  # on a glued board two cells may touch in several ways
            name += "'"
        found[name] = {"name": name, **tile.written()}
    return list(found.values())


def explain_system(spec: Spec, run: Run) -> Result:
    """The result has `rank`, `free_variables` and `system`, and `count` if there are few enough."""
    _refuse_what_has_no_system(spec)
    search = Search(spec, run)
    model = search.problem.model
    order = paper_order(model.placements)
    matrix = augmented_matrix(model, order)
    reduced = reduce(matrix)
    free = FreeVariables(reduced)
    solutions = list(islice(free.solutions(run, MOST_NODES), MOST_COUNTED + 1))
    listed = sorted(solutions[:MOST_LISTED], key=lambda values: values[reduced.free].tolist())
    for values in listed:
        search.offer(model.decode(values[np.argsort(order)]), Gauss.name)
    if free.search.exhausted:
        search.exhausted(Gauss.name)
    result = search.result() if search.settled else solve(spec, replace(run, backend="auto"))
    if free.search.exhausted or result.status == "impossible":
        result.count = str(len(solutions))
    variables = _variables(model.placements[order])
    result.rank = reduced.rank
    result.free_variables = [variables[column]["name"] for column in reduced.free.tolist()]
    result.system = {
        "variables": variables,
        "matrix": matrix.tolist(),
        "reduced": reduced.matrix.tolist(),
        "denominator": reduced.scale,
        "solutions": [values.astype(int).tolist() for values in listed],
    }
    return result

"""Every method, on triangles, hexagons and graphs, gives the right answer or refuses by name."""

from itertools import chain, combinations

import pytest

import pavage
from pavage import Spec
from pavage.backends.base import Problem, Run, TooLarge
from pavage.errors import Unsupported
from pavage.questions.count.counting import count
from pavage.questions.count.stream import Request, batches
from pavage.questions.solve import prove, run_search, scheduled
from pavage.scheduling.question import entered
from pavage.scheduling.registry import ROWS, certificate_kinds, rows_that


def lattice(grid, shape, **keys):
    return {"grid": grid, "shape": shape, **keys}


def graph(edges, **keys):
    edges = [list(edge) for edge in edges]
    return {"graph": {"vertices": sorted(set(chain(*edges))), "edges": edges}, **keys}


def cycle(length):
    return [(vertex, (vertex + 1) % length) for vertex in range(length)]


TRIANGLE = {"piece": {"cells": [[0, 0], [1, 0], [0, 1]]}, "name": "triangle"}
BAR = {"piece": {"cells": [[0, 0], [1, 0], [2, 0]]}, "name": "bar"}

# Each has its number of solutions, and its best value. As arrays, several would be even squares.
CASES = {
    # MacMahon's box formula.
    "lozenges": (lattice("triangular", {"hexagon": [2, 2, 2]}), 20, None),
    # A lozenge has a triangle of each kind, and this board has two more of one.
    "triangle": (lattice("triangular", {"triangle": 2}), 0, None),
    # The middle cell with any one of the three corners.
    "packing": (lattice("triangular", {"triangle": 2}, cover="most"), 3, 2),
    # Along either pair of sides. The short diagonal would part the other two cells.
    "rhombus": (lattice("hexagonal", {"parallelogram": [2, 2]}), 2, None),
    # Two cells of one chessboard colour, which touch on this grid and on no square one.
    "diagonal": (lattice("hexagonal", {"parallelogram": [2, 2]}, holes=[[0, 0], [1, 1]]), 1, None),
    # The ring of six round a hole.
    "ring": (lattice("hexagonal", {"hexagon": [2, 2, 2]}, holes=[[1, 1]]), 2, None),
    # Conway and Lagarias (1990): only if the side is 0, 2, 9 or 11 modulo 12.
    "tribones": (lattice("hexagonal", {"triangle": 5}, pieces=[TRIANGLE]), 0, None),
    # All along x or all along y. A bar on the short diagonal leaves two triangles.
    "bars": (lattice("hexagonal", {"parallelogram": [3, 3]}, pieces=[BAR]), 2, None),
    # A ring of eight triangles.
    "band": (lattice("triangular", {"parallelogram": [4, 1]}, topology="cylinder"), 2, None),
    "complete": (graph(combinations(range(6), 2)), 15, None),
    "claw": (graph([(0, 1), (0, 2), (0, 3)]), 0, None),
    "pentagon": (graph(cycle(5), cover="most"), 5, 4),
}
LARGE = [
    lattice("triangular", {"parallelogram": [40, 40]}),
    lattice("triangular", {"hexagon": [20, 20, 20]}, cover="most"),
    lattice("hexagonal", {"parallelogram": [60, 60]}, pieces=[TRIANGLE]),
    lattice("hexagonal", {"parallelogram": [600, 3]}, pieces=[BAR], topology="torus"),
    graph(cycle(3_000)),
    graph(cycle(3_000), cover="maximal"),
]

each_case = pytest.mark.parametrize(("keys", "total", "best"), CASES.values(), ids=CASES)


def names(*abilities):
    rows = (row for row in rows_that(*abilities) if row.name != "cmd")
    return ["auto", *(row.name for row in rows if not row.backend().missing())]


def answers(question, methods):
    """By method. Only a named one may refuse."""
    found = {}
    for method in methods:
        try:
            found[method] = question(method)
        except Unsupported as refusal:
            assert method != "auto" and f"the {method} " in str(refusal)
        except TooLarge as why:  # whether a graph is planar shows only on the way
            assert method == "kasteleyn" and "planar" in str(why)
    return found


@each_case
def test_every_backend_is_right_or_refuses(keys, total, best):
    def verdict(backend):
        search = run_search(Spec(keys), Run(backend, threads=1), quiet=True)
        return search.status, search.facts.objective

    status = "optimal" if best else "solved"
    found = answers(verdict, names("find"))
    assert found == dict.fromkeys(found, (status if total else "impossible", best))
    assert {"pysat", "highs", "pulp"} < found.keys()


@each_case
def test_every_count_is_right_or_refused(keys, total, best):
    def counted(method):
        result = count(Spec(keys), Run(threads=1), method)
        if result.count is None:
            raise TooLarge(result.reason)
        return result.count

    found = answers(counted, names("count"))
    assert found == dict.fromkeys(found, str(total)) and "sat" in found


@each_case
@pytest.mark.parametrize("ability", ["list", "sample"])
def test_every_list_and_sample_is_right_or_refused(keys, total, best, ability):
    def size(method):
        request = Request(method, None) if ability == "list" else Request(method, 3, random=True)
        return sum(len(batch) for _, batch in batches(Spec(keys), Run(threads=1), request))

    found = answers(size, names(ability))
    expected = 3 if total and ability == "sample" else total
    assert found == dict.fromkeys(found, expected) and "sat" in found


@each_case
def test_every_finder_of_certificates_is_right_or_silent(keys, total, best):
    """The kernel checks each certificate, and an error in any finder ends the run."""
    status = ("optimal" if best else "solved") if total else "impossible"
    assert prove(Spec(keys), Run(threads=1)).status == status
    for kind in certificate_kinds():
        result = prove(Spec(keys), Run(threads=1, certificate=kind))
        assert result.status in (status, "unknown", "feasible")
        assert result.status == status or kind != "drat"


@pytest.mark.parametrize("name", ["lozenges", "complete"])
def test_bounds_as_clues_need_places_off_squares(name):
    with pytest.raises(Unsupported, match="--clues bounds"):
        pavage.generate(CASES[name][0], clues="bounds")


@pytest.mark.parametrize("keys", LARGE)
def test_methods_for_large_square_boards_stay_out(keys):
    problem = Problem(Spec(keys), scheduled(Run(threads=1)))
    for task in ("solve", "certify", "count", "sample"):
        entrants = entered(ROWS, problem, task)
        taking_part = {e.row.name for e in entrants if e.cost.trial or e.cost.promise}
        assert not [entrant.error for entrant in entrants if entrant.error]
        assert taking_part.isdisjoint({"scale", "growth", "roomy", "skyline", "expand"})

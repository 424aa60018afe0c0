"""With a fault seeded in the provers, and their own checks off, nothing false verifies."""

from contextlib import suppress
from operator import itemgetter

import numpy as np
import pytest
from pysat.solvers import Solver

from brute import all_tilings, as_cells
from pavage import CheckFailed, Run, Spec
from pavage.backends.base import Problem
from pavage.backends.certifiers import frontier_states, lp_duals, search_tree, short
from pavage.backends.methods import required_tiles
from pavage.encoders.cnf import Cnf
from pavage.geometry import Board
from pavage.geometry.lines import Lines
from pavage.geometry.unrolled import Unrolled
from pavage.kernel import certificates, solution
from pavage.kernel.claims import claims_of
from pavage.models.build import build_model
from pavage.models.frequencies import arguments
from pavage.models.rows import Sum
from pavage.models.rules.fault_free import NoFaults
from pavage.models.rules.tatami import Tatami
from pavage.questions.count.counting import count
from pavage.questions.solve import solve
from pavage.results.checking import check_certificate
from pavage.scheduling.registry import ROW

FAULT_FREE = {"shape": [5, 6], "fault_free": True}
TATAMI = {"shape": [4, 4], "tatami": True}
RING = {"shape": [3, 3], "holes": [[2, 2]], "given": [[[1, 1], [1, 2]]]}
MOBIUS = {"shape": [4, 3], "topology": "mobius", "fault_free": True}
MUTILATED = {"shape": [4, 4], "holes": [[1, 1], [1, 2]]}
ODD_STRIP = {"shape": [3, 3], "topology": "cylinder", "holes": [[2, 1]]}


def wrap(patch, owner, name, change):
    """Passes a function's or a cached property's result, and its arguments, through `change`."""
    old = vars(owner)[name]
    if hasattr(old, "func"):
        patch.setattr(owner, name, property(lambda self: change(old.func(self), self)))
    else:
        patch.setattr(owner, name, lambda *args: change(old(*args), *args))


def dropped_placement(patch):
    wrap(patch, Board, "all_placements", lambda tiles, _: tiles[:-1])


def extra_placement(patch):
    wrap(patch, Board, "placements", lambda _, board: board.all_placements)


def extra_row(patch):
    def bar_a_corner(_, rule, model):
        model.add(Sum.of([0, 1]).between("extra", high=0))

    wrap(patch, NoFaults, "rows", bar_a_corner)


def dropped_rows(patch):
    patch.setattr(Tatami, "rows", lambda rule, model: None)


def changed_bound(patch):
    def demand_two(_, rule, model):
        model.blocks[-1] = model.blocks[-1]._replace(low=model.blocks[-1].low + 1)

    wrap(patch, NoFaults, "rows", demand_two)


def extra_required_line(patch):
    wrap(patch, Lines, "required", lambda required, _: np.ones_like(required))


def dearer_crossings(patch):
    def dearer(case):
        return case | {"tiles": case["tiles"] + (case["horizontal"] + case["vertical"]).count("2")}

    wrap(patch, required_tiles, "cases_of", lambda cases, _: list(map(dearer, cases)))


def lost_case(patch):
    by_tiles = itemgetter("tiles")
    wrap(patch, required_tiles, "cases_of", lambda cases, _: sorted(cases, key=by_tiles)[1:])


def blind_to_the_seam(patch):
    patch.setattr(short, "joins_one_colour", lambda board, axis: False)


def wrong_colours(patch):
    wrap(patch, Unrolled, "chessboard", lambda colour, _: np.abs(colour))


MUTATIONS = [
    (dropped_placement, [RING, TATAMI, FAULT_FREE]),
    (extra_placement, [{"shape": [2, 4], "forbid": [[[1, 1], [1, 2]]]}]),
    (extra_row, [FAULT_FREE, MOBIUS]),
    (dropped_rows, [TATAMI]),
    (changed_bound, [FAULT_FREE, MOBIUS]),
    (extra_required_line, [FAULT_FREE]),
    (dearer_crossings, [FAULT_FREE, MOBIUS]),
    (lost_case, [FAULT_FREE, MOBIUS]),
    (blind_to_the_seam, [ODD_STRIP]),
    (wrong_colours, [MUTILATED]),
]


def clause_proof_from_the_model(board):
    """As a prover would write one that trusted its own rows."""
    cnf, steps = Cnf(build_model(board, plain=True), "plain"), []
    if not cnf.has_empty_clause:
        with Solver(name="glucose4", bootstrap_with=list(cnf), with_proof=True) as solver:
            if solver.solve():
                return None
            steps = solver.get_proof()
    return {"kind": "drat", "encoding": 1, "proof": "\n".join([*steps, "0\n"])}


def answers(keys):
    """What the provers say by several routes."""
    spec = Spec(keys)
    for finder in (short.quick_certificate, short.odd_region, clause_proof_from_the_model):
        if certificate := finder(Board(spec)):
            yield {"spec": dict(spec), "status": "impossible", "certificate": certificate}
    yield solve(spec, Run("pysat")).to_dict()
    with suppress(CheckFailed, ValueError):  # a method may notice the fault, or trip over it
        yield count(spec, Run(), "sat").to_dict()


def is_false(saved, tilings):
    laid = as_cells(saved.get("tiles", ()))
    return (
        (saved["status"] == "impossible") != (not tilings)
        or int(saved.get("count", tilings.total())) != tilings.total()
        or (laid and laid not in tilings)
    )


@pytest.mark.parametrize(("mutation", "specs"), MUTATIONS, ids=[m.__name__ for m, _ in MUTATIONS])
def test_no_false_result_verifies(mutation, specs, monkeypatch):
    monkeypatch.setattr("pavage.geometry.unrolled._MOST_KEPT_CELLS", 0)  # share no faulty table
    monkeypatch.setattr(solution, "check", lambda *_: solution.Facts(None, None))
    monkeypatch.setattr(certificates, "check_certificate", lambda *_: "unchecked")
    mutation(monkeypatch)  # it stays in force while the kernel checks
    false = []
    for keys in specs:
        tilings = all_tilings(keys)
        false += [saved for saved in answers(keys) if is_false(saved, tilings)]
    assert false, "this fault misled no prover, so it shows nothing"
    for saved in false:
        assert "failed" in {claim.verdict for claim in claims_of(saved)}, saved


def lost_state(patch):
    wrap(patch, frontier_states, "_advanced", lambda states, *_: states[:, 1:])


def lost_option(patch):
    wrap(
        patch,
        search_tree,
        "_matrix",
        lambda m, _: m._replace(usable=m.usable[len(m.usable) // 2 :]),
    )


def slack_bound(patch):
    wrap(patch, lp_duals, "summed_bound", lambda bound, *_: bound - 2)


@pytest.mark.parametrize(
    ("mutation", "kind"), [(lost_state, "frontier"), (lost_option, "tree"), (slack_bound, "duals")]
)
def test_a_faulty_finder_proves_no_false_optimum(mutation, kind, monkeypatch):
    finder = ROW[{"frontier": "frontier-states", "tree": "search-tree", "duals": "lp-duals"}[kind]]
    problem = Problem(Spec(shape="4x4", cover="most"))
    mutation(monkeypatch)
    certificate = finder.backend().solve(problem, Run(best=14)).certificate
    assert certificate, "this fault misled no prover, so it shows nothing"
    with pytest.raises(CheckFailed):
        check_certificate(problem.board, certificate, 14)


def test_a_changed_constant_in_the_bound_on_singles_does_not_verify(monkeypatch):
    spec = Spec(set="double-2", goals={"singles": {"min": 3}})
    assert solve(spec, Run("pysat")).status == "solved"

    def at_most_one_single(ranges, _):
        ranges.low[1:] = ranges.low[1:].clip(min=2)
        return ranges

    wrap(monkeypatch, arguments, "goal_ranges", at_most_one_single)
    saved = {"spec": dict(spec), "status": "impossible"}
    saved["certificate"] = short.quick_certificate(Board(spec))
    assert saved["certificate"] and [claim.verdict for claim in claims_of(saved)] == ["failed"]

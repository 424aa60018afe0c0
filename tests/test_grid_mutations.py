"""With a fault in the geometry of triangles, hexagons or graphs, nothing false verifies."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from brute_grids import as_cells, brute
from pavage import CheckFailed, Run, Spec
from pavage.geometry import Board
from pavage.geometry.unrolled import Unrolled, UnrolledGraph
from pavage.kernel import certificates, solution
from pavage.kernel.claims import claims_of
from pavage.questions.count.counting import count
from pavage.questions.solve import solve
from pavage.spec.frames import LatticeFrame
from pavage.spec.lattices import LATTICES, Lattice
from test_mutations import clause_proof_from_the_model, dropped_placement, extra_placement, wrap


def pieces(cells, **keys):
    return [{"piece": {"cells": cells}, "name": "it", "count": {"min": 0}} | keys]


def just_these(cells, pieces, **keys):
    grid = "triangular" if len(cells[0]) == 3 else "hexagonal"
    return {"grid": grid, "shape": {"cells": cells}, "pieces": pieces, **keys}


LOZENGES, DIHEXES = pieces([[0, 0, 0], [0, 0, 1]]), pieces([[0, 0], [1, 0]])
PISTOL = [[0, 0], [1, 0], [2, 0], [0, 1]]

HEXAGON = {"grid": "triangular", "shape": {"hexagon": [1, 2, 1]}, "pieces": LOZENGES}
RHOMBUS = {"grid": "triangular", "shape": {"parallelogram": [2, 2]}, "pieces": LOZENGES}
HEXAGONS = {"grid": "hexagonal", "shape": {"parallelogram": [2, 2]}, "pieces": DIHEXES}
STRIP = HEXAGONS | {"shape": {"parallelogram": [3, 2]}, "topology": "cylinder"}
RING = STRIP | {"pieces": pieces([[0, 0], [1, 0], [2, 0]])}
BOW_TIE = just_these([[0, 0, 0], [-1, -1, 1]], pieces([[0, 0, 0]]), apart="corners")
DOTS = HEXAGONS | {"pieces": pieces([[0, 0]]), "cover": "any"}
LEFT_HANDED = just_these([[0, 0], [1, 0], [2, 0], [1, 1]], pieces(PISTOL, reflect=False))
MIRRORED = LEFT_HANDED | {"pieces": pieces(PISTOL, rotate=False)}
PATH = {
    "graph": {"vertices": [1, 2, "a", 4], "edges": [[2, "a"], [1, 2], ["a", 4]]},
    "pieces": [{"piece": "##", "name": "it", "count": {"min": 0}}],
}


def change_lattices(patch, kind=Lattice, **fields):
    """New objects, so that nothing faulty is remembered for the real ones."""
    for name, lattice in LATTICES.items():
        own = {field: getattr(lattice, field) for field in lattice.__dataclass_fields__}
        patch.setitem(LATTICES, name, replace(kind(**own), **fields))


def lost_neighbours(patch):
    wrap(patch, Board, "adjacent", lambda pairs, _: pairs[np.ptp(pairs, axis=1) != 1])


def long_diagonal_as_neighbours(patch):
    wrap(patch, Board, "adjacent", lambda pairs, _: np.vstack([pairs, [[1, 2]]]))


def no_contact_at_corners(patch):
    class Blind(Lattice):
        rings = property(Lattice.pairs)

    change_lattices(patch, Blind)


def half_turns_only(patch):
    change_lattices(patch, turn=((-1, 0), (0, -1)))


def mirror_on_another_axis(patch):
    change_lattices(patch, mirror=((1, 1), (0, -1)))


def always_reflects(patch):
    class Careless(Lattice):
        def images(self, places, rotate, reflect):
            return super().images(places, rotate, True)

    change_lattices(patch, Careless)


def shifts_by_half_a_period(patch):
    wrap(patch, Unrolled, "__init__", lambda _, unrolled, *__: setattr(unrolled, "period", 1))


def sheared_seam(patch):
    def sheared(cells, unrolled):
        table = cells.reshape(unrolled.size).copy()
        beyond = unrolled.inside[1].stop
        table[:, beyond:] = np.roll(table[:, beyond:], 1, axis=0)
        return table.ravel()

    wrap(patch, Unrolled, "cell", sheared)


def seam_left_open(patch):
    wrap(patch, Board, "all_placements", lambda tiles, _: tiles[tiles.wraps == 0])


def wrong_edge(patch):
    def rewire(_, unrolled, edges):
        unrolled.cell = np.array([1, 2, 0, 2, 1, 3])

    wrap(patch, UnrolledGraph, "__init__", rewire)


def written_upside_down(patch):
    def flipped(cells, *_):
        return np.concatenate([cells[..., :2], 1 - cells[..., 2:]], axis=-1)

    wrap(patch, LatticeFrame, "at", flipped)


MUTATIONS = [
    (dropped_placement, [RHOMBUS, HEXAGONS, PATH]),
    (extra_placement, [HEXAGONS | {"forbid": [[[0, 0], [1, 0]]]}, PATH | {"forbid": [[1, 2]]}]),
    (lost_neighbours, [DOTS | {"apart": "edges"}, DOTS | {"connected": "covered"}]),
    (long_diagonal_as_neighbours, [DOTS | {"apart": "edges"}, DOTS | {"connected": "empty"}]),
    (no_contact_at_corners, [BOW_TIE]),
    (half_turns_only, [HEXAGON, HEXAGONS]),
    (mirror_on_another_axis, [MIRRORED]),
    (always_reflects, [LEFT_HANDED]),
    (shifts_by_half_a_period, [RHOMBUS]),
    (sheared_seam, [RING]),
    (seam_left_open, [STRIP, RHOMBUS | {"topology": "torus"}]),
    (wrong_edge, [PATH]),
    (written_upside_down, [HEXAGON]),
]


def answers(keys):
    """What the provers say by several routes."""
    spec = Spec(keys)
    if certificate := clause_proof_from_the_model(Board(spec)):
        yield {"spec": dict(spec), "status": "impossible", "certificate": certificate}
    yield solve(spec, Run("pysat")).to_dict()
    with suppress(CheckFailed):  # a method may notice the fault
        yield count(spec, Run(), "sat").to_dict()


def is_false(saved, tilings):
    laid = {as_cells(tile["cells"]) for tile in saved.get("tiles", ())}
    return (
        (saved["status"] == "impossible") != (not tilings)
        or int(saved.get("count", len(tilings))) != len(tilings)
        or ("tiles" in saved and laid not in [{tile.cells for tile in each} for each in tilings])
    )


def test_without_a_fault_every_answer_is_true_and_none_fails():
    for keys in {repr(keys): keys for _, specs in MUTATIONS for keys in specs}.values():
        for saved in answers(keys):
            assert not is_false(saved, brute(keys).tilings())
            assert "failed" not in {claim.verdict for claim in claims_of(saved)}


@pytest.mark.parametrize(("mutation", "specs"), MUTATIONS, ids=[m.__name__ for m, _ in MUTATIONS])
def test_no_false_result_verifies(mutation, specs, monkeypatch):
    monkeypatch.setattr("pavage.geometry.unrolled._MOST_KEPT_CELLS", 0)  # share no faulty table
    monkeypatch.setattr(solution, "check", lambda *_: solution.Facts(None, None))
    monkeypatch.setattr(certificates, "check_certificate", lambda *_: "unchecked")
    saved_specs = [dict(Spec(keys)) for keys in specs]  # a fault must not change the problem
    mutation(monkeypatch)  # it stays in force while the kernel checks
    for keys, spec in zip(specs, saved_specs, strict=True):
        tilings = brute(keys).tilings()
        false = [saved for saved in answers(keys) if is_false(saved, tilings)]
        assert false, f"this fault misled no prover about {keys}, so it shows nothing"
        for saved in false:
            assert "failed" in {claim.verdict for claim in claims_of(saved | {"spec": spec})}, saved

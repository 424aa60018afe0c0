"""On triangles, hexagons and graphs, the kernel passes true results and no forged ones.

The specs here are written as results save them, so that the kernel reads them with no help.
"""

import copy
import json
import subprocess
import sys
from contextlib import suppress
from itertools import combinations
from random import Random

import numpy as np
import pytest

import pavage
from pavage.kernel import solution
from pavage.kernel.claims import claims_of, findings_of
from pavage.kernel.errors import CheckFailed, Unreadable
from pavage.kernel.lattices import LATTICES
from pavage.kernel.problem_words import problem_in_words
from pavage.kernel.propositions import proposition_of
from pavage.kernel.rules import read_problem
from pavage.kernel.tiles import Tiles
from test_forgeries import JUNK, places_in, verdicts


def piece(name, cells, **keys):
    usual = {"count": "any", "rotate": True, "reflect": True}
    return {"piece": {"cells": cells}, "name": name} | usual | keys


LOZENGE = piece("lozenge", [[0, 0, 0], [0, 0, 1]])
DIHEX = piece("dihex", [[0, 0], [1, 0]])
BONE = piece("bone", [[0, 0], [1, 0], [2, 0]])
PISTOL = [[0, 0], [1, 0], [2, 0], [0, 1]]  # which differs from its mirror image
MIRRORED_PISTOL = [[0, 0], [1, 0], [2, 0], [1, 1]]


def triangles(shape, pieces=(LOZENGE,), **keys):
    return {"grid": "triangular", "shape": shape, "pieces": list(pieces), **keys}


def hexagons(shape, pieces=(DIHEX,), **keys):
    return {"grid": "hexagonal", "shape": shape, "pieces": list(pieces), **keys}


def graph(edges, **keys):
    vertices = list(dict.fromkeys(end for edge in edges for end in edge))
    return {"graph": {"vertices": vertices, "edges": list(map(list, edges))}, **keys}


def tile(name, *cells, **keys):
    return {"cells": list(cells), "piece": name, **keys}


def tiled(spec, *tiles):
    return {"spec": spec, "status": "solved", "tiles": list(tiles)}


def refuted(spec, kind, **keys):
    return {"spec": spec, "status": "impossible", "certificate": {"kind": kind, **keys}}


def counted(spec, count, **keys):
    return {"spec": spec, "status": "solved", "count": str(count), **keys}


def shuffled_chessboard():
    edges = [(8 * r + c, 8 * r + c + 1) for r in range(8) for c in range(7)]
    edges += [(cell, cell + 8) for cell in range(56)]
    return graph(Random(1).sample(edges, len(edges)))


PATH = graph([(1, 2), (2, "a"), ("a", 4)])
STAR = graph([(0, 1), (0, 2), (0, 3)])
RHOMBUS = triangles({"parallelogram": [1, 1]})
SMALL_TORUS = RHOMBUS | {"topology": "torus"}
ACROSS = {"wraps": ["left-right"], "offsets": [[0, 0, 1], [1, 0, 0]]}


@pytest.mark.parametrize(
    ("spec", "count"),
    [
        (triangles({"hexagon": [3, 3, 3]}), 980),  # plane partitions in a box, by MacMahon
        (triangles({"hexagon": [2, 3, 4]}), 490),
        (SMALL_TORUS, 3),  # one tiling for each way that a lozenge can lie
        (hexagons({"benzel": [5, 7]}, [BONE]), 2),
        (graph(list(combinations(range(6), 2))), 5 * 3),
        (shuffled_chessboard(), 12_988_816),  # within reach only if the vertices are put in order
    ],
)
def test_a_known_count_is_checked_and_its_neighbours_fail(spec, count):
    found = [verdicts(counted(spec, count + error))["count"] for error in (0, 1)]
    assert found == ["checked", "failed"]


@pytest.mark.parametrize(("name", "edges", "corners"), [("triangular", 3, 12), ("hexagonal", 6, 6)])
def test_each_motion_of_a_lattice_keeps_its_contacts(name, edges, corners):
    lattice = LATTICES[name]
    assert len(set(lattice.motions())) == 12
    for by, number in (("edges", edges), ("corners", corners)):
        contacts = lattice.contacts(by)
        for kind, others in enumerate(contacts):
            assert len(others) == number
            for motion in lattice.motions():
                x, y, z = motion.move((0, 0, kind))
                images = (motion.move(others) - (x, y, 0)).tolist()
                assert sorted(map(tuple, images)) == contacts[z]


def on_cells(make, cells, pieces, **keys):
    return make({"cells": cells}, pieces, **keys)


def one_tile(make, entry, cells, **keys):
    return tiled(on_cells(make, cells, [entry]), tile(entry["name"], *cells, **keys))


def two_dots(make, first, second, **keys):
    """Single cells on just these two places."""
    dot = piece("dot", [[0] * len(first)])
    spec = on_cells(make, [first, second], [dot], **keys)
    return tiled(spec, tile("dot", first), tile("dot", second))


def on_marks(shown):
    magnet = LOZENGE | {"marks": "PN"}
    spec = RHOMBUS | {"pieces": [magnet], "marks": {"cells": {"P": [[0, 0, 1]]}}}
    return tiled(spec, tile("lozenge", [0, 0, 0], [0, 0, 1], marks=shown))


def by_rows(bounds):
    rule = {"cells": "covered", "each": "row", "exactly": bounds}
    spec = hexagons({"triangle": 2}, cover="any", constraints=[rule])
    return tiled(spec, tile("dihex", [0, 0], [1, 0]))


def across(spec=SMALL_TORUS, **keys):
    return tiled(spec, tile("lozenge", [0, 0, 1], [0, 0, 0], **ACROSS | keys))


def path_by(*pairs, **keys):
    return tiled(PATH | keys, *({"cells": list(pair)} for pair in pairs))


ONE_SIDED = piece("pistol", PISTOL, reflect=False)
UNTURNED = DIHEX | {"rotate": False}
TILINGS = {  # a true one, and a forged one that is much like it
    "only a corner in common": (
        one_tile(triangles, LOZENGE, [[0, 0, 1], [1, 0, 0]]),
        one_tile(triangles, LOZENGE, [[0, 0, 0], [1, 0, 1]]),
    ),
    "one above the other in the array": (
        one_tile(triangles, LOZENGE, [[0, 1, 0], [0, 0, 1]]),
        one_tile(triangles, LOZENGE, [[0, 1, 1], [1, 0, 0]]),
    ),
    "the long diagonal of hexagons": (
        one_tile(hexagons, DIHEX, [[-4, 7], [-3, 6]]),
        one_tile(hexagons, DIHEX, [[-4, 7], [-3, 8]]),
    ),
    "a mirror image": (
        one_tile(hexagons, ONE_SIDED, [[-x, -y] for x, y in PISTOL]),
        one_tile(hexagons, ONE_SIDED, MIRRORED_PISTOL),
    ),
    "a turn": (
        one_tile(hexagons, UNTURNED, [[0, 0], [1, 0]]),
        one_tile(hexagons, UNTURNED, [[0, 0], [0, 1]]),
    ),
    "a seam that is not there": (across(), across(RHOMBUS)),
    "the other seam": (
        across(RHOMBUS | {"topology": "cylinder"}),
        across(
            RHOMBUS | {"topology": "cylinder"},
            wraps=["top-bottom"],
            offsets=[[0, -1, 1], [0, 0, 0]],
        ),
    ),
    "offsets that lie apart": (across(), across(offsets=[[0, 0, 1], [2, 0, 0]])),
    "offsets of the other kinds": (across(), across(offsets=[[0, 0, 0], [0, 0, 1]])),
    "a forbidden way round": (
        across(SMALL_TORUS | {"forbid": [tile("lozenge", [0, 0, 0], [0, 0, 1])]}),
        across(SMALL_TORUS | {"forbid": across()["tiles"]}),
    ),
    "touching at a corner": (
        two_dots(triangles, [0, 0, 0], [1, 0, 0], apart="edges"),
        two_dots(triangles, [0, 0, 0], [1, 0, 0], apart="corners"),
    ),
    "not connected": (
        two_dots(hexagons, [0, 1], [1, 0], connected="covered"),
        two_dots(hexagons, [0, 0], [1, 1], connected="covered"),
    ),
    "marks the wrong way round": (on_marks("NP"), on_marks("PN")),
    "rows from the bottom": (by_rows([0, 2]), by_rows([2, 0])),
    "no edge": (path_by((2, 1), ("a", 4)), path_by((1, 4), (2, "a"))),
    "a word for a number": (path_by((1, 2), (4, "a")), path_by(("1", 2), (4, "a"))),
    "true for 1": (path_by((1, 2), (4, "a")), path_by((True, 2), (4, "a"))),
    "a vertex left over": (path_by((2, "a"), cover="maximal"), path_by((1, 2), cover="maximal")),
    "two regions": tuple(
        path_by((1, 2), ("a", 4), confined=True, regions={"cells": regions})
        for regions in ({"A": [1, 2], "B": ["a", 4]}, {"A": [1, 4], "B": ["a", 2]})
    ),
}


@pytest.mark.parametrize("name", TILINGS)
def test_a_forged_tiling_fails(name):
    assert [verdicts(saved)["tiling"] for saved in TILINGS[name]] == ["checked", "failed"]


@pytest.mark.parametrize(
    "spec", [triangles({"parallelogram": [2, 1]}, cover="any"), PATH | {"cover": "any"}]
)
def test_a_solver_cannot_lay_a_tile_between_two_places(spec):
    problem = read_problem(spec)
    first = problem.every_placement[np.array([0])]
    solution.check(problem, first, None)
    with pytest.raises(CheckFailed):
        solution.check(problem, Tiles(problem.grid, first.form, first.origin + 1), None)


def colours(*weighed):
    return [{"weight": weight, "cells": cells} for weight, cells in weighed]


def up_and_down(spec, **keys):
    weights = colours((-1, [[0, 0, 0]]), (1, [[0, 0, 1]]))
    return refuted(spec, "colouring", **{"weights": weights, "period": [1, 1]} | keys)


def three_colours(spec):
    """A bone covers one hexagon of each colour."""
    cells = [[x, y] for x in range(3) for y in range(3)]
    first, second = ([[x, y] for x, y in cells if (x - y) % 3 == rest] for rest in (0, 1))
    return refuted(spec, "colouring", weights=colours((-1, first), (1, second)), period=[3, 3])


def three_dots(topology):
    """These three cells are in a line only through the seam."""
    holes = [[2, 0]]
    return hexagons({"parallelogram": [4, 1]}, [BONE], holes=holes, topology=topology)


LEAVES = colours((-1, [1, 2, 3]), (1, [0]))
STAR_AND_EDGE = graph([(0, 1), (0, 2), (0, 3), (2, 3)])
TWO_TRIANGLES = [(1, 2), (2, 3), (3, 1), (4, 5), (5, 6), (6, 4)]
CERTIFICATES = {  # one that holds, and much the same for a problem that has a solution
    "more up than down": (
        up_and_down(triangles({"triangle": 4})),
        up_and_down(triangles({"hexagon": [2, 2, 2]})),
    ),
    "cells may stay empty": (
        up_and_down(triangles({"triangle": 2})),
        up_and_down(triangles({"triangle": 2}, cover="any")),
    ),
    "a pattern that breaks at the seam": (
        three_colours(three_dots("plane")),
        three_colours(three_dots("cylinder")),
    ),
    "a pattern starts at the origin": (
        three_colours(on_cells(hexagons, [[-3, 0], [-2, -2], [-1, -1]], [BONE])),
        three_colours(on_cells(hexagons, [[-3, 0], [-2, -1], [-1, -2]], [BONE])),
    ),
    "an edge within one colour": (
        refuted(STAR, "colouring", weights=LEAVES),
        refuted(STAR_AND_EDGE, "colouring", weights=LEAVES),
    ),
    "an area": tuple(
        refuted(hexagons({"parallelogram": [n, 1]}, [BONE]), "colouring", weights=[[1]], modulus=3)
        for n in (4, 3)
    ),
    "a neighbour left out": tuple(
        refuted(spec, "hall", cells=[1, 2], neighbours=[0]) for spec in (STAR, STAR_AND_EDGE)
    ),
    "a neighbour through the seam": tuple(
        refuted(
            triangles({"parallelogram": [2, 1]}, holes=[[0, 0, 1], [1, 0, 0]], topology=topology),
            "hall",
            cells=[[0, 0, 0]],
            neighbours=[],
        )
        for topology in ("plane", "cylinder")
    ),
    "odd regions that are joined": tuple(
        refuted(graph(TWO_TRIANGLES + bridge), "tutte", removed=[], odd_regions=2)
        for bridge in ([], [(3, 4)])
    ),
    "an odd region that a tile leaves": tuple(
        refuted(graph(TWO_TRIANGLES + bridge), "parity", area=3, cells=[1, 2, 3])
        for bridge in ([], [(3, 4)])
    ),
}


@pytest.mark.parametrize("name", CERTIFICATES)
def test_a_certificate_does_not_refute_a_problem_that_has_a_solution(name):
    true, forged = CERTIFICATES[name]
    assert verdicts(forged | {"certificate": None}) == {"impossibility": "failed"}  # by a recount
    assert [verdicts(saved)["impossibility"] for saved in (true, forged)] == ["checked", "failed"]


@pytest.mark.parametrize("kind", ["frontier", "tree", "duals", "drat", "lrat"])
@pytest.mark.parametrize(
    ("impossible", "solvable"),
    [(three_dots("plane"), three_dots("cylinder")), (STAR, STAR_AND_EDGE)],
)
def test_nor_does_a_proof_about_the_rows(kind, impossible, solvable):
    saved = pavage.prove(impossible, certificate=kind, threads=1).to_dict()
    assert saved["certificate"]["kind"] == kind
    saved["certificate"].pop("cnf", None)
    assert verdicts(saved) == {"impossibility": "checked"}
    assert verdicts(saved | {"spec": solvable}) == {"impossibility": "failed"}


@pytest.mark.parametrize("spec", [triangles({"triangle": 2}), hexagons({"triangle": 2}), STAR])
@pytest.mark.parametrize(
    ("certificate", "cause"),
    [
        ({"kind": "crossings", "direction": "vertical", "line": 1}, "about squares only"),
        ({"kind": "counting"}, "about squares only"),
        ({"kind": "colouring", "weights": [[-1, 1], [1, -1]]}, "must list cells"),
        ({"kind": "colouring", "weights": [[1]], "period": [1, 1]}, "has no `period`"),
        ({"kind": "colouring", "weights": [], "period": [3000, 3000]}, "`period`"),
        ({"kind": "tutte", "removed": {"picture": "#", "cell": "#"}, "odd_regions": 3}, "not fit"),
    ],
)
def test_an_argument_about_squares_is_rejected_even_for_a_true_claim(spec, certificate, cause):
    (claim,) = claims_of(refuted(spec, **certificate))
    assert claim.verdict == "failed" and cause in claim.detail


def mapped(*counts):
    cells = [{"cell": cell, "count": str(count)} for cell, count in counts]
    return counted(graph([(1, 2), (2, "a")], cover="any"), 3, map=cells, map_of="all")


def test_a_map_has_the_count_of_each_cell_once():
    assert verdicts(mapped((2, 2), ("a", 1), (1, 1)))["map"] == "checked"
    for forged in ([(1, 2), (2, 1), ("a", 1)], [(1, 1), (2, 2)], [(1, 1), (1, 1), (2, 2)]):
        assert verdicts(mapped(*forged))["map"] == "failed"


HEXAGON = triangles({"hexagon": [1, 1, 1]})
FAR = 10**9


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        *(
            (board | keys, "board of squares")
            for board in (HEXAGON, PATH)
            for keys in (
                {"fault_free": True},
                {"tatami": True},
                {"set": "double-1"},
                {"goals": {"minimize": "faults"}},
                {"labels": [["a"]]},
                {"constraints": [{"tiles": "vertical", "max": 0}]},
            )
        ),
        (HEXAGON | {"constraints": [{"cells": "empty", "each": "column"}]}, "`each`"),
        (HEXAGON | {"constraints": [{"cells": "empty", "each": "2x2"}]}, "`each`"),
        (HEXAGON | {"grid": "square"}, "a grid among"),
        (HEXAGON | {"shape": "2x2"}, "spec.shape"),
        (HEXAGON | {"shape": {"benzel": [2, 2]}}, "a shape of this grid"),
        (HEXAGON | {"shape": {"triangle": 0}}, "some cell"),
        (HEXAGON | {"shape": {"triangle": 10**6}}, "a smaller shape"),
        (HEXAGON | {"shape": {"cells": [[FAR, 0, 0], [-FAR, FAR, 1]]}}, "a smaller shape"),
        (HEXAGON | {"shape": {"cells": [[2**63 - 1, 0, 0]]}}, "smaller coordinates"),
        (HEXAGON | {"shape": {"cells": [[0, 0, 0], [0, 0, 0]]}}, "different cells"),
        (HEXAGON | {"topology": "torus"}, "parallelogram"),
        (RHOMBUS | {"topology": "mobius"}, "without a twist"),
        (HEXAGON | {"holes": [[0, 0, 0]]}, "cells of the board"),  # in the array, off the shape
        (HEXAGON | {"holes": [[0, 0, 2]]}, "a kind of cell"),
        (HEXAGON | {"holes": [[1, 1]]}, "3 coordinates"),
        (HEXAGON | {"holes": {"picture": "####\n####", "cell": "#"}}, "a list"),
        (HEXAGON | {"regions": "AAAA\nAAAA", "confined": True}, "spec.regions"),
        (HEXAGON | {"pieces": [DIHEX]}, "3 coordinates"),
        (HEXAGON | {"pieces": [LOZENGE | {"piece": "domino"}]}, "the keys cells"),
        (HEXAGON | {"pieces": [piece("two", [[0, 0, 0], [1, 0, 0]])]}, "one part"),
        (HEXAGON | {"pieces": [LOZENGE | {"marks": "P"}]}, "a mark for each cell"),
        ({"shape": "2x2", "pieces": [DIHEX]}, "picture"),
        ({"shape": {"parallelogram": [2, 2]}}, "spec.shape"),
        (PATH | {"shape": "2x2"}, "spec.shape"),
        (PATH | {"shape": {"triangle": 2}}, "a graph without"),
        (PATH | {"topology": "torus"}, "a graph without"),
        (PATH | {"apart": "corners"}, "no corners"),
        (PATH | {"constraints": [{"cells": "empty", "each": "row"}]}, "`each`"),
        (PATH | {"holes": ["b"]}, "vertices of the graph"),
        (PATH | {"regions": {"cells": {"A": [1], "B": [1]}}, "confined": True}, "one name"),
        (PATH | {"pieces": [DIHEX | {"piece": "monomino"}]}, "dominoes"),
        (PATH | {"pieces": [DIHEX | {"piece": "domino", "rotate": False}]}, "either way round"),
        (graph([(1, 1)]), "to itself"),
        (graph([(1, 2), (2, 1)]), "each edge once"),
        ({"graph": {"vertices": [1, 1], "edges": []}}, "each vertex once"),
        ({"graph": {"vertices": [1], "edges": [[1, 2]]}}, "vertices of the graph"),
    ],
)
def test_what_has_no_meaning_is_refused(spec, cause):
    with pytest.raises(Unreadable, match=cause):
        claims_of(counted(spec, 1))


@pytest.mark.parametrize("spec", [HEXAGON, PATH, HEXAGON | {"shape": "2xn"}])
@pytest.mark.parametrize(
    "claim",
    [{"status": "classified", "families": []}, {"status": "solved", "terms": ["1"], "offset": 0}],
)
def test_no_theorem_or_sequence_is_about_these_boards(spec, claim):
    with pytest.raises(Unreadable):
        claims_of({"spec": spec} | claim)


@pytest.mark.parametrize(
    "saved",
    [
        TILINGS["a forbidden way round"][0],
        TILINGS["two regions"][0],
        on_marks("NP"),
        by_rows([0, 2]),
        two_dots(triangles, [0, 0, 0], [1, 0, 0], apart="edges"),
        up_and_down(triangles({"hexagon": [1, 1, 1]}, holes=[[0, 0, 1]])),
        CERTIFICATES["a neighbour left out"][0],
        mapped((1, 1), (2, 2), ("a", 1)),
    ],
)
def test_junk_anywhere_gives_a_verdict_or_a_refusal(saved):
    saved = copy.deepcopy(saved)
    for holder, key in places_in(saved):
        kept = holder[key]
        for holder[key] in JUNK:
            with suppress(Unreadable):
                findings = findings_of(saved, work=1e5)
                if any(claim.verdict == "checked" for claim in findings.claims):
                    assert proposition_of(findings).problem
        holder[key] = kept
    assert set(verdicts(saved).values()) == {"checked"}


def words(spec):
    return " ".join(problem_in_words(read_problem(spec)))


def test_the_words_state_the_board_and_the_pieces():
    said = words(triangles({"hexagon": [1, 2, 3]}, holes=[[3, 0, 0]]))
    assert "[x, y, 0] adjoins [x-1, y, 1], [x, y-1, 1], [x, y, 1];" in said
    assert "the 22 cells with 0 ≤ x < 4, 0 ≤ y < 5, 3 ≤ x + y + z < 6." in said
    assert "taken out: [[3, 0, 0]]" in said and "(the cells [[0, 0, 0], [0, 0, 1]], turned" in said
    said = words(hexagons({"parallelogram": [5, 2]}, topology="cylinder"))
    assert "x and x + 5 are the same" in said and "y and y" not in said
    assert 'just these edges, 3 in all: [[1, 2], [2, "a"], ["a", 4]]' in words(PATH)


def proved(saved):
    findings = findings_of(saved)
    assert {claim.verdict for claim in findings.claims} == {"checked"}
    return " ".join(proposition_of(findings).proved)


def test_the_words_say_which_symmetries_were_used():
    # The house has only a mirror, which keeps both tilings. Without its roof it has eight.
    house = graph([(1, 2), (2, 3), (3, 4), (4, 1), (5, 1), (5, 2)], holes=[5])
    classes = counted(house, 1, up_to_symmetry=True, group_order=8)
    assert proved(classes).count("automorphisms of the graph without its holes") == 2
    # These rules imply the top-bottom mirror, so all eight motions keep the solutions.
    mirrored = {"shape": "4x4", "symmetry": ["left-right", "half-turn"]}
    order = {"spec": mirrored, "status": "unknown", "group_order": 4}
    assert proved(order).endswith("keep the problem and the kernel's rows for its rules: 4.")
    assert "about the middle of the board" in words(SMALL_TORUS | {"symmetry": "half-turn"})


@pytest.mark.parametrize("key", ["regions", "marks"])
@pytest.mark.parametrize(
    ("spec", "written"),
    [(STAR, "AB"), (HEXAGON, {"layers": []}), ({"shape": "1x3"}, {"cells": {}})],
)
def test_a_table_for_another_board_is_refused_though_no_claim_reads_it(key, spec, written):
    with pytest.raises(Unreadable, match=f"spec.{key}"):
        claims_of(refuted(spec | {key: written}, "parity", area=3))


def test_a_rule_for_each_region_passes_over_none():
    rule = {"cells": "covered", "each": "region", "min": 1}
    saved = path_by((1, 2), ("a", 4), regions={"cells": {"A": [1], "B": []}}, constraints=[rule])
    with pytest.raises(Unreadable, match="some cell for each name"):
        claims_of(saved)


@pytest.mark.parametrize("given", [[], [[0, 1]]])
def test_millions_of_automorphisms_are_not_listed(given, monkeypatch):
    monkeypatch.setattr("pavage.kernel.symmetry._MOST_MOTIONS", 500)  # to save a second
    star = graph([(0, leaf) for leaf in range(1, 13)], cover="any", given=given)
    (claim,) = claims_of({"spec": star, "status": "unknown", "group_order": 1})
    assert claim.verdict == "unverified" and "too many" in claim.detail


@pytest.mark.parametrize("read", [pavage.verify, pavage.Result.from_dict])
def test_a_result_cannot_rest_on_a_file_of_whoever_reads_it(tmp_path, read):
    edges, image = tmp_path / "edges.txt", tmp_path / "grey.pgm"
    edges.write_text("a b\n")
    image.write_text("P2 1 1 255 128\n")
    distance = {"minimize": {"distance": str(image)}}
    for spec in (
        {"graph": str(edges)},
        {"graph": {"edges": str(edges)}},
        {"shape": "2x3", "set": "double-1", "objective": distance},
    ):
        assert str(tmp_path) not in json.dumps(dict(pavage.Spec(spec)))
        with pytest.raises(pavage.BadInput, match="may not name a file"):
            read(counted(spec, 1))


def test_different_problems_have_different_words():
    pairs = [*TILINGS.values(), *CERTIFICATES.values()]
    specs = {
        json.dumps({"topology": "plane"} | saved["spec"], sort_keys=True)
        for pair in pairs
        for saved in pair
    }
    assert len({words(json.loads(spec)) for spec in specs}) == len(specs)


def test_a_bundle_checks_these_boards_alone(tmp_path):
    specs = [three_dots("plane"), STAR, HEXAGON]
    results = [pavage.prove(spec, certificate="drat", threads=1).to_json() for spec in specs]
    (tmp_path / "all.jsonl").write_text("\n".join(json.dumps(json.loads(r)) for r in results))
    assert pavage.bundle(tmp_path / "all.jsonl", tmp_path / "out")
    assert '{"cells": [0, 1]} is laid' in (tmp_path / "out/cnf/2.legend.txt").read_text()

    def check():
        command = [sys.executable, tmp_path / "out/check.py"]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    assert check().stdout.endswith("3 results: 3 checked\nVerified.\n")
    file = tmp_path / "out/results.json"
    file.write_text(file.read_text().replace('"plane"', '"cylinder"', 1))
    assert check().returncode == 1

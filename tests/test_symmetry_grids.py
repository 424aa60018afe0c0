"""Symmetry on lattices and graphs, against brute force and published values, and in the kernel."""

import json
import tracemalloc
from dataclasses import replace
from itertools import combinations, product
from random import Random

import pytest

import pavage
from brute_symmetry import NAMED, BruteGraph, BruteLattice, classes
from pavage import BadInput, Run, Spec
from pavage.geometry import Board
from pavage.geometry.symmetry import symmetries
from pavage.kernel import lattices as kernel_lattices
from pavage.kernel.claims import claims_of
from pavage.kernel.errors import Unreadable
from pavage.kernel.rules import read_problem
from pavage.kernel.symmetry import symmetries as kernel_symmetries
from pavage.questions.count.counting import count
from pavage.spec.lattices import LATTICES
from random_rules import random_problem

PIECES = {
    "triangular": [
        [[0, 0, 0], [0, 0, 1]],
        [[0, 0, 0], [0, 0, 1], [1, 0, 0]],
        [[0, 0, 0], [0, 0, 1], [1, 0, 0], [1, 0, 1]],
    ],
    "hexagonal": [
        [[0, 0], [1, 0]],
        [[0, 0], [1, 0], [0, 1]],
        [[0, 0], [1, 0], [1, 1]],
        [[0, 0], [1, 0], [2, 0], [2, 1]],
    ],
}


def verdicts(saved):
    return {claim.name: claim.verdict for claim in claims_of(saved)}


def seeds(first, quick, slow):
    later = range(first + quick, first + quick + slow)
    return [*range(first, first + quick), *(pytest.param(s, marks=pytest.mark.slow) for s in later)]


def random_board(seed):
    """A spec, its brute force, and the cells about whose middle it turns."""
    random = Random(seed)
    grid, topology = random.choice(list(PIECES)), random.choice(["plane", "cylinder", "torus"])
    piece, kinds = random.choice(PIECES[grid]), [[0], [1]] if grid == "triangular" else [[]]
    sizes = [(a, b) for a in range(1, 7) for b in range(1, 5) if 1 < a * b * len(kinds) <= 12]
    a, b = random.choice([s for s in sizes if s[0] * s[1] * len(kinds) % len(piece) == 0])
    if grid == "hexagonal" and random.random() < 0.3:
        a = b = 3
    whole = [[x, y, *z] for x in range(a) for y in range(b) for z in kinds]
    holes = random.sample(whole, len(whole) % len(piece))
    cells = [cell for cell in whole if cell not in holes]
    marks, reflect = "PN" * (len(piece) == 2 and a * b <= 4), random.random() < 0.6
    entry = {"piece": {"cells": piece}, "reflect": reflect} | ({"marks": marks} if marks else {})
    keys = {"grid": grid, "shape": {"parallelogram": [a, b]}, "topology": topology}
    rounds = (a * (topology != "plane"), b * (topology == "torus"))
    brute = BruteLattice(cells, piece, marks, reflect, rounds)
    rows = range(min(cell[1] for cell in cells), max(cell[1] for cell in cells) + 1)
    middle = [cell for cell in whole if cell[1] in rows or rounds[1]] if rounds[0] else cells
    return keys | {"holes": holes, "pieces": [entry]}, brute, middle


@pytest.mark.parametrize("seed", seeds(0, 20, 130))
def test_classes_on_lattices(seed):
    keys, brute, _ = random_board(seed)
    turns_only = seed % 3 == 0
    result = count(Spec(keys), Run(threads=1, turns_only=turns_only), up_to_symmetry=True)
    expected = classes(brute.tilings, brute.group(turns_only))
    assert (int(result.count), int(result.total)) == (len(expected), len(brute.tilings))
    assert set(verdicts(result.to_dict()).values()) == {"checked"}


@pytest.mark.parametrize("seed", seeds(100, 10, 70))
def test_the_rule_on_lattices(seed):
    keys, brute, middle = random_board(seed)
    for name in NAMED:
        if motion := brute.about(name, middle):
            kept = [t for t in brute.tilings if {brute.image(tile, motion) for tile in t} == t]
            result = count(Spec(keys | {"symmetry": name}), Run(threads=1))
            assert int(result.count) == len(kept)
            assert verdicts(result.to_dict())["count"] == "checked"
        else:
            with pytest.raises(BadInput, match=f"this board has no {name} symmetry"):
                Spec(keys | {"symmetry": name})
            forged = {"spec": dict(Spec(keys)) | {"symmetry": name}, "status": "unknown"}
            with pytest.raises(Unreadable, match="a symmetry that the board has"):
                claims_of(forged | {"count": "0"})


@pytest.mark.parametrize(
    ("name", "plane_partitions"),
    # The known numbers for a box of side 4, in the symmetry classes that Stanley listed.
    [
        ("third-turn", 132),
        ("half-turn", 400),
        ("sixth-turn", 4),
        ("left-right", 84),
        ("top-bottom", 2772),
        (["third-turn", "mirror-60"], 66),
        (["third-turn", "mirror-30"], 2),
    ],
)
def test_symmetric_lozenge_tilings(name, plane_partitions):
    keys = {"grid": "triangular", "shape": {"hexagon": [4, 4, 4]}, "symmetry": name}
    assert int(count(Spec(keys), Run(threads=1)).count) == plane_partitions


def cube(dimensions):
    return [
        [v, v | 1 << d] for v in range(2**dimensions) for d in range(dimensions) if not v >> d & 1
    ]


def buckyball():
    """The icosahedron with its corners cut off: a vertex for each end of each of its edges."""
    golden = (1 + 5**0.5) / 2
    corners = [(0, a, b * golden) for a, b in product((1, -1), repeat=2)]
    corners = [corner[at:] + corner[:at] for corner in corners for at in range(3)]
    near = {
        (i, j)
        for (i, p), (j, q) in product(enumerate(corners), repeat=2)
        if abs(sum((a - b) ** 2 for a, b in zip(p, q, strict=True)) - 4) < 1e-9
    }
    return [
        [12 * a + b, 12 * c + d]
        for (a, b), (c, d) in combinations(sorted(near), 2)
        if (a, b) == (d, c) or (a == c and (b, d) in near)
    ]


SHRIKHANDE = [
    [4 * x + y, 4 * ((x + dx) % 4) + (y + dy) % 4]
    for x, y, (dx, dy) in product(range(4), range(4), [(1, 0), (0, 1), (1, 1)])
]
# Colours alone cannot tell a hexagon's vertices from those of two triangles.
HEXAGON_AND_TRIANGLES = [[v, (v + 1) % 6] for v in range(6)]
HEXAGON_AND_TRIANGLES += [[first + v, first + (v + 1) % 3] for first in (6, 9) for v in range(3)]


@pytest.mark.parametrize(
    ("edges", "order"),
    [(cube(4), 384), (buckyball(), 120), (SHRIKHANDE, 192), (HEXAGON_AND_TRIANGLES, 12 * 72)],
    ids=["4-cube", "C60", "Shrikhande", "cycles"],
)
def test_automorphism_groups(edges, order):
    spec = Spec({"graph": {"edges": edges}})
    group = {symmetry.motion.name for symmetry in symmetries(Board(spec), whole=True)}
    assert len(group) == order
    assert group == {each.motion.name for each in kernel_symmetries(read_problem(dict(spec)))}


def test_kekule_structures_of_the_buckyball():
    """12,500 in 158 classes: Vukičević, Kroto and Randić, Croatica Chemica Acta 78 (2005)."""
    result = pavage.count({"graph": {"edges": buckyball()}}, up_to_symmetry=True)
    assert (result.count, result.total) == ("158", "12500")


@pytest.mark.parametrize("seed", seeds(0, 6, 34))
def test_classes_on_graphs(seed):
    random = Random(seed)
    vertices, holes = list("abcdefg"), [random.choice("abcdefg")]
    density = random.choice([0.4, 0.6, 0.85])
    edges = [list(pair) for pair in combinations(vertices, 2) if random.random() < density]
    free = [vertex for vertex in vertices if vertex not in holes]
    brute = BruteGraph(free, [edge for edge in edges if holes[0] not in edge])
    keys = {"graph": {"vertices": vertices, "edges": edges}, "holes": holes}
    result, group = count(Spec(keys), Run(threads=1), up_to_symmetry=True), brute.group()
    assert (int(result.count), result.group_order) == (
        len(classes(brute.tilings, group)),
        len(group),
    )
    assert set(verdicts(result.to_dict()).values()) == {"checked"}


def test_a_large_star_is_refused_in_little_memory():
    board = Board(Spec({"graph": {"edges": [[0, leaf] for leaf in range(1, 2_000)]}}))
    tracemalloc.start()
    try:
        with pytest.raises(BadInput, match="too many symmetries"):
            list(symmetries(board, whole=True))
        assert tracemalloc.get_traced_memory()[1] < 20e6  # a colouring for each leaf takes 48 MB
    finally:
        tracemalloc.stop()


def test_too_many_automorphisms_are_refused():
    complete = {"graph": {"edges": [list(pair) for pair in combinations(range(30), 2)]}}
    with pytest.raises(BadInput, match="too many symmetries; the limit for its size is"):
        pavage.count(complete, up_to_symmetry=True)


@pytest.mark.parametrize(
    ("cycles", "kept"),
    [
        ([[[0, 7], [1, 6], [2, 5], [3, 4]]], 3),  # each vertex goes to the opposite one
        ([[[1, 2, 4], [3, 6, 5]]], 0),
        ([[[1, 2], [5, 6]], [[0, 4], [1, 5], [2, 6], [3, 7]]], 1),
    ],
)
def test_the_rule_on_a_graph(cycles, kept):
    def keeps(tiling, cycles):
        new = {v: cycle[(at + 1) % len(cycle)] for cycle in cycles for at, v in enumerate(cycle)}
        return {frozenset(new.get(v, v) for v in edge) for edge in tiling} == tiling

    tilings = BruteGraph(list(range(8)), cube(3)).tilings
    assert sum(all(keeps(tiling, each) for each in cycles) for tiling in tilings) == kept
    keys = {"graph": {"edges": cube(3)}, "symmetry": [{"cycles": each} for each in cycles]}
    saved = count(Spec(keys), Run(threads=1)).to_dict()
    assert (saved["count"], verdicts(saved)["count"]) == (str(kept), "checked")
    saved["spec"]["symmetry"] = {"cycles": [[0, 1]]}
    with pytest.raises(Unreadable, match="a symmetry that the board has"):
        claims_of(saved)


SQUARE = {"graph": {"edges": [["a", "b"], ["b", "c"], ["c", "d"], ["d", "a"]]}}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"shape": "4x4", "symmetry": "third-turn"}, "the square grid has no third-turn"),
        ({"shape": "4x4", "symmetry": {"cycles": [[1, 2]]}}, "`cycles` are for graphs"),
        (
            {"grid": "hexagonal", "shape": {"triangle": 3}, "symmetry": "quarter-turn"},
            "the hexagonal grid has no quarter-turn",
        ),
        (SQUARE | {"symmetry": "half-turn"}, "a graph has no symmetry"),
        (SQUARE | {"symmetry": {"cycles": [["a", "b"]]}}, "which is no edge"),
        (SQUARE | {"symmetry": {"cycles": [["a", "c"]]}, "holes": ["c"]}, "to the hole"),
        (SQUARE | {"symmetry": {"cycles": [["a", "c"], ["c"]]}}, "comes 2 times"),
        (SQUARE | {"symmetry": {"cycles": [["a", "z"]]}}, "no vertex"),
        (SQUARE | {"symmetry": {"cycles": ["a", "c"]}}, "each cycle as a list"),
    ],
)
def test_a_symmetry_that_is_not_there_is_refused(keys, cause):
    with pytest.raises(BadInput, match=cause):
        Spec(keys)


@pytest.mark.parametrize("seed", seeds(0, 30, 30))
def test_the_kernel_finds_the_same_group_under_mixed_rules(seed):
    spec = Spec(random_problem(seed))
    own = {each.motion.name: each.placements.tolist() for each in symmetries(Board(spec))}
    kernels = kernel_symmetries(read_problem(dict(spec)))
    confirmed = {each.motion.name: each.tiles.tolist() for each in kernels}
    assert confirmed.items() <= own.items()
    # The kernel compares the rows of each named motion, and not all that they generate.
    assert confirmed == own or isinstance(spec["symmetry"], list)


@pytest.mark.parametrize("topology", ["plane", "cylinder", "torus"])
def test_a_further_grid_needs_only_its_tables(monkeypatch, topology):
    """Squares, given as a lattice, must have the classes that they have as squares."""
    polygons, quarter = (((0, 0), (1, 0), (1, 1), (0, 1)),), ((0, -1), (1, 0))
    toy = replace(LATTICES["hexagonal"], name="toy", polygons=polygons, scale=1, turn=quarter)
    monkeypatch.setitem(LATTICES, "toy", replace(toy, mirror=((-1, 0), (0, 1))))
    ring, motion = ((0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)), kernel_lattices.Motion
    turn, mirror = motion((0, 1), (-1, 0), ((0, 0, 0),)), motion((-1, 0), (0, 1), ((0, 0, 0),))
    kernels = replace(
        kernel_lattices.LATTICES["hexagonal"], rings=(ring,), turn=turn, mirror=mirror
    )
    monkeypatch.setitem(kernel_lattices.LATTICES, "toy", kernels)
    for rule in ({}, {"symmetry": "half-turn" if topology == "cylinder" else "quarter-turn"}):
        keys = rule | {"topology": topology}
        on_toy, on_squares = (
            count(Spec(keys | board), Run(threads=1), up_to_symmetry=True)
            for board in ({"grid": "toy", "shape": {"parallelogram": [4, 4]}}, {"shape": "4x4"})
        )
        assert (on_toy.count, on_toy.group_order) == (on_squares.count, on_squares.group_order)
        assert verdicts(on_toy.to_dict())["count"] == "checked"


def test_a_split_count_on_a_lattice_does_each_image_once(tmp_path):
    """The tetrahexes fill this board in 9 ways, by Polyform Puzzler."""
    keys = {"grid": "hexagonal", "shape": {"parallelogram": [4, 7]}, "pieces": "tetrahexes"}
    result = pavage.count(keys, up_to_symmetry=True, out=tmp_path, cubes=4)
    assert (result.count, result.total) == ("9", "18") and pavage.verify(tmp_path)
    assert 2 in json.loads((tmp_path / "cubes.jsonl").read_text().splitlines()[0])["copies"]


def test_a_sweep_of_holes_on_a_lattice(tmp_path):
    """The 19 cells of this hexagon are of four kinds, and no answer is carried to an image."""
    keys = {"grid": "hexagonal", "shape": {"hexagon": [3, 3, 3]}}
    every, first = (
        pavage.batch(keys | {"sweep": {"holes": holes}}, tmp_path / name, task="count", jobs=1)
        for name, holes in (("all", {"every": 1}), ("few", {"every": 1, "up_to_symmetry": True}))
    )
    assert (len(every), len(first)) == (19, 4)
    assert {result.count for result in every} == {result.count for result in first}
    assert all(result.image_of is None for result in every)

"""Matchings, Pfaffians and samples on lattices and graphs, beside brute force and known counts."""

import math
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import networkx
import pytest
from scipy.stats import binomtest, chisquare

import pavage
from pavage.backends.methods.dimers import modular


def triangles(cells):
    ups = [(x, y) for x, y, z in cells if z == 0]
    return [((x, y, 0), (x - a, y - b, 1)) for x, y in ups for a, b in ((0, 0), (1, 0), (0, 1))]


def hexagons(cells):
    return [((x, y), (x + a, y + b)) for x, y in cells for a, b in ((1, 0), (0, 1), (1, -1))]


def matchings(cells, edges, empty=0):
    """All those that leave just so many cells empty."""
    if not cells:
        yield from [()] * (empty == 0)
        return
    first = min(cells)
    for edge in edges:
        if first in edge and set(edge) <= cells:
            yield from ((edge, *rest) for rest in matchings(cells - set(edge), edges, empty))
    if empty:
        yield from matchings(cells - {first}, edges, empty - 1)


def random_board(seed):
    """A spec, its free cells, and the pairs on which a tile may lie."""
    dice = random.Random(seed)
    if seed % 3 == 0:
        cells = set(product(range(-1, 3), range(4), (0, 1)))
        spec, edges = {"grid": "triangular"}, triangles(cells)
        cells -= set(dice.choice([edge for edge in edges if set(edge) <= cells]))
        cells -= set(dice.sample(sorted(cells), dice.choice([0, 2, 2, 4])))
    elif seed % 3 == 1:
        cells = set(dice.sample(list(product(range(4), range(-2, 3))), dice.choice([13, 14, 16])))
        spec, edges = {"grid": "hexagonal"}, hexagons(cells)
    else:
        cells = set(range(dice.choice([8, 10, 11, 12])))
        edges = dice.sample(list(combinations(cells, 2)), dice.randrange(9, 19))
        spec = {"graph": {"vertices": sorted(cells), "edges": edges}}
    if "grid" in spec:
        spec["shape"] = {"cells": sorted(cells)}
    edges = [edge for edge in edges if set(edge) <= cells]
    if dice.random() < 0.5:
        given, *forbid = dice.sample(edges, 3)
        spec |= {"given": [given], "forbid": forbid}
        edges = [e for e in edges if e == given or not (e in forbid or set(e) & set(given))]
    return spec, cells, edges


def cells_of(tile):
    return frozenset(tuple(cell) if isinstance(cell, list) else cell for cell in tile["cells"])


def tiling_of(result):
    return frozenset(map(cells_of, result.to_dict()["tiles"]))


def hexagon(a, b, c):
    return {"grid": "triangular", "shape": {"hexagon": [a, b, c]}}


def macmahon(a, b, c):
    pairs = product(range(1, a + 1), range(1, b + 1))
    return math.prod(Fraction(i + j + c - 1, i + j - 1) for i, j in pairs)


def as_spec(graph):
    return {"graph": {"edges": list(networkx.convert_node_labels_to_integers(graph).edges)}}


def truncated(graph):
    """Each vertex of a polyhedron becomes a face."""
    drawing = networkx.check_planarity(graph)[1]
    faces = [((u, v), (u, drawing[u][v]["cw"])) for u, v in drawing.edges]
    return networkx.Graph([*faces, *(((u, v), (v, u)) for u, v in graph.edges)])


@pytest.mark.parametrize("seed", range(45))
def test_random_boards_agree_with_brute_force(seed):
    spec, cells, edges = random_board(seed)
    every = list(matchings(cells, edges))
    solved = pavage.solve(spec, "matching", unique=True)
    assert solved.status == ("solved" if every else "impossible")
    if not every:
        assert solved.certificate["kind"] in ("hall", "tutte")
        return
    assert solved.unique == (len(every) == 1)
    if not networkx.is_planar(networkx.Graph(edges)):
        assert "planar" in pavage.count(spec, method="kasteleyn").reason
        return
    counted = pavage.count(spec, method="kasteleyn", by_placement=True)
    assert int(counted.count) == len(every)
    uses = Counter(frozenset(edge) for matching in every for edge in matching)
    assert +Counter({cells_of(tile): int(tile["count"]) for tile in counted.placements}) == uses


@pytest.mark.parametrize("seed", range(100, 124))
def test_the_most_cells_are_covered_with_a_short_proof(seed):
    spec, cells, edges = random_board(seed)
    most = len(networkx.max_weight_matching(networkx.Graph(edges), maxcardinality=True))
    proved = pavage.prove(spec | {"cover": "most"})
    assert (proved.status, proved.objective) == ("optimal", 2 * most)
    assert proved.certificate is None or proved.certificate["kind"] in ("hall", "tutte")
    best = matchings(cells, edges, len(cells) - 2 * most)
    is_unique = bool(next(best)) and next(best, None) is None
    assert pavage.solve(spec | {"cover": "most"}, unique=True).unique == is_unique


def test_uniqueness_where_no_vertex_is_a_dead_end():
    """Two triangles are joined by a bridge. A second edge between them makes a cycle."""
    edges = [(0, 1), (1, 2), (0, 2), (2, 3), (3, 4), (4, 5), (3, 5)]
    assert pavage.solve({"graph": {"edges": edges}}, unique=True).unique is True
    assert pavage.solve({"graph": {"edges": [*edges, (0, 5)]}}, unique=True).unique is False


def test_a_turned_tiling_is_no_rival_up_to_symmetry():
    assert pavage.solve(hexagon(1, 1, 1), unique=True).unique is False
    assert pavage.solve(hexagon(1, 1, 1), unique=True, up_to_symmetry=True).unique is True
    assert pavage.solve(hexagon(1, 1, 2), unique=True, up_to_symmetry=True).unique is False


def test_a_map_lists_each_cell_with_its_count():
    """A lozenge that may not turn is a piece for each direction."""
    downs = {"right": [1, 1, 1], "left": [0, 1, 1], "below": [1, 0, 1]}
    still = {"rotate": False, "reflect": False}
    pieces = [
        {"piece": {"cells": [[1, 1, 0], down]}, "name": name} | still
        for name, down in downs.items()
    ]
    cells = {c for c in product(range(4), range(4), (0, 1)) if 2 <= sum(c) < 6}
    every = matchings(cells, triangles(cells))
    lying_right = (edge for tiling in every for edge in tiling if edge[0][:2] == edge[1][:2])
    expected = Counter(cell for edge in lying_right for cell in edge)
    result = pavage.count(hexagon(2, 2, 2) | {"pieces": pieces}, map="right", method="kasteleyn")
    assert {tuple(e["cell"]): int(e["count"]) for e in result.map} == {
        c: expected[c] for c in cells
    }
    assert pavage.verify(result.to_dict()).ok


@pytest.mark.parametrize("asked", [{"by": "faults"}, {"by": "vertical"}, {"map": "horizontal"}])
def test_quantities_of_squares_are_refused(asked):
    with pytest.raises(pavage.BadInput, match="only for square grids"):
        pavage.count(hexagon(2, 2, 2), **asked)


@pytest.mark.parametrize(
    "spec, count",
    [
        (hexagon(2, 3, 4), 490),
        (hexagon(9, 14, 20), macmahon(9, 14, 20)),
        ({"grid": "hexagonal", "shape": {"triangle": 8}}, 37_004),  # OEIS A039907
        (as_spec(networkx.dodecahedral_graph()), 36),
        (as_spec(truncated(networkx.icosahedral_graph())), 12_500),  # Klein and others, for C60
        (as_spec(networkx.grid_2d_graph(8, 8)), 12_988_816),
        (as_spec(networkx.wheel_graph(100)), 99),
        ({"grid": "triangular", "shape": {"parallelogram": [90, 70]}}, 1),
    ],
)
def test_known_counts(spec, count):
    assert int(pavage.count(spec, method="kasteleyn").count) == count


@pytest.mark.parametrize("dimension, count", [(4, 272), (5, 589_185)])  # OEIS A005271
def test_cubes_are_scanned_in_whatever_order_they_are_typed(dimension, count):
    edges = as_spec(networkx.hypercube_graph(dimension))["graph"]["edges"]
    random.Random(1).shuffle(edges)
    assert int(pavage.count({"graph": {"edges": edges}}, method="transfer").count) == count


def test_a_long_shuffled_ladder_is_scanned_from_one_end():
    edges = list(networkx.ladder_graph(80).edges)
    random.Random(1).shuffle(edges)
    counted = pavage.count({"graph": {"edges": edges}}, method="transfer", time_limit=20)
    assert counted.count == "37889062373143906"  # the 81st Fibonacci number


@pytest.mark.parametrize(
    "grid, sides", list(product(["triangular", "hexagonal"], [(1, 4), (2, 3), (3, 4), (6, 4)]))
)
def test_cylinders_agree_with_the_scan(grid, sides):
    spec = {"grid": grid, "shape": {"parallelogram": sides}, "topology": "cylinder"}
    one, other = (
        pavage.count(spec, method=m, by_placement=True) for m in ("kasteleyn", "transfer")
    )
    assert (one.count, one.placements) == (other.count, other.placements)


@pytest.mark.parametrize("seed", range(16))
def test_tori_agree_with_the_scan(seed):
    dice, grid = random.Random(seed), ("triangular", "hexagonal")[seed % 2]
    a, b = dice.randrange(3, 7), dice.choice([3, 4, 6])
    spec = {"grid": grid, "shape": {"parallelogram": [a, b]}, "topology": "torus"}
    holes = dice.sample(list(product(range(a), range(b))), 2 * dice.randrange(3))
    if grid == "triangular":
        spec["holes"] = [(*hole, index % 2) for index, hole in enumerate(holes)]
    else:
        spec["holes"] = holes[a * b % 2 :]
        if not {(0, 0), (a - 1, 0)} & set(holes):
            spec[dice.choice(["given", "forbid"])] = [[(0, 0), (a - 1, 0)]]
    one, other = (pavage.count(spec, method=method) for method in ("kasteleyn", "transfer"))
    assert one.count == other.count is not None


_RING = {"grid": "hexagonal", "shape": {"hexagon": [3, 3, 3]}, "holes": [[2, 2]]}
_TWO_WAYS = {"grid": "hexagonal", "shape": {"parallelogram": [2, 3]}, "topology": "cylinder"}
_HOLED = hexagon(3, 3, 2) | {"holes": [[2, 2, 0], [1, 3, 1]]}


def assert_uniform(spec, each):
    total = int(pavage.count(spec, method="transfer").count)
    samples = pavage.sample(spec, each * total, seed=1, method="kasteleyn")
    seen = Counter(str(sample.to_dict()["tiles"]) for sample in samples)
    assert len(seen) <= total > 10
    assert chisquare([*seen.values(), *[0] * (total - len(seen))]).pvalue > 0.001


@pytest.mark.parametrize("spec", [hexagon(2, 2, 2), _TWO_WAYS])
def test_samples_are_uniform(spec):
    assert_uniform(spec, each=10)


@pytest.mark.slow
@pytest.mark.parametrize("spec", [hexagon(2, 3, 3), _RING, _HOLED])
def test_samples_are_uniform_across_several_separators(spec):
    assert_uniform(spec, each=6)


@pytest.mark.slow
def test_primes_that_divide_a_count_do_no_harm(monkeypatch):
    """Small primes often do, as the real ones do on large boards."""
    from pavage.backends.base import Problem, Run
    from pavage.backends.methods.dimers.drawing import DrawnBoard

    primes = [n for n in range(3, 2_000) if all(n % factor for factor in range(2, n))]
    monkeypatch.setattr(modular, "_small_primes", lambda: modular.np.array(primes))
    drawn = DrawnBoard(Problem(pavage.Spec(hexagon(2, 2, 3))).board, Run())
    assert drawn.count() == 50
    dice = random.Random(1)
    seen = Counter(drawn.sample(dice).tiles.keys.tobytes() for _ in range(500))
    assert len(seen) == 50 and chisquare(list(seen.values())).pvalue > 0.001


def test_squares_with_many_holes_agree_by_rows_and_by_dissection():
    dice = random.Random(2)
    corners = dice.sample(list(product(range(1, 24, 2), range(1, 24, 2))), 25)
    holes = [[row, column + step] for row, column in corners for step in (0, 1)]
    spec = {"shape": "24x24", "holes": holes}
    nested = pavage.count(spec, method="kasteleyn", by_placement=True)
    assert nested.count == pavage.count(spec, method="kasteleyn").count != "0"
    assert sum(int(t["count"]) for t in nested.placements) == int(nested.count) * (576 - 50) // 2


@pytest.mark.slow
def test_a_hexagon_of_side_60_is_counted_and_sampled():
    spec = hexagon(60, 60, 60)
    assert int(pavage.count(spec).count) == macmahon(60, 60, 60)
    assert len(tiling_of(pavage.sample(spec, seed=1)[0])) == 3 * 60**2


@pytest.mark.slow
def test_samples_of_a_board_with_many_cuts_use_each_tile_as_often_as_they_should():
    spec = {"grid": "hexagonal", "shape": {"triangle": 14}, "holes": [[2, 2], [5, 3], [1, 8]]}
    exact = pavage.count(spec, method="transfer", by_placement=True).placements
    samples = pavage.sample(spec, 500, seed=1, method="kasteleyn")
    seen = Counter(tile for sample in samples for tile in tiling_of(sample))
    chances = [binomtest(seen[cells_of(tile)], 500, tile["share"]).pvalue for tile in exact]
    assert min(chances) > 0.01 / len(exact)


@pytest.mark.slow
def test_a_million_hexagons_get_a_certified_optimum():
    """Three pairs of holes each wall off a corner cell."""
    holes = [[0, 1], [1, 0], [1399, 1], [1399, 0], [0, 1399], [1, 1399], [500, 500]]
    spec = {"grid": "hexagonal", "shape": {"triangle": 1401}, "holes": holes, "cover": "most"}
    proved = pavage.prove(spec)
    assert (proved.status, proved.objective) == ("optimal", 1401 * 1402 // 2 - 7 - 4)
    assert proved.certificate["kind"] == "tutte"

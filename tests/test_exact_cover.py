"""Exact cover and the skyline search, against brute force, other methods and published counts."""

import random
from collections import Counter
from functools import partial

import pytest
from hypothesis import given, settings

import pavage
from brute import all_tilings
from pavage import Spec, Unsupported
from pavage.backends.base import Problem, Run, TooLarge
from pavage.backends.methods.exact_cover import counting, finding, sharing
from pavage.backends.methods.exact_cover.backend import ExactCover
from pavage.backends.methods.exact_cover.cover import Cover
from pavage.backends.methods.exact_cover.cubes import Cube
from pavage.backends.methods.exact_cover.rectangles import Skyline
from pavage.backends.methods.transfer.backend import Transfer
from pavage.backends.search import Search
from pavage.scheduling.question import entered
from pavage.scheduling.registry import rows_that
from strategies import problems

HOLED_HEPTOMINO = "###\n#.#\n##."


def cover_of(keys, threads=1):
    run = Run(threads=threads)
    return Cover(Problem(Spec(keys), run), run), run


def counted(keys, threads=1):
    return counting.count(*cover_of(keys, threads))


def by_transfer(keys):
    return int(pavage.count(keys, method="transfer").count)


def status(keys, backend, threads=1):
    """In this process; a Search checks each solution."""
    search = Search(Spec(keys), Run(threads=threads))
    search.use(backend)
    return search.status


def stock(shape, counts, **keys):
    pieces = [{"piece": piece, "count": count} for piece, count in counts.items()]
    return {"shape": shape, "pieces": pieces, **keys}


def partridge(largest):
    side = largest * (largest + 1) // 2
    return stock([side, side], {f"{n}x{n}": n for n in range(1, largest + 1)})


@settings(max_examples=80)
@given(problems(covers=("all", "all", "any")))
def test_counts_and_verdicts_match_brute_force(keys):
    expected = all_tilings(keys).total()
    assert counted(keys) == expected
    assert status(keys, ExactCover()) == ("solved" if expected else "impossible")


@pytest.mark.parametrize(
    ("keys", "classes", "symmetries"),
    [
        ({"shape": "6x10", "pieces": "pentominoes"}, 2339, 4),  # Haselgrove and Haselgrove, 1960
        ({"shape": "2x3x10", "pieces": "pentominoes"}, 12, 8),  # Bouwkamp, 1967
        ({"shape": "3x3x3", "pieces": "soma"}, 240, 48),  # Conway and Guy, 1961
        (stock("5x5x5", {"1x2x4": 13, "2x2x2": 1, "1x2x2": 1, "1x1x3": 3}), 572, 48),  # Conway's
    ],
)
def test_published_counts(keys, classes, symmetries):
    assert counted(keys, threads=2) == classes * symmetries


@pytest.mark.parametrize(
    "keys",
    [
        {"shape": "10x15", "pieces": "Y-pentomino"},
        {"shape": "8x8", "pieces": "L-tetromino", "fault_free": True},
        {"shape": "4x6", "pieces": "L-tromino", "topology": "torus"},
        {"shape": "2x3x4", "pieces": "L-tromino"},
        stock("6x7", {"L-tromino": {"min": 2, "max": 6}, "1x3": 3, "T-tetromino": "any", "#": 1}),
        stock("5x6", {"S-tetromino": 3, "1x4": 1, "2x2": {"max": 2}}, cover="any"),
        stock("7x7", {HOLED_HEPTOMINO: 1, "L-tromino": "any", "domino": 1}, holes=[[3, 4]]),
        stock("5x5", {HOLED_HEPTOMINO: 1, "L-tetromino": "any", "#": 2}),
    ],
)
def test_counts_match_the_transfer_matrix_however_the_work_is_shared(keys, monkeypatch):
    expected = by_transfer(keys)
    monkeypatch.setattr(sharing, "SLICE", 2_000)  # so that even these trees are shed many times
    assert counted(keys) == counted(keys, threads=3) == expected > 0


@pytest.mark.parametrize(
    "keys",
    [
        {"shape": "3x3x3", "pieces": "L-tromino"},
        {"shape": "2x3x3", "pieces": ["L-tromino", "1x3", "domino"]},
        {"shape": "5x5", "pieces": ["L-tromino", "T-tetromino", "2x2"], "fault_free": True},
        stock("5x5", {"L-tromino": {"min": 2}, "domino": {"max": 3}}),
        stock("5x7", {"L-tromino": "any", "#": 2}, topology="cylinder"),
        {
            "grid": "hexagonal",
            "shape": {"hexagon": [3, 3, 3]},
            "pieces": ["bone", "stone", "dihex"],
        },
        {"grid": "triangular", "shape": {"triangle": 5}, "pieces": ["lozenge", "^v^"]},
    ],
)
def test_counts_and_uses_from_the_middle_cell_match_the_transfer_matrix(keys):
    cover, run = cover_of(keys, threads=2)
    tally, uses = Transfer().uses(cover.problem, run)
    assert counting.count(cover, run) == tally.total
    assert counting.count_uses(cover, run)[1].tolist() == uses


@pytest.mark.parametrize(
    "keys",
    [
        {"shape": "2x3x3", "pieces": "L-tromino"},
        {"shape": "4x6", "pieces": "L-tromino", "topology": "torus"},
        stock("5x5", {"domino": 4}, cover="any", apart="corners"),
        stock("5x5", {HOLED_HEPTOMINO: {"max": 2}, "L-tromino": "any", "domino": "any"}),
    ],
)
def test_symmetric_solutions_match_the_transfer_matrix(keys):
    problem, run = Problem(Spec(keys)), Run(threads=1)
    for each in problem.group[:16]:
        assert ExactCover().fixed_by(problem, run, each) == Transfer().fixed_by(problem, run, each)


def test_all_the_symmetries_of_a_cube_are_used_with_one_kind_of_piece():
    cover, run = cover_of({"shape": "5x5x5", "pieces": "N-pentomino"})
    assert max(cube.copies for cube in cover.cubes(cover.tree(), to_count=True)) == 48
    assert counting.count(cover, run) == 4 * 48  # Sillke's four packings


def test_weighted_sums_of_one_sign_are_taken_and_others_refused():
    flat = [{"tile": [[row, 1], [row, 2]], "weight": -row} for row in range(1, 6)]
    keys = {"shape": "5x4", "constraints": [{"terms": flat, "min": -7, "max": -4}]}
    assert counted(keys) == by_transfer(keys) > 0
    flat[0]["weight"] = 1
    with pytest.raises(Unsupported, match="positive and negative"):
        pavage.count(keys, method="exact-cover")


@pytest.mark.parametrize(
    "keys",
    [
        stock("6x7", {"1x3": 1, "L-tromino": 2, "domino": {"max": 2}}, holes=[[2, 2]]),
        stock("7x5", {"S-tetromino": 1, "#": {"min": 2}}, given=[[[1, 1]]]),
        stock("3x4x3", {"L-tromino": 1, "domino": 2}),
        stock("5x6", {"domino": 3}, topology="torus"),
        stock("7x7", {"L-tromino": 4}, symmetry="half-turn"),
    ],
)
def test_tiles_apart_match_the_transfer_matrix(keys):
    keys = {**keys, "cover": "any", "apart": "corners"}
    assert counted(keys, threads=2) == by_transfer(keys) > 0


def test_the_pentominoes_fit_apart_in_a_tight_board_and_no_tighter():
    keys = {"pieces": "pentominoes", "cover": "any", "apart": "corners"}
    assert status({**keys, "shape": "8x16"}, ExactCover()) == "solved"
    assert status({**keys, "shape": "10x12"}, ExactCover()) == "impossible"


def test_cubes_can_be_counted_one_at_a_time():
    cover, run = cover_of({"shape": "4x15", "pieces": "pentominoes"})
    tree = cover.tree()
    cubes = [
        cube._replace(laid=(*cube.laid, option))
        for cube in cover.cubes(tree)
        for option in tree.branches(cube.laid)
    ]
    assert sum(counting.count(cover, run, [cube]) for cube in cubes) == 4 * 368
    overlapping = tree.branches([])[:2]
    assert counting.count(cover, run, [Cube(tuple(overlapping))]) == 0


def test_uses_and_lists_include_the_images_that_were_not_searched():
    cover, run = cover_of({"shape": "3x3x3", "pieces": "soma"}, threads=2)
    rows = [row for table in counting.tables(cover, run) for row in table.tolist()]
    assert len({frozenset(row) for row in rows}) == len(rows) == 11520
    total, uses = counting.count_uses(cover, run)
    listed = Counter(option for row in rows for option in row)
    assert (total, uses.tolist()) == (len(rows), [listed[at] for at in range(len(uses))])


def test_a_hopeless_count_is_given_up_and_left_to_no_slower_method(monkeypatch):
    keys = {"shape": "19x19", "holes": [[10, 10]], "pieces": "one-sided-hexominoes"}
    monkeypatch.setattr(counting, "_TRUST", sharing.Trust(after=0))
    with pytest.raises(TooLarge, match="years"):
        counted(keys)
    counters = entered(rows_that("count"), Problem(Spec(keys)), "count")
    assert all(counter.cost.limit < 5 for counter in counters if counter.in_race)


def test_a_count_too_large_for_a_word_is_refused():
    assert counted({"shape": "2x80"}) == by_transfer({"shape": "2x80"})
    with pytest.raises(TooLarge, match="too many"):
        counted({"shape": "2x100"})


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"shape": "2x30", "pieces": "pentominoes"}, "impossible"),
        ({"shape": "14x15", "pieces": "Y-pentomino"}, "solved"),
        (
            {"shape": "5x5x6", "holes": [[3, 3, z] for z in range(1, 6)], "pieces": "pentacubes"},
            "solved",
        ),
        ({"shape": "19x19", "holes": [[10, 10]], "pieces": "one-sided-hexominoes"}, "solved"),
        (stock("23x24", {"#####\n.#...": "any"}), "solved"),
    ],
)
def test_standard_puzzles(keys, expected):
    assert status(keys, ExactCover(), threads=2) == expected


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"shape": "5x5x5", "pieces": "N-pentomino"}, "solved"),  # but never symmetrically
        ({"shape": "12x15", "pieces": "Y-pentomino"}, "impossible"),
    ],
)
def test_only_a_search_of_everything_refutes(keys, expected, monkeypatch):
    monkeypatch.setattr(finding, "_HEAD_START", 0)
    monkeypatch.setattr(finding, "_HEAD_START_SEARCHES", 0)
    assert status(keys, ExactCover(), threads=2) == expected


def random_stock(chance):
    """Rectangles that fill the board's area, or with `cover: any` nearly do."""
    rows, columns, loose = chance.randint(3, 8), chance.randint(3, 8), chance.random() < 0.3
    left, counts = rows * columns, Counter()
    while left > 2 * loose:
        sides = sorted(chance.randint(1, 5) for _ in range(2))
        if sides[0] * sides[1] <= left:
            counts[tuple(sides)] += 1
            left -= sides[0] * sides[1]
    turned = partial(chance.sample, k=2)
    pieces = [
        {"piece": "{}x{}".format(*turned(sides)), "count": count, "rotate": chance.random() < 0.7}
        for sides, count in counts.items()
    ]
    return {"shape": [rows, columns], "pieces": pieces, "cover": "any" if loose else "all"}


def test_the_skyline_agrees_with_exact_cover():
    chance, verdicts = random.Random(1), Counter()
    for keys in (random_stock(chance) for _ in range(150)):
        verdicts[verdict := status(keys, Skyline())] += 1
        assert verdict == status(keys, ExactCover()), keys
    assert min(verdicts["solved"], verdicts["impossible"]) > 30


def test_squared_squares():
    sides = [50, 42, 37, 35, 33, 29, 27, 25, 24, 19, 18, 17, 16, 15, 11, 9, 8, 7, 6, 4, 2]
    duijvestijn = stock("112x112", {f"{side}x{side}": 1 for side in sides})
    assert pavage.solve(duijvestijn).status == "solved"
    assert status(partridge(6), Skyline(), threads=2) == "impossible"


def test_auto_hands_packing_puzzles_to_them():
    assert pavage.solve(partridge(6)).backend == "skyline"
    assert pavage.solve({"shape": "5x5x5", "pieces": "Y-pentomino"}).backend == "exact-cover"
    result = pavage.count({"shape": "5x12", "pieces": "pentominoes"}, up_to_symmetry=True)
    assert (result.count, result.backend) == ("1010", "exact-cover")

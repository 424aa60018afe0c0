from itertools import combinations, product

import pytest

import pavage
from pavage.runner.problems import Problems
from pavage.spec.files import only_problem
from pavage.spec.source import Source


def expanded(**keys):
    problems = Problems([pavage.Spec(**keys)])
    specs = [member.spec() for member in problems]
    assert len(specs) == len(problems)
    return specs


def hole_sets(**keys):
    return [frozenset(map(tuple, spec.get("holes", ()))) for spec in expanded(**keys)]


def square_images(holes, side, shifts=(0,)):
    """Under the eight symmetries of a square, and the given shifts in both directions."""
    for swap, down, across, a, b in product((1, -1), (1, -1), (1, -1), shifts, shifts):
        moved = (
            (r if down > 0 else side + 1 - r, c if across > 0 else side + 1 - c)[::swap]
            for r, c in holes
        )
        yield frozenset(((r + a - 1) % side + 1, (c + b - 1) % side + 1) for r, c in moved)


def test_a_sweep_is_the_product_of_its_values_with_the_last_fastest():
    sweep = {"topology": ["plane", "torus"], "rows": "2..6 step 2", "columns": [1, "4..5"]}
    found = [(spec.topology, *spec.size) for spec in expanded(tatami=True, sweep=sweep)]
    assert found == list(product(["plane", "torus"], [2, 4, 6], [1, 4, 5]))


def test_sides_replace_those_of_the_shape():
    assert [s.size for s in expanded(shape="3x4x5", sweep={"columns": range(1, 3)})] == [
        (3, 1, 5),
        (3, 2, 5),
    ]
    assert [s.size for s in expanded(sweep={"size": [2, 3]})] == [(2, 2), (3, 3)]


def test_dotted_keys_reach_into_mappings_and_lists():
    assert [spec.area for spec in expanded(sweep={"shape.aztec": "1..3"})] == [4, 12, 24]
    pieces = ["domino", {"piece": "monomino", "count": 9}]
    specs = expanded(shape="3x3", pieces=pieces, sweep={"pieces.2.count": [1, 3]})
    assert [spec.pieces[1].high for spec in specs] == [1, 3]
    assert pieces[1]["count"] == 9
    goals = {"frequency": {"all": {"min": 1}}}
    specs = expanded(set="double-2", goals=goals, sweep={"goals.frequency.all.max": [3, 4]})
    assert [s["goals"]["frequency"]["all"] for s in specs] == [
        {"min": 1, "max": 3},
        {"min": 1, "max": 4},
    ]


def test_a_list_lists_alternatives():
    assert hole_sets(shape="2x2", sweep={"holes": [[], [[1, 1], [2, 2]]]}) == [
        set(),
        {(1, 1), (2, 2)},
    ]


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize("side, count", [(4, 2), (3, 3)])
def test_every_set_of_holes_comes_once(side, count, balanced):
    cells = list(product(range(1, side + 1), repeat=2))
    wanted = [
        frozenset(holes)
        for holes in combinations(cells, count)
        if not balanced or sum((-1) ** (r + c) for r, c in cells if (r, c) not in holes) == 0
    ]
    found = hole_sets(shape=[side, side], sweep={"holes": {"every": count, "balanced": balanced}})
    assert len(found) == len(wanted) and set(found) == set(wanted)


def test_removed_holes_add_to_the_specs_own():
    found = hole_sets(shape="2x2", holes=[[1, 1]], sweep={"holes": {"every": 1}})
    assert found == [{(1, 1), cell} for cell in ((1, 2), (2, 1), (2, 2))]


@pytest.mark.parametrize("kind", [{"every": 3}, {"random": 3, "samples": 10**4}])
@pytest.mark.parametrize(
    "topology, side, balanced", [("plane", 4, False), ("torus", 4, False), ("torus", 5, True)]
)
def test_up_to_symmetry_gives_one_of_each_class(topology, side, balanced, kind):
    def classes(**holes):
        shifts = range(side if topology == "torus" else 1)
        sets = hole_sets(shape=[side, side], topology=topology, sweep={"holes": holes})
        return [min(tuple(sorted(image)) for image in square_images(s, side, shifts)) for s in sets]

    found = classes(**kind, balanced=balanced, up_to_symmetry=True)
    assert sorted(found) == sorted(set(classes(every=3, balanced=balanced)))


def test_random_holes_are_seeded_distinct_balanced_and_even():
    def drawn(seed, samples=400):
        holes = {"random": 4, "samples": samples, "seed": seed, "balanced": True}
        return hole_sets(shape="6x6", sweep={"holes": holes})

    found = drawn(1)
    assert found == drawn(1) != drawn(2) and len(set(found)) == 400
    assert all(len(holes) == 4 and sum((r + c) % 2 for r, c in holes) == 2 for holes in found)
    uses = [sum(cell in holes for holes in found) for cell in product(range(1, 7), repeat=2)]
    assert 20 < min(uses) <= max(uses) < 70  # the mean is 44


@pytest.mark.parametrize(
    "text, line, words",
    [
        ("shape: 4x4\nsweep: {}", 2, "nothing to sweep"),
        ("shape: 4x4\nsweep:", 2, "nothing to sweep"),
        ("sweep:\n  size: []", 2, "no values"),
        ("sweep:\n  size: 9..3", 2, "is empty"),
        ("sweep:\n  size: 1...4", 2, "not a range"),
        ("sweep:\n  size: 0..4", 2, "too small"),
        ("sweep:\n  size: [4, 4]", 2, "listed twice"),
        ("sweep:\n  size: 4\n  topolgy: [plane]", 3, "did you mean `topology`"),
        ("sweep:\n  size: 1..9\n  topology: [plane, tourus]", 3, "did you mean `torus`"),
        ("sweep:\n  rows: 1..4", 2, "add `columns`"),
        ("sweep:\n  rows: 1..4\n  size: 2", 2, "keep one"),
        ("shape: {aztec: 3}\nsweep:\n  size: 1..4", 3, "for rectangles"),
        ("cover: some\nsweep:\n  size: 1..4", 1, "unknown cover"),
        ("shape: 4x4\npieces: domino\nsweep:\n  pieces.count: [1]", 4, "write it out"),
        ("sweep:\n  rows: 1..99999\n  columns: 1..99999", 1, "the limit is"),
        ("shape: 50x50\nsweep:\n  holes: {every: 900}", 3, "the limit is"),
        ("shape: 2x2\nsweep:\n  holes: {every: 5}", 3, "cannot be removed"),
        ("shape: 4x4\nsweep:\n  holes: {random: 3, balanced: true}", 3, "equal colour counts"),
        ("shape: 4x4\nsweep:\n  holes: {every: 2, samples: 3}", 3, "go with `random`"),
    ],
)
def test_bad_sweeps_are_refused_with_their_line(text, line, words):
    with pytest.raises(pavage.BadInput) as error:
        Problems([only_problem(Source("s.yaml", text))])
    assert str(error.value).startswith(f"s.yaml:{line}: ") and words in str(error.value)


def test_a_file_and_python_name_the_same_study():
    text = "# a comment\nfault_free: true\nsweep: {size: 2..5, tatami: [true, false]}"
    sweep = {"size": range(2, 6), "tatami": [True, False]}
    prints = [
        Problems([problem]).fingerprint
        for problem in (
            only_problem(Source("s.yaml", text)),
            pavage.Spec(fault_free=True, sweep=sweep),
            pavage.Spec(sweep=sweep),
        )
    ]
    assert prints[0] == prints[1] != prints[2]

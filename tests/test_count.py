"""Counts against published values, brute force and each other."""

import random
from collections import Counter
from decimal import Decimal
from itertools import chain, permutations, product

import pytest
from hypothesis import given, settings

from brute import GLUING, Brute, all_tilings
from pavage import Spec, Unsupported
from pavage.backends.base import Run
from pavage.questions.count.counting import count
from strategies import problems

KELLER = ["66110144", "26611514", "52132140", "55322200", "53242006", "36430565", "33643054"]
CENTRE = [[4, 4], [4, 5], [5, 4], [5, 5]]
CORNER = [[1, 1], [1, 2]]


def counted(keys, method="auto", **more):
    return int(Decimal(count(Spec(keys), Run(), method, **more).count))


def by_every_method(keys, methods, **more):
    found = {}
    for method in ("auto", *methods):
        try:
            found[method] = count(Spec(keys), Run(), method, **more)
        except Unsupported:
            continue
    return found


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"shape": "20x20"}, 1269984011256235834242602753102293934298576249856),  # OEIS A004003
        ({"shape": "14x14", "fault_free": True}, 3588226034666378581610),  # A124997
        ({"shape": "5x14", "fault_free": "vertical"}, 200767),  # A232621
        ({"shape": "8x7", "topology": "cylinder"}, 4375897),  # A028478
        ({"shape": "2x2", "topology": "torus"}, 8),  # A335586
        ({"shape": "14x14", "topology": "torus"}, 15954943354032349049274368),
        ({"shape": "10x12", "topology": "mobius"}, 312007855309063),  # A103997
        ({"shape": "10x12", "topology": "klein"}, 2988827208115522),  # A103999
        ({"shape": "13x13", "holes": [[7, 7]]}, 22463213552677201984),  # A270668
        ({"shape": "4x4x4"}, 5051532105),  # A028454
        ({"shape": "6x6", "tatami": True}, 2),  # A068920
        ({"shape": "5x18", "pieces": "L-tromino"}, 1168512),  # A084478
        ({"shape": "5x15", "pieces": "L-tromino", "fault_free": "vertical"}, 21504),  # A084479
        ({"shape": "8x8", "pieces": {"piece": "tetrominoes", "count": "any"}}, 19077209438),
        ({"shape": "6x10", "pieces": "pentominoes"}, 9356),  # Haselgrove's 2,339, four ways each
        ({"numbers": KELLER}, 730924),  # WGR Guide to Domino Logic Puzzles
    ],
)
def test_published_counts(keys, expected):
    assert counted(keys) == expected


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"shape": "2x10"}, 51),  # OEIS A060312
        ({"shape": "3x12"}, 561),  # A232622
        ({"shape": "2x7", "tatami": True}, 8),  # A068926
        ({"shape": "8x8", "holes": CENTRE, "pieces": "pentominoes"}, 65),  # Scott, 1958
        ({"shape": "3x3x3", "pieces": "soma"}, 240),  # Conway and Guy
    ],
)
def test_published_classes(keys, expected):
    assert counted(keys, up_to_symmetry=True) == expected


@settings(max_examples=150)
@given(problems(covers=("all", "all", "all", "any", "most")))
def test_every_method_matches_brute_force(keys):
    tilings = all_tilings(keys)
    if keys["cover"] == "most":
        most = max((sum(map(len, tiling)) for tiling in tilings), default=0)
        tilings = Counter({t: n for t, n in tilings.items() if sum(map(len, t)) == most})
    uses = Counter(tile for tiling in tilings.elements() for tile in tiling)
    methods = ("kasteleyn", "inclusion-exclusion", "transfer", "exact-cover", "sat")
    methods += ("pruned-transfer",)
    for method, result in by_every_method(keys, methods, by_placement=True).items():
        assert int(result.count) == tilings.total(), method
        assert result.status == ("solved" if tilings else "impossible")
        found = Counter()
        for entry in result.placements:
            found[frozenset(map(tuple, entry["cells"]))] += int(entry["count"])
        assert +found == uses, method


@pytest.mark.parametrize("topology", GLUING)
def test_algebra_agrees_with_the_transfer_matrix_on_holed_boards(topology):
    chance, tileable = random.Random(topology), 0
    for _ in range(30):
        rows, columns = chance.randint(1, 7), chance.randint(4, 8)
        cells = list(product(range(1, rows + 1), range(1, columns + 1)))
        holes = chance.sample(cells, len(cells) % 2 + chance.choice([0, 2, 2, 4]) * (rows > 1))
        faults = chance.choice([False, False, True, "vertical", "horizontal"])
        keys = {
            "shape": [rows, columns],
            "topology": topology,
            "holes": holes,
            "fault_free": faults,
        }
        expected = counted(keys, "transfer")
        assert counted(keys, "inclusion-exclusion" if faults else "kasteleyn") == expected, keys
        tileable += expected > 0
    assert tileable >= 5


def test_packings_leave_just_the_room_that_there_is():
    keys = {"shape": "5x5", "pieces": "tetrominoes", "cover": "any"}
    assert counted(keys, "exact-cover") == counted(keys, "transfer") > 0


def test_a_large_puzzle_is_counted_on_its_usable_placements():
    chance, stock = random.Random(1), [(a, b) for a in range(13) for b in range(a, 13)]
    chance.shuffle(stock)
    halves = list(chain(*stock))
    keys = {"numbers": [halves[row * 14 : (row + 1) * 14] for row in range(13)]}
    assert counted(keys, "pruned-transfer") == counted(keys, "sat") > 1


def test_large_determinants_agree_with_formulas():
    assert counted({"shape": {"aztec": 40}}, "kasteleyn") == 2 ** (40 * 41 // 2)
    # A blank margin takes the board past the formula for rectangles, and on to the determinant.
    framed = {"shape": "62x71", "holes": [[row, 1] for row in range(1, 63)]}
    assert counted(framed) == counted({"shape": "62x70"})


def test_large_pfaffians_do_not_depend_on_where_the_seams_lie():
    counts = {
        counted({"shape": "21x24", "topology": "torus", "holes": [[r, c], [r + 2, c + 6]]})
        for r, c in ((1, 1), (10, 9), (19, 18))
    }
    assert len(counts) == 1
    assert counts.pop() > 10**60


def test_a_count_may_have_more_digits_than_str_allows():
    a, b = 1, 1
    for _ in range(22_000):
        a, b = b, a + b
    assert counted({"shape": "2x22000"}) == a


@pytest.mark.parametrize("seed", range(18))
def test_constraints_and_objectives(seed):
    chance = random.Random(seed)
    keys = {"shape": [4, 4], "topology": chance.choice(list(GLUING)[:2])}
    tilings = all_tilings(keys)
    tiles = sorted({tile for tiling in tilings for tile in tiling}, key=sorted)
    rule, goal = ({t: chance.randint(-3, 4) for t in chance.sample(tiles, 9)} for _ in range(2))
    low, sense = chance.randint(-1, 2), chance.choice([max, min])

    def terms(weights):
        return [{"tile": sorted(tile), "weight": weight} for tile, weight in weights.items()]

    bounds = [{"min": low}, {"max": low}, {"min": low, "max": low + 3}][seed % 3]
    totals = {tiling: sum(rule.get(tile, 0) for tile in tiling) for tiling in tilings}
    allowed = [t for t, n in totals.items() if bounds.get("min", n) <= n <= bounds.get("max", n)]
    values = [sum(goal.get(tile, 0) for tile in tiling) for tiling in allowed]
    keys["constraints"] = [{"terms": terms(rule), **bounds}]
    assert counted(keys, "transfer") == counted(keys, "sat") == len(allowed)
    keys["objective"] = {f"{sense.__name__}imize": terms(goal)}
    for result in by_every_method(keys, ["sat"]).values():
        assert (result.objective, result.count) == (sense(values), str(values.count(sense(values))))


@pytest.mark.parametrize("shape", [[4, 4], [1, 6], [5, 6]])
@pytest.mark.parametrize("sense", [min, max])
def test_fewest_and_most_faults(shape, sense):
    brute = Brute({"shape": shape})
    faults = [len(brute.faults(tiling)) for tiling in brute.tilings()]
    keys = {"shape": shape, "goals": {f"{sense.__name__}imize": "faults"}}
    results = by_every_method(keys, ["transfer", "sat"], up_to_symmetry=True).values()
    assert {(r.objective, int(r.total)) for r in results} == {
        (sense(faults), faults.count(sense(faults)))
    }
    assert len({result.count for result in results}) == 1


def solvable_arrays(rows, columns, stock):
    """Each array that the dominoes can make, and its number of solutions."""
    arrays = Counter()
    for tiling in Brute({"shape": [rows, columns]}).tilings():
        places, made = [sorted(tile.cells) for tile in tiling], set()
        for order in set(permutations(stock)):
            for faces in product(*({pair, pair[::-1]} for pair in order)):
                shown = sorted(zip(chain(*places), chain(*faces), strict=True))
                made.add(tuple(number for _, number in shown))
        arrays.update(made)
    return arrays


def test_chosen_numbers_count_distinct_arrays():
    arrays = solvable_arrays(3, 4, [(a, b) for a in range(3) for b in range(a, 3)])
    keys = {"set": "double-2"}
    assert counted(keys) == len(arrays)
    assert counted(keys | {"goals": {"unique": True}}) == list(arrays.values()).count(1)
    best = count(Spec(keys | {"goals": {"maximize": "solutions"}}), Run())
    assert (best.objective, int(best.count)) == (10, list(arrays.values()).count(10))

    keys["numbers"] = ["01??", "?2??", "??0?"]
    fitting = [n for a, n in arrays.items() if (a[0], a[1], a[5], a[10]) == (0, 1, 2, 0)]
    for method in ("arrays", "sat"):
        assert counted(keys, method) == len(fitting)
        assert counted(keys | {"goals": {"solutions": 2}}, method) == fitting.count(2)


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"shape": "2x4", "cover": "any"},
        {"shape": "2x4", "cover": "most", "numbers": ["0???", "???1"]},
        {"topology": "mobius", "fault_free": "horizontal"},
        {"set": {"double": 1, "from": 1, "copies": 3}, "shape": "2x3"},
        {"goals": {"maximize": "0-1"}},
        {"goals": {"minimize": "product"}},
        {"goals": {"frequency": {"all": {"max": 3}}}, "forbid": [CORNER]},
    ],
)
def test_methods_agree_on_chosen_numbers(more):
    results = by_every_method({"set": "double-1"} | more, ["arrays", "sat"], up_to_symmetry=True)
    assert len(results) == 3
    assert len({(r.count, r.total, r.objective) for r in results.values()}) == 1
    assert results["auto"].status == "solved"


def test_goals_on_given_numbers_hold_for_every_tiling_or_for_none():
    keys = {"numbers": ["001", "011"]}
    assert counted(keys | {"goals": {"solutions": 3}}) == 3
    assert counted(keys | {"goals": {"unique": True}}) == 0
    assert counted(keys | {"goals": {"frequency": {"0-1": 2}}}) == 0
    best = count(Spec(keys | {"goals": {"maximize": "0-1"}}), Run())
    assert (best.count, best.objective) == ("3", 3)


def test_only_b5_c5_is_unused_in_kellers_array():
    placements = count(Spec(numbers=KELLER), Run(), by_placement=True).placements
    assert len(placements) == 97
    assert [p["cells"] for p in placements if p["count"] == "0"] == [[[3, 2], [3, 3]]]
    assert sum(int(p["count"]) for p in placements) == 28 * 730924

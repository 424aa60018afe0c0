"""Boards that fall into parts, against brute force, and against rules that join the parts again."""

import json
from collections import Counter
from itertools import product
from random import Random
from threading import Event

import pytest

import pavage
import random_grids
import random_rules
from brute_grids import brute
from brute_rules import BruteRules
from pavage import Problem, Run, Spec
from pavage.backends.certifiers.part_proof import PartProof
from pavage.backends.methods.parts.turns import in_turn
from pavage.backends.search import Search
from pavage.errors import Unsupported
from pavage.kernel.claims import claims_of
from pavage.kernel.recount import WORK
from pavage.questions.count.counting import count
from pavage.questions.count.stream import Request, batches
from pavage.questions.solve import scheduled, solve

DOMINOES_ON_6X6 = 6_728  # OEIS A004003
RECTANGLES_ON_3X3 = 322  # OEIS A182275
GRID_SEEDS = {
    "triangular": [1, 24, 40, 44],
    "hexagonal": [2, 138, 195, 223],
    "graph": [77, 126, 136, 143],
}  # these fall into parts
SEEDS = [*range(30), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(30, 150))]


def verdicts(result):
    return {claim.verdict for claim in claims_of(json.loads(result.to_json()), WORK)}


def rooms(down, across, side):
    """Square regions, to which the tiles are confined."""
    rows, columns = range(down * side), range(across * side)
    return {
        "regions": [[f"r{row // side}c{column // side}" for column in columns] for row in rows],
        "confined": True,
    }


def cut_problem(seed):
    """Random rules on a board that is cut in two by holes, regions, or given or forbidden tiles."""
    random = Random(seed)
    cut = random.choice(["holes", "holes", "regions", "given", "forbid"])
    size = random.choice([[2, 5], [2, 5], [2, 6], [1, 9], [2, 5, 1], [1, 5, 2]])
    size = [2, 5] if cut in ("given", "forbid") else size
    cells = list(map(list, product(*(range(1, side + 1) for side in size))))
    keys = {
        "shape": size,
        "topology": random.choice(["plane"] * 4 + ["cylinder", "mobius", "torus"]),
        "holes": [cell for cell in cells if cell[1] == 3 and cut == "holes"],
        "cover": random.choice(["all", "any", "any", "maximal"]),
        "pieces": [random_rules._piece(random, name, random.random() < 0.3) for name in "ab"],
    }
    for piece in keys["pieces"]:
        piece["count"] = piece["count"] if random.random() < 0.15 else {"min": 0}
    marks = sorted({x for p in keys["pieces"] if p["marks"] for x in p["piece"]} & {"P", "N"})
    layer = "\n".join([("AAA" + "B" * size[1])[: size[1]]] * size[0])
    keys["regions"] = layer if len(size) == 2 else {"layers": [layer] * size[2]}
    keys["confined"] = cut == "regions"
    if cut in ("given", "forbid"):
        keys["pieces"][0] |= {"piece": "##", "marks": False, "rotate": True}
        marks = []
        tiles = [sorted(map(list, tile.cells)) for tile in BruteRules(keys).placements()]
        across = [tile for tile in tiles if {2, 3} <= {cell[1] for cell in tile}]
        keys[cut] = [[[1, 3], [2, 3]]] if cut == "given" else across
    if random.random() < 0.5:
        keys["constraints"] = [random_rules._constraint(random, keys, cells, marks)]
    if random.random() < 0.4:
        sense = random.choice(["minimize", "maximize"])
        keys["objective"] = {sense: random_rules._count(random, keys, cells, marks)}
    if keys["cover"] != "all" and random.random() < 0.3:
        only = random.choice([None, "same-piece", *["same-mark", "different-mark"] * len(marks)])
        by = random.choice(["edges", "corners"])
        keys["apart"] = {"by": by, "only": only} if only else by
    if random.random() < 0.1:
        keys["connected"] = random.choice(["covered", "empty"])
    if len(size) == 2:
        keys |= {"tatami": random.random() < 0.2, "fault_free": random.random() < 0.05}
    return keys


def check_in_parts(keys, tilings, best):
    """The method `by-parts` may refuse, but never be wrong. Returns whether it took the problem."""
    spec, run = Spec(keys), Run(threads=1, seed=1)
    try:
        counted = count(spec, run, "by-parts", up_to_symmetry=True, by_placement=True)
    except Unsupported:
        return False
    assert (counted.total, counted.objective) == (str(len(tilings)), best)
    assert verdicts(counted) == {"checked"}
    whole = count(spec, run, "transfer", up_to_symmetry=True, by_placement=True)
    assert (counted.fixed, counted.placements) == (whole.fixed, whole.placements)
    name = spec.pieces[0].name
    by_copies = Counter(sum(tile.piece == 0 for tile in tiling) for tiling in tilings)
    broken_down = count(spec, run, "by-parts", by=name)
    assert broken_down.distribution == {str(key): str(n) for key, n in by_copies.items()}
    assert verdicts(broken_down) == {"checked"}
    found = solve(spec, Run("by-parts", threads=1))
    assert (found.status == "impossible", found.objective) == (not tilings, best)
    if len(tilings) < 300:  # each solution in a list is checked against the spec
        listed = [one for _, some in batches(spec, run, Request("by-parts", None)) for one in some]
        assert len({(*one.form, *one.origin) for one in listed}) == len(listed) == len(tilings)
    drawn = [one for _, some in batches(spec, run, Request("by-parts", 3, True)) for one in some]
    assert [one.facts.objective for one in drawn] == [best] * 3 * bool(tilings)
    return True


@pytest.mark.parametrize("seed", SEEDS)
def test_cut_boards_against_brute_force(seed):
    keys = cut_problem(seed)
    tilings, best = BruteRules(keys).best()
    if not check_in_parts(keys, tilings, best):
        whole = count(Spec(keys), Run(threads=1))
        assert (whole.count, verdicts(whole)) == (str(len(tilings)), {"checked"})


@pytest.mark.parametrize(
    ("grid", "seed"), [(grid, seed) for grid, seeds in GRID_SEEDS.items() for seed in seeds]
)
def test_other_grids_against_brute_force(grid, seed):
    keys = random_grids.random_problem(grid, seed)
    assert check_in_parts(keys, *brute(keys).best())


def test_rooms_are_counted_and_recounted_one_by_one():
    counted = count(Spec(rooms(6, 6, 6)), Run(threads=1), up_to_symmetry=True)
    assert (counted.total, counted.backend) == (str(DOMINOES_ON_6X6**36), "by-parts")
    quarter_turns = {entry["count"] for entry in counted.fixed if "quarter" in entry["symmetry"]}
    assert quarter_turns == {str(DOMINOES_ON_6X6**9)}
    assert verdicts(counted) == {"checked"}
    counted.total = str(DOMINOES_ON_6X6**35)
    assert "failed" in verdicts(counted)


def test_rectangles_larger_than_every_room_are_not_listed_but_may_be_named():
    too_large = [[1, column] for column in range(1, 11)]
    keys = rooms(9, 9, 3) | {"pieces": "rectangles"}
    counted = count(Spec(keys, forbid=[too_large]), Run(threads=1))
    assert (counted.count, verdicts(counted)) == (str(RECTANGLES_ON_3X3**81), {"checked"})
    assert solve(Spec(keys, given=[too_large]), Run(threads=1)).status == "impossible"


@pytest.mark.parametrize(
    "joining",
    [
        {"pieces": [{"piece": "2x2", "count": 2}, "domino"]},
        {"constraints": [{"tiles": "horizontal", "each": "row", "exactly": 2}]},
        {"tatami": True},
        {"fault_free": "horizontal"},
        {"symmetry": "half-turn"},
        {"goals": {"minimize": "faults"}},
        {"cover": "any", "pieces": "2x2", "connected": "covered"},
        {"cover": "any", "pieces": "2x2", "apart": "corners"},
    ],
    ids=str,
)
def test_a_rule_that_joins_the_rooms_gives_no_product(joining):
    spec, run = Spec(rooms(1, 2, 4) | joining), Run(threads=1)
    with pytest.raises(Unsupported, match="no rule that joins them"):
        count(spec, run, "by-parts")
    counted = count(spec, run)
    assert (counted.count, verdicts(counted)) == (count(spec, run, "transfer").count, {"checked"})


def test_alike_parts_are_sampled_independently_and_evenly():
    drawn = pavage.sample(rooms(1, 3, 2), 800, seed=1, method="by-parts")
    times = Counter(str(result.tiles) for result in drawn)
    assert len(times) == 2**3
    assert all(65 < seen < 135 for seen in times.values())
    again = pavage.sample(rooms(1, 3, 2), 800, seed=1, method="by-parts")
    assert [result.tiles for result in again] == [result.tiles for result in drawn]


def beside(height, *widths):
    """Rectangles in a row, with a wall of holes between each two."""
    row = ".".join("#" * width for width in widths)
    return {"shape": {"picture": "\n".join([row] * height), "cell": "#"}}


@pytest.mark.parametrize(
    ("keys", "kind"),
    [
        (beside(10, 10, 40) | {"pieces": "1x4"}, "colouring"),
        (beside(5, 5, 40) | {"pieces": "Y-pentomino"}, "drat"),
    ],
)
def test_one_impossible_part_gives_the_whole_board_a_certificate(keys, kind):
    run = scheduled(Run(threads=1, certificate=kind))
    search = Search(Spec(keys), run, proving=True, quiet=True)
    assert not PartProof().refusal(search.problem)
    search.use(PartProof())
    assert (search.status, search.proof.certificate["kind"]) == ("impossible", kind)
    assert verdicts(search.result()) == {"checked"}


def test_a_part_with_too_many_tilings_does_not_hide_one_with_none():
    counted = pavage.count(beside(25, 3, 35, 40) | {"pieces": "Y-pentomino"}, time_limit=60)
    assert (counted.status, counted.count) == ("impossible", "0")


def test_the_best_of_each_room_add_up():
    """A 3×3 room has space for one 2×2 square, in any of its four corners."""
    spec = rooms(3, 4, 3) | {"pieces": "2x2", "cover": "most"}
    best, counted = pavage.solve(spec, backend="by-parts"), pavage.count(spec)
    assert (best.status, best.objective, best.bound) == ("optimal", 48, 48)
    assert (counted.count, counted.objective) == (str(4**12), 48)


def test_the_best_of_a_small_room_needs_no_race():
    """The fewest dominoes that block a chessboard are 22 (OEIS A280984)."""
    spec = Spec(shape="8x8", cover="maximal", objective={"minimize": {"tiles": "all"}})
    run = scheduled(Run(threads=1))
    answer = run.ask.solve(Problem(spec, run), run, quick=True)
    assert (answer.status, len(answer.solution.tiles)) == ("optimal", 22)


def test_a_second_solution_is_looked_for_in_each_part():
    """Bars fill a 4×4 square in two ways, and a narrower room in one."""
    bars = beside(4, 3, 4, 4, 3) | {"pieces": "1x4"}
    assert len(list(pavage.enumerate(bars, method="by-parts"))) == 4
    assert pavage.solve(bars, unique=True).unique is False


@pytest.mark.slow
def test_an_endless_job_does_not_hold_up_the_next():
    assert list(in_turn({"endless": Event().wait, "short": lambda: 7})) == [("short", 7)]

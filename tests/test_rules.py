"""The rules about cells, contact, symmetry and marks, against brute force and known values."""

import json
from random import Random

import jsonschema
import pytest

import pavage
from brute_rules import MOTIONS, BruteRules
from pavage import BadInput, Run, Spec
from pavage.backends.methods.transfer.islands import beyond_a_scan
from pavage.geometry import Board
from pavage.kernel.claims import claims_of
from pavage.kernel.recount import WORK, best_solutions
from pavage.kernel.rules import read_problem
from pavage.models.overlays import Clues, Marks, Notes, Regions, overlays_of
from pavage.questions.count.counting import count
from pavage.questions.solve import prove, solve
from pavage.spec.files import examples
from pavage.spec.schema import spec_schema
from random_rules import random_problem

MAGNET = {"piece": "PN", "name": "magnet", "marks": True}
SCHEMA = jsonschema.Draft202012Validator(spec_schema())


def counted(keys, method="auto", **settings):
    return count(Spec(keys), Run(threads=1), method, **settings)


def verdicts(result):
    return {claim.verdict for claim in claims_of(json.loads(result.to_json()), WORK)}


@pytest.mark.parametrize("seed", range(100))
def test_mixed_rules_against_brute_force(seed):
    keys = random_problem(seed)
    tilings, best = BruteRules(keys).best()
    saved = json.loads(json.dumps(dict(spec := Spec(keys))))
    assert Spec(saved) == spec
    SCHEMA.validate(saved)
    assert best_solutions(read_problem(saved), WORK)[2].count == len(tilings)
    methods = ["transfer"] * (not beyond_a_scan(Board(spec))) + ["sat"] * (len(tilings) < 100)
    results = [counted(keys, method, up_to_symmetry=True) for method in methods]
    assert {(result.total, result.objective) for result in results} <= {(str(len(tilings)), best)}
    assert len({result.count for result in results}) <= 1
    proof = prove(spec, Run("highs" if seed % 5 == 0 else "pysat", threads=1))
    assert (proof.status == "impossible", proof.objective) == (not tilings, best)
    assert verdicts(proof) == {"checked"}


@pytest.mark.parametrize("seed", range(16))
def test_the_numbers_of_a_set_are_marks(seed):
    random = Random(seed)
    only = random.choice(["same-mark", "different-mark"])
    rules = [
        {"apart": {"by": random.choice(["edges", "corners"]), "only": only}},
        {"constraints": [{"cells": {"mark": "1"}, "each": "row", "max": 2}]},
        {"marks": "0...\n..1."},
        {
            "connected": "covered",
            "objective": {"maximize": {"cells": {"mark": "0"}, "in": [[1, 1], [1, 4]]}},
        },
        {"symmetry": ["top-bottom"]},
    ]
    keys = {"shape": [2, 4], "topology": random.choice(["plane", "mobius"]), "cover": "any"}
    keys |= rules[seed % len(rules)]
    once = {"name": "domino", "count": {"min": 1, "max": 1}, "marks": True}
    pieces = [{"piece": faces, **once} for faces in ("00", "01", "11")]
    tilings, best = BruteRules(keys | {"pieces": pieces}).best()
    arrays = {frozenset(mark for tile in tiling for mark in tile.marks) for tiling in tilings}
    result = counted(keys | {"set": "double-1"})
    assert (result.count, result.objective) == (str(len(arrays)), best)
    assert verdicts(prove(Spec(keys, set="double-1"), Run("pysat"))) == {"checked"}


@pytest.mark.parametrize(
    ("keys", "motions"),
    [
        ({"apart": "corners"}, list(MOTIONS)),
        ({"pieces": [MAGNET], "marks": "P..\n...\n..."}, ["diagonal"]),
        (
            {"constraints": [{"cells": "covered", "each": "row", "exactly": [1, None, 1]}]},
            ["half-turn", "left-right", "top-bottom"],
        ),
        (
            {"constraints": [{"tiles": "vertical", "max": 1}]},
            ["half-turn", "left-right", "top-bottom"],
        ),
        ({"symmetry": ["diagonal"]}, ["half-turn", "diagonal", "anti-diagonal"]),
        ({"regions": "AAB\nAAB\nAAB", "confined": True}, ["top-bottom"]),
    ],
)
def test_classes_are_the_orbits_under_the_motions_that_keep_the_rules(keys, motions):
    keys = {"shape": [3, 3], "cover": "any"} | keys
    named = [
        {"count": {"min": 0}} | piece
        for piece in keys.get("pieces", [{"piece": "##", "name": "domino"}])
    ]
    brute = BruteRules(keys | {"pieces": named})
    tilings = brute.tilings()
    if len(motions) == len(MOTIONS):  # with the other quarter turn, the whole group of the square
        kept = sum(
            brute.image(t) == brute.image(t, name)
            for t in tilings
            for name in (None, "quarter-turn", *motions)
        )
        order, classes = 8, kept // 8
    else:
        orbits = {frozenset(brute.image(t, name) for name in (None, *motions)) for t in tilings}
        order, classes = len(motions) + 1, len(orbits)
    result = counted(keys, up_to_symmetry=True)
    assert (result.group_order, result.count) == (order, str(classes))


@pytest.mark.parametrize(
    ("keys", "number"),
    [
        # Independent sets of the 6×6 grid and of the king's graph: OEIS A006506 and A063443.
        ({"shape": "6x6", "pieces": "monomino", "cover": "any", "apart": "edges"}, 5598861),
        ({"shape": "6x6", "pieces": "monomino", "cover": "any", "apart": "corners"}, 202841),
        # Connected sets of cells of the 6×6 grid, OEIS A059525, and the empty set.
        (
            {"shape": "6x6", "pieces": "monomino", "cover": "any", "connected": "empty"},
            1732082741 + 1,
        ),
        # Maximal matchings of the 4×4 grid: OEIS A287595.
        ({"shape": "4x4", "cover": "maximal"}, 400),
        # A half-turn tiling of a 2×2n strip is that of one half, with or without the middle pair.
        ({"shape": "2x60", "symmetry": "half-turn"}, 1346269 + 832040),
    ],
)
def test_the_transfer_matrix_reaches_known_counts(keys, number):
    assert counted(keys, "transfer").count == str(number)


@pytest.mark.parametrize("name", ["norinori", "magnets", "lits", "statue-park", "battleships"])
def test_each_bundled_puzzle_has_one_solution(name):
    assert counted(pavage.load(name), "sat").count == "1"


@pytest.mark.parametrize("backend", ["highs", "pulp"])
def test_an_ilp_solver_meets_connectivity_by_cuts(backend):
    keys = {"shape": [3, 4], "cover": "maximal", "connected": "covered"}
    keys |= {"pieces": [{"piece": "##", "name": "a", "count": {"min": 0}}]}
    keys |= {"objective": {"minimize": {"tiles": "all"}}}
    result = solve(Spec(keys), Run(backend, threads=1))
    assert (result.status, result.objective) == ("optimal", BruteRules(keys).best()[1])


def test_the_bundled_examples_are_short():
    for path in examples()["norinori"].parent.glob("*.yaml"):
        lines = path.read_text().splitlines()
        assert sum(":" in line or line.startswith("#") for line in lines) <= 15


def test_the_calendar_shows_its_date():
    spec = pavage.load("calendar").replace(show="feb 29")
    result = solve(spec, Run("pysat"))
    covered = {tuple(cell) for tile in result.to_dict()["tiles"] for cell in tile["cells"]}
    assert len(covered) == 41
    assert not covered & {(1, 2), (7, 1)}
    assert verdicts(result) == {"checked"}


@pytest.mark.parametrize(
    "rule",
    [
        {"apart": "edges"},
        {"apart": {"by": "edges", "only": "same-mark"}},
        {"connected": "empty"},
        {"cover": "maximal"},
        {"symmetry": "left-right"},
        {"marks": "N...\n....\n...."},
        {"regions": "ABBB\nABBB\nABBB", "confined": True},
        {"constraints": [{"cells": {"mark": "P"}, "each": "row", "max": 0}]},
    ],
)
def test_verify_refuses_a_tiling_that_breaks_a_rule(rule):
    tiles = [[[1, 1], [1, 2]], [[2, 2], [3, 2]]]
    laid = [{"cells": tiles[0], "marks": "PN"}, {"cells": tiles[1], "marks": "NP"}]
    spec = Spec(
        shape="3x4",
        pieces=MAGNET,
        cover="any",
        given=laid,
        objective={"minimize": {"tiles": "all"}},
    )
    saved = solve(spec, Run("pysat")).to_dict()
    del saved["objective"], saved["bound"]
    for keys, verdict in (({}, "checked"), (rule, "failed")):
        stricter = dict(spec.replace(given=None, objective=None, **keys))
        assert claims_of(saved | {"spec": stricter, "status": "solved"}, WORK)[0].verdict == verdict


def test_how_the_rules_are_drawn():
    quotas = [
        {"cells": {"mark": "P"}, "each": "row", "exactly": [1, None]},
        {"tiles": "all", "each": "region", "max": [None, 1]},
        {"cells": "empty", "in": [[1, 1]], "max": 0},
    ]
    spec = Spec(regions="AAB\nAAB", pieces=MAGNET, cover="any", constraints=quotas)
    regions, clues, notes, circles = overlays_of(Board(spec))
    assert isinstance(regions, Regions)
    assert regions.labels.tolist() == [[0, 0, 1], [0, 0, 1]]
    assert clues == Clues(0, ("1", ""), "P")
    assert isinstance(notes, Notes)
    assert dict(zip(notes.cells.tolist(), notes.texts, strict=True)) == {2: "≤1"}
    assert isinstance(circles, Marks)
    assert (circles.cells.tolist(), circles.texts) == ([0], ("●",))


@pytest.mark.parametrize(
    "picture", ["AAb\nC.b", "A A b\nC . b\n", ["AAb", "C b"], [["A", "A", "b"], ["C", None, "b"]]]
)
def test_ways_to_write_regions(picture):
    assert Spec(regions=picture)["regions"] == "AAb\nC.b"


BOARD = "shape: 2x4\n"
REGIONS = "regions: |\n  AABB\n  AABB\n"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (
            BOARD + "constraints:\n  - cells: covered\n    each: row\n    exactly: [1, 2, 3]",
            5,
            "3 bounds, but the rows number 2",
        ),
        (BOARD + "constraints:\n  - {cells: covered, exactly: [1, 2]}", 3, "add `each`"),
        (BOARD + "constraints:\n  - {cells: covered, each: row}", 3, "say how many"),
        (BOARD + "constraints:\n  - {tiles: all, each: row, min: [1, 3], max: 2}", 3, "above max"),
        (BOARD + "constraints:\n  - {tiles: all, exactly: 1, max: 2}", 3, "not both"),
        (BOARD + "constraints:\n  - {tiles: all, cells: empty, max: 2}", 3, "either"),
        (BOARD + "constraints:\n  - {tiles: all, each: 3x3, max: 2}", 3, "does not fit"),
        (BOARD + "constraints:\n  - {tiles: all, each: region, max: 2}", 3, "no regions"),
        (BOARD + "constraints:\n  - {tiles: dominos, max: 2}", 3, "did you mean `domino`"),
        (BOARD + "constraints:\n  - {cells: {mark: P}, max: 2}", 3, "no piece has marks"),
        (
            REGIONS + "constraints:\n  - {cells: covered, max: 2}\n  - {tiles: all, in: C, max: 2}",
            6,
            "no region 'C'",
        ),
        ("shape: 4x4\n" + REGIONS, 2, "is 2x4 but the board is 4x4"),
        ("regions: |\n  AABB\n  AAB\n", 1, "row 2"),
        ("regions:\n  AABB\n  AABB\n", 1, "put `|`"),
        (BOARD + "symmetry:\n  - half-turn\n  - quarter-turn", 4, "square board"),
        (BOARD + "holes: [[1, 1]]\nsymmetry: left-right", 3, "to the hole [1, 1]"),
        ("shape: 4x4\ntopology: cylinder\nsymmetry: diagonal", 3, "no diagonal symmetry"),
        (BOARD + "apart: true", 2, "edges, corners"),
        (BOARD + "apart: {by: edges, only: same-mark}", 2, "no piece has marks"),
        (BOARD + "connected: true", 2, "covered, empty"),
        (BOARD + "confined: true", 2, "no regions"),
        (BOARD + "pieces: {piece: domino, marks: true}", 2, "has no marks"),
        (BOARD + "objective: {minimize: tiles}", 2, "{tiles: all}"),
        (BOARD + "objective: {minimize: {tiles: all, each: row}}", 2, "each"),
        ("labels: |\n  Jan Feb\n  1 2\nshow: [Jan, 3]", 4, "unknown label '3'"),
    ],
)
def test_bad_input_gets_one_message_with_its_line(tmp_path, text, line, words):
    (path := tmp_path / "bad.yaml").write_text(text)
    with pytest.raises(BadInput) as error:
        pavage.load(path)
    assert str(error.value).startswith(f"{path}:{line}: ")
    assert words in str(error.value)

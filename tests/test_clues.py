"""`clues`, `rectangles`, `squares` and `all: equal`, against brute force and known values."""

import json
import re
from random import Random

import jsonschema
import numpy as np
import pytest

import pavage
from brute_clues import BruteClues, pips_solutions, random_clues
from brute_rules import MOTIONS
from pavage import BadInput, Run, Spec
from pavage.geometry import Board
from pavage.kernel.claims import claims_of
from pavage.kernel.errors import Unreadable
from pavage.kernel.recount import WORK, best_solutions
from pavage.kernel.rules import placements, read_problem
from pavage.questions.count.counting import count
from pavage.questions.solve import prove
from pavage.render.layout import scene_of
from pavage.render.pictures import drawing_of, svg_of
from pavage.render.scene import Polygons
from pavage.spec.schema import spec_schema

SCHEMA = jsonschema.Draft202012Validator(spec_schema())
FLEET = {"pieces": ["1x1", "1x2", "1x3"], "cover": "any"}


def counted(keys, method="auto", **settings):
    return count(Spec(keys), Run(threads=1), method, **settings)


def saved_form(result):
    return json.loads(result.to_json())


def verdicts(saved):
    return {claim.verdict for claim in claims_of(saved, WORK)}


def shikaku(picture, **keys):
    return {
        "pieces": "rectangles",
        "clues": {"picture": picture, "mean": "area", "per_tile": 1},
    } | keys


@pytest.mark.parametrize(
    "seed", [*range(30), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(30, 300))]
)
def test_clues_among_other_rules_against_brute_force(seed):
    keys = random_clues(seed)
    tilings, best = BruteClues(keys).best()
    saved = json.loads(json.dumps(dict(spec := Spec(keys))))
    assert Spec(saved) == spec
    SCHEMA.validate(saved)
    problem = read_problem(saved)
    assert placements(problem).keys.tolist() == Board(spec).placements.keys.tolist()
    assert best_solutions(problem, WORK)[2].count == len(tilings)
    result = counted(keys, up_to_symmetry=True)
    assert (result.total, result.objective) == (str(len(tilings)), best)
    proof = prove(spec, Run("pysat", threads=1))
    assert (proof.status == "impossible", proof.objective) == (not tilings, best)
    assert verdicts(saved_form(proof)) == {"checked"}
    assert svg_of(proof).startswith("<svg") and svg_of(spec).startswith("<svg")


@pytest.mark.parametrize("seed", range(6))
def test_equal_and_different_pips_against_brute_force(seed):
    random = Random(seed)
    shape, cover = random.choice([([2, 3], "all"), ([2, 4], "any")])
    keys = {
        "shape": shape,
        "cover": cover,
        "set": [f"{random.randint(0, 1)}-{random.randint(1, 3)}" for _ in range(3)],
        "regions": "\n".join(
            first + "".join(random.choices("AB.", k=shape[1] - 1)) for first in "AB"
        ),
    }
    relation = ["equal", "different"][seed % 2]
    keys["constraints"] = [
        [
            {"cells": "pips", "in": "A", "all": relation},
            {"cells": "pips", "each": "column", "all": relation, "max": 4},
            {"cells": "pips", "each": "region", "all": [relation, random.choice(["equal", None])]},
        ][seed % 3]
    ]
    solutions = pips_solutions(keys)
    saved = json.loads(json.dumps(dict(spec := Spec(keys))))
    assert Spec(saved) == spec
    SCHEMA.validate(saved)
    assert counted(keys).count == str(len({numbers for _, numbers in solutions}))
    proof = pavage.prove(spec, unique=True, threads=1)
    assert (proof.status == "impossible", bool(proof.unique)) == (
        not solutions,
        len(solutions) == 1,
    )
    assert verdicts(saved_form(proof)) == {"checked"}


def test_a_double_that_is_turned_is_the_same_solution():
    keys = {"shape": "1x4", "set": ["2-2", "1-3"]}
    keys["constraints"] = [{"cells": "pips", "in": [[1, 1], [1, 2], [1, 3]], "exactly": 5}]
    assert pavage.solve(keys, unique=True).unique


@pytest.mark.parametrize(
    ("pieces", "side", "total"),
    [
        ("rectangles", 4, 70878),  # OEIS A182275
        ({"piece": "rectangles", "count": {"max": 1}}, 4, 269),  # A360499
        ("squares", 5, 472),  # A045846
    ],
)
def test_published_counts_of_dissections(pieces, side, total):
    result = counted({"shape": [side, side], "pieces": pieces})
    assert (result.count, verdicts(saved_form(result))) == (str(total), {"checked"})


@pytest.mark.parametrize(
    ("mean", "picture", "motions"),
    [
        ("area", "... .2. ...", [*MOTIONS, "quarter-turn"]),  # both quarter turns keep the same
        ("proportions", "... .-. ...", ["half-turn", "left-right", "top-bottom"]),
        ("proportions", ".-. |.. ...", ["diagonal"]),
        ("part", "... <.> ...", ["half-turn", "left-right", "top-bottom"]),
    ],
)
def test_classes_are_the_orbits_under_the_motions_that_keep_the_clues(mean, picture, motions):
    keys = {"shape": [3, 3], "pieces": {"piece": "rectangles", "count": {"min": 0}}}
    keys["clues"] = {"picture": list(map(list, picture.split())), "mean": mean}
    brute, group = BruteClues(keys), [None, *motions]
    kept = sum(brute.image(t) == brute.image(t, name) for t in brute.tilings() for name in group)
    result = counted(keys, up_to_symmetry=True)
    assert (result.group_order, result.count) == (len(group), str(kept // len(group)))
    assert verdicts(saved_form(result)) == {"checked"}


@pytest.mark.parametrize(
    ("keys", "picture", "total"),
    [
        # The slab lies in any of 3 ways, and two dominoes fill the rest in 2.
        ({"pieces": ["domino", "2x2x1"]}, {"layers": ["4.\n..", "..\n.2"]}, 3 * 2),
        (
            {"graph": {"edges": [["a", "b"], ["b", "c"], ["c", "d"]]}, "cover": "any"},
            {"cells": {2: ["a"]}},
            2,
        ),
        (
            {"grid": "hexagonal", "shape": {"triangle": 2}, "pieces": ["monohex", "dihex"]},
            {"cells": {2: [[0, 0]]}},
            2,
        ),
    ],
)
def test_areas_on_other_boards(keys, picture, total):
    result = counted(keys | {"clues": picture | {"mean": "area"}})
    assert (result.count, verdicts(saved_form(result))) == (str(total), {"checked"})
    assert Spec(json.loads(json.dumps(dict(result.spec)))) == result.spec


@pytest.mark.parametrize("name", ["shikaku", "tatamibari", "pentominous", "pips"])
def test_each_bundled_puzzle_is_proved_unique(name):
    result = pavage.prove(name, unique=True, backend="pysat")
    assert result.unique and verdicts(saved_form(result)) == {"checked"}


def test_only_what_the_clues_allow_is_listed():
    blocks = np.kron(np.full((10, 10), 20), np.eye(1, 20, dtype=int).reshape(5, 4))
    spec = Spec(shikaku(blocks.tolist()))
    assert [piece.name for piece in spec.pieces] == ["1x1", "4x5"]
    assert len(Board(spec).all_placements) < 2 * spec.area
    assert pavage.solve(spec, unique=True, backend="pysat").unique


@pytest.mark.parametrize(
    ("mean", "clean", "pasted"),
    [
        ("area", "2..\n..4\n?..", "3 3\n2 - - \n- - 4 \n? - - "),
        ("area", [[12, ".", "."], [".", ".", 2]], "12,0,0\n0,0,02"),
        ("area", [[12, ".", "."], [".", ".", 2]], "| 12 | _ | _ |\n| _ | _ | 2 |"),
        ("part", "<#>\n~.^\no.v", "3 3\nw m e\nx - n\no - s"),
        ("proportions", "+.|\n|-.", "2 3\ns - v\nv h -"),
        ("proportions", "|+|\n|-|", "| + |\n| − |"),
        ("cover", "x.o", "● - ○"),
        ("piece", [["1x3", ".", "domino"]], "1X3 - Domino"),
    ],
)
def test_a_pasted_grid_is_the_same_as_a_clean_one(mean, clean, pasted):
    one, other = (Spec(FLEET, clues={"picture": x, "mean": mean}) for x in (clean, pasted))
    assert one == other == Spec(dict(other))


def test_regions_may_be_pasted_under_a_size_and_a_blank_grid():
    grid = "1 1 2\n3 2 2"
    for header in ("2 3\n- - -\n- - -\n", "3 4\n"):
        assert Spec(regions=header + grid) == Spec(regions=grid)
    with pytest.raises(BadInput, match="may be a size, 10x3, but 2 rows follow"):
        Spec(regions="10 3\n" + grid)


def test_bounds_may_be_pasted_as_words():
    def rows(bounds):
        return Spec(shape="3x4", constraints=[{"cells": "covered", "each": "row", "max": bounds}])

    assert rows("2 - 4") == rows("2, ?, 4") == rows([2, "-", 4]) == rows([2, None, 4])


def with_clues(picture, mean, **keys):
    return keys | {"clues": {"picture": picture, "mean": mean}}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"shape": "30x30", "pieces": "rectangles"}, "too many rectangles"),
        ({"shape": "2000x2000", "pieces": "squares"}, "too many squares"),
        ({"shape": "3xn", "pieces": "squares"}, "no side can be free"),
        (with_clues("2.", "area", shape="1xn"), "no side can be free"),
        ({"pieces": "rectangles"}, "needs a board of a fixed size"),
        ({"shape": "3x3", "pieces": ["squares", "domino"]}, "no other piece"),
        ({"shape": "3x3", "pieces": "squares", "stock": "once"}, "count: {max: 1}"),
        ({"shape": "2x2x2", "pieces": "squares"}, "not for a box"),
        ({"shape": "3x3", "pieces": "squares", "topology": "mobius"}, "not for a Möbius"),
        ({"grid": "hexagonal", "shape": {"triangle": 2}, "pieces": "squares"}, "square grids"),
        ({"clues": "2 .\n. 2"}, "say what they `mean`"),
        (with_clues("2 x", "area"), "on [1, 2] is no clue"),
        (with_clues("2..", "area", shape="2x2"), "the picture is 1x3 but the board is 2x2"),
        (with_clues("2.", "area", holes=[[1, 1]]), "no tile can cover that hole"),
        (with_clues("<.", "part", topology="mobius"), "swaps a bar's ends"),
        (with_clues("2 3 1 1\n1 0 1\n1 1\nw - -\n- - o", "part"), "fleet under `pieces`"),
        (with_clues("s - .", "proportions"), "may be a wide tile or no clue"),
        (with_clues("L...", "piece", pieces=["L-tromino", "L-tetromino"]), "write the whole name"),
        (
            {"clues": {"picture": "+ - -\n- - -\n- | -", "mean": "proportions", "per_tile": 1}},
            "write `.` where a cell has no clue",
        ),
        ({"shape": "2x2", "constraints": [{"cells": "covered", "all": "equal"}]}, "cells: pips"),
    ],
)
def test_refusals_name_the_cause(keys, cause):
    with pytest.raises(BadInput, match=re.escape(cause)):
        Spec(keys)


def test_a_tile_that_the_clues_rule_out_may_be_named_but_not_one_that_is_no_piece():
    square, bent = [[1, 1], [1, 2], [2, 1], [2, 2]], [[1, 1], [1, 2], [2, 1]]
    assert counted(shikaku("2.\n.2", forbid=[square])).count == "2"
    assert pavage.prove(shikaku("2.\n.2", given=[square])).status == "impossible"
    with pytest.raises(BadInput, match="no piece can lie"):
        pavage.solve(shikaku("2.\n.2", forbid=[bent]))


def test_lean_refuses_rectangles_by_name(tmp_path):
    result = pavage.solve({"shape": "2x2", "pieces": "squares"})
    with pytest.raises(pavage.Unsupported, match="`pieces: squares`"):
        pavage.bundle(result, tmp_path / "bundle", lean=True)


def is_accepted(saved):
    try:
        return verdicts(saved) == {"checked"}
    except Unreadable:
        return False


@pytest.mark.parametrize(
    ("mean", "true", "false"),
    [
        ("area", "3..\n?..", ["2..\n?..", "3..\n?.?", "3..\n?.0", "03.\n?.."]),
        ("part", "<#>\n~~~", [">#<\n~~~", "<<>\n~~~", "<#~\n~~~", "<#>\n~~o", "w#>\n~~~"]),
        ("cover", "xxx\nooo", ["xxo\nooo", "xxx\noox", "xxx\noo?"]),
        ("proportions", "-..\n...", ["|..\n...", "+..\n...", "-..\n-.."]),
        ("piece", [["1x3", ".", "."], [".", ".", "."]], [[["domino", ".", "."], [".", ".", "."]]]),
    ],
)
def test_a_tiling_is_rejected_under_clues_that_it_belies(mean, true, false):
    laid = [[[1, 1], [1, 2], [1, 3]], *[[[2, 1]]] * (mean == "area")]
    saved = saved_form(pavage.solve(with_clues(true, mean, **FLEET)))
    saved["tiles"] = [{"cells": cells, "piece": f"1x{len(cells)}"} for cells in laid]
    assert is_accepted(saved)
    for picture in false:
        saved["spec"]["clues"]["picture"] = picture
        assert not is_accepted(saved), picture


def test_a_proof_does_not_outlive_the_clues_that_it_rests_on():
    saved = saved_form(pavage.prove(shikaku("3.\n.3\n..", holes=[[3, 2]])))
    assert saved["status"] == "impossible" and is_accepted(saved)
    for change in ({"picture": "3.\n.2\n.."}, {"picture": "3.\n.?\n.."}):
        forged = saved | {"spec": saved["spec"] | {"clues": saved["spec"]["clues"] | change}}
        assert not is_accepted(forged)
    unique = saved_form(pavage.prove(shikaku("2.\n2."), unique=True))
    assert unique["unique"] and is_accepted(unique)
    unique["spec"]["clues"]["picture"] = "2.\n.2"
    assert not is_accepted(unique)


def test_a_sequence_for_some_squares_is_not_one_for_all_that_fit():
    saved = saved_form(pavage.sequence({"shape": "2xn", "pieces": ["1x1", "2x2"]}))
    assert is_accepted(saved)
    for kind in ("squares", "rectangles"):
        saved["spec"]["pieces"] = dict(Spec(shape="2x2", pieces=kind))["pieces"]
        assert not is_accepted(saved)


def test_a_long_strip_of_squares_has_a_fibonacci_number_of_tilings():
    before, tilings = 1, 1
    for _ in range(599):
        before, tilings = tilings, before + tilings
    assert pavage.count({"shape": "2x600", "pieces": "squares"}, modulo=1009).count == str(
        tilings % 1009
    )


def test_a_least_count_cannot_hide_behind_rectangles_that_have_no_place():
    saved = saved_form(pavage.solve(shikaku("1")))
    saved["spec"]["pieces"][0]["count"] = 1
    assert not is_accepted(saved)


@pytest.mark.parametrize(("true", "false"), [("equal", "different"), ("different", "equal")])
def test_numbers_are_rejected_under_the_other_relation(true, false):
    rule = {"cells": "pips", "in": [[1, 2], [1, 3]], "all": true}
    saved = saved_form(pavage.solve({"shape": "1x4", "set": ["1-2", "2-3"], "constraints": [rule]}))
    assert is_accepted(saved)
    saved["spec"]["constraints"][0]["all"] = false
    assert not is_accepted(saved)


def test_a_ship_part_is_a_figure_that_points_the_right_way():
    scene = scene_of(drawing_of(Spec(with_clues("<\n.", "part", **FLEET))), bare=True)
    (hull,) = (part.corners[0] for part in scene.figures if isinstance(part, Polygons))
    left, right = hull[:, 0].min(), hull[:, 0].max()
    assert np.isclose(hull[:, 0], left).sum() == 1 and np.isclose(hull[:, 0], right).sum() == 2


@pytest.mark.parametrize(("size", "copies"), [("2x1", 1), ("3x1", 0)])
def test_a_rectangle_may_be_named_either_way_and_with_no_placement(size, copies):
    keys = shikaku("2 . 4\n. . .")
    result = pavage.count(keys, by=size)
    assert result.distribution == {str(copies): "1"}
    assert verdicts(saved_form(result)) == {"checked"}
    on_corner = {"terms": [{"covered": [1, 1], "piece": size}], "exactly": 1}
    result = counted(keys | {"constraints": [on_corner]})
    assert int(result.count) == copies
    assert verdicts(saved_form(result)) == {"checked"}
    assert Spec(saved_form(result)["spec"]) == result.spec


@pytest.mark.parametrize("rule", ["", "|---|---|\n"])
def test_the_rules_of_a_table_are_not_taken_for_tall_tiles(rule):
    clues = {"picture": f"| + | . |\n{rule}| . | - |\n", "mean": "proportions"}
    with pytest.raises(BadInput, match="rule of a table"):
        Spec(pieces="rectangles", clues=clues)

"""Good evidence for one claim does not pass for a stronger one, and damage gives a verdict."""

import copy
import json
from contextlib import suppress
from itertools import permutations

import pytest

import pavage
from pavage import Run, Spec
from pavage.geometry import Board
from pavage.kernel.claims import claims_of
from pavage.kernel.cubes import seal
from pavage.kernel.errors import Unreadable
from pavage.kernel.rules import placements, read_problem
from pavage.questions.solve import prove

UPRIGHT = [{"cells": [[1, column], [2, column]]} for column in (1, 2, 3)]
FLAT_LEFT = [{"cells": [[1, 1], [1, 2]]}, {"cells": [[2, 1], [2, 2]]}, UPRIGHT[2]]
FLAT_RIGHT = [UPRIGHT[0], {"cells": [[1, 2], [1, 3]]}, {"cells": [[2, 2], [2, 3]]}]
MOST_UPRIGHT = {"shape": "2x3", "objective": {"maximize": {"tiles": "vertical"}}}
JUNK = (None, "x", -1, 10**6, 10**30, 1.5, [], [[]], {}, [{}])


def verdicts(saved):
    return {claim.name: claim.verdict for claim in claims_of(saved)}


def proved_unique(keys, kind):
    return prove(Spec(keys), Run(threads=1, unique=True, certificate=kind)).to_dict()


def theorem_of(spec, status, certificate, rows, columns):
    family = {"rows": rows, "columns": columns, "status": status, "certificate": certificate}
    return {"spec": spec, "status": "classified", "families": [family]}


@pytest.mark.parametrize("kind", ["drat", "frontier", "duals"])
@pytest.mark.parametrize(("sense", "worse"), [("maximize", False), ("minimize", True)])
def test_the_only_tiling_is_not_optimal_with_worse_booleans(kind, sense, worse):
    keys = {"shape": "1x2", "booleans": ["bonus"], "objective": {sense: [{"boolean": "bonus"}]}}
    saved = proved_unique(keys, kind)
    assert saved["unique"] and set(verdicts(saved).values()) == {"checked"}
    saved["certificate"].pop("cnf", None)
    saved |= {"booleans": {"bonus": worse}, "objective": int(worse), "bound": int(worse)}
    assert verdicts(saved)["optimality"] == "failed"


@pytest.mark.parametrize("among", ["all", None, "everything"])
def test_the_only_best_solution_is_not_the_only_one(among):
    saved = proved_unique(MOST_UPRIGHT, "tree") | {"unique_among": among}
    assert verdicts(saved)["uniqueness"] == "failed"
    assert verdicts(saved | {"certificate": None})["uniqueness"] == "failed"


def test_two_poor_solutions_do_not_show_that_the_best_is_not_unique():
    saved = {"spec": MOST_UPRIGHT, "status": "feasible", "unique": False, "unique_among": "best"}
    saved |= {"tiles": FLAT_LEFT, "other_tiles": FLAT_RIGHT}
    assert verdicts(saved) == {"tiling": "checked", "uniqueness": "unverified"}


def test_a_rule_that_is_switched_off_is_not_applied_to_a_strip():
    saved = pavage.sequence({"shape": "3xn", "tatami": True}, terms=6).to_dict()
    assert pavage.verify(saved)
    saved["spec"]["tatami"] = False
    assert pavage.verify(saved).status == "failed"


def test_a_given_tile_cannot_hide_in_the_holes():
    spec = {"shape": "2x2", "holes": [[1, 1], [2, 1]], "given": [UPRIGHT[0]["cells"]]}
    with pytest.raises(Unreadable, match="given tiles on free cells"):
        claims_of({"spec": spec, "status": "solved", "tiles": [UPRIGHT[1]]})


def test_a_result_cannot_show_one_spec_and_have_another_checked(tmp_path):
    text = '{"spec": {"shape": "8x8"}, "status": "solved", "count": "2", "spec": {"shape": "2x2"}}'
    (tmp_path / "two.json").write_text(text)
    with pytest.raises(pavage.BadInput, match="a key twice"):
        pavage.verify(tmp_path / "two.json")


def test_a_family_that_is_too_large_to_check_is_unverified():
    strip = {"kind": "strip", "along": "columns", "start": 1, "period": 1, "states": [0]}
    wide = theorem_of({"shape": "100000xn"}, "solved", strip, [100_000, 0], [1, 1])
    colouring = {"kind": "colouring", "weights": [[1]], "modulus": 2}
    far = theorem_of({"shape": "mxn"}, "impossible", colouring, [10**30 + 1, 2], [1, 2])
    growth = {"kind": "growth", "labels": [[0]] * 20_000, "bands": [[[1, 1]], []]}
    skew = theorem_of({"shape": "nx1", "topology": "mobius"}, "solved", growth, [20_000, 1], [1, 0])
    for saved in (wide, far, skew):
        assert verdicts(saved)["families"] == "unverified"


def places_in(value):
    """Each key and each first item, at any depth, with the object or list that holds it."""
    for key in list(value) if isinstance(value, dict) else range(min(len(value), 1)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


@pytest.mark.parametrize(
    "make",
    [
        *(
            lambda kind=kind: proved_unique(MOST_UPRIGHT, kind)
            for kind in ("lrat", "frontier", "duals")
        ),
        lambda: pavage.count({"shape": "2x3"}, by="vertical", map="vertical").to_dict(),
        lambda: pavage.count({"shape": "2x3"}, up_to_symmetry=True).to_dict(),
        lambda: pavage.sequence({"shape": "2xn"}, terms=4).to_dict(),
    ],
)
def test_junk_anywhere_in_a_result_gives_a_verdict_or_a_refusal(make):
    saved = copy.deepcopy(make())
    for holder, key in places_in(saved):
        kept = holder[key]
        for holder[key] in JUNK:
            with suppress(Unreadable):
                assert isinstance(claims_of(saved, work=1e5), list)
        holder[key] = kept
    assert set(verdicts(saved).values()) == {"checked"}


def pieces(*drawings, **keys):
    usual = {"count": "any", "rotate": True, "reflect": True}
    return [{"piece": drawing} | usual | keys for drawing in drawings]


@pytest.mark.parametrize("length", [3, 64, 103, 200])
@pytest.mark.parametrize("total", [2**59, 2**60, 2**62, 2**63 - 1])
def test_huge_multipliers_refute_no_row_of_monominoes(length, total):
    """Near 2^60, a sum once passed for "no bound" and then served as one."""
    spec = {"shape": f"1x{length}", "pieces": pieces("monomino")}
    for weight in (-(total // length), -(total // length) - 1):
        certificate = {"kind": "duals", "nodes": [-1], "divisor": 1}
        certificate |= {"rounded": [0] * length + [weight]}
        for last in (-1, 1):
            certificate["multipliers"] = [weight] * length + [0, last]
            saved = {"spec": spec, "status": "impossible", "certificate": certificate}
            assert verdicts(saved) == {"impossibility": "failed"}


def test_a_second_solution_must_be_as_good():
    saved = prove(Spec(MOST_UPRIGHT), Run(threads=1)).to_dict()
    saved |= {"unique": False, "other_tiles": FLAT_LEFT}
    for among in ("best", None):
        assert verdicts(saved | {"unique_among": among})["uniqueness"] == "failed"


def test_a_count_is_of_the_solutions_with_the_saved_objective():
    saved = {"spec": MOST_UPRIGHT, "status": "solved", "count": "1", "objective": 1}
    assert verdicts(saved | {"tiles": FLAT_LEFT})["objective"] == "failed"


def test_one_array_does_not_speak_for_all():
    saved = pavage.solve({"set": "double-2", "goals": {"unique": True}}).to_dict()
    ((_, (_, proved)),) = pavage.verify(saved).propositions
    assert "The saved numbers have no other tiling. Other numbers may fit too." in proved
    del saved["spec"]["goals"]
    assert verdicts(saved)["uniqueness"] == "unverified"


@pytest.mark.parametrize(
    ("spec", "misread", "solutions"),
    [
        ({"shape": "2x4", "pieces": pieces("L-tetromino", "J-tetromino")}, 8, 2),
        ({"shape": "1x3", "labels": [["a", "b", "Cc"]], "show": ["cc"]}, 0, 1),
        ({"shape": "2x3", "pieces": pieces("BB\nB ", marks=True, name="L")}, 0, 2),
    ],
)
def test_a_spec_is_read_as_the_manual_says_or_not_at_all(spec, misread, solutions):
    def counted(number):
        return {"spec": spec, "status": "solved" if number else "impossible", "count": str(number)}

    assert pavage.verify(counted(solutions)) and not pavage.verify(counted(misread))
    with pytest.raises(Unreadable):
        claims_of(counted(misread))


def test_the_names_of_symmetries_are_checked():
    for shape in ("4x4", "2x2x2"):
        saved = pavage.count({"shape": shape}, up_to_symmetry=True).to_dict()
        assert verdicts(saved)["fixed"] == "checked"
        first, second = saved["fixed"][1:3]
        first["symmetry"], second["symmetry"] = second["symmetry"], first["symmetry"]
        assert verdicts(saved)["fixed"] == "failed"


@pytest.mark.parametrize("copies", [float("inf"), 1.0, True, 0, -1])
def test_even_an_empty_part_of_a_split_stands_for_a_whole_number(tmp_path, copies):
    spec = {"shape": "2x2", "topology": "plane"}
    study = {"command": "split", "task": "count", "spec": spec, "jobs": 1}
    (tmp_path / "study.json").write_text(json.dumps({"format": 2, "study": study}))
    result = {"spec": spec, "status": "solved", "count": "2", "cubes": 2}
    (tmp_path / "results.jsonl").write_text(json.dumps(result))

    def verdict(times):
        lines = [
            ([], {"cube": [], "row": 0, "parts": [[0, 1], []], "copies": [1, times]}),
            ([(0, [0, 1])], {"cube": [0], "count": "2"}),
            ([(0, [])], {"cube": [1], "count": "0"}),
        ]
        sealed = (line | {"seal": seal(study, case, line)} for case, line in lines)
        (tmp_path / "cubes.jsonl").write_text("".join(json.dumps(s) + "\n" for s in sealed))
        return pavage.verify(tmp_path).status

    assert (verdict(1), verdict(copies)) == ("checked", "failed")


@pytest.mark.parametrize(
    "change", [{"area": 9.0}, {"area": True}, {"shortcut": 1}, {"unique": True}]
)
def test_a_certificate_has_its_own_keys_and_types(change):
    saved = {
        "spec": {"shape": "1x1" if change == {"area": True} else "3x3"},
        "status": "impossible",
    }
    certificate = {"kind": "parity", "area": 9} | change
    assert verdicts(saved | {"certificate": certificate}) == {"impossibility": "failed"}


def test_no_saved_text_reaches_the_statement_unread():
    empty = {"spec": {"shape": "3x3"}, "status": "impossible"}
    worded = empty | {"count": "0", "distribution": {}, "by": "all", "modulo": "2. So there are 7"}
    assert verdicts(worded) == {"modulo": "failed"}
    rule = {"cells": "covered", "each": "row, monominoes may be laid", "min": 0}
    proved = empty | {"certificate": {"kind": "parity", "area": 9}}
    with pytest.raises(Unreadable, match="each"):
        claims_of(proved | {"spec": {"shape": "3x3", "constraints": [rule]}})


def test_a_certificate_that_no_claim_reads_fails():
    saved = {"spec": {"shape": "2x3"}, "status": "solved", "tiles": UPRIGHT, "unique": False}
    saved |= {"other_tiles": FLAT_LEFT, "certificate": {"kind": "drat", "unique": True, "cnf": ""}}
    assert verdicts(saved) == {"certificate": "failed"}


@pytest.mark.parametrize("change", [{}, {"unique": True}, {"shortcut": 1}, {"excluded": [7]}])
def test_a_large_clause_proof_is_read_as_strictly_as_a_small_one(change):
    saved = prove(Spec(shape="3x3", cover="most"), Run(threads=1, certificate="drat")).to_dict()
    proof = "c padding\n" * 110_000 + saved["certificate"]["proof"]
    saved["certificate"] |= {"proof": proof} | change
    saved |= {"unique": True, "unique_among": "best"} if "unique" in change else {}
    assert pavage.verify(saved).status == ("failed" if change else "checked")


def test_a_weight_that_cannot_be_printed_is_no_crash():
    certificate = {"kind": "colouring", "weights": [[9 * 10**4299 + 1]], "modulus": 2}
    saved = {"spec": {"shape": "3x3"}, "status": "impossible", "certificate": certificate}
    assert verdicts(saved) == {"impossibility": "failed"}


@pytest.mark.parametrize("names", list(permutations(["domino", "Domino", "1x2", "2X1", "red"], 2)))
@pytest.mark.parametrize("key", ["given", "forbid"])
def test_the_kernel_and_the_searches_match_a_tile_to_the_same_piece(names, key):
    kinds = [{"piece": "domino", "name": name} for name in names]
    for piece in (None, "domino", "DOMINO", "1x2", "2x1", "Red"):
        spec = Spec({"shape": "2x2", "pieces": kinds, key: [UPRIGHT[0] | {"piece": piece}]})
        try:
            searched = Board(spec).placements.keys
        except pavage.BadInput:
            with pytest.raises(Unreadable, match="no piece can lie"):
                placements(read_problem(dict(spec)))
        else:
            assert placements(read_problem(dict(spec))).keys.tolist() == searched.tolist()


def test_a_piece_named_1x2_is_not_the_domino():
    kinds = [{"piece": "domino", "name": "red", "count": 2}, {"piece": "domino", "name": "1x2"}]
    result = pavage.prove({"shape": "2x2", "pieces": kinds, "given": [UPRIGHT[0]]})
    assert result.status == "solved" and pavage.verify(result)


def test_a_tile_that_is_no_placement_proves_nothing():
    """This domino lies across the seam, so it must say that it wraps."""
    spec = {"shape": "2x4", "topology": "cylinder", "given": [{"cells": [[1, 1], [1, 4]]}]}
    with pytest.raises(pavage.BadInput, match="no piece can lie"):
        pavage.verify({"spec": spec, "status": "impossible", "count": "0"})


@pytest.mark.parametrize(
    "saved",
    [
        {"spec": {"shape": "1x2", "regions": [["A", "A "]], "confined": True}, "count": "0"},
        {"spec": {"shape": "2x2xn", "tatami": True}, "offset": 0, "terms": ["1", "2"]},
    ],
)
def test_the_kernel_alone_refuses_what_the_ordinary_reader_would_not_save(saved):
    with pytest.raises(Unreadable):
        claims_of(saved | {"status": "partial" if "terms" in saved else "impossible"})


@pytest.mark.parametrize("kind", [None, "frontier", "duals", "drat", "tree"])
def test_a_term_whose_tile_is_no_placement_is_bad_input(kind):
    spec = {"shape": "4x4", "constraints": [{"terms": [{"tile": [[1, 1], [3, 3]]}], "min": 1}]}
    with pytest.raises(pavage.BadInput, match="no piece can lie"):
        pavage.prove(spec, certificate=kind)

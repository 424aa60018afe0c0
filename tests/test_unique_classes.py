"""`--unique --up-to-symmetry` and `--turns-only`, against brute force and through the kernel."""

import pytest

import pavage
from brute_symmetry import classes
from pavage import BadInput, Run, Spec
from pavage.kernel.claims import claims_of, findings_of
from pavage.kernel.propositions import proposition_of
from pavage.questions.count.counting import count
from pavage.questions.solve import prove, solve
from pavage.render.words import result_text
from random_rules import random_problem
from test_symmetry_grids import cube, random_board, seeds

PINWHEEL = {"shape": "3x3", "holes": [[2, 2]]}  # its two tilings are mirror images


def asked(keys, task=solve, backend="auto", **settings):
    return task(Spec(keys), Run(backend, threads=1, unique=True, up_to_symmetry=True, **settings))


def verdicts(saved):
    return {claim.name: claim.verdict for claim in claims_of(saved)}


def proved(saved):
    return " ".join(proposition_of(findings_of(saved)).proved)


@pytest.mark.parametrize("seed", seeds(200, 14, 66))
def test_on_lattices_against_brute_force(seed):
    keys, brute, _ = random_board(seed)
    turns_only = seed % 3 == 0
    found = len(classes(brute.tilings, brute.group(turns_only)))
    result = asked(keys, [solve, prove][seed % 2], turns_only=turns_only)
    assert result.unique == (found == 1 if found else None)
    assert not found or set(verdicts(result.to_dict()).values()) == {"checked"}


@pytest.mark.parametrize("seed", seeds(0, 10, 70))
def test_it_agrees_with_a_count_under_mixed_rules(seed):
    keys = random_problem(seed)
    found = int(count(Spec(keys), Run(threads=1), up_to_symmetry=True).count)
    result = asked(keys, backend="pysat")
    assert result.unique == (found == 1 if found else None)
    assert "failed" not in verdicts(result.to_dict()).values()


@pytest.mark.parametrize(
    ("keys", "under_all", "under_turns"),
    [
        (PINWHEEL, True, False),
        ({"shape": "2x3"}, False, False),
        ({"shape": "2x2"}, True, True),
        ({"shape": "1x6", "topology": "cylinder"}, True, True),
        ({"shape": "1x3", "cover": "most"}, True, True),
        ({"shape": "1x2", "set": ["0-1"]}, True, True),
        ({"numbers": ["01", "10"], "set": ["0-1", "0-1"]}, True, False),
        ({"shape": "2x2x2", "pieces": "A-tetracube"}, True, True),
    ],
    ids=str,
)
@pytest.mark.parametrize("task", [solve, prove])
def test_known_cases(keys, under_all, under_turns, task):
    for turns_only, unique in ((False, under_all), (True, under_turns)):
        saved = asked(keys, task, turns_only=turns_only).to_dict()
        assert (saved["unique"], saved.get("turns_only", False)) == (unique, turns_only)
        assert verdicts(saved)["uniqueness"] == verdicts(saved)["group_order"] == "checked"
        words = f"is {'not ' * (not unique)}unique up to {'turns' if turns_only else 'symmetry'}"
        assert words in result_text(pavage.Result.from_dict(saved))
        assert ("without mirror images" in proved(saved)) == turns_only


def test_on_graphs():
    complete = {"graph": {"edges": [[a, b] for a in range(6) for b in range(a)]}}
    saved = asked(complete, prove).to_dict()
    assert saved["unique"] and "its 14 other images ruled out" in saved["reason"]
    assert "All solutions are images of the saved one, under the automorphisms" in proved(saved)
    saved = asked({"graph": {"edges": cube(3)}}).to_dict()
    assert saved["unique"] is False and verdicts(saved)["uniqueness"] == "checked"


@pytest.mark.parametrize("certificate", [None, "frontier", "tree", "drat"])
def test_the_claim_cannot_be_widened(certificate):
    saved = asked(PINWHEEL, prove if certificate else solve, certificate=certificate).to_dict()
    assert verdicts(saved)["uniqueness"] == "checked"
    for forged in ({"up_to_symmetry": None}, {"up_to_symmetry": False}, {"turns_only": True}):
        assert verdicts(saved | forged | {"group_order": None})["uniqueness"] == "failed"
    assert verdicts(saved | {"group_order": 4})["group_order"] == "failed"
    assert verdicts(saved | {"unique_among": None})["uniqueness"] == "failed"


def test_a_motion_that_breaks_a_rule_is_not_trusted():
    saved = asked({"shape": "2x3", "forbid": [[[1, 2], [2, 2]]]}, prove).to_dict()
    assert saved["unique"]
    saved["spec"]["forbid"] = [[[1, 1], [1, 2]]]
    assert "checked" not in (verdicts(saved)["uniqueness"], verdicts(saved)["group_order"])
    tile = {
        "terms": [{"tile": [[1, 1], [2, 1]]}, {"tile": [[1, 3], [2, 3]], "weight": 2}],
        "min": 1,
    }
    lopsided = asked({"shape": "2x3", "constraints": [tile]}).to_dict()
    assert lopsided["group_order"] == 2
    forged = lopsided | {"group_order": 4, "unique": True, "other_tiles": None}
    assert verdicts(forged)["uniqueness"] == "unverified"
    assert verdicts(forged | {"group_order": 2})["uniqueness"] == "failed"


def test_an_image_is_no_second_solution():
    plain = solve(Spec(PINWHEEL), Run(threads=1, unique=True)).to_dict()
    assert verdicts(plain | {"up_to_symmetry": True})["uniqueness"] == "failed"
    assert verdicts(plain | {"up_to_symmetry": True, "turns_only": True})["uniqueness"] == "checked"
    assert verdicts(plain | {"turns_only": True}) == {"turns_only": "failed"}
    two_classes = asked({"shape": "2x3"}).to_dict() | {"unique": True, "other_tiles": None}
    assert verdicts(two_classes)["uniqueness"] == "failed"


def test_classes_under_turns(tmp_path):
    """The Soma cube's 240 classes each have a mirror image that no turn gives."""
    both = {"up_to_symmetry": True, "turns_only": True}
    soma = pavage.count("soma-cube", **both)
    assert (soma.count, soma.group_order, soma.turns_only) == ("480", 24, True)
    assert len(list(pavage.enumerate({"shape": "4x4"}, **both))) == 12
    assert pavage.count({"shape": "4x4"}, out=tmp_path, cubes=2, **both).count == "12"
    assert pavage.verify(tmp_path)
    with pytest.raises(BadInput, match="turns_only"):
        pavage.count({"shape": "4x4"}, out=tmp_path, up_to_symmetry=True)
    saved = pavage.count({"shape": "4x4"}, **both).to_dict()
    assert "under the turns (without mirror images) that keep the problem, is 12" in proved(saved)
    assert verdicts(saved | {"turns_only": None})["count"] == "failed"


@pytest.mark.parametrize(
    ("ask", "keys", "settings", "cause"),
    [
        (pavage.count, PINWHEEL, {"up_to_symmetry": False}, "add --up-to-symmetry"),
        (pavage.solve, PINWHEEL, {}, "add --unique"),
        (pavage.count, {"graph": {"edges": [[1, 2]]}}, {}, "a graph has no turns"),
        (pavage.enumerate, {"shape": "2x3", "topology": "mobius"}, {}, "topology: mobius"),
    ],
)
def test_meaningless_settings_are_refused(ask, keys, settings, cause):
    with pytest.raises(BadInput, match=cause):
        ask(keys, **{"up_to_symmetry": True, "turns_only": True} | settings)

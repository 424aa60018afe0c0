"""Lean's scan of a strip agrees with the kernel's, on what is impossible and on what is not."""

import pytest

from lean_builds import STANDARD_AXIOMS, build_evidence, needs_lean
from pavage.bundling.lean.evidence import Evidence
from pavage.bundling.lean.families import strips
from pavage.bundling.lean.families.rectangles import Rectangles, verdict
from pavage.errors import Unsupported
from pavage.kernel.errors import CheckFailed
from pavage.kernel.families import strip
from pavage.kernel.families.boards import Boards
from pavage.kernel.families.sizes import AXES, Sides

SURFACES = ("plane", "cylinder", "torus", "mobius", "klein", "projective")
LENGTHS = (Sides(1), Sides(2), Sides(3), Sides(4), Sides(21), Sides(3, 2), Sides(6, 2))


def boards_of(picture, **rules):
    shape = {"picture": picture, "cell": "#"}
    piece = {"piece": shape, "name": "it", "count": "any", "rotate": True, "reflect": True}
    return Boards({"shape": "mxn", "topology": "plane", "pieces": [piece]} | rules)


def certificate_of(boards, axis, width, depth=0):
    height = depth + boards.reach if depth else width
    scan, seen = strip.Strip(boards, (height, 0) if axis else (0, height), axis, depth), []
    while (states := scan.states(len(seen) + 1)) not in seen:
        seen.append(states)
    start = seen.index(states)
    recurs = {"start": start + 1, "period": len(seen) - start, "states": sorted(states)}
    return {"kind": "strip", "along": AXES[axis], "depth": depth} | recurs


def is_impossible(boards, family, certificate):
    try:
        strip.check(boards, family, False, certificate, {})
    except CheckFailed:
        return False
    return True


def claim(evidence, boards, family, certificate):
    rectangles = Rectangles.of(boards).literal()
    term = strips.impossible(evidence, rectangles, boards, family, certificate)
    return evidence.theorem("verdict", verdict(rectangles, family, False), term)


class Checks(Evidence):
    """Keeps each check, and does not claim that it passes."""

    def computed(self, stem, proposition, *, native=False):
        self.last = proposition.replace(".check false", ".check true")
        return ""


@needs_lean
@pytest.mark.slow
def test_the_check_passes_just_where_the_kernel_finds_no_tiling(tmp_path):
    cases = [
        (boards_of("##", topology=surface, **{rule: True}), axis, Sides(width), 0)
        for surface in SURFACES
        for rule, width in (("fault_free", 2), ("tatami", 3))
        for axis in (0, 1)
    ]
    cases += [
        (boards_of("##", topology="mobius", fault_free=True), 1, Sides(4), 0),
        (boards_of("##\n#.", topology="klein"), 0, Sides(2), 0),
        (boards_of("###\n.#."), 1, Sides(2, 1), 1),
        (boards_of("##\n##", topology="cylinder", fault_free=True), 1, Sides(3, 2), 2),
        (boards_of("##\n##", tatami=True), 0, Sides(4, 1), 3),
    ]
    evidence, checks, answers = Checks("Strips"), [], []
    for boards, axis, across, depth in cases:
        certificate = certificate_of(boards, axis, across.first, depth)
        for along in LENGTHS:
            family = (across, along) if axis else (along, across)
            strips.impossible(
                evidence, Rectangles.of(boards).literal(), boards, family, certificate
            )
            checks.append(evidence.last)
            answers.append(str(is_impossible(boards, family, certificate)).lower())
    assert min(map(answers.count, ("true", "false"))) > 30
    agree = f"[{', '.join(checks)}] = [{', '.join(answers)}]"
    Evidence.computed(evidence, "agree", agree, native=True)
    built = build_evidence(tmp_path, [evidence])
    assert built.passed, built.output


@needs_lean
@pytest.mark.slow
def test_small_strips_need_only_the_standard_axioms_and_false_ones_fail(tmp_path):
    true, false = Evidence("Sound"), Evidence("Unsound")
    twisted, squares = boards_of("##", topology="mobius", fault_free=True), boards_of("##\n##")
    rim = certificate_of(squares, 1, 0, depth=1)
    theorems = [
        claim(true, twisted, (Sides(1, 1), Sides(1)), certificate_of(twisted, 0, 1)),
        claim(true, squares, (Sides(2, 1), Sides(1, 2)), rim),
    ]
    claim(false, squares, (Sides(2, 1), Sides(2)), rim)
    built = build_evidence(tmp_path / "true", [true], *theorems)
    assert built.passed, built.output
    assert built.axioms == STANDARD_AXIOMS
    built = build_evidence(tmp_path / "false", [false])
    assert built.failed_modules == built.refuted_modules == {false.module}, built.output


def test_a_long_scan_is_native_and_a_longer_one_is_refused():
    boards, evidence = boards_of("##"), Evidence("Strips")
    certificate = certificate_of(boards, 1, 3)
    claim(evidence, boards, (Sides(3), Sides(5)), certificate)
    assert not evidence.is_native
    claim(evidence, boards, (Sides(3), Sides(5_001)), certificate)
    assert evidence.is_native
    with pytest.raises(Unsupported, match="strip of width 3 is too long for Lean"):
        claim(evidence, boards, (Sides(3), Sides(100_000_001)), certificate)

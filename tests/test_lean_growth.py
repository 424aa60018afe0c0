"""Solved families in Lean: growing tilings, and the tilings that a strip's scan gives."""

from itertools import count

import pytest

import pavage
from lean_builds import STANDARD_AXIOMS, build_evidence, needs_lean
from pavage.bundling.lean.evidence import Evidence, record
from pavage.bundling.lean.families import growth, patterns
from pavage.bundling.lean.families.rectangles import Axis, Rectangles, verdict
from pavage.errors import Unsupported
from pavage.kernel.families.boards import Boards
from pavage.kernel.families.sizes import AXES, Sides
from pavage.kernel.families.strip import Strip
from pavage.kernel.families.theorem import Prover

ONE_SIDED = [{"piece": "L-tetromino", "reflect": False, "count": "any"}]


def boards_of(**spec):
    """With a saved spec, in which all sizes are allowed."""
    return Boards(pavage.classify({"shape": "1xn"} | spec).to_dict()["spec"] | {"shape": "mxn"})


def growing(**spec):
    """A `growth` certificate for two free sides."""
    saved = pavage.classify(spec).to_dict()
    boards, waiting = Boards(saved["spec"]), list(saved["families"])
    for each in waiting:
        family, certificate = boards.family(each), each["certificate"]
        waiting += certificate.get("cases", [])
        if certificate["kind"] == "growth" and all(sides.step for sides in family):
            return boards, family, certificate
    raise AssertionError("no family grows both ways")


def scanned(rows, columns, **spec):
    """A `strip` certificate, which the kernel accepts."""
    boards, family, axis = boards_of(**spec), (Sides(*rows), Sides(*columns)), int(not rows[1])
    strip, seen = Strip(boards, (rows[0], columns[0]), axis, 0), {}
    end = next(at for at in count(1) if seen.setdefault(strip.states(at), at) < at)
    start = seen[strip.states(end)]
    certificate = {"kind": "strip", "along": AXES[axis], "start": start, "period": end - start}
    certificate["states"] = sorted(strip.states(start))
    Prover(boards.spec).check(family, "solved", certificate)
    return boards, family, certificate


def prove(evidence, boards, family, certificate):
    rectangles = evidence.define("rectangles", "Rectangles", Rectangles.of(boards).literal())
    term = growth.solved(evidence, rectangles, boards, family, certificate)
    return evidence.theorem("claim", verdict(rectangles, family, True), term)


@needs_lean
@pytest.mark.slow
def test_a_fault_free_family_needs_only_the_standard_axioms(tmp_path):
    evidence = Evidence("Growth")
    claim = prove(evidence, *growing(topology="mobius", fault_free=True))
    built = build_evidence(tmp_path, [evidence], claim)
    assert built.passed, built.output
    assert built.axioms <= STANDARD_AXIOMS


@needs_lean
@pytest.mark.slow
def test_strips_and_growing_tilings_on_every_surface(tmp_path):
    evidence = Evidence("Growth")
    evidence.computed("first", "0 < 1", native=True)  # so the rest are native too, and quick
    for case in [
        growing(topology="projective", fault_free=True),
        scanned((4, 0), (1, 1), tatami=True),
        scanned((2, 2), (2, 0), topology="cylinder", tatami=True),
        scanned((4, 0), (4, 2), topology="torus", fault_free=True),
        scanned((4, 2), (3, 0), topology="mobius", fault_free=True),
        scanned((2, 0), (4, 4), topology="klein", pieces=ONE_SIDED),
        scanned((4, 0), (3, 1), topology="projective", fault_free="horizontal"),
    ]:
        prove(evidence, *case)
    built = build_evidence(tmp_path, [evidence])
    assert built.passed, built.output


@needs_lean
@pytest.mark.slow
def test_false_patterns_are_rejected(tmp_path):
    """Each starts from flat boards whose dominoes all lie along the rows."""
    boards, family = boards_of(), (Sides(2, 1), Sides(4, 2))
    good = patterns.pattern_of(
        boards,
        family,
        lambda size: [(0, [row, at]) for row in range(size[0]) for at in range(0, size[1], 2)],
    )
    plain, evidence = Rectangles.of(boards), Evidence("Rejected")
    rows, columns = good.words
    uneven = good._replace(family=(family[0], Sides(4, 1)))
    blank = [label._replace(spots=()) for label in good.labels]
    doubled = [label._replace(spots=label.spots * 2) for label in good.labels]
    changed = [
        (good, plain._replace(tatami=True)),
        (good, plain._replace(rows=Axis(False, False, True))),
        (good, plain._replace(columns=Axis(True, False, True))),
        (good, plain._replace(rows=Axis(False, True, False))),
        (good, plain._replace(forms=plain.forms[1:])),
        (uneven, plain),
        (good._replace(words=[rows, columns[:1]]), plain),
        (good._replace(words=[rows, columns[:2]]), plain),
        (good._replace(words=[rows, [word[::-1] for word in columns]]), plain),
        (good._replace(reach=0), plain),
        (good._replace(labels=blank), plain),
        (good._replace(labels=doubled), plain),
    ]
    checks = [
        f"{pattern.declare(evidence)}.check {rules.literal()} "
        + " ".join(map(record, pattern.family))
        for pattern, rules in [(good, plain), *changed]
    ]
    expected = f"[true{', false' * len(changed)}]"
    evidence.computed("verdicts", f"[{', '.join(checks)}] = {expected}", native=True)
    built = build_evidence(tmp_path, [evidence])
    assert built.passed, built.output


def test_tilings_that_repeat_too_late_are_refused():
    boards = boards_of(pieces="monomino")
    with pytest.raises(Unsupported, match="too large for Lean"):
        patterns.pattern_of(boards, (Sides(1000, 1), Sides(1000, 1)), lambda _: [])

"""A whole theorem: each family goes to the checker for its certificate, and all are joined."""

from __future__ import annotations

import json
from functools import cached_property
from typing import Any

from pavage.bundling.lean.evidence import Evidence
from pavage.bundling.lean.families import colouring, corners, growth, strips
from pavage.bundling.lean.families.conditions import Conditions
from pavage.bundling.lean.families.covering import Part, covered, gathered, side_tests, tabulated
from pavage.bundling.lean.families.formulas import ALWAYS, NEVER, all_of
from pavage.bundling.lean.families.rectangles import verdict
from pavage.bundling.lean.refuting import refutation
from pavage.kernel.families.boards import Boards
from pavage.kernel.families.sizes import Family

_RULING_OUT = {
    "strip": strips.impossible,
    "corners": corners.impossible,
    "colouring": colouring.impossible,
}


class Verdicts:
    """Proves verdicts about one problem, and none twice."""

    def __init__(self, evidence: Evidence, rectangles: str, boards: Boards) -> None:
        self.evidence, self.rectangles, self.boards = evidence, rectangles, boards
        self._proved: dict[str, str] = {}

    def part(self, saved: dict[str, Any]) -> Part:
        family = self.boards.sizes(saved)
        return family, self.verdict(family, saved["status"] == "solved", saved["certificate"])

    def verdict(self, family: Family, solvable: bool, certificate: Any) -> str:
        if (key := json.dumps([family, solvable])) not in self._proved:
            self._proved[key] = self._verdict(family, solvable, certificate)
        return self._proved[key]

    def _verdict(self, family: Family, solvable: bool, certificate: Any) -> str:
        evidence, rectangles, kind = self.evidence, self.rectangles, certificate["kind"]
        if kind == "cases":
            parts = list(map(self.part, certificate["cases"]))
            return covered(evidence, rectangles, family, solvable, parts)
        if kind == "transposed":
            exchanged = self.verdict(family[::-1], solvable, certificate["of"])
            proof = f"Rectangles.Verdict.of_symmetric {self._symmetry} ({exchanged})"
        elif solvable:
            return growth.solved(evidence, rectangles, self.boards, family, certificate)
        elif kind in ("strip", "corners") or any(sides.step for sides in family):
            return _RULING_OUT[kind](evidence, rectangles, self.boards, family, certificate)
        else:
            proof = self._single(family, certificate)
        return evidence.theorem("verdict", verdict(rectangles, family, solvable), proof)

    def _single(self, family: Family, certificate: Any) -> str:
        self.evidence.imports.add("Tilings.Rectangles.Covering")
        rows, columns = size = [sides.first for sides in family]
        puzzle = f"(Rectangles.puzzle {self.rectangles} {rows} {columns})"
        refuted = refutation(self.evidence, puzzle, self.boards.problem(size), certificate, None)
        return f"Rectangles.Verdict.of_unsolvable (m := {rows}) (n := {columns}) {refuted}"

    @cached_property
    def _symmetry(self) -> str:
        self.evidence.imports.add("Tilings.Rectangles.Transpose")
        forms = f"(Rectangles.forms {self.rectangles})"
        turned = self.evidence.computed("turned", f"Rectangles.transposesInto {forms} {forms}")
        proposition = f"Rectangles.TransposesTo {self.rectangles} {self.rectangles}"
        return self.evidence.theorem("symmetric", proposition, f"⟨rfl, rfl, rfl, {turned}⟩")


def prove(evidence: Evidence, rectangles: str, saved: dict[str, Any]) -> str:
    """A proof of `Conditions.proposition`, about the solutions of `rectangles`."""
    conditions, rectangles = Conditions(saved), f"({rectangles})"
    verdicts, letters = Verdicts(evidence, rectangles, Boards(saved["spec"])), conditions.letters
    solved, impossible = (
        [verdicts.part(each) for each in saved["families"] if each["status"] == status]
        for status in ("solved", "impossible")
    )
    with_tiling, some = gathered(evidence, rectangles, True, solved)
    without, none = gathered(evidence, rectangles, False, impossible)

    bounds = [letter.at_least(1) if letter.name else letter.equals(1) for letter in letters]
    domain = all_of([*bounds, conditions.decided])
    arguments = [
        *(str(letter.times) for letter in letters),
        evidence.define("domain", "Condition", domain.literal()),
        evidence.define("stated", "Condition", conditions.solved.literal()),
        with_tiling,
        without,
    ]
    atoms = side_tests(letters, (family for family, _ in solved + impossible))
    atoms += [*domain.atoms(), *conditions.solved.atoms()]
    checked = tabulated(evidence, f".agrees {' '.join(arguments)}", atoms)

    assumed = [f"least_{name}" for name in conditions.names]
    inside = [f"least_{letter.name}" if letter.name else "rfl" for letter in letters]
    decided = ["decided"] * (conditions.decided != ALWAYS)
    values = [letter.name or "1" for letter in letters]
    proof = (
        f"Rectangles.classified {some} {none} {checked}\n"
        f"    {' '.join([*values, *conditions.sides()])} (by omega) ⟨{', '.join(inside + decided)}⟩"
    )
    if conditions.solved in (ALWAYS, NEVER):
        proof = f"({proof}).{'mpr trivial' if conditions.solved == ALWAYS else 'mp'}"
    return evidence.theorem(
        "classified",
        conditions.proposition(lambda m, n: f"(Rectangles.puzzle {rectangles} {m} {n}).Solvable"),
        f"fun {' '.join([*conditions.names, *assumed, *decided])} => {proof}",
    )

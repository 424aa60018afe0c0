"""From one claim's data to the library's `Puzzle` or `Rectangles`, and from proofs back."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pavage.bundling.lean.cells import GRIDS, box_of, cell_type, cells_numbered, forms_of, grid_name
from pavage.bundling.lean.evidence import Evidence, literal
from pavage.bundling.lean.families.conditions import Conditions
from pavage.bundling.lean.families.rectangles import Rectangles
from pavage.bundling.lean.slabs import filled_rows
from pavage.bundling.lean.statement.copies import define_forms, prove_copies
from pavage.bundling.lean.statement.faults import Faults
from pavage.bundling.lean.statement.job import Job
from pavage.bundling.lean.statement.meaning import means_term, rule_fields
from pavage.bundling.lean.statement.motions import pattern
from pavage.kernel.families.boards import Boards

_MOST_SWEPT = 10_000  # cells that Lean's kernel tests one by one; past that, its compiler does
_BOXES = {  # the grids to unfold in each one's `within`
    "Grid.cubes": "Grid.cubes, Grid.flat",
    "Grid.triangles": "Grid.triangles, Grid.cubes, Grid.flat",
}


class Bridge(NamedTuple):
    subject: str  # a `Puzzle` or, for a theorem about every size, a `Rectangles`
    conclude: Callable[..., str]  # from proofs about the subject to a proof of the claim


class Builder(NamedTuple):
    """`scope` and `own` lead the names of the definitions and of the job's data."""

    evidence: Evidence
    job: Job
    scope: str
    own: str
    meaning: str  # from `prove_meaning`

    def bridge(self) -> Bridge:
        return self._family(self.job.conditions) if self.job.conditions else self._single()

    def _parts(self, faults: Faults, puzzle: str, on_board: str) -> str:
        """Which lines have cells of the board on both sides."""
        problem, coordinate = self.job.problem, f"{self.scope}{faults.coordinate}"
        filled, test = filled_rows(problem, faults.axis), "False"
        if filled:
            test = f"{filled[0]} ≤ {coordinate} cell ∧ {coordinate} cell ≤ {filled[-1] - 1} + 1"
        sweep = f"Bridge.Sweep.{GRIDS[self.job.rules.grid]}"
        checked = self.evidence.computed(
            "between",
            f"{sweep}.all {puzzle}.first {puzzle}.last "
            f"fun cell => decide ({test}) || !{puzzle}.free cell",
            native=problem.grid.cells > _MOST_SWEPT,
        )
        between = f"(Bridge.Sweep.throughout (P := {puzzle}) {sweep} {on_board} {checked})"
        if not filled:
            return f"(Bridge.parts_empty {between})"
        free = np.flatnonzero(problem.free)
        places = np.unravel_index(free, problem.size)[faults.axis]
        ends = cells_numbered(problem.grid, free[[places.argmin(), places.argmax()]])
        return f"(Bridge.parts_iff {' '.join(map(literal, ends))} (by decide +kernel) {between})"

    def _single(self) -> Bridge:
        evidence, rules, grid = self.evidence, self.job.rules, self.job.problem.grid
        problem, forms, (first, last) = f"{self.own}problem", forms_of(grid), box_of(grid)
        trimmed = [faults for faults in rules.faults if faults.is_trimmed]
        rows = {each.axis: filled_rows(self.job.problem, each.axis) or [1] for each in trimmed}
        spans = {axis: (filled[0], filled[-1] - 1) for axis, filled in rows.items()}
        ruled = rule_fields(rules, self.scope, problem, spans)
        fields = {
            "grid": grid_name(grid),
            "first": literal(first),
            "last": literal(last),
            "free": f"{problem}.board",
            "forms": define_forms(evidence, cell_type(grid), forms),
            **ruled,
        }
        assigned = ",\n    ".join(f"{field} := {value}" for field, value in fields.items())
        puzzle = evidence.define("puzzle", f"Puzzle {cell_type(grid)}", f"{{ {assigned} }}")
        within = f"{grid_name(grid)}.within {literal(first)} {literal(last)}"
        unfolded = _BOXES.get(grid_name(grid), grid_name(grid))
        on_board = evidence.theorem(
            "onBoard",
            f"{puzzle}.onBoard = {problem}.board",
            f"Bridge.onBoard_eq_free (P := {puzzle}) fun {pattern(rules.grid)} free => by\n"
            f"    have := of_decide_eq_true free\n"
            f"    show {within} {pattern(rules.grid)} = true\n"
            f"    simp only [{unfolded}, Bool.and_eq_true, decide_eq_true_eq]\n"
            f"    first | omega | lia",
        )
        proofs = [
            on_board,
            prove_copies(evidence, self.job, puzzle, forms, problem),
            *["rfl"] * len(ruled),
        ]
        proofs += [self._parts(faults, puzzle, on_board) for faults in trimmed]
        means = evidence.theorem(
            "means",
            means_term(rules, self.scope, problem, puzzle),
            "\n    ".join([f"{self.meaning} {problem} {puzzle}", *proofs]),
        )

        def conclude(proof: str, at_most: str | None = None) -> str:
            if self.job.claim.kind == "none":
                return f"(mt {means}.solvable.2 ({proof}))"
            if self.job.claim.kind == "exists":
                return f"({means}.tileable ({proof}))"
            reaches = f"({means}.reaches ({proof}))"
            return f"(And.intro {reaches} ({means}.atMost ({at_most})))" if at_most else reaches

        return Bridge(puzzle, conclude)

    def _family(self, conditions: Conditions) -> Bridge:
        evidence, rules, own = self.evidence, self.job.rules, self.own
        evidence.imports.add("Tilings.Rectangles.Basic")
        rectangles = Rectangles.of(Boards(self.job.claim.spec))
        forms = forms_of(self.job.problem.grid)
        subject = evidence.define("rectangles", "Rectangles", rectangles.literal())
        problem, puzzle = f"({own}problem m n)", f"({subject}.puzzle m n)"
        proofs = dict.fromkeys(rule_fields(rules, self.scope, problem, {}), "rfl")
        if "tatami" in rules.features:
            evidence.imports.add("Tilings.Bridge.Rectangles")
            corners = f"corners_untwisted {subject} m n rfl rfl"
            if "twisted" in rules.features:
                corners = f"corners_twisted {subject} m n"
            proofs["corners"] = f"(congrArg some (Bridge.{corners}))"
        on_board = (
            f"(by funext (r, c); simp [Puzzle.onBoard, Rectangles.puzzle, Grid.flat, {own}problem, "
            "Bool.and_assoc])"
        )
        copies = prove_copies(evidence, self.job, subject, forms, f"({own}problem 1 1)")
        means = evidence.theorem(
            "means",
            f"∀ m n, {means_term(rules, self.scope, problem, puzzle)}",
            "\n    ".join(
                [
                    f"fun m n => {self.meaning} {problem} {puzzle}",
                    on_board,
                    copies,
                    *proofs.values(),
                ]
            ),
        )
        proved = conditions.proposition(lambda m, n: f"({subject}.puzzle {m} {n}).Solvable")
        restated = evidence.theorem(
            "restated",
            f"({proved}) → {own}claim",
            f"by\n  have same : {own}Tileable = fun m n => {puzzle}.Solvable :=\n"
            f"    funext fun m => funext fun n => propext ({means} m n).solvable.symm\n"
            f"  unfold {own}claim\n  try rewrite [same]\n  exact id",
        )
        return Bridge(subject, lambda proof: f"({restated} ({proof}))")

"""One claim's part of a statement: its data, and the claim itself."""

from __future__ import annotations

from collections.abc import Iterator
from textwrap import fill, indent

from pavage.bundling.lean.cells import kind_of
from pavage.bundling.lean.claims import Claim
from pavage.bundling.lean.families.conditions import Conditions
from pavage.bundling.lean.statement.board import Board
from pavage.bundling.lean.statement.faults import faults_of
from pavage.bundling.lean.statement.layout import WIDTH, Block, short_name
from pavage.bundling.lean.statement.motions import pattern
from pavage.bundling.lean.statement.named import named_block, named_under
from pavage.bundling.lean.statement.pieces import pieces_block, pieces_of
from pavage.bundling.lean.statement.rules import Rules
from pavage.errors import Unsupported
from pavage.kernel.families.boards import Boards
from pavage.kernel.rules import read_problem

MOST_NUMBERS = 100_000  # in the data of one claim, with each form of each piece


class Job:
    """For a theorem about every size, `problem` is one of its boards."""

    def __init__(self, claim: Claim) -> None:
        self.claim, self.is_family = claim, claim.kind == "theorem"
        self.problem = Boards(claim.spec).sample if self.is_family else read_problem(claim.spec)
        problem, grid = self.problem, kind_of(self.problem.grid)
        self.pieces = pieces_of(problem)
        self.board = Board(problem, grid, self.is_family)
        self.named = {
            key: tiles for key in ("given", "forbid") if (tiles := named_under(problem, key))
        }
        self.numbers = self._count_numbers()
        if self.numbers > MOST_NUMBERS:
            raise Unsupported(
                f"--lean would need {self.numbers:,} numbers for this board and its pieces, "
                f"and the limit is {MOST_NUMBERS:,}"
            )
        self.conditions = Conditions(claim.saved) if self.is_family else None
        self.tests = self.conditions.tests if self.conditions else 0
        self._faults = faults_of(problem)
        self.sides = self._sides()
        self.rules = Rules(grid, frozenset(self._features(grid)), self._faults, tuple(self.sides))
        self.aids = {feature for piece in self.pieces for feature in piece.features}
        self.aids.update(["pictures"] * self.board.has_pictures)

    def _count_numbers(self) -> int:
        cells = sum(map(len, self.problem.grid.forms))
        cells += sum(len(tile.cells) for tiles in self.named.values() for tile in tiles)
        is_graph = self.problem.grid.kind == "graph"  # where each edge is a form of each piece
        copies = 1 + len(self.pieces) if is_graph else 1
        return self.board.numbers * copies + cells * len(self.problem.size)

    def _sides(self) -> dict[str, object]:
        """Those that the definitions use."""
        grid, sides = self.problem.grid, dict[str, object]()
        if grid.is_square:
            wanted = {*grid.glued, *(axis for axis in grid.axes if grid.is_mirrored(axis))}
            wanted |= {faults.axis for faults in self._faults if not faults.is_trimmed}
            names, size = ("rows", "columns", "layers"), "mn" if self.is_family else grid.size
            sides = {names[axis]: size[axis] for axis in sorted(wanted)}
        elif grid.glued:
            sides["width"] = grid.size[1] // grid.period
            if 0 in grid.glued:
                sides["height"] = grid.size[0]
        return sides | {"shear": grid.shear} if grid.shear else sides

    def _features(self, grid_name: str) -> Iterator[str]:
        problem, grid = self.problem, self.problem.grid
        named = [tile for tiles in self.named.values() for tile in tiles]
        yield from (grid_name, problem.spec["topology"], *self.named)
        present = {
            "glued": grid.glued,
            "twisted": grid.twisted,
            "shear": grid.shear,
            "sides": self.sides,
            "whole": problem.cover == "all",
            "counts": any(piece.is_counted for piece in self.pieces),
            "with_piece": any(tile.piece is not None for tile in named),
            "with_ways": any(tile.ways for tile in named),
            "faults": self._faults,
            "parts": any(faults.is_trimmed for faults in self._faults),
            "tatami": problem.spec.get("tatami"),
        }
        yield from (feature for feature, is_present in present.items() if is_present)

    def blocks(self) -> list[Block]:
        return [
            pieces_block(self.rules.grid, self.pieces),
            *self.board.blocks,
            *(named_block(key, tiles) for key, tiles in self.named.items()),
            [self._problem_text()],
            self._theorem(self.conditions) if self.conditions else [self._claim_text()],
        ]

    def _problem_text(self) -> str:
        board = [f"  board := fun {pattern(self.rules.grid)} => {self.board.conditions[0]}"]
        for condition in self.board.conditions[1:]:
            if len(joined := f"{board[-1]} ∧ {condition}") <= WIDTH:
                board[-1] = joined
            else:
                board.append(f"    ∧ {condition}")
        lists = [*["edges"] * (self.rules.grid == "graph"), "pieces", *self.named]
        return "\n".join(
            [
                f"/-- The problem, with the label {short_name(self.claim.label)}. -/",
                f"def problem{' (m n : Int)' * self.is_family} : Problem where",
                *(f"  {name} := {value}" for name, value in self.sides.items()),
                *board,
                *(f"  {name} := {name}" for name in lists),
            ]
        )

    def _claim_text(self) -> str:
        claim, exists = self.claim, "∃ tiles, IsTiling problem tiles"
        if claim.kind == "exists":
            return f"/-- There is a tiling. -/\ndef claim : Prop := {exists}"
        if claim.kind == "none":
            return f"/-- There is no tiling. -/\ndef claim : Prop := ¬ {exists}"
        area = f"(covered{' problem' * self.rules.is_glued} tiles).length"
        comment, text = (
            f"Some tiling covers {claim.area} cell{'s' * (claim.area != 1)}",
            f"{exists} ∧ {area} = {claim.area}",
        )
        if claim.bound is not None:
            comment += f", and none covers more than {claim.bound}"
            text = f"({text}) ∧\n  ∀ tiles, IsTiling problem tiles → {area} ≤ {claim.bound}"
        return f"/-- {comment}. -/\ndef claim : Prop :=\n  {text}"

    def _theorem(self, conditions: Conditions) -> Block:
        text = conditions.proposition(lambda rows, columns: f"Tileable {rows} {columns}")
        comment = "Which sizes have a tiling."
        comment += " `a % b` is the remainder of a on division by b." * ("%" in text)
        if conditions.is_partial:
            comment += (
                "\nThis is a partial result: it says nothing of the sizes in the first ¬(...)."
            )
        head = (
            "/-- The board of m rows and n columns has a tiling. -/\n"
            "def Tileable (m n : Int) : Prop := ∃ tiles, IsTiling (problem m n) tiles\n"
            f"/-- {comment} -/\ndef claim : Prop :=\n"
        )
        line = f"  {' '.join(text.split())}"
        filled = fill(line, WIDTH, subsequent_indent="  ", break_long_words=False)
        return [head + body for body in (indent(text, "  "), filled, line)]

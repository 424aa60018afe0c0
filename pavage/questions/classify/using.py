"""`classify --using`: saved results, as tilings and facts about the boards of one spec.

This only finds what a result would say of those boards. The search has the kernel check it.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from pavage.arrays import Ints
from pavage.backends.methods.growth.bands import FEATURES
from pavage.backends.methods.growth.labels import labels_of, moved_labels
from pavage.geometry import Board
from pavage.kernel.digests import digest
from pavage.kernel.families.boards import Boards
from pavage.kernel.families.spacing import Motion
from pavage.questions.classify.facts import Fact, Spacing, facts_of, in_both, sizes_from
from pavage.questions.classify.motions import kept_motions, plainest_motions
from pavage.results import Result
from pavage.results.checking import check
from pavage.results.proof_files import self_contained
from pavage.results.verdicts import OneBoard
from pavage.spec import Spec
from pavage.spec.families import Family
from pavage.spec.plane import Plane


class Tiling(NamedTuple):
    labels: Ints
    board: OneBoard


class Useless(Exception):
    """Why a result is left, in words that follow its name."""


def _shapes(spec: Spec) -> set[Any]:
    """Names, and the order of the pieces, do not make another problem."""
    return {(piece.low, piece.high, form) for piece in spec.pieces for form in piece.forms}


def _rules(spec: Spec) -> tuple[Any, ...]:
    return spec.surface, spec.fault_free, spec.tatami, spec.features - FEATURES - {"holes"}


class Importer:
    def __init__(self, family: Family) -> None:
        self.family, self.boards = family, Boards(dict(family))

    @cached_property
    def _motions(self) -> list[Motion]:
        """Those that keep the pieces and the rules, the plainest first."""
        whole = Boards({key: value for key, value in self.family.items() if key != "holes"})
        return sorted(kept_motions(whole), key=lambda motion: motion.flips)

    def findings(self, result: Result) -> list[Tiling | Fact]:
        """Raises Useless if there are none, and CheckFailed for a false tiling."""
        spec = result.spec.sample if isinstance(result.spec, Family) else result.spec
        if isinstance(spec, Plane) or not spec.is_square or not spec.outline.all():
            raise Useless("not about a rectangle or a box")
        if _shapes(spec) != _shapes(self.family):
            raise Useless("about other pieces")
        if _rules(spec) != _rules(self.family):
            raise Useless("about other rules, or another surface")
        if result.families:
            return [*self._of_theorem(result)]
        if isinstance(result.spec, Family) or not (result.solution or result.certificate):
            if result.status == "impossible":
                raise Useless("impossible on a solver's word; `pavage prove` gives a certificate")
            raise Useless("with neither a tiling nor a proof")
        return list(self._of_board(result))

    def _images(self, board: OneBoard) -> list[tuple[Motion, OneBoard]]:
        """Those among the spec's boards."""
        found, ends = [], [side + 1 for side in board.size]
        for motion in self._motions:
            size = tuple(board.size[axis] for axis in motion.axes)
            holes = sorted(motion.of_cell(cell, ends) for cell in board.holes)
            anywhere = self.family.anywhere
            if self.boards.has(size) and (
                len(holes) == anywhere if anywhere else holes == self.boards.holes_at(size)
            ):
                found.append((motion, OneBoard(size, tuple(holes))))
        return found

    def _of_board(self, result: Result) -> Iterator[Tiling | Fact]:
        spec, solution = result.spec, result.solution
        holes = tuple(spec.frame.cells((~spec.free).ravel().nonzero()[0]))
        if not (images := self._images(OneBoard(spec.size, holes))):
            raise Useless("about a size or holes that this spec does not have")
        if solution:
            check(result.board, solution)
        elif not (images := [each for each in images if self.boards.is_kept_by(each[0])]):
            raise Useless("a proof with its holes at other corners; prove this spec's own board")
        # One image of each size will do, since the search knows the symmetries of a board.
        for motion, board in {board.size: (m, board) for m, board in reversed(images)}.values():
            if solution:
                forms = result.board.forms, Board(self.family.sample).forms
                yield Tiling(moved_labels(labels_of(solution.tiles), *forms, *motion), board)
            else:
                proof = self_contained(result.certificate or {})
                spacing = Spacing.of(spec.size, holes) if self.family.anywhere else None
                yield Fact(sizes_from(spec.size), "impossible", proof, spacing).moved(motion)

    def _of_theorem(self, result: Result) -> list[Fact]:
        """A family's `cases` need cover only its tied boards, so it is taken apart."""
        other, facts = facts_of(result)
        if (other.anywhere, other.corner_holes) != (self.family.anywhere, self.family.corner_holes):
            raise Useless("a theorem about other holes")
        motions = plainest_motions(self.boards).values()
        leaves = {digest(leaf.saved()): leaf for fact in facts for leaf, _ in fact.leaves()}
        images = (leaf.moved(motion) for leaf in leaves.values() for motion in motions)
        if not (found := list(filter(None, map(self._within, images)))):
            raise Useless("a theorem that decides none of this spec's boards")
        return found

    def _within(self, fact: Fact) -> Fact | None:
        """What it says of the spec's sides."""
        common = tuple(filter(None, map(in_both, fact.sizes, self.boards.every)))
        if len(common) < len(fact.sizes):
            return None
        return fact if fact.spacing else fact._replace(sizes=common)

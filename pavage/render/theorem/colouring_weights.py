"""The numbers in a colouring's lemma: what the tiles, the boards and the holes weigh."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import product
from math import gcd, prod
from typing import Any, NamedTuple

import numpy as np

from pavage.kernel.certificates.colouring import pattern_index
from pavage.kernel.certificates.colouring_words import is_chessboard
from pavage.kernel.errors import CheckFailed, Unverified
from pavage.kernel.families.coverage import Part
from pavage.kernel.families.residues import Done, board_weights, check, sides_to_weigh, weight_of
from pavage.kernel.families.sizes import includes
from pavage.kernel.families.spacing import Spacing
from pavage.kernel.rules import placements
from pavage.questions.classify.facts import Sides, Sizes, with_axis
from pavage.render.theorem.lemmas import Lemma, Proof
from pavage.spec.shapes import Size

_PLAIN = 16  # weights; a flat pattern of so few is best written out

Form = tuple[Size, ...]


class Covering(NamedTuple):
    """The weights under a tile, in order of size."""

    form: Form
    crosses_seam: bool
    weights: Size


class Row(NamedTuple):
    """Boards whose holes weigh the same. `holes` is given if tiles through them would not do."""

    sizes: Sizes
    of_holes: int
    holes: tuple[Size, ...] = ()


def widest_parts(proof: Proof, lemma: Lemma) -> list[Part]:
    """A colouring often rules out more than the families for which it was saved."""
    if lemma.kind != "colouring" or not proof.family.anywhere:
        return lemma.parts
    found, done = list[Part](), Done()
    for part in lemma.parts:
        if not isinstance(part, Spacing):
            found.append(part)
        elif not any(isinstance(each, Spacing) and each.includes(part) for each in found):
            widest = part
            for axis, period in enumerate(np.shape(lemma.certificate["weights"])):
                gaps = tuple(Sides(gap.first % period, period) for gap in part.gaps[axis])
                wider = widest._replace(gaps=with_axis(widest.gaps, axis, gaps))
                with suppress(CheckFailed, Unverified):
                    if proof.boards.every[axis].step and wider.includes(widest):
                        check(proof.boards, wider, lemma.certificate, done)
                        widest = wider
            found.append(widest)
    return found


def factors_of(pattern: Any) -> list[list[int]] | None:
    """For each axis some numbers, if a pattern that is long to write out is their product."""
    varying = [axis for axis, side in enumerate(pattern.shape) if side > 1]
    if len(varying) < 2 or not pattern.any() or (pattern.ndim == 2 and pattern.size <= _PLAIN):
        return None
    pivot = tuple(np.argwhere(pattern)[0])
    lines = [pattern[with_axis(pivot, axis, slice(None))] for axis in range(pattern.ndim)]
    factors = [line // gcd(*line) * (1 if pattern[pivot] > 0 else -1) for line in lines]
    factors[varying[0]] *= pattern[pivot] // reduce(np.multiply.outer, factors)[pivot]
    is_product = (reduce(np.multiply.outer, factors) == pattern).all()
    return [factor.tolist() for factor in factors] if is_product else None


class Weighing:
    def __init__(self, proof: Proof, lemma: Lemma) -> None:
        self.boards = proof.boards
        self.pattern: Any = np.array(lemma.certificate["weights"], object)
        self.modulus: int = lemma.certificate.get("modulus", 0)
        self._coverings: dict[tuple[Size, tuple[Size, ...]], set[Covering]] = {}
        rows = set(map(self._row, widest_parts(proof, lemma)))
        self.rows = sorted(row for row in rows if not any(_is_in(row, other) for other in rows))

    def _row(self, part: Part) -> Row:
        if self.boards.anywhere and not isinstance(part, Spacing):
            return Row(part, self.boards.anywhere * self.pattern.item())
        spacing = self.boards.spacing(part)
        row = Row(spacing.sides, weight_of(self.pattern, spacing.holes))
        if spacing.is_one_board and not all(self._passes(each) for each in self._of_row(row)):
            return row._replace(holes=tuple(spacing.holes))
        return row

    def _passes(self, covering: Covering) -> bool:
        weight = sum(covering.weights)
        return weight % self.modulus == 0 if self.modulus else weight >= 0

    def _on_board(self, size: Size, holes: tuple[Size, ...]) -> Iterator[Covering]:
        tiles, values = placements(self.boards.problem(size, holes)), self.pattern.ravel()
        places = pattern_index(size, self.pattern.shape)
        for number, form in enumerate(tiles.grid.forms):
            cells = tiles.cells[tiles.form == number, : len(form)]
            offsets = np.stack(np.unravel_index(cells, size), -1) - np.array(form)
            crosses = (offsets != offsets[:, :1]).any((1, 2))
            for row in set(map(tuple, np.column_stack([crosses, places[cells]]).tolist())):
                yield Covering(form, bool(row[0]), tuple(sorted(values[list(row[1:])])))

    def _of_row(self, row: Row) -> Iterator[Covering]:
        each = enumerate(zip(row.sizes, self.pattern.shape, strict=True))
        sides = (sides_to_weigh(self.boards, axis, own, period) for axis, (own, period) in each)
        for size in product(*sides):
            if (key := (size, row.holes)) not in self._coverings:
                self._coverings[key] = set(self._on_board(*key))
            yield from self._coverings[key]

    def coverings(self) -> dict[tuple[Form, bool], list[Size]]:
        """By form, and whether it crosses a seam: every list of weights that it can cover."""
        found = defaultdict(list)
        for each in sorted({covering for row in self.rows for covering in self._of_row(row)}):
            found[each.form, each.crosses_seam].append(each.weights)
        return found

    def cancels_along_a_side(self) -> bool:
        """Whether each tile is a block that spans whole periods of a factor whose sum is 0."""
        factors = None if is_chessboard(self.pattern) else factors_of(self.pattern)
        if not factors or self.boards.sample.grid.glued:
            return False
        periods = [0 if sum(factor) else len(factor) for factor in factors]
        for form in self.boards.sample.grid.forms:
            pairs = list(zip(np.max(form, 0) + 1, periods, strict=True))
            spans = any(period and side % period == 0 for side, period in pairs)
            if not spans or prod(side for side, _ in pairs) != len(form):
                return False
        return True

    def total(self, sizes: Sizes, of_holes: int = 0) -> Any:
        """Its coefficients, in a table whose index on each axis is a power of the steps taken."""
        coefficients = board_weights(self.pattern, sizes)
        coefficients.flat[0] -= of_holes
        return coefficients

    def remainders(self, row: Row) -> list[int]:
        """All that the free cells' total can have."""
        totals = self.total(row.sizes, row.of_holes) % self.modulus
        for _ in row.sizes:
            steps = range(self.modulus if totals[1].any() else 1)
            totals = np.stack([totals[0] + taken * totals[1] for taken in steps], -1)
        return sorted(set((totals % self.modulus).flat))


def _is_in(row: Row, other: Row) -> bool:
    return row != other and row[1:] == other[1:] and includes(other.sizes, row.sizes)

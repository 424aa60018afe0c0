"""Short conditions for a part of a table.

A condition is a list of *terms*, of which one must hold. A term also stands for its images, in
which the letters that are alike are exchanged. Each function here is given the slots that
the condition must hold at, and those that it may hold at. Of several ways, the cheapest is taken.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from math import isqrt
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Bools
from pavage.questions.classify.facts import Sides, Sizes, with_axis
from pavage.questions.classify.fewest_families import smallest_cover, widest_families
from pavage.questions.classify.words.sizes.letter_table import LetterTable, block, growing
from pavage.questions.classify.words.sizes.values import Values

_LINE_COST = 3  # of a term, beyond that of its values
_EXCEPTION_COST = 1  # of each sentence of exceptions
_BRIEF_COST = 8  # of one letter's values in a bound
_LARGEST_MODULUS = 10_000  # of the product


class Term(NamedTuple):
    letters: tuple[Values, ...]
    product: Values = Values()  # see `letter_table.factors`

    @property
    def board(self) -> tuple[int, ...] | None:
        """The values of the letters, if there are several and each has just one."""
        is_one = len(self.letters) > 1 and all(len(each.listed) == 1 for each in self.letters)
        return tuple(each.listed[0] for each in self.letters) if is_one else None

    @property
    def cost(self) -> int:
        if self.board:
            return len(self.letters)
        return _LINE_COST + self.product.cost + sum(each.cost for each in {*self.letters})


def cost(terms: Iterable[Term]) -> int:
    return sum(term.cost for term in terms)


class Rule(NamedTuple):
    """A board has a tiling if it is `solved`, or meets a demand and is not `impossible`."""

    demands: Sequence[Term]
    impossible: Sequence[Term] = ()
    solved: Sequence[Term] = ()
    overlaps: bool = False  # whether some of the `solved` are also among the `impossible`

    @property
    def cost(self) -> int:
        exceptions = filter(None, (self.impossible, self.solved))
        return cost(self.demands) + sum(_EXCEPTION_COST + cost(each) for each in exceptions)


def boards(table: LetterTable, mask: Bools) -> list[Term]:
    """A term for each slot. Each must stand for one board."""
    slots = table.values_where(table.up_to_order(mask))
    return [Term(tuple(Values((value,)) for value in values)) for values in slots]


def _shadows(mask: Bools) -> list[Bools]:
    """For each axis, the line of the slots that the mask has anywhere."""
    return [np.asarray(mask.any(axis=tuple({*range(mask.ndim)} - {at}))) for at in range(mask.ndim)]


def _congruences(table: LetterTable, mask: Bools) -> Iterator[tuple[Values, Bools]]:
    """Those of the product that hold all over the mask, each with the slots where it may hold."""
    if table.single[mask].all() or mask.ndim == 1:
        return
    least, step = table.products
    first = int(least[mask][0])
    common = int(np.gcd.reduce(np.gcd(least[mask] - first, step[mask])))
    small = [d for d in range(1, min(isqrt(common), _LARGEST_MODULUS) + 1) if common % d == 0]
    for modulus in sorted({*small, *(common // d for d in small)} - {1}):
        if modulus <= _LARGEST_MODULUS:
            may_hold = (least - first) % np.gcd(step, modulus) == 0
            yield Values((), modulus, (first % modulus,)), may_hold


def _loosened(
    table: LetterTable, lines: list[Bools], product: Values, barred: Bools
) -> tuple[Term, Bools]:
    """With each line as cheap as it can be, if the block of them must miss what is barred."""
    lines, letters = lines.copy(), [Values()] * len(lines)
    alone = [(at,) for at in range(len(lines)) if at not in table.alike]
    for axes in filter(None, [table.alike, *alone]):
        wider = table.scales[axes[0]].widenings(lines[axes[0]])
        for line, values in sorted(wider, key=lambda pair: pair[1].cost):
            trial = [line if at in axes else each for at, each in enumerate(lines)]
            if not barred[np.ix_(*trial)].any():
                lines = trial
                letters = [values if at in axes else each for at, each in enumerate(letters)]
                break
    return Term(tuple(letters), product), block(lines)


def _hulls(table: LetterTable, wanted: Bools, allowed: Bools) -> Iterator[tuple[Term, Bools]]:
    """Single terms that hold what is wanted, each with the slots where it may hold.

    Each has the sides of what is wanted, as far as that keeps out anything that is not allowed.
    """
    shadows = zip(table.scales, _shadows(wanted), strict=True)
    lines = [scale.widenings(shadow)[0][0] for scale, shadow in shadows]
    hull = block(lines)
    plain = Values(), np.ones_like(wanted)
    products = [plain, *_congruences(table, wanted)]
    strongest = products[-1]
    least, step = table.products
    for unwanted, may_hold in _congruences(table, hull & ~allowed):
        if not (may_hold & wanted).any():
            modulus, (residue,) = unwanted.modulus, unwanted.residues
            others = tuple(other for other in range(modulus) if other != residue)
            may_differ = (least % modulus != residue) | (step % modulus != 0)
            products.append((Values((), modulus, others), may_differ))
            break
    tightest = min(products, key=lambda pair: np.count_nonzero(hull & pair[1] & ~allowed))
    for product, may_hold in dict([plain, tightest, strongest]).items():
        term, wider = _loosened(table, lines, product, may_hold & ~allowed & ~hull)
        yield term, wider & may_hold


Row = tuple[tuple[Sides, ...], ...]  # for each letter, progressions of its slots


def _term(table: LetterTable, row: Row) -> Term | None:
    letters = []
    for scale, progressions in zip(table.scales, row, strict=True):
        line = np.zeros(scale.head + scale.period, bool)
        for first, step in progressions:
            line[first - 1 :: step or len(line)] = True
        letters.append(scale.values(line))
    return Term(tuple(filter(None, letters))) if all(letters) else None


def _grouped(rows: Iterable[Row], key: Callable[[Row], Any]) -> list[list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return list(groups.values())


def _merged(table: LetterTable, rows: list[Row], axis: int) -> Iterator[Row]:
    """Rows that differ only in this letter become one, if that is cheaper."""

    def joined(group: list[Row]) -> Row:
        return with_axis(group[0], axis, tuple(sorted(p for row in group for p in row[axis])))

    def cost_of(rows: list[Row]) -> float:
        return sum(term.cost if (term := _term(table, row)) else np.inf for row in rows)

    keys: list[Callable[[Row], Any]] = [
        lambda row: None,
        lambda row: row[axis][0].step > 0,
        lambda row: row[axis][0].step,
    ]
    for group in _grouped(rows, lambda row: with_axis(row, axis, ())):
        ways = [list(map(joined, _grouped(group, key))) for key in keys if len(group) > 1]
        yield from min([group, *ways], key=cost_of)


def _families(table: LetterTable, wanted: Bools, allowed: Bools) -> list[Sizes]:
    """The fewest. Among the letters that are alike, single values and long steps come first."""

    def in_order(family: Sizes) -> Sizes:
        alike = (family[at] for at in table.alike)
        return table.reordered(family, sorted(alike, key=lambda s: (s.step > 0, -s.step, s.first)))

    families = sorted(set(map(in_order, widest_families(table.chart, allowed))))
    masks = (table.with_images(table.chart.mask(family)) for family in families)
    return [families[at] for at in smallest_cover(wanted, masks)]


def _listed(table: LetterTable, wanted: Bools, allowed: Bools) -> tuple[list[Term], Bools]:
    """By the fewest families, with the slots at which they hold."""
    families = _families(table, wanted, allowed)
    rows: list[Row] = [tuple(zip(family, strict=True)) for family in families]
    for axis in reversed(range(wanted.ndim)):
        rows = list(_merged(table, rows, axis))
    terms = [term for row in sorted(rows) if (term := _term(table, row))]
    held = reduce(np.logical_or, map(table.chart.mask, families))
    return terms, table.with_images(held)


def _cover(table: LetterTable, wanted: Bools, allowed: Bools) -> tuple[list[Term], Bools]:
    if not wanted.any():
        return [], wanted
    hulls = _hulls(table, wanted, allowed)
    ways = [([term], held) for term, held in hulls if not (held & ~allowed).any()]
    return min([*ways, _listed(table, wanted, allowed)], key=lambda way: cost(way[0]))


def cover(table: LetterTable, wanted: Bools, spare: Bools | None = None) -> list[Term]:
    """Terms that hold at what is wanted, and elsewhere at most at the `spare` slots."""
    return _cover(table, wanted, wanted if spare is None else wanted | spare)[0]


def _lone(table: LetterTable, solved: Bools) -> Bools:
    """The solved boards from which no progression of solved boards starts."""
    lone = solved & table.single
    for at in range(solved.ndim):
        lone &= ~growing(table.chart, solved, at)
    return lone


def _with_exceptions(
    table: LetterTable, usual: Bools, apart: Bools, impossible: Bools
) -> Iterator[Rule]:
    """With one demand that the `usual` solved boards meet, and with the others set `apart`."""
    for _, held in _hulls(table, usual, ~impossible):
        exceptions, barred = _cover(table, impossible & held, ~usual)
        # The demand need not keep out again what the exceptions do.
        for demand, wider in _hulls(table, usual, ~impossible | barred):
            if not (wider & impossible & ~barred).any():
                outside = boards(table, apart & (barred | ~wider))
                yield Rule([demand], exceptions, outside, bool((apart & barred).any()))


def rule(table: LetterTable, solved: Bools, impossible: Bools) -> Rule:
    """A list of what is solved, or one term with its exceptions, as for Graham's rectangles."""
    rules, lone = [Rule(cover(table, solved, ~impossible))], _lone(table, solved)
    if len(rules[0].demands) > 1:
        rules += _with_exceptions(table, solved, np.zeros_like(lone), impossible)
        if lone.any() and (solved & ~lone).any():
            rules += _with_exceptions(table, solved & ~lone, lone, impossible)
    return min(rules, key=lambda each: each.cost)


def bound(table: LetterTable, wanted: Bools) -> Term:
    """One brief term that holds at what is wanted, and may hold anywhere else."""
    shadows = _shadows(table.up_to_order(wanted))
    if not table.alike or table.scales[table.alike[0]].is_endless(shadows[table.alike[0]]):
        shadows = _shadows(wanted)
    lines, letters = [], []
    for scale, shadow in zip(table.scales, shadows, strict=True):
        brief = (pair for pair in scale.widenings(shadow) if pair[1].cost <= _BRIEF_COST)
        line, values = min(brief, key=lambda pair: (scale.is_endless(pair[0]), pair[0].sum()))
        lines.append(line)
        letters.append(values)
    hull = block(lines)
    products = [(Values(), hull), *_congruences(table, wanted)]
    return Term(tuple(letters), min(products, key=lambda pair: (pair[1] & hull).sum())[0])

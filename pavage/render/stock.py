"""How many of each piece were allowed, and how many were used."""

from __future__ import annotations

from collections import Counter, defaultdict

import numpy as np

from pavage.geometry import Solution
from pavage.results import Result
from pavage.spec import Spec
from pavage.spec.numbers import DominoSet
from pavage.spec.wording import amount_words, set_name

_NAMED_ALIKE = 6  # pieces that have the commonest amount; more than this are only counted
_NAMED_USES = 60  # numbered dominoes; with more kinds in use, the tiling must speak for itself


def _grouped(amounts: dict[str, str], noun: str) -> str:
    """From each piece's amount, as in "2 each of A, B; 1 of C; 0 each of the other 32"."""
    groups = defaultdict(list)
    for name, amount in amounts.items():
        groups[amount].append(name)
    commonest = max(groups, key=lambda amount: len(groups[amount]))
    parts = []
    for amount, names in sorted(groups.items(), key=lambda group: group[0] == commonest):
        if len(groups) == 1 and (noun or len(names) > _NAMED_ALIKE):
            which = f"each of the {len(names):,} {noun or 'pieces'}"
        elif amount == commonest and len(names) > _NAMED_ALIKE:
            which = f"each of the other {len(names):,}"
        else:
            which = "each of " * (len(names) > 1) + ", ".join(names)
        parts.append(f"{amount} of {which}")
    return "; ".join(parts)


def _allowed_dominoes(dominoes: DominoSet) -> str:
    if dominoes.listed:
        return f"exactly the dominoes {', '.join(dominoes.written())}"
    low, high = dominoes.each or (dominoes.copies, dominoes.copies)
    first, last = dominoes.first, dominoes.double
    return f"{amount_words(low or 0, high)} of each domino from {first}-{first} to {last}-{last}"


def _used_dominoes(dominoes: DominoSet, solution: Solution) -> str:
    total = f"{len(solution.tiles):,} in all"
    if not dominoes.each or solution.numbers is None or not len(solution.tiles):
        return total
    pairs = np.sort(solution.numbers.ravel()[solution.tiles.cells], axis=1)
    if len(uses := Counter(map(tuple, pairs.tolist()))) > _NAMED_USES:
        return f"{total}, of {len(uses):,} kinds"
    names = (f"{a}-{b}" + f" ×{times}" * (times > 1) for (a, b), times in sorted(uses.items()))
    return f"{total}: {', '.join(names)}"


def allowed_text(spec: Spec) -> str:
    if spec.set:
        return f"Allowed: {_allowed_dominoes(spec.set)}."
    if spec.rectangles:
        kind, most = spec.rectangles
        return f"Allowed: {kind}, {amount_words(0, most)} of each size."
    if "pieces" not in spec.features and not spec.lattice:
        return "Allowed: any number of dominoes."
    amounts = {piece.name: amount_words(piece.low, piece.high) for piece in spec.pieces}
    return f"Allowed: {_grouped(amounts, set_name(spec.pieces) or '')}."


def used_text(spec: Spec, solution: Solution, lead: str = "Used") -> str:
    if spec.set:
        return f"{lead}: {_used_dominoes(spec.set, solution)}."
    if len(spec.pieces) == 1:
        return f"{lead}: {len(solution.tiles):,}."
    uses = np.bincount(solution.tiles.piece, minlength=len(spec.pieces)).tolist()
    amounts = {piece.name: f"{times:,}" for piece, times in zip(spec.pieces, uses, strict=True)}
    if spec.rectangles:  # of the many sizes, only those in use
        used = [f"{times} of {name}" for name, times in amounts.items() if times != "0"]
        return f"{lead}: {', '.join(used) or 'none'}."
    return f"{lead}: {_grouped(amounts, set_name(spec.pieces) or '')}."


def stock_text(spec: Spec, solution: Solution | None) -> str:
    return allowed_text(spec) + (f" {used_text(spec, solution)}" if solution else "")


def needs_stock(spec: Spec) -> bool:
    """Of plain dominoes, or a full set of them, the heading says all that is allowed."""
    return bool(spec.features & {"pieces", "set.partial"})


def used_lines(spec: Spec, solution: Solution) -> list[str]:
    """For the terminal. Plain dominoes on every cell need no counting."""
    return [used_text(spec, solution)] if needs_stock(spec) or spec.cover != "all" else []


def stock_lines(result: Result) -> list[str]:
    """For the terminal."""
    spec, solution = result.spec, result.solution
    if needs_stock(spec) or (solution and used_lines(spec, solution)):
        return [stock_text(spec, solution)]
    return []

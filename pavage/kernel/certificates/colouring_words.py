"""A colouring that has been checked, in words. No verdict rests on this file."""

from __future__ import annotations

from math import gcd
from typing import TYPE_CHECKING, Any

from ..problem import Problem

if TYPE_CHECKING:
    from .colouring import Colouring, Stock

_WRITTEN_PATTERN, _WRITTEN_PIECES = 36, 12  # the most that a sentence lists


def in_words(
    problem: Problem, certificate: Colouring, pattern: Any, stock: Stock, total: int, level: bool
) -> str:
    """A solution would weigh `total` at most. If `level`, every tile weighs 0."""
    scale, modulus = certificate.get("scale"), certificate.get("modulus")
    by_name = certificate.get("pieces", {})
    on_pieces = [by_name.get(name, 0) for name in stock.names]
    if level and not (scale or modulus):
        if words := _familiar(problem, pattern, on_pieces, stock, total):
            return words
    elif modulus and pattern.size == pattern.flat[0] == 1 and not any(on_pieces):
        which = " that can be laid" * any(area % modulus for area in stock.areas)
        return (
            f"Each piece{which} covers a multiple of {modulus} cells, but the board has {total:,}."
        )
    start = _weights_in_words(problem, pattern, {name: w for name, w in by_name.items() if w})
    if modulus:
        return (
            f"{start}. Every tile then weighs a multiple of {modulus}, but all of them together "
            f"would weigh {total:,}, which is not one."
        )
    if scale:
        unit = gcd(*stock.areas)
        return (
            f"{start}. Every tile then weighs at least {scale} times its area, and all of them "
            f"together {total:,} at most. They cover a multiple of {unit} cells, so "
            f"{max(total, 0) // scale // unit * unit:,} at most."
        )
    return (
        f"{start}. Every tile then weighs {'0' if level else '0 or more'}, but all of them "
        f"together would weigh {total:,} at most."
    )


def chessboard(axes: int, first: int) -> Any:
    """Weights of 1 and -1 in turn, as a table with two entries on each axis."""
    return [chessboard(axes - 1, first), chessboard(axes - 1, -first)] if axes else first


def is_chessboard(pattern: Any) -> bool:
    return pattern.tolist() in (chessboard(pattern.ndim, 1), chessboard(pattern.ndim, -1))


def _two_colours(problem: Problem, pattern: Any) -> str:
    """How the cells are coloured, if each weighs 1 or -1."""
    if problem.grid.is_square:
        return "as a chessboard" * is_chessboard(pattern)
    used = pattern.ravel()[problem.free] if pattern.shape == problem.size else pattern.ravel()
    return "as the certificate says" * (set(used.tolist()) == {1, -1})


def _familiar(
    problem: Problem, pattern: Any, on_pieces: list[int], stock: Stock, total: int
) -> str:
    """Plain words for the usual arguments in which every tile weighs 0."""
    weight, area = pattern.flat[0], problem.area
    if not any(on_pieces) and problem.cover == "all" and (way := _two_colours(problem, pattern)):
        return (
            f"Coloured {way}, every tile covers as many dark cells as light ones, but the "
            f"board has {(area - total) // 2:,} of one colour and {(area + total) // 2:,} of the "
            "other."
        )
    weighted = [name for name, w in zip(stock.names, on_pieces, strict=True) if w]
    if not pattern.any() and len(weighted) == 1:
        return f"There is no place for {weighted[0]}."
    if pattern.size > 1 or on_pieces != [-weight * each for each in stock.areas]:
        return ""
    counts, about = (stock.low, "at least ") if weight > 0 else (stock.high, "at most ")
    covered = sum(count * each for count, each in zip(counts, stock.areas, strict=True))
    start = "The set's dominoes" if problem.set else "The pieces"
    start += f" cover {about * (stock.low != stock.high)}{covered:,}"
    if weight > 0:
        return f"{start} cells, but the board has only {area:,}."
    is_a_set = not problem.set and len(counts) > 1 and set(counts) == {1}
    advice = " A set means one of each piece; for any number of each, write `count: any`."
    return f"{start} of {area:,} cells.{advice * is_a_set}" if problem.cover == "all" else ""


def _weights_in_words(problem: Problem, pattern: Any, pieces: dict[str, int]) -> str:
    if pattern.size == 1:
        cells = f"Give each cell the weight {pattern.flat[0]}"
    elif not problem.grid.is_square:
        cells = "Weigh the cells as the certificate does"
    elif pattern.size <= _WRITTEN_PATTERN and pattern.shape != problem.size:
        cells = f"Weigh the cells by the repeating pattern {pattern.tolist()}"
    else:
        cells = "Weigh the cells as the certificate and its picture do"
    each = [f"{weight} for each {name}" for name, weight in pieces.items()]
    some = each[:_WRITTEN_PIECES] + ["..."] * (len(each) > _WRITTEN_PIECES)
    return f"{cells}, and add {', '.join(some)}" if pieces else cells

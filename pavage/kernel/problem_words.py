"""A problem in words, as the kernel has read it. Two different problems never get the same words.

The board and the pieces are worded from the kernel's own tables, and the rules from the values that
it states them with. In a picture, `/` parts the rows and `|` the layers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import prod
from typing import Any

import numpy as np

from .pieces import Outline, Piece, forms_of
from .problem import Problem
from .saved import Bounds, Ints, bounds, quoted
from .sets import HOLE, UNKNOWN

_LISTED_HOLES = 12  # more are drawn
_COVER = {
    "all": "Every cell is covered, by just one tile.",
    "any": "Tiles do not overlap, and cells may stay empty.",
    "most": "Tiles do not overlap, and cells may stay empty.",
    "maximal": "Tiles do not overlap, and no piece that is still in stock fits on the empty cells.",
}
_CONTACTS = {
    None: "No two tiles touch",
    "same-piece": "No two copies of one piece touch",
    "same-mark": "No cells of two tiles that show the same mark touch",
    "different-mark": "No cells of two tiles that show different marks touch",
}
_CLUES = {
    "area": "A cell with a number is covered by a tile of so many cells.",
    "piece": "A cell with a name is covered by the piece of that name.",
    "proportions": (
        "A cell with + is covered by a square, one with - by a tile that is wider than tall, and "
        "one with | by a tile that is taller than wide."
    ),
    "part": (
        "A cell with <, >, ^ or v is the left, right, top or bottom end of a straight bar of two "
        "or more cells, and one with # lies between the ends of such a bar. A cell with o is a "
        "whole tile, and one with ~ stays empty."
    ),
    "cover": "A cell with x is covered, and one with o stays empty.",
}
_GOALS = {
    "cover": "the number of cells covered",
    "singles": "the number of kinds of domino that have frequency 1",
    "non-double-singles": "the number of kinds of domino, doubles aside, that have frequency 1",
    "product": "the product of the frequencies",
    "spread": "the greatest frequency less the least",
    "solutions": "the number of ways to tile the same numbers",
}
_ENDS = {"exactly": "exactly", "min": "at least", "max": "at most"}
# For each kind of area: what one is called, and the order in which a list of bounds takes them.
_AREAS = {
    **{slab: (slab, "from the first") for slab in ("row", "column", "layer")},
    "region": ("region", "in the order of their names"),
    "diagonal": ("of the two main diagonals", "with the one from the top left first"),
}
_ORDER_OF_WINDOWS = "in the reading order of their corners"
_KINDS_OF_TILE = {
    "all": "tiles",
    "horizontal": "tiles that are wider than tall",
    "vertical": "tiles that are taller than wide",
}


def _drawn(characters: Ints) -> str:
    """From the code point at each cell."""
    if characters.ndim == 3:
        return "|".join(_drawn(layer) for layer in np.moveaxis(characters, 2, 0))
    rows = np.pad(characters, ((0, 0), (0, 1)), constant_values=ord("/"))
    return rows.astype("<i4").tobytes().decode("utf-32-le")[:-1]


def _table(value: Any) -> str:
    """A picture or a table of words, as a spec saves it."""
    if isinstance(value, dict):
        return " | ".join(map(_table, value["layers"]))
    return quoted(value.split("\n") if isinstance(value, str) else value)


def _range(ends: Bounds) -> str:
    if ends == Bounds():
        return "any number"
    return f"exactly {ends}" if ends.low == ends.high else str(ends)


def _fault(problem: Problem) -> str:
    return "line" if len(problem.size) == 2 else "plane"


def _board(problem: Problem, family: tuple[str, str] | None) -> Iterator[str]:
    size, grid, is_flat = problem.size, problem.grid, len(problem.size) == 2
    axes = "rows × columns" if is_flat else "rows × columns × layers"
    missing = prod(size) - problem.area
    sides, holes = family or ("x".join(map(str, size)), "with no hole")
    start = f"The board is {sides.replace('x', '×')} ({axes})"
    if not missing:
        yield f"{start}, {holes}."
    elif missing <= _LISTED_HOLES:
        cells = ", ".join(str(grid.point(cell)) for cell in np.flatnonzero(~problem.free))
        yield f"{start}, without the cell{'s' * (missing > 1)} {cells}."
    else:
        picture = _drawn(np.where(problem.free, ord("#"), ord(".")).reshape(size))
        yield f"{start}, and has just the {problem.area:,} cells marked # in {picture}."
    for axis in grid.glued[::-1]:
        ends = ("bottom edge is glued to the top", "right edge is glued to the left")[axis]
        twist = "with a twist" if axis in grid.twisted else "without a twist"
        yield f"{'The' if is_flat else 'In each layer, the'} {ends}, {twist}."
    if grid.shear:
        yield (
            f"That seam is sheared: below the cell [{size[0]}, c] lies [1, c + {grid.shear}], "
            f"where columns are taken modulo {size[1]}."
        )


def _form(outline: Outline, marks: str) -> str:
    sides = [max(axis) + 1 for axis in zip(*outline, strict=True)]
    if len(outline) == prod(sides) and not marks:
        return "×".join(map(str, sides))
    characters = np.full(sides, ord("."))
    characters[tuple(zip(*outline, strict=True))] = list(map(ord, marks or "#" * len(outline)))
    if not marks:
        return _drawn(characters)
    layers = np.moveaxis(characters, 2, 0) if characters.ndim == 3 else [characters]
    rows = (quoted(["".join(map(chr, row)) for row in layer]) for layer in layers)
    return f"the rows of marks {' | '.join(rows)}"


def piece_in_words(piece: Piece) -> str:
    forms, first = (piece.forms, piece.marks), _form(piece.forms[0], piece.marks[0])
    if forms == forms_of(piece.forms[0], piece.marks[0], rotate=True, reflect=True):
        ways = f"{first}, turned or mirrored in any way"
    elif forms == forms_of(piece.forms[0], piece.marks[0], rotate=True, reflect=False):
        ways = f"{first}, turned in any way but never mirrored"
    else:
        ways = f"{' or '.join(map(_form, *forms))}, and not turned or mirrored"
    return with_amount(piece, ways)


def with_amount(piece: Piece, ways: str) -> str:
    amount = _range(Bounds(piece.low or None, piece.high) if piece.high != 0 else Bounds(0, 0))
    return f"{amount} of {quoted(piece.name)} ({ways})"


def _pieces(problem: Problem) -> Iterator[str]:
    if problem.rectangles:
        amount = _range(Bounds(None, problem.pieces[0].high))
        yield (
            f"The tiles are {problem.rectangles} no higher and no wider than the board: "
            f"{amount} of each size, turned in any way."
        )
        return
    if not (dominoes := problem.set):
        yield f"The tiles are {'; '.join(map(piece_in_words, problem.pieces))}."
        return
    if isinstance(written := problem.spec["set"], list):
        yield f"The tiles are just the numbered dominoes {', '.join(written)}."
    else:
        uses = Bounds(dominoes.low, dominoes.high) if dominoes.copies else bounds(written["each"])
        first, last = (f"{end}-{end}" for end in (dominoes.first, dominoes.last))
        yield f"The tiles are numbered dominoes: {_range(uses)} of each from {first} to {last}."
    assert problem.numbers is not None
    if (problem.numbers < 0).all():
        yield "The numbers on the cells are to be chosen."
        return
    signs = {UNKNOWN: "?", HOLE: "."}
    rows: Any = problem.numbers.reshape(problem.size).tolist()
    table = " / ".join(" ".join(str(signs.get(number, number)) for number in row) for row in rows)
    yield f"The cells show {table}{', where ? is to be chosen' * problem.chooses_numbers}."


def tiles_called(which: Any) -> str:
    """What `tiles` counts, in a constraint or a distribution."""
    return _KINDS_OF_TILE.get(which, f"copies of {quoted(which)}")


def _term(term: dict[str, Any]) -> str:
    if "constant" in term:
        return str(term["constant"])
    if "tile" in term:
        subject = f"1 if the tile {quoted(term['tile'])} is laid"
    elif "boolean" in term:
        subject = f"1 if {quoted(term['boolean'])} is true"
    elif "number" in term:
        subject = f"1 if the cell {term['cell']} shows {term['number']}"
    else:
        piece = f" by {quoted(term['piece'])}" if "piece" in term else ""
        subject = f"how many of the cells {quoted(term['covered'])} are covered{piece}"
    return f"{term['weight']} × ({subject})"


def _sum(terms: list[dict[str, Any]]) -> str:
    return f"the sum {' + '.join(map(_term, terms)) or 0}"


def _where(written: dict[str, Any]) -> str:
    places = ["in it"] * ("each" in written)
    if isinstance(within := written.get("in"), str):
        places.append(f"in the region {quoted(within)}")
    elif within is not None:
        places.append(f"in the cells {quoted(within)}")
    return f" {' and '.join(places)}" * bool(places)


def _count(problem: Problem, written: dict[str, Any]) -> str:
    where = _where(written)
    if "tiles" in written:
        return f"the number of {tiles_called(written['tiles'])}{' wholly' * bool(where)}{where}"
    if (which := written.get("cells")) in ("covered", "empty"):
        return f"the number of {which} cells{where}"
    if isinstance(which, dict):
        return f"the number of covered cells{where} that show {quoted(which['mark'])}"
    if which == "pips" and problem.set:
        return f"the sum of the numbers on the covered cells{where}"
    return f"the number of cells{where} that are under {quoted(which)}"


def _constraint(problem: Problem, written: dict[str, Any]) -> str:
    if "terms" in written:
        return f"In all, {_sum(written['terms'])} is {_range(bounds(written, 'terms'))}."
    ends = {words: written[key] for key, words in _ENDS.items() if key in written}
    limit = " and ".join(f"{words} {quoted(end)}" for words, end in ends.items()) or "any number"
    rule = f"{_count(problem, written)} is {limit}"
    if "all" in written:
        relation = quoted(written["all"]).strip('"')
        compared = f"the numbers on the covered cells{_where(written)} are all {relation}"
        rule = f"{rule}, and {compared}" if ends else compared
    if "each" not in written:
        return f"In all, {rule}."
    each = written["each"]
    area, order = _AREAS.get(each, (f"{each.replace('x', '×')} window", _ORDER_OF_WINDOWS))
    if each == "row" and not problem.grid.is_square:
        area, order = "row of cells with the same y", "from the greatest y to the least"
    words = f"For each {area}, {rule}."
    if any(isinstance(end, list) for end in (*ends.values(), written.get("all"))):
        words += f" A list takes them {order}, and null is no bound."
    may_be_bare = "in" in written or problem.area < prod(problem.size)
    if may_be_bare and any(isinstance(end, int) for end in ends.values()):
        words += " A single bound does not apply where there is no cell to count in."
    return words


def _fault_free(problem: Problem, which: bool | str) -> list[str]:
    fault = _fault(problem) if which is True else f"{which} {_fault(problem)}"
    seams = ", seams included" * bool(problem.grid.glued)
    return [f"Some tile crosses each {fault} that has cells on both sides{seams}."] * bool(which)


def _apart(problem: Problem, written: Any) -> list[str]:
    by, only = (written, None) if isinstance(written, str) else (written["by"], written["only"])
    side = "along an edge" if len(problem.size) == 2 else "along a face"
    return [f"{_CONTACTS[only]} {side if by == 'edges' else 'at any point'}."]


def _clues(problem: Problem, written: dict[str, Any]) -> Iterator[str]:
    is_listed = not problem.grid.is_square
    table = quoted(written["picture"]["cells"]) if is_listed else _table(written["picture"])
    yield f"The cells' clues are {table}{', where . is none' * (not is_listed)}."
    yield f"{_CLUES[written['mean']]} A cell with ? is covered by any tile."
    if problem.clues and "per_tile" in written:
        yield f"Each tile covers {_range(problem.clues.per_tile)} of the cells that have clues."


def _coronas(problem: Problem, coronas: int) -> list[str]:
    from .coronas import in_words  # few specs need to load it

    return in_words(problem, coronas)


def _goals(problem: Problem, goals: dict[str, Any]) -> Iterator[str]:
    if problem.set and goals.keys() - {"unique"}:
        yield "The frequency of a domino is the number of adjacent pairs that show its numbers."
    for which, ends in goals.get("frequency", {}).items():
        group = {"all": "each domino", "doubles": "each double", "non-doubles": "each non-double"}
        yield f"The frequency of {group.get(which, which)} is {_range(bounds(ends))}."
    for quantity, limits in problem.limits.items():
        yield f"{_GOALS[quantity].capitalize()} is {_range(limits)}."
    if "unique" in goals:
        yield "There is just one way to tile the same numbers."


def _objective(problem: Problem) -> Iterator[str]:
    if not (goal := problem.goal):
        return
    if goal.quantity == "terms":
        value = _sum(goal.parts)
    elif goal.quantity == "count":
        value = _count(problem, goal.parts)
    elif goal.quantity == "distance":
        target = quoted(goal.parts["distance"])
        value = f"the sum, over the covered cells, of the squared differences from {target}"
    elif goal.quantity == "faults":
        value = f"the number of {_fault(problem)}s with cells on both sides that no tile crosses"
    else:
        value = _GOALS.get(goal.quantity, f"the {goal}")
    better = "higher" if goal.maximize else "lower"
    yield f"A solution's value is {value}, and a {better} one is better."


# For each key of a spec: its sentences, from the problem and the key's value.
_RULES: dict[str, Callable[[Problem, Any], Any]] = {
    "cover": lambda _, cover: [_COVER[cover]],
    "given": lambda _, tiles: [f"These tiles are laid: {quoted(tiles)}."],
    "forbid": lambda _, tiles: [f"None of these tiles is laid: {quoted(tiles)}."],
    "fault_free": _fault_free,
    "tatami": lambda *_: ["No four tiles meet at a point."],
    "regions": lambda _, table: [f"The cells' regions are {_table(table)}, where . is in none."],
    "clues": _clues,
    "confined": lambda *_: ["Each tile lies within one region."],
    "marks": lambda _, table: [f"A mark lies only on the same one or on . in {_table(table)}."],
    "booleans": lambda _, names: [f"Each of {quoted(names)} may be true or false."],
    "constraints": lambda problem, rows: [_constraint(problem, row) for row in rows],
    "apart": _apart,
    "connected": lambda _, which: [f"The {which} cells form at most one connected region."],
    "symmetry": lambda _, names: [f"The tiling has the symmetry {quoted(names)}."],
    "coronas": _coronas,
    "goals": _goals,
}
_WORDED_ELSEWHERE = {"name", "grid", "graph", "shape", "holes", "topology", "labels", "show"}
_WORDED_ELSEWHERE |= {"shear"}
_WORDED_ELSEWHERE |= {"pieces", "set", "numbers", "objective"}


def problem_in_words(problem: Problem, family: tuple[str, str] | None = None) -> list[str]:
    """A problem with no hole may stand for a `family`: a shape, and its holes in words."""
    if problem.grid.is_square:
        sentences, rules = [*_board(problem, family), *_pieces(problem)], _RULES
    else:
        from . import board_words

        sentences, rules = [*board_words.board_and_pieces(problem)], _RULES | board_words.RULES
    for key, worded in rules.items():
        sentences += worded(problem, problem.spec[key]) if key in problem.spec else []
    for key in sorted(problem.spec.keys() - _RULES.keys() - _WORDED_ELSEWHERE):
        sentences.append(f"The rule `{key}: {quoted(problem.spec[key])}` of kernel/rules.py holds.")
    return [*sentences, *_objective(problem)]

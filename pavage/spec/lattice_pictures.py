"""Pictures on a lattice: a line for each row, and a character for each cell.

A line stands further right than the one below it, as the rows of the lattice do. Nothing says at
which column a period begins, so a picture may have several *readings*, of which one must be left.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints, distinct_values
from pavage.errors import BadInput, under
from pavage.spec.cells import chess_names
from pavage.spec.frames import LatticeFrame
from pavage.spec.lattices import LATTICES, Lattice
from pavage.spec.letters import BLANK, NO_LETTER, Letters, lines_of
from pavage.spec.pictures import BLANKS, among
from pavage.spec.values import choice, is_list, limited, mapping, shown

_SPACE, _CELL = ord(" "), "#"
_SHOWN_CELLS = 200  # a message draws no larger board


class Reading(NamedTuple):
    places: Ints  # in reading order; the lowest row has y = 0, and the least x is 0
    characters: Ints  # the code point at each


def _text_steps(lattice: Lattice) -> tuple[int, int]:
    if lattice.text_steps is None:
        raise BadInput(f"{lattice} has no pictures; list the cells, as in {{cells: [...]}}")
    return lattice.text_steps


def _codes(picture: Any, lattice: Lattice) -> Ints:
    """The characters by line and column. One row of hexagons may leave out the spaces."""
    if is_list(picture) and any(map(is_list, picture)):
        raise BadInput(f"a picture on {lattice} is rows of text, and not a matrix")
    lines = [line.replace("\N{NO-BREAK SPACE}", " ") for line in lines_of(picture)]
    if not all(line.isprintable() for line in lines):
        raise BadInput("the picture has a tab or an invisible character; indent it with spaces")
    if len(lines) == 1 and " " not in lines[0].strip():
        lines = [(" " * (_text_steps(lattice)[0] - lattice.kinds)).join(lines[0].strip())]
    height, width = limited((len(lines), max(map(len, lines))))
    text = "".join(line.ljust(width) for line in lines)
    return np.frombuffer(text.encode("utf-32-le"), "<i4").reshape(height, width)


def _kinds_by_sign(characters: Ints, lattice: Lattice) -> Ints | None:
    """The kind of each cell, if signs such as `^` and `v` say it. Else all must be drawn alike."""
    kinds = np.full(len(characters), -1)
    for kind, signs in enumerate(lattice.signs.values()):
        kinds[among(characters, signs)] = kind
    if (kinds >= 0).all():
        return kinds
    if len(drawn := sorted({chr(code).lower() for code in distinct_values(characters)})) > 1:
        for other in LATTICES.values():
            if among(characters, "".join(other.signs.values())).all():
                raise BadInput(f"this is a picture on another grid; it needs `grid: {other.name}`")
        raise BadInput(
            f"the picture has two kinds of mark, `{drawn[0]}` and `{drawn[-1]}`; keep one, and "
            "write `.` for the other"
        )
    return None


def _sign_words(lattice: Lattice) -> str:
    return " and ".join(f"`{signs[0]}`" for signs in lattice.signs.values())


def _out_of_step(line: int, column: int, lattice: Lattice) -> BadInput:
    fix = "put a space between cells, and shift every second row by one character"
    if lattice.signs:
        fix = f"{_sign_words(lattice)} take turns, along each row and down each column"
    return BadInput(f"character {column + 1} of row {line + 1} is out of step; {fix}", (line,))


def readings(typed: Any, lattice: Lattice, is_marked: bool = False) -> list[Reading]:
    """Each set of cells that a picture of a shape or a piece may stand for."""
    keys = (
        mapping(typed, ("picture", "first")) if isinstance(typed, Mapping) else {"picture": typed}
    )
    x_step, y_step = _text_steps(lattice)
    codes = _codes(keys.get("picture"), lattice)
    is_cell = ~among(codes, f" {NO_LETTER}" if is_marked else BLANKS)
    if not is_cell.any():
        raise BadInput("the picture has no cells; `.` and space are blank")
    is_indent = np.logical_and.accumulate(~is_cell & (codes != _SPACE), axis=1)  # of dots
    lines, columns = np.nonzero((codes != _SPACE) & ~is_indent)
    is_cell, characters = is_cell[lines, columns], codes[is_cell]
    kinds = None if is_marked else _kinds_by_sign(characters, lattice)
    first_kinds = range(lattice.kinds) if kinds is None else kinds[:1].tolist()
    if "first" in keys:
        with under("first"):
            if kinds is not None or not lattice.signs:
                raise BadInput("this picture has just one reading; leave out `first`")
            first_kinds = [choice(keys["first"], _numbered(lattice.signs), "way to point")]
    found = []
    y = lines[is_cell][-1] - lines
    along = columns - y_step * y
    for first_kind in first_kinds:
        x, z = np.divmod(along - along[is_cell][0] + first_kind, x_step)
        is_astray = z >= lattice.kinds
        if kinds is not None:
            is_astray[is_cell] |= z[is_cell] != kinds
        if is_astray.any():
            raise _out_of_step(int(lines[is_astray][0]), int(columns[is_astray][0]), lattice)
        cells = np.column_stack([x - x[is_cell].min(), y, z])[is_cell]
        found.append(Reading(lattice.places(cells), characters))
    return found


def _numbered(names: Mapping[str, str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def in_two_ways(lattice: Lattice) -> BadInput:
    """The refusal of a picture that has several readings."""
    ways = list(lattice.signs)
    return BadInput(
        f"the first {lattice.cell_noun} may point {' or '.join(ways)}; say which, as in "
        f"{{picture: ..., first: {ways[0]}}}, or draw unmarked cells as {_sign_words(lattice)}"
    )


def _text_columns(places: Ints, lattice: Lattice) -> Ints:
    """Where these cells stand in a picture that has no indent."""
    x_step, y_step = _text_steps(lattice)
    x, z = np.divmod(places[:, 1], lattice.kinds)
    columns: Ints = x_step * x - y_step * places[:, 0] + z
    return columns - int(columns.min())


def picture_rows(places: Ints, lattice: Lattice, characters: str = "") -> list[str]:
    """The reverse of `readings`. Rows are indented with spaces."""
    signs = [signs[0] for signs in lattice.signs.values()] or [_CELL] * lattice.kinds
    lines, columns = places[:, 0] - places[:, 0].min(), _text_columns(places, lattice)
    text = np.full((lines.max() + 1, columns.max() + 1), " ")
    text[lines, columns] = list(characters) or np.array(signs)[places[:, 1] % lattice.kinds]
    return ["".join(row).rstrip() for row in text.tolist()]


def read_board_letters(typed: Any, frame: LatticeFrame, needed: Bools) -> Letters:
    """A picture that has a character on every `needed` cell, and only dots off the board."""
    picture = mapping(typed, ("picture",)).get("picture") if isinstance(typed, Mapping) else typed
    codes = _codes(picture, frame.lattice)
    places = np.argwhere(frame.outline)
    lines, columns = places[:, 0], _text_columns(places, frame.lattice)
    is_needed = needed[frame.outline]
    letters = np.count_nonzero(~among(codes, f" {NO_LETTER}"))
    fits = set()
    if len(codes) == len(needed) and is_needed.any():
        margin = int(columns.max())
        padded = np.pad(codes, ((0, 0), (margin, margin)), constant_values=_SPACE)
        leftmost, rightmost = columns[is_needed].min(), columns[is_needed].max()
        for shift in range(margin - leftmost, margin + codes.shape[1] - rightmost):
            under_cells = padded[lines, columns + shift]
            is_letter = ~among(under_cells, f" {NO_LETTER}")
            if (under_cells[is_needed] != _SPACE).all() and is_letter.sum() == letters:
                fits.add(np.where(is_letter, under_cells, BLANK).astype(np.int32).tobytes())
    if len(fits) != 1:
        raise _misfit(len(fits), places, frame.lattice)
    on_board = np.full(frame.size, BLANK, np.int32)
    on_board[frame.outline] = np.frombuffer(fits.pop(), np.int32)
    return on_board


def _misfit(fits: int, places: Ints, lattice: Lattice) -> BadInput:
    cause = "fits the board in several places" if fits else "does not have the board's shape"
    fix = "draw a character on each cell of the board and nowhere else, with `.` for none"
    if len(places) <= _SHOWN_CELLS:
        fix += ":\n" + "\n".join(picture_rows(places, lattice, NO_LETTER * len(places)))
    return BadInput(f"the picture {cause}; {fix}")


def read_drawn_holes(typed: Any, frame: LatticeFrame) -> Bools:
    is_one_line = isinstance(typed, str) and "\n" not in typed.strip()
    has_chess_names = is_list(typed) and any(map(chess_names, typed))
    if has_chess_names or (is_one_line and len(frame.outline) > 1):
        notation = frame.lattice.notation
        raise BadInput(f"{shown(typed)} is not a list of cells; write [{notation}, ...]")
    letters = read_board_letters(typed, frame, frame.outline)
    is_hole: Bools = (letters != BLANK) & ~among(letters, BLANKS)
    _kinds_by_sign(letters[is_hole], frame.lattice)
    return is_hole

"""Pictures of boards, holes and pieces. What could be read in two ways is refused."""

from __future__ import annotations

import re
from collections.abc import Mapping
from textwrap import dedent
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from pavage.arrays import Bools
from pavage.errors import BadInput, under
from pavage.spec.values import flag, is_list, limited, listed, mapping, maybe_integer, shown, word

PICTURE_KEYS = ("picture", "layers", "cell", "hole", "spaced")
BLANKS = ". -_0\N{NO-BREAK SPACE}"

Role = Literal["shape", "holes", "piece"]
Codes = NDArray[np.uint32]  # characters by layer, row and column; 0 pads short rows

_SEPARATORS = " ,;|\N{NO-BREAK SPACE}"  # what people put between the characters of a row
_ROOMY_FLOOR = 6  # cells; a smaller opening in a thin frame is taken for the hole of a ring
_DOORS = 2  # the gaps that a wall round a floor may have
_ROWS_IN_A_LINE = re.compile(r"(?=.*[#^v])[#^v. ]+(/[#^v. ]+)+")


def has_rows_in_a_line(value: Any) -> bool:
    """Whether this is a picture as titles and tables write it, such as `##./.##`."""
    return isinstance(value, str) and bool(_ROWS_IN_A_LINE.fullmatch(value))


def is_picture(typed: Any) -> bool:
    """Whether it is text, rows of text or `{picture: ...}`, and so lists no cells."""
    if isinstance(typed, Mapping):
        return "picture" in map(word, typed)
    if is_list(typed):
        return len(typed) > 0 and all(isinstance(row, str) and not row.isdigit() for row in typed)
    return isinstance(typed, str)


def read_picture(value: Any, role: Role) -> Bools:
    """Where a picture is marked: the cells of a shape or a piece, or else the holes."""
    keys = mapping(value, PICTURE_KEYS) if isinstance(value, Mapping) else {"picture": value}
    if ("picture" in keys) == ("layers" in keys) or ("cell" in keys and "hole" in keys):
        raise BadInput("give `picture` or `layers`, and at most one of `cell` and `hole`")
    layers = listed(keys.get("layers")) or [keys.get("picture")]
    naming = next((key for key in ("cell", "hole") if key in keys), None)
    if not naming and any(map(has_rows_in_a_line, layers)):  # else `/` is a character like any
        layers = [each.replace("/", "\n") if isinstance(each, str) else each for each in layers]
    texts = [_rows(picture) for picture in layers]
    codes = _codes(texts)
    is_matrix = all(map(_is_matrix, layers))
    with under("spaced"):
        spaced = flag(keys["spaced"]) if "spaced" in keys else None
        if spaced and not is_matrix:
            codes = _closed_up(codes)
    if spaced is None and not is_matrix:
        for rows in texts:
            _check_not_words(rows)
        _check_not_spaced(codes, role, str(keys[naming]) if naming else "")
    if naming:
        with under(naming):
            _check_named(codes, keys[naming], naming)
            marks = _named_marks(codes, keys[naming], (naming == "hole") == (role == "holes"))
    elif is_matrix and isinstance(value, Mapping) and among(codes, "01\0").all():
        marks = codes == ord("1")
    else:
        marks = _evident_marks(codes, role)
    if role != "holes" and not marks.any():
        raise BadInput('the picture has no cells; name them, as in {picture: ..., cell: "."}')
    return np.ascontiguousarray(np.moveaxis(marks, 0, 2)) if "layers" in keys else marks[0]


def _codes(layers: list[list[str]]) -> Codes:
    height = max(map(len, layers))
    width = max(len(row) for rows in layers for row in rows)
    limited((height, width, len(layers)))
    padded = [np.array(rows + [""] * (height - len(rows)), f"U{width}") for rows in layers]
    return np.stack(padded).view(np.uint32).reshape(len(layers), height, width)


def among(codes: NDArray[np.integer[Any]], characters: str) -> Bools:
    found = np.zeros(codes.shape, bool)
    for character in characters:  # several times quicker than `np.isin`
        found |= codes == ord(character)
    return found


def _is_matrix(picture: Any) -> bool:
    return is_list(picture) and len(picture) > 0 and all(map(is_list, picture))


def _matrix_row(row: Any) -> str:
    if isinstance(row, np.ndarray) and row.ndim == 1 and np.isin(row, (0, 1)).all():
        return np.where(row == 1, b"1", b"0").tobytes().decode()
    return "".join(map(_matrix_entry, row))


def _matrix_entry(entry: Any) -> str:
    text = str(entry).lower()
    if len(text) == 1 and text not in "23456789":
        return text
    bit = {"true": 1, "false": 0}.get(text, maybe_integer(entry))
    if bit not in (0, 1):
        raise BadInput(
            f"a matrix holds 0 and 1, not {shown(entry)}; for coordinates write {{cells: [...]}}"
        )
    return str(bit)


def _closed_up(codes: Codes) -> Codes:
    """A spaced picture without its spaces."""
    if len(strays := np.argwhere(~among(codes[..., 1::2], "\0" + _SEPARATORS))):
        _, row, gap = strays[0].tolist()
        raise BadInput(
            f"character {2 * gap + 2} of row {row + 1} is not a space; start each row at the "
            "margin, and put one space after each character"
        )
    return np.ascontiguousarray(codes[..., ::2])


def _check_not_words(rows: list[str]) -> None:
    """Refuses rows that seem to have a word for each cell, such as `10 0 11` or `## .. ##`."""
    words: set[str] = set()
    counts: set[int] = set()
    for row in rows:
        cells = row.replace(",", " ").replace(";", " ").split()
        counts.add(len(cells))
        if len(cells) < 2 or len(counts) > 1:
            return
        words.update(cells)
    longest = max(sorted(words), key=len)
    are_numbers = any(map(str.isdigit, "".join(words)))
    are_blocks = all(word == word[0] * len(longest) for word in words)
    has_blank_block = any(word[0] in BLANKS for word in words)
    if len(longest) > 1 and (are_numbers or (are_blocks and (has_blank_block or min(counts) > 2))):
        raise BadInput(
            f"`{longest}` may be one cell or {len(longest)}; draw each cell with one character, or "
            "write {picture: ..., spaced: false} if every character, space too, is a cell"
        )


def _check_not_spaced(codes: Codes, role: Role, named: str) -> None:
    """Refuses a picture whose columns, or rows, seem to have been set apart for looks."""
    separators = _SEPARATORS.replace(named.strip(), "")
    drawn = ~among(codes, "\0" + separators)
    columns = np.flatnonzero(drawn.any(axis=(0, 1)))
    spaced = len(columns) > 1 and np.gcd.reduce(np.diff(columns)) > 1
    if spaced and role == "holes" and len(np.unique(codes[drawn])) == 1:
        spaced = not (columns % 2).any()  # a few holes among spaces may line up by chance
    if spaced:
        raise BadInput(
            "every second column is blank; write {picture: ..., spaced: true} if the gaps only "
            "set the characters apart, or `spaced: false` if they are part of the picture"
        )
    rows = np.count_nonzero(codes[..., 0], axis=0)
    if role == "shape" and len(rows) > 2 and not rows[1::2].any():
        raise BadInput(
            "every second row is empty; remove those lines or, if they are part of the picture, "
            "write {picture: ..., spaced: false}"
        )


def _rows(picture: Any) -> list[str]:
    if _is_matrix(picture):
        picture = [_matrix_row(row) for row in picture]
    if is_list(picture) and all(isinstance(row, str | int) for row in picture):
        picture = "\n".join(map(str, picture))
    if not isinstance(picture, str) or not picture.strip():
        raise BadInput(f"expected a picture (rows of text after `|`), found {shown(picture)}")
    if picture.startswith("\n"):  # as Python's triple-quoted strings do
        picture = dedent(picture)
    text = "\n".join(row.rstrip() for row in picture.lower().splitlines()).strip("\n")
    if "\t" in text:
        raise BadInput("the picture has a tab, whose width is unclear; use `.` for blanks")
    return text.split("\n")


def _check_named(codes: Codes, named: object, key: str) -> None:
    if not isinstance(named, str | int) or len(character := str(named).lower()) != 1:
        raise BadInput(f'expected one character in quotes, such as "#", found {shown(named)}')
    if character != " " and not (codes == ord(character)).any():
        drawn = [f"`{chr(code)}`" for code in np.unique(codes[codes > 0])[:5]]
        if key == "cell" or len(drawn) > 1:  # a picture of one character may well have no hole
            raise BadInput(f"the picture has no `{named}`; it has {', '.join(drawn)}")


def _named_marks(codes: Codes, named: object, is_mark: bool) -> Bools:
    character = str(named).lower()
    there = codes == ord(character)
    if character == " " or (character in BLANKS and not is_mark):
        there |= codes == 0  # the padding of short rows
    marks: Bools = there if is_mark else ~there
    return marks


def _evident_marks(codes: Codes, role: Role) -> Bools:
    fix = 'name the cell character, as in {picture: ..., cell: "#"}'
    marks = ~among(codes, "\0" + BLANKS)
    drawn = codes[marks]
    if len(others := drawn[drawn != drawn[:1]] if len(drawn) else drawn):
        raise BadInput(
            f"the picture has two kinds of mark, `{chr(drawn[0])}` and `{chr(others[0])}`; {fix}"
        )
    if role != "holes" and marks[..., 2::2].any() and not marks[..., 1::2].any():
        raise BadInput(
            f"every second column is blank; remove the gaps or, if they are meant, {fix}"
        )
    if role != "shape":
        return marks
    rim = (marks[:, 0], marks[:, -1], marks[..., 0], marks[..., -1])
    if not all(side.any() for side in rim):
        raise BadInput(f"an outer row or column is blank, so the marks may be holes; {fix}")
    dots = codes == ord(".")
    walled = (_is_walled_floor(layer) or _is_outlined_floor(layer) for layer in marks)
    if all(walled) or all(map(_is_strewn_floor, marks, dots)):
        blanks, counts = np.unique(codes[~marks & (codes > 0)], return_counts=True)
        mark, blank = chr(drawn[0]), chr(blanks[counts.argmax()]) if len(blanks) else " "
        raise BadInput(
            f"the `{mark}` may be the board, or walls round a floor of `{blank}`; write "
            f'{{picture: ..., cell: "{blank}"}} for the floor, or `cell: "{mark}"` for the marks'
        )
    return marks


def _is_walled_floor(marks: Bools) -> bool:
    """Whether the marks go all round a roomy floor, and are thin on at least two sides."""
    floor = ~marks[1:-1, 1:-1]
    area = np.count_nonzero(floor)
    walls = (marks[0, 1:-1], marks[-1, 1:-1], marks[1:-1, 0], marks[1:-1, -1])  # less the corners
    doors = sum(np.count_nonzero(~wall) for wall in walls)
    if area < _ROOMY_FLOOR or 3 * area <= floor.size or doors > _DOORS:
        return False
    thin_sides = sum(side.any() for side in (floor[0], floor[-1], floor[:, 0], floor[:, -1]))
    # Separate holes, however many, are no floor.
    return bool(thin_sides >= 2 and 2 * _touching_pairs(floor) >= area)


def _is_outlined_floor(marks: Bools) -> bool:
    """Whether the marks are a thin, closed wall round a roomy floor of any outline."""
    walls = np.count_nonzero(marks)
    if 4 * _squares(marks) >= walls:
        return False
    floor = ~marks
    for axis in (0, 1):  # the floor has a wall in each of the four directions
        floor &= np.logical_or.accumulate(marks, axis)
        floor &= np.flip(np.logical_or.accumulate(np.flip(marks, axis), axis), axis)
    area, pairs = np.count_nonzero(floor), _touching_pairs(floor)
    is_closed = _touching_pairs(~marks) == pairs + _touching_pairs(~marks & ~floor)
    return bool(is_closed and area >= _ROOMY_FLOOR and 3 * area > walls and 2 * pairs >= area)


def _is_strewn_floor(marks: Bools, dots: Bools) -> bool:
    """Whether the marks are thin, lie in several parts, and are fewer than the dots."""
    area = np.count_nonzero(marks)
    if np.count_nonzero(dots) <= area:
        return False
    squares = _squares(marks)
    parts_less_loops = area - _touching_pairs(marks) + squares  # Euler's formula
    return bool(parts_less_loops > 1 and 4 * squares < area)


def _squares(cells: Bools) -> int:
    """How many 2×2 blocks the cells fill."""
    tall = cells[1:] & cells[:-1]
    return int(np.count_nonzero(tall[:, 1:] & tall[:, :-1]))


def _touching_pairs(cells: Bools) -> int:
    across, down = cells[:, 1:] & cells[:, :-1], cells[1:] & cells[:-1]
    return int(np.count_nonzero(across) + np.count_nonzero(down))

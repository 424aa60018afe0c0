"""A table as LaTeX that needs no package and fits its line, without being scaled down.

Long names wrap, and columns that do not fit go on in another `tabular` below. Only TeX knows how
wide the line is, so a wide table is laid out for each usual width, and TeX takes the one that fits.
All lengths are in points.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from math import ceil
from typing import Any, NamedTuple

from pavage.render.latex import latex_text
from pavage.render.reports.tables import Table

# The line of `article`: across both of two columns, with one column, and in one of two.
_LINES = (469, 345, 229)
_SETTINGS = r"\fontsize{8}{10.5}\selectfont\setlength{\tabcolsep}{3pt}%"
_EM, _GAP = 8.5, 6  # of that font, and between columns
_WRAP_WIDTHS = (300, 220, 160, 125, 100, 85, 72, 60)  # to try, for names and other words
_LINES_ON_A_PAGE, _BLOCK_COST = 42, 8
_FILL = 0.85  # of each line of a wrapped cell
_BOLD = 1.16  # times as wide
_STYLES = {"best": r"\textbf", "bad": r"\textbf", "heading": r"\textbf", "virtual": r"\textit"}
_BREAKS_AFTER = "-/:=,_."
# Computer Modern's widths in ems, rounded up. Most other fonts for text are narrower.
_WIDTHS = {
    character: width
    for width, characters in {
        0.28: "il.,:;!'`[]|",
        0.34: " fj-",
        0.40: "rstI()",
        0.45: "cez",
        0.50: "0123456789ago/*$–{}\\^?",
        0.56: 'bdhknpquvxyJS_"',
        0.84: "mwABCDEFGHKLNOPQRTUVXYZ%#&+=<>@~×",
        1.03: "MW",
    }.items()
    for character in characters
}
_OTHER_WIDTH, _UNSPELT_WIDTH = 1.35, 5.2  # as of "…", and of "[U+6F22]"


@lru_cache(maxsize=4096)
def _text_width(text: str) -> float:
    ems = (
        _WIDTHS.get(sign) or (_UNSPELT_WIDTH if "U+" in latex_text(sign) else _OTHER_WIDTH)
        for sign in unicodedata.normalize("NFC", text)
    )
    return _EM * sum(ems)


def _width(text: str, style: str) -> float:
    return _text_width(text) * (_BOLD if style in _STYLES else 1)


def _style(cell: Any) -> str:
    return str(getattr(cell, "style", ""))


def breakable(text: str, room: float, style: str = "") -> str:
    """As LaTeX. A word that is wider than `room` may break anywhere, and best after a sign."""

    def in_letters(word: str) -> str:
        letters = unicodedata.normalize("NFC", word)
        costs = (0 if letter in _BREAKS_AFTER else 900 for letter in letters[:-1])
        breaks = [*(rf"\penalty{cost} " for cost in costs), ""]
        return "".join(latex_text(x) + after for x, after in zip(letters, breaks, strict=True))

    return " ".join(
        in_letters(word) if _width(word, style) > room else latex_text(word)
        for word in text.split(" ")
    )


def _column_widths(table: Table, wrap: float) -> list[float]:
    """Figures are never wrapped. Heads wrap between their words, and other text at `wrap`."""
    widths: list[float] = []
    for at, head in enumerate(table.head):
        longest_word = max((_width(word, "") for word in head.split()), default=0)
        needs = [min(max(longest_word, _width(head, "") / 2.5), wrap)]
        for cell in (row[at] for row in table.rows if _style(row[0]) != "heading"):
            width = _width(str(cell), _style(cell))
            is_text = at < table.words or _style(cell) == "name"
            needs.append(min(width, wrap if is_text else _LINES[-1] / 2))
        widths.append(ceil(max(needs)))
    return widths


class _Layout(NamedTuple):
    widths: list[float]  # of each column
    blocks: list[list[int]]  # the columns of each `tabular`

    def width(self, columns: list[int]) -> float:
        return sum(self.widths[at] + _GAP for at in columns) - _GAP


def _split(table: Table, widths: list[float], line: float) -> _Layout:
    keys = list(range(table.keys))
    layout = _Layout(widths, [keys.copy()])
    for at in range(table.keys, len(table.head)):
        if layout.width([*layout.blocks[-1], at]) > line and layout.blocks[-1] != keys:
            layout.blocks.append(keys.copy())
        layout.blocks[-1].append(at)
    return layout


def _layout(table: Table, line: int, wrap: float) -> _Layout:
    """The fewest blocks, and as narrow as they can be, so that they are about equally wide."""
    widths = _column_widths(table, wrap)
    splits = (_split(table, widths, room) for room in range(line % _GAP, line + 1, _GAP))
    return min(splits, key=lambda layout: len(layout.blocks))


def _height(table: Table, layout: _Layout) -> int:
    """In lines, judged by a page of rows. Each block costs a few more, for its head."""
    rows = table.rows[:_LINES_ON_A_PAGE]
    lines = (_row(table, layout, block, row)[1] for block in layout.blocks for row in rows)
    return sum(lines) + _BLOCK_COST * len(layout.blocks)


def _best_layout(table: Table, line: int) -> _Layout:
    """Of those that fit, the lowest."""

    def faults(layout: _Layout) -> tuple[float, int]:
        return max(*map(layout.width, layout.blocks), line), _height(table, layout)

    return min((_layout(table, line, wrap) for wrap in _WRAP_WIDTHS), key=faults)


def _cell(cell: Any, room: float, is_left: bool, is_head: bool) -> tuple[str, int]:
    """Its LaTeX, and about how many lines it takes."""
    text, style = str(cell), _style(cell)
    content = f"{_STYLES.get(style, '')}{{{breakable(text, room, style)}}}"
    if (width := _width(text, style)) <= room:
        return content, 1
    ragged, anchor = r"\raggedright" if is_left else r"\raggedleft", "b" if is_head else "t"
    box = rf"\parbox[{anchor}]{{{room:.0f}pt}}{{{ragged}\strut{content}\strut}}"
    return box, ceil(width / room / _FILL)


def _row(table: Table, layout: _Layout, block: list[int], row: list[Any]) -> tuple[str, int]:
    if _style(row[0]) == "heading":
        content, lines = _cell(row[0], layout.width(block), is_left=True, is_head=False)
        return rf"\multicolumn{{{len(block)}}}{{@{{}}l@{{}}}}{{{content}}} \\", lines
    cells = [_cell(row[at], layout.widths[at], at < table.words, row is table.head) for at in block]
    return " & ".join(content for content, _ in cells) + r" \\", max(lines for _, lines in cells)


def _tabulars(table: Table, layout: _Layout) -> Iterator[str]:
    """One for each block, or more if it is longer than a page."""
    for block in layout.blocks:
        columns = "".join("l" if at < table.words else "r" for at in block)
        head, _ = _row(table, layout, block, table.head)
        pages: list[list[str]] = [[]]
        filled = 0
        for row, lines in (_row(table, layout, block, row) for row in table.rows):
            if filled and filled + lines > _LINES_ON_A_PAGE:
                pages.append([])
                filled = 0
            pages[-1].append(row)
            filled += lines
        for rows in pages:
            opening = rf"\noindent\begin{{tabular}}{{@{{}}{columns}@{{}}}}"
            yield "\n".join(
                [opening, r"\hline", head, r"\hline", *rows, r"\hline", r"\end{tabular}%"]
            )


def fitted_table(table: Table) -> str:
    versions: dict[str, int] = {}  # each with the narrowest line that it was laid out for
    for line in _LINES:
        layout = _best_layout(table, line)
        versions["\n\\par\\medskip\n".join(_tabulars(table, layout))] = line
    *wider, (narrowest, _) = versions.items()
    parts = [rf"\ifdim\linewidth>{line - 1}.9pt" + f"\n{text}\n\\else" for text, line in wider]
    return "\n".join([f"{{{_SETTINGS}", *parts, narrowest, r"\fi" * len(wider) + "}%\n"])

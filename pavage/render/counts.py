"""Counts, and each placement's share of the solutions, in words and in pictures."""

from __future__ import annotations

import numpy as np

from pavage.arrays import Bools, Floats
from pavage.geometry import Board
from pavage.render.breakdown import breakdown_lines, mark_map
from pavage.render.drawing import Drawing
from pavage.render.palette import BLUES, RED
from pavage.render.phrases import listing
from pavage.render.stock import stock_lines
from pavage.render.terminal import board_text, is_outlined
from pavage.render.walls import links_of
from pavage.render.words import counted, printable, result_text, up_to
from pavage.results import Result
from pavage.spec.cells import column_name
from pavage.spec.tiles import Tile

_NAMED = 60  # tiles in a sentence; the table has them all
_CHART_COLUMNS = 26
_ARRAYS = "An array of numbers counts once, however many tilings it has; --laid counts them all."
_LAID = "Two of these differ if a tile or a number does, so one array of numbers may count often."


def count_line(result: Result) -> str:
    spec, digits = result.spec, result.count or ""
    noun = ("numbered tiling" if result.laid else "array") if spec.chooses_numbers else "solution"
    noun = "optimal " * (result.objective is not None) + noun
    line = f"{digits} {noun}{'s' * (digits != '1')}"
    if result.modulo and result.status != "impossible":
        line = f"There are {noun}s; their number is {digits} modulo {result.modulo}"
    if result.objective is not None:
        line += f" ({spec.objective} = {result.objective:,})"
    if result.up_to_symmetry:
        line += f"{up_to(result)} (group of order {result.group_order}; {result.total} in all)"
    return line


def _shares(result: Result) -> tuple[Floats, Bools, Bools] | None:
    """Each placement's share, and whether it is in every solution or in none."""
    entries = result.placements
    if result.count == "0" or entries is None or len(entries) != len(result.board.placements):
        return None
    shares = np.array([entry["share"] for entry in entries], float)
    counts = np.array([entry["count"] for entry in entries], object)
    return shares, counts == (result.total or result.count), counts == "0"


def _name(board: Board, tile: Tile) -> str:
    if board.spec.graph:
        name = "–".join(map(str, tile))
    elif board.spec.is_square and len(board.size) == 2:
        name = "–".join(f"{column_name(c)}{board.size[0] + 1 - r}" for r, c in tile)
    else:
        name = str(tile)
    name += f" (wraps {' and '.join(tile.wraps)})" if tile.wraps else ""
    return printable(f"{tile.piece or 'domino'} {name}" if len(board.spec.pieces) > 1 else name)


def _chart(board: Board, shares: Floats, forced: Bools, never: Bools) -> list[str]:
    """Between each two cells, the percentage of solutions that lay a domino on them."""
    marks = [f"{min(max(round(100 * share), 1), 99)}%" for share in shares.tolist()]
    links, (rows, columns) = board.placements.links[:, 0], board.size
    between = np.full(2 * board.cells, "", object)
    between[links] = marks
    between[links[never]] = "×"
    between[links[forced]] = np.where(links[forced] < board.cells, "║", "═══")
    down, right = between.reshape(2, rows, columns)
    numbers = board.spec.numbers
    cells = np.full(board.size, "○") if numbers is None else numbers.astype(str)
    cells = np.where(board.spec.free, cells, np.where(board.spec.outline, "▒", ""))
    lines = ["    " + "".join(f"{column_name(c + 1):^3}   " for c in range(columns))]
    for row in range(rows):
        pairs = zip(cells[row], right[row], strict=True)
        lines.append(f"{rows - row:>3} " + "".join(f"{cell:^3}{mark:^3}" for cell, mark in pairs))
        lines.append("    " + "".join(f"{mark:^3}   " for mark in down[row]))
    key = "═══ and ║ are in every solution, and × in none."
    return ["\n".join(line.rstrip() for line in lines).rstrip(), key]


def _sentence(title: str, names: list[str]) -> str:
    entries = names[:_NAMED] + ["..."] * (len(names) > _NAMED)
    return (
        listing(f"{title} ({counted(len(names), 'tile')})", entries) if names else f"{title}: none"
    )


def count_text(result: Result) -> str:
    if result.count is None:
        return result_text(result)
    lines = [f"{count_line(result)} [{result.backend}, {result.seconds:.2f} s]"]
    if result.spec.chooses_numbers and result.status != "impossible":
        lines.append(_LAID if result.laid else _ARRAYS)
    if result.reason:
        lines.append(printable(result.reason))
    lines += map(printable, stock_lines(result))
    lines += breakdown_lines(result)
    if found := _shares(result):
        board, (_, forced, never) = result.board, found
        names = np.array([_name(board, tile) for tile in board.placements.named()], object)
        flat = len(board.size) == 2 and len(board.spec.pieces) == 1 and board.spec.dominoes_only
        if flat and is_outlined(board) and board.size[1] <= _CHART_COLUMNS:
            lines += _chart(board, *found)
        elif forced.any() and is_outlined(board) and not board.spec.graph:
            lines.append(board_text(board, board.placements[forced]))
        lines.append(_sentence("Forced", names[forced].tolist()))
        lines.append(_sentence("Impossible", names[never].tolist()))
        width = max(map(len, names), default=0)
        for name, entry in zip(names, result.placements or [], strict=True):
            lines.append(f"{name:<{width}}  {entry['share']:8.3%}  {entry['count']}")
    return "\n".join(lines)


def mark_count(drawing: Drawing, result: Result) -> None:
    """Forced tiles are laid. Other links are crossed if no solution joins them, or else blue."""
    line = count_line(result)
    if len(result.count or "") > 60 and not result.modulo:
        digits = result.count or ""
        line = line.replace(digits, f"About {digits[0]}.{digits[1:4]} × 10^{len(digits) - 1}", 1)
    drawing.caption = ". ".join(filter(None, (line, result.reason)))
    if result.map and result.status != "impossible":
        mark_map(drawing, result)
        return
    if not (found := _shares(result)):
        return
    board, (shares, forced, never) = drawing.board, found
    links = links_of(board.placements)
    joined, usable = np.zeros((2, links.max(initial=0) + 2))  # the last is for the padding
    np.add.at(joined, links, shares[:, None])
    usable[links[~never]] = 1
    undecided = np.setdiff1d(links, np.append(links[forced], -1))
    shade = np.clip(joined[undecided] * len(BLUES), 0, len(BLUES) - 1).astype(int)
    drawing.tiles = board.placements[forced]
    used = usable[undecided] > 0
    drawing.bars += [(undecided[used & (shade == rank)], blue) for rank, blue in enumerate(BLUES)]
    drawing.crosses = np.union1d(drawing.crosses, undecided[~used])
    if forced.any():
        drawing.explain("note", "Whole tiles are in every solution.")
    if used.any():
        drawing.explain("bar", "cells that share a tile seldom … often", *BLUES[1::3])
    if len(drawing.crosses):  # forbidden dominoes are among them
        drawing.key = [entry for entry in drawing.key if entry.symbol != "cross"]
        drawing.explain("cross", "cells that never share a tile", RED)

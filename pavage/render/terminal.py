"""Boards and tilings as text."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from pavage.arrays import Ints
from pavage.geometry import Board, Solution, Tiles
from pavage.models.overlays import Clues
from pavage.render.overlays import Overlays, gather, is_solved
from pavage.render.phrases import listing, printable
from pavage.render.walls import (
    EMPTY,
    HOLE,
    OUTSIDE,
    Layer,
    domino_links,
    forbidden_tiles,
    given_tiles,
    layers_of,
    owners,
)
from pavage.spec.cells import column_name
from pavage.spec.piece_letters import is_plain, piece_letters

OUTLINED_COLUMNS, OUTLINED_CELLS = 40, 4_000  # larger boards get one character for each cell

_JOINTS = np.array(list(" ╵╷│╴┘┐┤╶└┌├─┴┬┼"))  # by the bits up, down, left, right
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuwxyz0123456789"


def is_outlined(board: Board) -> bool:
    lattice = board.spec.lattice
    is_narrow = board.size[1] <= OUTLINED_COLUMNS * (lattice.kinds if lattice else 1)
    return (is_narrow or bool(board.spec.graph)) and board.cells <= OUTLINED_CELLS


def lettered_names(board: Board) -> list[str]:
    """Each piece's name, after the letter that its tiles show unless the name tells that."""
    pieces = board.spec.pieces
    lettered = zip(pieces, piece_letters(pieces), strict=True)
    return [
        f"{letter}: " * (not is_plain(piece, letter)) + piece.name for piece, letter in lettered
    ]


def _compact_letters(board: Board, tiles: Tiles) -> list[str] | None:
    """Each tile's own letter, if that is one character and tells it from all the others."""
    letters = piece_letters(board.spec.pieces)
    if not 1 < len(tiles) <= len(letters) or board.spec.rectangles:
        return None
    own = [letters[piece] for piece in tiles.piece.tolist()]
    fit = all(len(letter) == 1 and letter.isascii() for letter in own)
    return own if fit and len(set(own)) == len(own) else None


def letter_meanings(tiles: Tiles) -> list[str]:
    """Such as "L3 is L-tromino", for each piece in use whose name does not show its letter."""
    pieces = tiles.board.spec.pieces
    letters = piece_letters(pieces)
    used = ((pieces[at], letters[at]) for at in np.unique(tiles.piece).tolist())
    return [f"{letter} is {piece.name}" for piece, letter in used if not is_plain(piece, letter)]


def letter_key(solution: Solution) -> list[str]:
    """A line that explains those letters of a tiling which the names of the pieces do not."""
    tiles, board = solution.tiles, solution.tiles.board
    spec = board.spec
    if len(spec.pieces) == 1 or spec.rectangles or solution.numbers is not None or spec.coronas:
        return []
    if not is_outlined(board) and not spec.graph and not _compact_letters(board, tiles):
        return ["Letters only tell the tiles apart, and do not name pieces."] * (
            not spec.pairs_only
        )
    meanings = letter_meanings(tiles)
    if not meanings or gather(board, tiles).marks:  # which are shown in place of letters
        return []
    return [listing("Letters", map(printable, meanings))]


def cell_labels(board: Board, tiles: Tiles | None, numbers: Ints | None) -> dict[int, str]:
    """Numbers if there are any, or else the letters of the pieces if there are several."""
    if numbers is not None:
        shown = numbers.ravel().tolist()
        to_choose = "?" if not is_solved(board, tiles) else ""
        return {
            at: str(shown[at]) if shown[at] >= 0 else to_choose
            for at in np.flatnonzero(board.free).tolist()
        }
    if tiles is None or len(board.spec.pieces) == 1 or board.spec.rectangles:
        return {}
    letters = piece_letters(board.spec.pieces)
    rows = zip(tiles.cells.tolist(), tiles.piece.tolist(), strict=True)
    return {cell: letters[piece] for cells, piece in rows for cell in cells if cell >= 0}


def _cell_texts(
    board: Board, tiles: Tiles | None, numbers: Ints | None, overlays: Overlays
) -> dict[int, str]:
    """One text for each cell. Marks take the place of the letters of pieces, but not of numbers.

    An unsolved board shows notes too, and the names of regions. If given tiles take the outlines,
    each cell has the name of its region.
    """
    labels = cell_labels(board, tiles, numbers)
    if overlays.marks and numbers is None:
        labels = overlays.marks
    if is_solved(board, tiles):
        return labels
    for cell, note in overlays.notes.items():
        labels[cell] = f"{labels[cell]}({note})" if labels.get(cell) else note
    names = overlays.names_to_show(board)
    if tiles and overlays.regions is not None:
        regions = np.where(tiles.owner() < 0, overlays.regions, -1).tolist()
        names = {cell: overlays.region_names[at] for cell, at in enumerate(regions) if at >= 0}
    for cell, name in names.items():
        labels[cell] = f"{name}: {labels[cell]}" if labels.get(cell) else name
    return labels


def _walled_regions(layer: Layer, regions: Ints) -> Layer:
    """A layer without tiles, whose regions are outlined as tiles would be."""
    inside = (layer.owner == EMPTY) & (regions[layer.cells] >= 0)
    return layer._replace(owner=np.where(inside, regions[layer.cells], layer.owner), joins=None)


def _cross_out(lines: list[str], board: Board, layer: Layer, links: Ints, width: int) -> None:
    """Writes × on the edge that each link crosses."""
    place = {int(cell): at for at, cell in np.ndenumerate(layer.cells)}
    for link in links.tolist():
        axis, first = divmod(link, board.cells)
        for cell, way in ((first, 1), (int(board.link_end[link]), -1)):
            if cell in place and axis < 2:
                row, column = place[cell]
                line = 2 * row + 1 + way * (axis == 0)
                edge = (column + (way > 0 and axis == 1)) * (width + 1)
                at = edge if axis == 1 else edge + (width + 1) // 2
                lines[line] = f"{lines[line][:at]}×{lines[line][at + 1 :]}"


def walled(layer: Layer, labels: dict[int, str], width: int, is_in_box: bool = False) -> list[str]:
    """The lines of a layer whose cells are `width` characters wide."""
    walls = layer.walls()
    level, upright = walls[0, :, :-1], walls[1, :-1]
    joints = _JOINTS[
        np.pad(upright, ((1, 0), (0, 0))) * 1
        + np.pad(upright, ((0, 1), (0, 0))) * 2
        + np.pad(level, ((0, 0), (1, 0))) * 4
        + np.pad(level, ((0, 0), (0, 1))) * 8
    ]
    rows, columns = layer.owner.shape
    lines = []
    for row in range(rows + 1):
        edges = [("─" if wall else " ") * width for wall in level[row]] + [""]
        lines.append("".join(joint + edge for joint, edge in zip(joints[row], edges, strict=True)))
        if row == rows:
            break
        line = ""
        for column in range(columns):
            cell, owner = int(layer.cells[row, column]), layer.owner[row, column]
            text = labels.get(cell) or ("·" if owner == EMPTY else "")
            if is_in_box and layer.joins is not None:  # to the layers either side
                marks = (
                    "-" * int(layer.behind[2, row, column]),
                    "+" * int(layer.ahead[2, row, column]),
                )
                text = f"{marks[0]:1}{text:^{width - 2}}{marks[1]:1}"
            line += "│" if upright[row, column] else " "
            line += "▒" * width if owner == HOLE else text.center(width)
        lines.append(line + ("│" if upright[row, columns] else " "))
    return lines


def _outlined(
    board: Board, layer: Layer, labels: dict[int, str], crosses: Ints | None, clues: list[Clues]
) -> list[str]:
    above = (text for each in clues if each.axis == 1 for text in each.texts)
    texts = set(labels.values())  # that get a space on each side; letters of pieces need none
    if len(board.size) == 2 and len(board.spec.pieces) > 1 and not board.spec.rectangles:
        texts -= {letter for letter in piece_letters(board.spec.pieces) if len(letter) <= 3}
    width = max([1, *map(len, texts), *(len(text) - 2 for text in above)]) + 2
    lines = walled(layer, labels, width, is_in_box=len(board.size) == 3)
    if crosses is not None:
        _cross_out(lines, board, layer, crosses, width)
    return _with_arrows(board, _with_clues(lines, clues, width), width)


def _with_clues(lines: list[str], clues: list[Clues], width: int) -> list[str]:
    """Above the columns and to the right of the rows. `width` is that of a cell."""
    lines = list(lines)
    for each in (each for each in clues if each.axis == 0):
        longest = max(map(len, each.texts))
        for row, text in enumerate(each.texts):
            lines[2 * row + 1] += f" {text:>{longest}}"
    for each in (each for each in clues if each.axis == 1):
        lines.insert(0, "".join(f" {text.center(width)}" for text in each.texts))
    return lines


def _with_arrows(board: Board, lines: list[str], width: int) -> list[str]:
    surface = board.spec.surface
    if 1 in surface.glued:
        right = "↓" if 1 in surface.twisted else "↑"
        middle, longest = len(lines) // 2, max(map(len, lines))
        lines = [
            f"↑ {line:{longest}} {right}" if at == middle else f"  {line}"
            for at, line in enumerate(lines)
        ]
    if surface.shear:  # the same letter stands at two places that are glued together
        names = [column_name(column + 1).center(width) for column in range(board.size[1])]
        below = names[surface.shear :] + names[: surface.shear]
        lines = [f"→  {' '.join(names)}", *lines, f"→  {' '.join(below)}"]
    elif 0 in surface.glued:
        indent = " " * (len(lines[0]) // 2)
        lines = [indent + "→→", *lines, indent + ("←←" if 0 in surface.twisted else "→→")]
    return [line.rstrip() for line in lines]


def tile_letters(owner: Ints, tiles: Tiles | None = None) -> Any:
    """As bytes: a letter for each tile. It is that of its piece if possible, and else in turn."""
    letters = "".join((tiles and _compact_letters(tiles.board, tiles)) or _LETTERS)
    signs = np.frombuffer(f"{letters} #.".encode(), np.uint8)  # and OUTSIDE, HOLE, EMPTY
    return signs[np.where(owner < 0, owner, owner % len(letters))]


def compact(board: Board, layer: Layer, tiles: Tiles | None) -> str:
    """One character for each cell: the halves of dominoes point as `<>` and `^v`."""
    text = np.full((layer.owner.shape[0], layer.owner.shape[1] + 1), ord("\n"), np.uint8)
    body = text[:, :-1]
    body[:] = ord(".")
    if tiles is not None and len(tiles) and not board.spec.dominoes_only:
        body[:] = tile_letters(layer.owner, tiles)
    else:
        for ahead, behind, marks in zip(
            layer.ahead, layer.behind, (b"^v", b"<>", b"+-"), strict=False
        ):
            np.putmask(body, ahead, marks[0])
            np.putmask(body, behind, marks[1])
    body[layer.owner == HOLE], body[layer.owner == OUTSIDE] = ord("#"), ord(" ")
    return text.tobytes().decode()[:-1]


def _layer_by_layer(board: Board, texts: Iterable[str]) -> str:
    if len(board.size) == 3:
        texts = (f"layer {number}\n{text}" for number, text in enumerate(texts, 1))
    return "\n".join(texts)


def _large_text(board: Board, tiles: Tiles | None, numbers: Ints | None) -> str:
    if board.spec.lattice:
        from pavage.render.lattice_text import staggered

        return staggered(board, tiles, tile_letters(owners(board, tiles), tiles))
    drawn = [compact(board, layer, tiles) for layer in layers_of(board, tiles, with_joins=True)]
    if numbers is not None and tiles is not None:
        rows = (" ".join(str(n) if n >= 0 else "." for n in row) for row in numbers.tolist())
        drawn.insert(0, "\n".join(rows) + "\n")
    elif (clues := board.spec.clues) and len(board.size) == 2:
        width = max(map(len, clues.words), default=1)
        words = np.array([word.rjust(width) for word in (*clues.words, ".")])[clues.labels]
        rows = (" ".join(row) for row in words.tolist())
        drawn = ["\n".join(rows), *(["", *drawn] if tiles else [])]
    return _layer_by_layer(board, drawn)


def board_text(
    board: Board,
    tiles: Tiles | None = None,
    numbers: Ints | None = None,
    labels: dict[int, str] | None = None,
    crosses: Ints | None = None,
) -> str:
    """A board, with any tiles. If it is small, it shows `labels`, and × on the links `crosses`."""
    if not is_outlined(board) and not board.spec.graph:
        return _large_text(board, tiles, numbers)
    overlays = gather(board, tiles, numbers)
    if labels is not None or is_solved(board, tiles):  # then no notes are shown
        overlays = overlays._replace(note_labels=[])
    if labels is None:
        labels = _cell_texts(board, tiles, numbers, overlays)
    regions = None if tiles else overlays.regions
    if board.spec.graph:
        from pavage.render.graph_text import graph_text

        text = graph_text(board, tiles, labels, crosses)
    elif board.spec.lattice:
        from pavage.render.lattice_text import lattice_text

        text = lattice_text(board, tiles, labels, crosses, regions, overlays.clues)
    else:
        layers = layers_of(board, tiles)
        if regions is not None:
            layers = [_walled_regions(layer, regions) for layer in layers]
        drawn = (_outlined(board, layer, labels, crosses, overlays.clues) for layer in layers)
        text = _layer_by_layer(board, map("\n".join, drawn))
    return "\n".join([text, *overlays.clue_meanings(place="in"), *overlays.layer_clues()])


def unsolved_text(board: Board, numbers: Ints | None) -> str:
    """The board with its given tiles, and × across each forbidden domino."""
    forbidden = forbidden_tiles(board)
    crosses = domino_links(forbidden) if forbidden else np.zeros(0, int)
    return board_text(board, given_tiles(board), numbers, crosses=crosses)

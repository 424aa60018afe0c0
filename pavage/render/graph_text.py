"""Graphs and their matchings as text."""

from __future__ import annotations

import numpy as np

from pavage.arrays import Ints
from pavage.geometry import Board, Tiles
from pavage.render.phrases import listing, printable
from pavage.render.walls import EMPTY, HOLE, owners


def graph_text(
    board: Board, tiles: Tiles | None, labels: dict[int, str], crosses: Ints | None
) -> str:
    """A vertex has its label in brackets. An unsolved graph has `crosses`, and lists its edges."""
    graph, owner = board.spec.graph, owners(board, tiles)
    assert graph
    names = [printable(str(vertex)) for vertex in graph.vertices]
    for cell, label in labels.items():
        names[cell] += f"({printable(label)})" * bool(label)

    def pairs(ends: Ints) -> list[str]:
        return [f"{names[one]}–{names[other]}" for one, other in ends.tolist()]

    def vertices(state: int) -> list[str]:
        return [names[cell] for cell in np.flatnonzero(owner == state).tolist()]

    laid = pairs(tiles.cells) if tiles else []
    if crosses is None:
        lists = {"Matched": laid or ["none"], "Unmatched": vertices(EMPTY)}
    else:
        lists = {"Edges": pairs(graph.edges) or ["none"], "Holes": vertices(HOLE), "Given": laid}
        lists["Forbidden"] = pairs(graph.edges[crosses])
    return "\n".join(listing(title, entries) for title, entries in lists.items() if entries)

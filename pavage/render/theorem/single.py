"""A lemma about one board. If its certificate is a long search, a shorter argument is sought."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import gcd
from typing import Any

from pavage.geometry import Board
from pavage.kernel.certificates import colouring
from pavage.kernel.certificates.cell_sets import cells_under
from pavage.kernel.certificates.linear import read_numbers
from pavage.kernel.families.spacing import Spacing
from pavage.kernel.problem import Problem
from pavage.render.certificates import mark_certificate
from pavage.render.drawing import Drawing
from pavage.render.palette import NEEDY
from pavage.render.theorem.blocks import Block, Paragraph, Phrase
from pavage.render.theorem.crossings import count_blocks, run_of
from pavage.render.theorem.figures import board_figure
from pavage.render.theorem.lemmas import Lemma, Proof
from pavage.render.theorem.tree_search import Node, cells_apart, search_of
from pavage.render.theorem.tree_words import MOST_ENDS, drawn_form, is_printable, tree_blocks
from pavage.render.words import counted
from pavage.results.checking import problem_of

TITLE = "Single boards"

_MOST_MARKED = 900  # cells of a board on which some are sought that lie apart
_WORK, _LATER_WORK, _WORK_IN_ALL = 800_000, 30_000, 5_000_000  # of a search, and of a document's


def principle(proof: Proof, lemmas: Sequence[Lemma]) -> Iterator[Block]:
    yield from ()


def _search(proof: Proof, board: Board, most_ends: int) -> tuple[Node | None, list[int] | None]:
    """A tree or a tiling, if it finds one. Searches get shorter once a document has had many."""
    work = _WORK if proof.search_work < _WORK_IN_ALL else _LATER_WORK
    if not (search := search_of(problem_of(board), work)):
        return None, None
    tree = search.refutation(most_ends)
    proof.search_work += work - search.work_left
    return tree, search.tiling


def _by_cases(proof: Proof, board: Board, lead: Phrase, most_ends: int) -> list[Block]:
    tree, _ = _search(proof, board, most_ends)
    return list(tree_blocks(board, tree, lead)) if tree and is_printable(tree) else []


def _by_cells_apart(board: Board, lead: Phrase) -> list[Block]:
    problem = problem_of(board)
    least = min(piece.area for piece in problem.pieces)
    cells = cells_apart(problem) if board.cells <= _MOST_MARKED else []
    if len(cells) <= problem.area // least:
        return []
    drawing = Drawing(board, fills=[(cells, NEEDY)])
    drawing.explain("fill", "no tile covers two of these", NEEDY)
    words = (
        f"No tile can cover two of the {len(cells)} red cells, so a tiling needs {len(cells)} "
        f"tiles. They have at least {len(cells) * least} cells, "
        f"but the board has {problem.area}."
    )
    return [Paragraph([*lead, words]), *board_figure(drawing, [])]


def plain_argument(
    proof: Proof, spacing: Spacing, lead: Phrase, most_ends: int = MOST_ENDS
) -> list[Block]:
    """That one board has no tiling: by its area, a count or a tree. Nothing if these fail."""
    board = proof.board(spacing)
    problem = problem_of(board)
    if problem.area % (unit := gcd(*(piece.area for piece in problem.pieces))):
        area = f"It has {counted(problem.area, 'cell')}, and every tile has a multiple of {unit}."
        return [Paragraph([*lead, area])]
    if forced := _by_cases(proof, board, lead, 1):
        return forced
    if run := run_of(proof, spacing):
        return [Paragraph(lead)] * bool(lead) + [*count_blocks(proof, [run])]
    return _by_cells_apart(board, lead) or _by_cases(proof, board, lead, most_ends)


def some_tiling(proof: Proof, spacing: Spacing, caption: Phrase) -> Sequence[Block]:
    """Of one board, if a short search finds one."""
    board = proof.board(spacing)
    _, tiling = _search(proof, board, MOST_ENDS**2)
    return board_figure(Drawing(board, board.placements[tiling]), caption) if tiling else []


def _weights(problem: Problem, certificate: dict[str, Any]) -> str:
    pattern, stock = colouring.read_pattern(problem, certificate), colouring.stock_of(problem)
    total = sum(pattern.ravel()[colouring.pattern_index(problem.size, pattern.shape)[problem.free]])
    words = (
        f"Give each cell the weight in the picture (0 if none is shown). They add up to {total}."
    )
    for piece, name, most in zip(problem.pieces, stock.names, stock.high, strict=True):
        if weight := certificate.get("pieces", {}).get(name, 0):
            tile = drawn_form(piece.forms[0])
            words += f" Add {weight} for each tile {tile}, of which at most {most} fit."
            total += max(weight, 0) * most
    if modulus := certificate.get("modulus"):
        clash = f"a multiple of {modulus}, but the tiles of a tiling would not, all together"
    elif scale := certificate.get("scale"):
        clash = (
            f"at least {scale} for each of its cells. So a tiling would weigh at least "
            f"{scale * problem.area}, but it weighs at most {total}"
        )
    else:
        clash = f"at least 0, but a tiling would weigh at most {total}"
    return f"{words} Wherever a tile lies, it then weighs {clash}."


def _marked_words(problem: Problem, certificate: dict[str, Any]) -> str:
    """For the kinds whose witness is in the picture."""

    def cells(key: str, colour: str) -> str:
        return counted(int(cells_under(problem, certificate, key).sum()), f"{colour} cell")

    match certificate["kind"]:
        case "parity" if "cells" in certificate:
            return (
                f"No tile can join the {cells('cells', 'red')} to any other. Every tile has an "
                "even number of cells, so that odd number cannot be covered."
            )
        case "hall":
            return (
                f"A domino on a red cell has its other half on a blue one, and no two share that. "
                f"But the board has {cells('cells', 'red')} and {cells('neighbours', 'blue')}."
            )
        case "tutte":
            return (
                f"The red cells form {counted(certificate['odd_regions'], 'region')} of odd area. "
                "Some domino must leave each, and it can only do so for a blue cell of its own. "
                f"But the board has {cells('removed', 'blue')}."
            )
        case "colouring":
            return _weights(problem, certificate)
    return ""


def _computed(certificate: dict[str, Any]) -> str:
    match certificate["kind"]:
        case "tree":
            nodes = counted(len(read_numbers(certificate["nodes"])), "node")
            what = f"a tree of cases with {nodes}, each of whose branches ends by breaking one"
        case "frontier":
            what = (
                "a scan that decides the variables in turn, and lists at some points all the "
                "partial sums that can arise. At the last point there are none"
            )
        case "drat" | "lrat":
            what = (
                "a derivation of a contradiction from them, as clauses, in the "
                f"{certificate['kind'].upper()} format of SAT solvers"
            )
        case _:
            what = "a division into cases, with a proof for each"
    return (
        "This rests on a computation, since no argument was found that is short enough to print. "
        "Take a variable, 0 or 1, for each way to lay a tile. The conditions are that those over "
        "each cell add up to 1, and that each demand of the rules is met by some tile. The saved "
        f"theorem holds {what}. “pavage verify” checks it, and any exact-cover or SAT solver can "
        "repeat the search from these conditions."
    )


def argument(proof: Proof, lemma: Lemma) -> Iterator[Block]:
    certificate, spacing = lemma.certificate, proof.spacings(lemma)[0]
    drawing = Drawing(proof.board(spacing))
    if not (words := _marked_words(problem_of(drawing.board), certificate)):
        yield from plain_argument(proof, spacing, []) or [Paragraph([_computed(certificate)])]
    elif certificate["kind"] == "colouring" and (tree := _by_cases(proof, drawing.board, [], 1)):
        yield from tree
    else:
        yield Paragraph([words])
        mark_certificate(drawing, certificate)
        yield from board_figure(drawing, [])

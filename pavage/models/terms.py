"""Users' own sums, over the Model's variables."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from pavage.arrays import Ints
from pavage.errors import under
from pavage.models import sums
from pavage.models.counts import under_piece
from pavage.models.model import Model
from pavage.models.sums import Sums
from pavage.spec.terms import Named, Number, Terms
from pavage.spec.tiles import Tile


def _named(model: Model, terms: list[Named], key: str) -> Sums:
    """For each of these statements, a sum that is 1 when it is true."""
    board, spec = model.board, model.spec
    variable_of = np.full(len(board.all_placements), -1)
    variable_of[np.flatnonzero(board.allowed)[model.order]] = np.arange(len(model.placements))
    booleans = {name: at for at, name in enumerate(spec.booleans)}
    rows, variables, constant = [], [], np.zeros(len(terms), np.int64)
    for row, term in enumerate(terms):
        if isinstance(term, Tile):
            with spec.source.locating(), under(key):
                found = variable_of[board.ways(term)].tolist()
        elif isinstance(term, Number):
            assert spec.set and spec.numbers is not None
            cell, found = board.cell(term.cell), []
            constant[row] = spec.numbers.flat[cell] == term.number
            if model.number is not None and board.free[cell] and spec.numbers.flat[cell] < 0:
                found = [model.number[cell, term.number - spec.set.first]]
        else:
            found = [model.free_booleans()[booleans[term.name]]]
        variables += found
        rows += [row] * len(found)
    entries = np.array([rows, variables], np.int64)
    kept_rows, kept_variables = entries[:, entries[1] >= 0]
    return Sums.of(len(terms), kept_rows, kept_variables, constant=constant)


def _joined(parts: list[Terms], column: str) -> Ints:
    return np.frombuffer(b"".join(getattr(terms, column) for terms in parts), np.int64)


def sums_of(model: Model, all_terms: Sequence[Terms], key: str) -> Sums:
    """A sum for each of these, which stand under this key of the spec."""
    count, none = len(all_terms), np.zeros(0, np.int64)
    total = Sums.of(count, none, none, constant=[terms.constant for terms in all_terms])
    for glossary, places in groupby(range(count), lambda at: all_terms[at].glossary):
        rows = list(places)
        parts = [all_terms[at] for at in rows]
        row = np.repeat(rows, list(map(len, parts)))
        codes, weights = _joined(parts, "codes"), _joined(parts, "weights")
        slots, cells = np.divmod(codes, glossary.cells)
        for slot in np.unique(slots.clip(min=-1)).tolist():
            if slot < 0:
                own = slots < 0
                used, chosen = np.unique(~codes[own], return_inverse=True)
                meanings = _named(model, [glossary.named[at] for at in used.tolist()], key)
            else:
                own = slots == slot
                chosen = cells[own]
                piece = glossary.pieces[slot - 1] if slot else None
                meanings = sums.covered(model) if piece is None else under_piece(model, piece)
            total = total.plus(meanings.combined(count, row[own], chosen, weights[own]))
    return total

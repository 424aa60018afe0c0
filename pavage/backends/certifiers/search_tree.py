"""Exact cover over the kernel's rows, with the row of each node logged as a certificate."""

from __future__ import annotations

import numpy as np

from pavage.backends.base import Run, TooLarge
from pavage.backends.methods.exact_cover.matrix import Entries, matrix_of
from pavage.backends.methods.exact_cover.state import Matrix
from pavage.backends.methods.exact_cover.tree import Tree, fewest_first
from pavage.backends.methods.exact_cover.walk import SECONDS_PER_WORK
from pavage.backends.packing import packed
from pavage.backends.run import percent
from pavage.kernel.certificates.linear import Linear
from pavage.kernel.certificates.tree import Tree as TreeCertificate
from pavage.kernel.statement import Statement

_SLICE = 1_000_000  # of work, between looks at the size
_SLICES_BETWEEN_NEWS = 32
_MOST_NODES = 50_000_000  # about 20 MB, and a minute to check


def _matrix(linear: Linear) -> Matrix:
    """Items are rows, and options are variables. What the search cannot take is relaxed.

    It lays only variables of rows that ask for exactly one, so a row with any other variable keeps
    just its upper bound. A row with weights of both signs keeps nothing.
    """
    row, variable, plain = linear.row, linear.variable, linear.least == 0
    low, high = np.where(plain, linear.low, 0), np.where(plain, linear.high, 0)
    exactly_one = (low == 1) & (high == 1)
    is_laid = np.bincount(variable[exactly_one[row]], minlength=linear.variables) > 0
    low[row[~is_laid[variable]]] = 0
    too_heavy = variable[plain[row] & (linear.weight > high[row])]
    kept = plain[row] & is_laid[variable] & ~np.isin(variable, too_heavy)
    entries = Entries(linear.variables, row[kept], variable[kept], linear.weight[kept], low, high)
    matrix = matrix_of(entries)
    return matrix._replace(usable=np.sort(matrix.usable))  # the kernel's order of branches


def tree_certificate(statement: Statement, run: Run) -> TreeCertificate | None:
    """None if the rows have a solution, or those that the search can take have one."""
    linear = Linear(statement)
    if hopeless := np.flatnonzero(linear.low > linear.high)[:1].tolist():
        return TreeCertificate(kind="tree", nodes=hopeless)
    matrix = _matrix(linear)
    tree, logs = Tree(matrix, fewest_first(matrix), memory=0, logs=True), []
    tree.start()
    while not tree.finished:
        if len(tree.advance(_SLICE, most=1)):
            return None
        logs.append(tree.logged())
        run.spend(_SLICE * SECONDS_PER_WORK, "the search tree")
        if tree.nodes > _MOST_NODES:
            raise TooLarge("the search tree is too large for one certificate; split it with --out")
        if len(logs) % _SLICES_BETWEEN_NEWS == 0 and not tree.finished:
            share = 1 - tree.part_left()
            run.has_come(share / 2, f"about {percent(share)} of its tree, {tree.nodes:,} nodes")
    if len(logs) > _SLICES_BETWEEN_NEWS:
        run.has_come(1 / 2, f"a tree of {tree.nodes:,} nodes, not yet checked")
    return TreeCertificate(kind="tree", nodes=packed(np.concatenate(logs)))

"""A finished search tree: cases that leave out no solution, and each of which breaks a row.

A case makes some variables true and leaves some open; the rest are false. Both sets are the bits of
an integer. The nodes come depth first, and each says how its case is divided:

- row r >= 0: by which of the row's open variables is the last true one, or by there being none.
  A case is left out if it overfills a row of positive weights, or if it has none and breaks row r;
- -2 - v: variable v is true, or it is false;
- -1: not at all. Another argument rules it out.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Literal, TypedDict

from ..errors import require
from ..problem import Problem
from ..saved import Ints
from .linear import Linear, Numbers, read_numbers, statement_of, wanted

LEAF = -1

Case = tuple[int, int]  # the true variables, and the open ones


class Tree(TypedDict):
    """The `nodes` of a search tree, depth first: the row that each one branches on."""

    kind: Literal["tree"]
    nodes: Numbers


def leaves(linear: Linear, nodes: Ints) -> Iterator[Case]:
    """The cases at the nodes LEAF. Every solution of the rows lies in one of them."""
    require(((-2 - linear.variables < nodes) & (nodes < linear.rows)).all(), "a node names nothing")
    low, high = linear.low.tolist(), linear.high.tolist()
    starts, entries = linear.by_variable((linear.least == 0) & (linear.high < linear.most))

    @cache
    def terms(row: int) -> tuple[int, list[tuple[int, int]]]:
        """The row's variables, and those of each weight."""
        own, of_weight = slice(*linear.starts[row : row + 2]), defaultdict[int, int](int)
        for variable, weight in zip(linear.variable[own], linear.weight[own], strict=True):
            of_weight[int(weight)] |= 1 << int(variable)
        return sum(of_weight.values()), list(of_weight.items())

    def total(row: int, true: int) -> int:
        return sum([weight * (some & true).bit_count() for weight, some in terms(row)[1]])

    @cache
    def effects(variable: int) -> tuple[int, list[int]]:
        """If it is true: the variables that may stay open, and the rows that it might overfill."""
        rivals, at_risk = 1 << variable, []
        for entry in entries[starts[variable] : starts[variable + 1]]:
            if high[row := int(linear.row[entry])] == linear.weight[entry] == 1:
                rivals |= terms(row)[0]
            else:
                at_risk.append(row)
        return ~rivals, at_risk

    cases = [(0, (1 << linear.variables) - 1)]
    for node in nodes.data:
        require(cases, "the tree has nodes to spare")
        true, undecided = cases.pop()
        if node == LEAF:
            yield true, undecided
        elif node < LEAF:
            bit = 1 << (-2 - node)  # that of its variable
            cases += [(true, undecided & ~bit), (true | bit, undecided & ~bit)]
        elif low[node] <= high[node]:
            options = terms(node)[0] & undecided
            if low[node] <= total(node, true) <= high[node]:
                cases.append((true, undecided ^ options))
            while options:
                last = options.bit_length() - 1
                bit, (stay_open, at_risk) = 1 << last, effects(last)
                if not at_risk or all(total(row, true | bit) <= high[row] for row in at_risk):
                    cases.append((true | bit, undecided & stay_open))
                options ^= bit
                undecided ^= bit
    require(not cases, "the tree leaves a case open")


def check(problem: Problem, certificate: Tree, best: int | None) -> str:
    nodes = read_numbers(certificate["nodes"])
    require(not any(leaves(Linear(statement_of(problem, best)), nodes)), "a leaf has no reason")
    return (
        f"A search tree of {len(nodes):,} node{'s' * (len(nodes) != 1)} leaves out no case, and "
        f"each of its branches ends by breaking a rule, so there is no {wanted(best)}."
    )

"""Where the sequence of a family with one free side starts."""

from __future__ import annotations

from pavage.spec.families import Family


def first_board(family: Family) -> int:
    """The least n that gives a board. A side of length 0 gives the empty one, with no holes."""
    (least,) = family.least_values
    follows_the_empty_one = least > 0 and 0 in family.size_at(least - 1) and not family.corner_holes
    return least - follows_the_empty_one

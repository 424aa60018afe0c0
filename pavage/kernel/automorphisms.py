"""The permutations of a graph's vertices that keep its edges, by a plain search."""

from __future__ import annotations

from collections.abc import Iterator

from .errors import Unverified
from .graphs import Neighbours, breadth_first

_MOST_STEPS = 30_000_000
_ROUNDS = 20  # of telling vertices apart by their neighbours, which only saves time


def _colours(neighbours: Neighbours) -> dict[int, int]:
    """No automorphism changes them."""
    colour = dict.fromkeys(neighbours, 0)
    for _ in range(_ROUNDS):
        number = dict[tuple[int, ...], int]()
        colour = {
            vertex: number.setdefault(
                (colour[vertex], *sorted(colour[v] for v in near)), len(number)
            )
            for vertex, near in neighbours.items()
        }
    return colour


def automorphisms(neighbours: Neighbours) -> Iterator[dict[int, int]]:
    """Each once, as a map of the vertices. There must be some vertex."""
    colour, order = _colours(neighbours), breadth_first(neighbours, neighbours)
    image, taken, steps = dict[int, int](), set[int](), 0

    def choices(vertex: int) -> list[int]:
        """The images under which its edges to the earlier vertices are kept, and no others."""
        nonlocal steps
        wanted = {image[near] for near in neighbours[vertex] if near in image}
        pool = (neighbours[min(wanted)] if wanted else neighbours.keys()) - taken
        if (steps := steps + (1 + len(pool)) * (1 + len(neighbours[vertex]))) > _MOST_STEPS:
            raise Unverified("finding the graph's automorphisms would be a long search")
        return [v for v in pool if colour[v] == colour[vertex] and neighbours[v] & taken == wanted]

    untried = [choices(order[0])]  # for each vertex in order, as far as the search has come
    while untried:
        vertex = order[len(untried) - 1]
        taken.discard(image.pop(vertex, -1))
        if not untried[-1]:
            untried.pop()
            continue
        image[vertex] = untried[-1].pop()
        taken.add(image[vertex])
        if len(image) == len(order):
            yield dict(image)
        else:
            untried.append(choices(order[len(untried)]))

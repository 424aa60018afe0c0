"""Complete searches: the number of solutions, the uses of each placement, and the list."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from pavage.arrays import Ints
from pavage.backends.base import BATCH, Run, TooLarge
from pavage.backends.methods.exact_cover.cover import Cover
from pavage.backends.methods.exact_cover.cubes import Cube
from pavage.backends.methods.exact_cover.sharing import SLICE, Shared, Trust, Watch

_ROWS = 4_096  # solutions in a table, where no user is waiting to see them
# A scan gets ever faster as its memo fills, so its early forecasts are many times too long.
_TRUST, _SCAN_TRUST = Trust(after=4.0), Trust(after=12.0, power=0.5)


def count(
    cover: Cover,
    run: Run,
    cubes: Sequence[Cube] | None = None,
    take: Callable[[Cube, Ints], None] | None = None,
) -> int:
    """The solutions in these cubes and their images; by default, all. `take` sees each table."""
    trees = [cover.tree() for _ in range(cover.threads)]
    cubes = cover.cubes(trees[0], to_count=True) if cubes is None else cubes
    shared = Shared(cubes, len(trees), take, _ROWS if take else 0)
    watch = Watch(run, _SCAN_TRUST if cover.scans else _TRUST)
    watch.over(shared, [partial(shared.step, tree) for tree in trees])
    if shared.overflowed:
        raise TooLarge("there are too many solutions for exact cover to count")
    return shared.solutions


def count_uses(cover: Cover, run: Run) -> tuple[int, Ints]:
    """The number of solutions, and how many of them use each placement."""
    uses = np.zeros(len(cover.board.placements), np.int64)

    def take(cube: Cube, table: Ints) -> None:
        laid = cover.placements_in(table)
        used, times = np.unique(laid[laid >= 0], return_counts=True)
        for image in cube.all_images(used):
            uses[image] += times

    total = count(cover, run, take=take)
    return total, uses[cover.system.option_of]


def tables(cover: Cover, run: Run) -> Iterator[Ints]:
    """Every solution as a row of placements padded with -1. One thread keeps the order fixed."""
    tree, watch = cover.tree(), Watch(run)
    # The order of the branches decides how soon the first solution comes.
    tree.policy = tree.policy._replace(cost=cover.cost, guided=True, snug=True)
    charged = 0
    for cube in cover.cubes(tree):
        tree.start(cube.laid)
        while not tree.finished:
            if len(table := tree.advance(SLICE, BATCH)):
                yield from cube.all_images(cover.placements_in(table))
            if tree.work >= charged + SLICE:
                charged = tree.work
                watch.slice_done()

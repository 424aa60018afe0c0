"""Small boxes that the pieces fill, and a large box cut into them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations, permutations
from math import gcd, lcm, prod
from typing import NamedTuple

import numpy as np

from pavage.arrays import Ints
from pavage.backends.methods.roomy.layout import Laid
from pavage.geometry.forms import Forms
from pavage.geometry.unrolled import strides_of
from pavage.spec.shapes import Size

_PAIRED_SIDES = 12  # the shortest sides whose common multiples are tried as a thickness


class Block(NamedTuple):
    """Tiles in a box: the coordinates of each one's anchor, and its form."""

    anchors: Ints
    form: Ints

    def repeated(self, axis: int, starts: Ints) -> Block:
        shifts = starts[:, None, None] * (np.arange(self.anchors.shape[1]) == axis)
        anchors = (self.anchors + shifts.astype(np.int32)).reshape(-1, self.anchors.shape[1])
        return Block(anchors, np.tile(self.form, len(starts)))

    def within(self, size: Size) -> Laid:
        """The tiles whose anchors lie on a board of this size."""
        inside = (self.anchors < size).all(axis=1)
        return Laid(self.anchors[inside] @ np.array(strides_of(size)), self.form[inside])


Maker = Callable[[], Block]  # most boxes that can be filled are never used, so filling waits


def _stacked(axis: int, layers: list[tuple[Maker, int, int]]) -> Maker:
    """Each layer is a block, its thickness, and how many times it comes."""

    def make() -> Block:
        parts, start = [], 0
        for block, thickness, times in layers:
            parts.append(block().repeated(axis, start + thickness * np.arange(times)))
            start += thickness * times
        return Block(*map(np.concatenate, zip(*parts, strict=True)))

    return make


def _as_sum(total: int, parts: list[int]) -> dict[int, int] | None:
    """How often to take each part, with as many of the largest as may be."""
    if total % gcd(*parts):
        return None
    parts, sums = sorted(parts), [1]  # bit n of `sums[k]`: n is a sum of the first k parts
    for step in parts:
        bits = sums[-1]
        while step <= total:
            bits, step = (bits | bits << step) & ((2 << total) - 1), 2 * step
        sums.append(bits)
    if not sums.pop() >> total:
        return None
    counts = {}
    for part, bits in zip(reversed(parts), reversed(sums), strict=True):
        rest = next(rest for rest in range(total % part, total + 1, part) if bits >> rest & 1)
        counts[part], total = (total - rest) // part, rest
    return {part: times for part, times in counts.items() if times}


def _sliced(blocks: dict[Size, Maker], size: Size, axes: tuple[int, ...]) -> Maker | None:
    """Slices across the first axis, each of which is cut up along the others in the same way.

    On any axis not among these, all the blocks are as long as the box. Large blocks are preferred,
    since fewer tiles take less to check and to write.
    """
    if not axes:
        return next(iter(blocks.values()))
    axis, slices = axes[0], dict[int, Maker]()
    sides = sorted({block[axis] for block in blocks})
    common = {lcm(*pair) for pair in combinations(sides[:_PAIRED_SIDES], 2)} | {size[axis]}
    for thickness in [*reversed(sides), *sorted(common.difference(sides) if axes[1:] else ())]:
        if thickness > size[axis]:
            continue
        stacks = {
            (*block[:axis], thickness, *block[axis + 1 :]): _stacked(
                axis, [(blocks[block], block[axis], thickness // block[axis])]
            )
            for block in sorted(blocks)
            if thickness % block[axis] == 0
        }
        if stacks and (found := _sliced(stacks, size, axes[1:])):
            slices[thickness] = found
            if counts := _as_sum(size[axis], list(slices)):
                return _stacked(axis, [(slices[part], part, n) for part, n in counts.items()])
    return None


def _sizes(volume: int, within: Size) -> Iterator[Size]:
    if len(within) == 1:
        if volume <= within[0]:
            yield (volume,)
        return
    for side in range(1, min(volume, within[0]) + 1):
        if volume % side == 0:
            yield from ((side, *rest) for rest in _sizes(volume // side, within[1:]))


def sizes_up_to(volume: int, unit: int, within: Size) -> Iterator[Size]:
    """The boxes inside another whose volume is a multiple of `unit`, from the smallest."""
    for cells in range(unit, volume + 1, unit):
        yield from _sizes(cells, within)


class Catalogue:
    """The boxes that are known to be filled by some forms. A form that is a box is the first."""

    def __init__(self, forms: Forms, chosen: Ints) -> None:
        self.blocks: dict[Size, Maker] = {}
        for form in chosen.tolist():
            if prod(size := tuple(forms.extent[form].tolist())) == len(forms.outlines[form]):
                self.add(size, Block(np.zeros((1, len(size)), np.int32), np.array([form])))

    def add(self, size: Size, block: Block) -> None:
        self.blocks.setdefault(size, lambda: block)

    def has(self, size: Size) -> bool:
        """Whether it is known, or is two known boxes side by side, which makes it known."""
        if size in self.blocks:
            return True
        for axis, side in enumerate(size):
            for cut in range(1, side // 2 + 1):
                first, second = ((*size[:axis], n, *size[axis + 1 :]) for n in (cut, side - cut))
                if first in self.blocks and second in self.blocks:
                    layers = [(self.blocks[first], cut, 1), (self.blocks[second], side - cut, 1)]
                    self.blocks[size] = _stacked(axis, layers)
                    return True
        return False

    def filling(self, size: Size) -> Maker | None:
        cuts = (_sliced(self.blocks, size, axes) for axes in permutations(range(len(size))))
        return next(filter(None, cuts), None)

    def nearly_filling(self, size: Size) -> Maker | None:
        """A grid of the block that leaves the least of the box, along its far sides."""
        grids = [tuple(np.subtract(size, np.mod(size, block)).tolist()) for block in self.blocks]
        best = max(grids, key=prod, default=(0,))
        return self.filling(best) if prod(best) else None

"""Cubes: parts of a search, each named by the options that it starts with."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from math import prod
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pavage.arrays import Ints
from pavage.backends.methods.exact_cover.walk import Walk

if TYPE_CHECKING:
    from pavage.geometry import Tiles
    from pavage.geometry.symmetry import Symmetry

_MOST_CUBES = 500  # each takes some tens of microseconds to start, which a small count would feel


class Cube(NamedTuple):
    """It stands for its mirror images too, which are not searched.

    `images` has a list of maps of the placements for each time that a symmetry was used. One map
    from each list, the last list first, takes this cube's solutions to those of one image.
    """

    laid: tuple[int, ...] = ()
    images: tuple[list[Ints], ...] = ()

    @property
    def copies(self) -> int:
        return prod(map(len, self.images))

    def all_images(self, placements: Ints) -> Iterator[Ints]:
        """The placements themselves first. Padding of -1 stays."""
        if not self.images:
            yield placements
            return
        for inner in self._replace(images=self.images[1:]).all_images(placements):
            for moved in self.images[0]:
                yield np.where(inner < 0, -1, moved[inner])


def _keeping(options: Sequence[int] | Ints, group: list[Symmetry]) -> list[Symmetry]:
    member = np.zeros(len(group[0].placements), bool)
    member[options] = True
    return [each for each in group if member[each.placements[options]].all()]


class Pivots(NamedTuple):
    """Cells that must be covered, and that a search may start from. The best come first."""

    cells: Ints
    placements: Tiles

    def most_fixed(self, group: list[Symmetry], laid: list[int]) -> tuple[int, int]:
        """The open cell that most of these symmetries leave in place, and how many do."""
        cells = self.cells[~np.isin(self.cells, self.placements.cells[laid])]
        fixing = np.sum([each.cells[cells] == cells for each in group], axis=0)
        return (int(cells[fixing.argmax()]), int(fixing.max())) if len(cells) else (-1, 0)

    def over(self, cell: int) -> list[int]:
        return np.flatnonzero((self.placements.cells == cell).any(axis=1)).tolist()


class _Symmetric(NamedTuple):
    """A cube, the symmetries that keep its tiles, and the placements of the pieces not yet laid."""

    cube: Cube
    group: list[Symmetry]
    pieces: list[Ints]

    def split(self, branches: list[int], pivots: Pivots | None) -> Iterator[_Symmetric]:
        """On the piece that stands to have the fewest orbits; if there is none, on a cell."""
        cube, placed = self.cube, len(self.group[0].placements)
        pieces = sorted(self.pieces, key=lambda own: len(own) / len(_keeping(own, self.group)))
        options = pieces[0].tolist() if pieces else sorted(branches)
        group = _keeping([option for option in options if option < placed], self.group)
        if pivots and not pieces:
            cell, fixing = pivots.most_fixed(self.group, list(cube.laid))
            if fixing > len(group):
                options = pivots.over(cell)
                group = _keeping(options, self.group)
        for empty in (option for option in options if option >= placed):
            yield _Symmetric(cube._replace(laid=(*cube.laid, empty)), self.group[:1], [])
        seen = set[int]()
        for option in options:
            if option < placed and option not in seen:
                to_image = {int(each.placements[option]): each.placements for each in group[::-1]}
                seen.update(to_image)
                images = [to_image.pop(option), *to_image.values()]
                keeping = [each for each in group if each.placements[option] == option]
                yield _Symmetric(
                    Cube((*cube.laid, option), (*cube.images, images)), keeping, pieces[1:]
                )


def up_to_symmetry(
    walk: Walk, group: list[Symmetry], pieces: list[Ints], pivots: Pivots | None = None
) -> list[Cube]:
    """Cubes that, with their images, have each solution once.

    `group` has the identity first, and `pieces` the placements of each piece that is used exactly
    once. One such piece is laid in just one place of each orbit. Failing that, a cell is covered in
    just one way of each: the search's first cell, or a pivot that more symmetries leave in place,
    such as the middle of a cube. What symmetry is left is used again.
    """
    cubes, waiting = list[Cube](), deque([_Symmetric(Cube(), group, pieces)])
    while waiting:
        first = waiting.popleft()
        worthwhile = len(first.group) > 1 and len(cubes) + len(waiting) < _MOST_CUBES
        if not worthwhile or (branches := walk.branches(first.cube.laid)) is None:
            cubes.append(first.cube)
        elif branches:
            waiting.extend(first.split(branches, pivots))
    return cubes

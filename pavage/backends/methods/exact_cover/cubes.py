"""Cubes: parts of a search, each named by the options that it starts with."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from pavage.arrays import Ints
from pavage.backends.methods.exact_cover.walk import Walk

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


def _keeping(options: Sequence[int] | Ints, maps: list[Ints]) -> list[Ints]:
    member = np.zeros(len(maps[0]), bool)
    member[options] = True
    return [moved for moved in maps if member[moved[options]].all()]


class _Symmetric(NamedTuple):
    """A cube, the symmetries that keep its tiles, and the placements of the pieces not yet laid."""

    cube: Cube
    maps: list[Ints]
    pieces: list[Ints]

    def split(self, branches: list[int]) -> Iterator[_Symmetric]:
        """On the piece that stands to have the fewest orbits; if there is none, on the branches."""
        cube, placed = self.cube, len(self.maps[0])
        pieces = sorted(self.pieces, key=lambda own: len(own) / len(_keeping(own, self.maps)))
        options = pieces[0].tolist() if pieces else sorted(branches)
        for empty in (option for option in options if option >= placed):
            yield _Symmetric(cube._replace(laid=(*cube.laid, empty)), self.maps[:1], [])
        options = [option for option in options if option < placed]
        maps, seen = _keeping(options, self.maps), set[int]()
        for option in options:
            if option not in seen:
                to_image = {int(moved[option]): moved for moved in reversed(maps)}
                seen.update(to_image)
                images = [to_image.pop(option), *to_image.values()]
                keeping = [moved for moved in maps if moved[option] == option]
                yield _Symmetric(
                    Cube((*cube.laid, option), (*cube.images, images)), keeping, pieces[1:]
                )


def up_to_symmetry(walk: Walk, maps: list[Ints], pieces: list[Ints]) -> list[Cube]:
    """Cubes that, with their images, have each solution once.

    `maps` are the problem's symmetries, the identity first, and `pieces` the placements of each
    piece that is used exactly once. One such piece is laid in just one place of each orbit; failing
    that, the first cell is covered in just one way of each. What symmetry is left is used again.
    """
    cubes, waiting = list[Cube](), deque([_Symmetric(Cube(), maps, pieces)])
    while waiting:
        first = waiting.popleft()
        worthwhile = len(first.maps) > 1 and len(cubes) + len(waiting) < _MOST_CUBES
        if not worthwhile or (branches := walk.branches(first.cube.laid)) is None:
            cubes.append(first.cube)
        elif branches:
            waiting.extend(first.split(branches))
    return cubes

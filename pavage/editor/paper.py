"""The cells on which a user draws, as the page gets them: polygons from the renderer's mesh."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import ceil, floor, sqrt
from typing import Any

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.errors import BadInput
from pavage.render.mesh import mesh_of
from pavage.render.walls import OUTSIDE
from pavage.spec.frames import Cell, Frame, LatticeFrame
from pavage.spec.lattices import LATTICES, Lattice

Window = Sequence[float]  # left, top, right, bottom: the part of an endless lattice that is shown

_MOST_PLACES = 250_000  # of the array that holds a window
_LAYER_GAP = 0.8  # in cells
_WIDTH_TO_HEIGHT = 3  # that layers aim at when they stand in several rows
_DECIMALS = 3

# So that one mesh serves every grid. Only its axes and its polygon are read.
_SQUARES = replace(
    LATTICES["hexagonal"],
    name="square",
    axes=((1, 0), (0, 1)),
    polygons=(((0, 0), (1, 0), (1, 1), (0, 1)),),
    scale=1,
)


def _middles(lattice: Lattice, rows: Any, columns: Any) -> Any:
    mesh = mesh_of(lattice)
    return mesh.origins(rows, columns) + mesh.middles[columns % mesh.kinds]


def window_round(cells: Iterable[Cell], lattice: Lattice, margin: float) -> Window:
    middles = _middles(lattice, *lattice.places(list(cells)).T)
    return [*(middles.min(axis=0) - margin).tolist(), *(middles.max(axis=0) + margin).tolist()]


class Paper:
    """The page knows a cell by its number among those that are `shown`, in reading order."""

    def __init__(self, frame: Frame, shown: Bools | None = None) -> None:
        self.frame = frame
        self.shown = np.ones(frame.size, bool) if shown is None else shown
        self.indices = np.flatnonzero(self.shown)
        self.mesh = mesh_of(frame.lattice if isinstance(frame, LatticeFrame) else _SQUARES)
        self._corner = frame.corner if isinstance(frame, LatticeFrame) else (0, 0)
        rows, columns, self.layers = np.atleast_3d(self.shown).shape
        self._abreast = min(
            self.layers, ceil(sqrt(_WIDTH_TO_HEIGHT * self.layers * rows / columns))
        )
        self._layer_step = np.array([columns, rows]) + _LAYER_GAP
        places = np.nonzero(np.atleast_3d(self.shown))
        self.origins, self.kinds = self._origins(*places), places[1] % self.mesh.kinds

    @classmethod
    def in_window(cls, window: Window, lattice: Lattice) -> Paper:
        left, top, right, bottom = window
        across, slant, down = mesh_of(lattice).steps
        first_row, last_row = floor(top / down) - 1, ceil(bottom / down) + 1
        shifts = (first_row * slant, last_row * slant)
        first = (floor((left - max(shifts)) / across) - 1) * lattice.kinds
        end = (ceil((right - min(shifts)) / across) + 1) * lattice.kinds
        if (last_row - first_row) * (end - first) > _MOST_PLACES:
            raise BadInput("this is too large to draw here; change it in the text")
        middles = _middles(lattice, *np.mgrid[first_row : last_row + 1, first:end])
        shown = ((middles >= (left, top)) & (middles <= (right, bottom))).all(axis=-1)
        return cls(LatticeFrame(lattice, (first_row, first), shown), shown)

    def _origins(self, rows: Any, columns: Any, layers: Any) -> Any:
        below, beside = np.divmod(layers, self._abreast)
        in_layer = self.mesh.origins(rows + self._corner[0], columns + self._corner[1])
        return in_layer + np.stack([beside, below], axis=-1) * self._layer_step

    def cells(self) -> list[Cell]:
        return self.frame.cells(self.indices)

    def polygons(self) -> Any:
        return self.origins[:, None] + self.mesh.polygons[self.kinds]

    def borders(self, groups: Ints) -> list[list[float]]:
        """The sides between cells of different groups. A cell that is in none has OUTSIDE."""
        everywhere = np.full(self.frame.size, OUTSIDE)
        everywhere[self.shown] = groups
        found: list[list[float]] = []
        for layer, labels in enumerate(np.moveaxis(np.atleast_3d(everywhere), 2, 0)):
            side, row, period = np.nonzero(self.mesh.borders(labels, OUTSIDE))
            origins = self._origins(row, period * self.mesh.kinds, np.full(len(row), layer))
            found += (np.tile(origins, 2) + self.mesh.ends[side]).round(_DECIMALS).tolist()
        return found

    def bounds(self) -> list[float]:
        """Left, top, width and height."""
        corners = self.polygons().reshape(-1, 2)
        return [*corners.min(axis=0).tolist(), *np.ptp(corners, axis=0).tolist()]

    def for_page(self) -> dict[str, Any]:
        bounds = self.bounds()
        layers = np.arange(self.layers if len(self.frame.size) == 3 else 0)
        return {
            "bounds": bounds,
            "cells": self.frame.written(self.indices),
            "kinds": self.kinds.tolist(),
            "middles": (self.origins + self.mesh.middles[self.kinds]).round(_DECIMALS).tolist(),
            "polygons": (self.mesh.polygons - self.mesh.middles[:, None]).tolist(),
            "layerCorners": (self._origins(0 * layers, 0 * layers, layers) + bounds[:2]).tolist(),
        }

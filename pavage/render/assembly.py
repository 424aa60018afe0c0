"""The order in which a picture puts the tiles of a box together."""

from __future__ import annotations

import numpy as np

from pavage.arrays import Ints
from pavage.render.solids import NOTHING, TO_THE_EYE, sight_of

MOST_SINGLE_STEPS, MOST_LAYER_STEPS = 64, 12
MOST_STEPPED_TILES, MOST_STEPPED_CELLS = 1_000, 250_000  # a larger box is only shown whole

# What it costs to take a tile off.
_HIDDEN = 2.5  # times the square of the share of it that is out of sight
_COVERED = 0.5  # times the share of its top that other tiles lie on
_ONLY_SUPPORT = 0.6  # if another tile would be left in the air
_LOW = 0.7  # times how far it starts below the highest of those left, in heights of the box


def _resting(owner: Ints, tiles: int) -> Ints:
    """How many cubes of each tile lie on each other tile. The last column is for the floor."""
    below = np.pad(owner, ((0, 0), (0, 0), (1, 0)), constant_values=tiles)[..., :-1]
    meets = (owner >= 0) & (below >= 0) & (owner != below)
    resting = np.zeros((tiles, tiles + 1), int)
    np.add.at(resting, (owner[meets], below[meets]), 1)
    return resting


def _one_by_one(owner: Ints, tiles: int) -> list[int]:
    """It takes the box apart, each time by a high tile that is in full view and bears no other.

    Where tiles interlock there may be none, and then it takes the one that comes closest.
    """
    shown, tops, nearness, heights = [], [], [], []
    for tile in range(tiles):
        sight = sight_of(filled := owner == tile).ravel()
        shown.append((triangles := np.flatnonzero(sight >= 0), sight[triangles]))
        tops.append(np.count_nonzero(filled & np.diff(filled, append=False)))
        nearness.append((np.argwhere(filled) @ TO_THE_EYE).mean())
        heights.append(np.count_nonzero(filled.any(axis=(0, 1))))
    resting, starts = _resting(owner, tiles), lowest_layers(owner)
    about_level = min(heights) // 2  # tiles that start so few layers apart are in one course
    left, taken = sorted(range(tiles), key=nearness.__getitem__, reverse=True), []
    while left:
        front = np.full(len(sight), NOTHING)
        for triangles, codes in (shown[tile] for tile in left):
            front[triangles] = np.maximum(front[triangles], codes)
        hidden = np.array([np.mean(front[shown[tile][0]] != shown[tile][1]) for tile in left])
        borne = resting[left][:, left]
        has_one_support = np.count_nonzero(resting[left][:, [*left, tiles]], axis=1) == 1
        lower = (starts[left].max() - starts[left] - about_level).clip(0)
        costs = _HIDDEN * hidden**2 + _LOW * lower / owner.shape[2]
        costs += _COVERED * borne.sum(axis=0) / np.take(tops, left)
        costs += _ONLY_SUPPORT * borne[has_one_support].any(axis=0)
        taken.append(left.pop(int(costs.argmin())))  # of equals, the nearest
    return taken[::-1]


def lowest_layers(owner: Ints) -> Ints:
    """For each tile, from 0."""
    lowest = np.full(owner.max() + 1, owner.shape[2])
    np.minimum.at(lowest, owner[owner >= 0], np.nonzero(owner >= 0)[2])
    return lowest


def steps_of(owner: Ints) -> list[list[int]]:
    """The tiles that each step adds. `owner` has the tile on each cell of a box, or NOTHING."""
    tiles = int(owner.max()) + 1
    if tiles > MOST_STEPPED_TILES or owner.size > MOST_STEPPED_CELLS:
        return [list(range(tiles))]
    if tiles <= MOST_SINGLE_STEPS:
        return [[tile] for tile in _one_by_one(owner, tiles)]
    lowest = lowest_layers(owner)
    layers = np.unique(lowest)
    runs = np.array_split(layers, min(len(layers), MOST_LAYER_STEPS))
    return [np.flatnonzero(np.isin(lowest, run)).tolist() for run in runs]

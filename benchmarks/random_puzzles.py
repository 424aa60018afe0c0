"""Seeded 10×10 Norinori, Magnets and LITS, each with one solution, as the keys of their specs."""

from __future__ import annotations

from random import Random
from string import ascii_letters
from typing import Any

import pavage

SIDE = 10

Keys = dict[str, Any]


def _rules(example: str) -> Keys:
    keys = pavage.load(example).items()
    return {key: value for key, value in keys if key != "regions"} | {"shape": [SIDE, SIDE]}


def _generated(keys: Keys, clues: str, random: Random) -> Keys:
    (puzzle,) = pavage.generate(keys, clues=clues, seed=random.randrange(10**6))
    return dict(puzzle.spec)


def norinori(random: Random) -> Keys:
    return _generated(_rules("norinori"), "regions", random)


def lits(random: Random) -> Keys:
    return _generated(_rules("lits"), "regions", random)


def magnets(random: Random) -> Keys:
    """The slots are a random tiling by dominoes."""
    (slots,) = pavage.sample({"shape": [SIDE, SIDE]}, seed=random.randrange(10**6))
    rows = slots.solution.tiles.owner().reshape(SIDE, SIDE).tolist()
    regions = "\n".join("".join(ascii_letters[slot] for slot in row) for row in rows)
    return _generated(_rules("magnets") | {"regions": regions, "constraints": []}, "bounds", random)

"""Which places of the holes leave a tiling, as pictures."""

from __future__ import annotations

from collections.abc import Iterator

from pavage.render.scene import Scene
from pavage.render.theorem.blocks import Block
from pavage.render.theorem.lemmas import Proof


def map_blocks(proof: Proof) -> Iterator[Block]:
    """They follow the theorem in a written proof."""
    yield from ()


def map_scene(proof: Proof, bare: bool = False) -> Scene:
    """What `--picture` and `draw` show, with its title and key unless it is `bare`."""
    return Scene(1, 1)

"""What is printed on a puzzle's board, apart from the rules of its kind."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from pavage.errors import BadInput
from pavage.spec.outlines import SQUARES, Outline, orientations

LONGEST_SIDE = 300

Place = tuple[int, int]  # a row and a column, from 0
Wall = tuple[Place, Place]  # a cell, and the one to its right or below it
Counts = list[int | None]


@dataclass
class Givens:
    rows: int
    columns: int
    flags: str = ""  # letters that choose a variant of the rules
    holes: set[Place] = field(default_factory=set)
    walls: set[Wall] = field(default_factory=set)
    clues: dict[Place, str] = field(default_factory=dict)  # in the words of the key `clues`
    # For `covered` or a mark: how many such cells each column has, and then each row.
    line_counts: dict[str, Counts] = field(default_factory=dict)
    region_counts: Counts = field(default_factory=list)  # of covered cells
    bank: list[Outline] = field(default_factory=list)  # a piece for each copy
    number: int = 1  # of stars in a line, or of cells in a block

    def __post_init__(self) -> None:
        if not all(1 <= side <= LONGEST_SIDE for side in (self.rows, self.columns)):
            raise BadInput(
                f"the board is {self.rows}x{self.columns}, but each side in an address or a game "
                f"ID must be from 1 to {LONGEST_SIDE}"
            )

    @cached_property
    def places(self) -> list[Place]:
        """In reading order."""
        return [(row, column) for row in range(self.rows) for column in range(self.columns)]

    def pairs(self, down: int, across: int) -> list[Wall]:
        """Each cell with the one that lies so far from it."""
        return [
            ((row, column), (row + down, column + across))
            for row in range(self.rows - down)
            for column in range(self.columns - across)
        ]

    def regions(self) -> list[list[Place]]:
        """The parts that walls and holes cut the board into, in the order of their first cells."""
        unseen, regions = set(self.places) - self.holes, []
        for first in self.places:
            if first not in unseen:
                continue
            unseen.remove(first)
            region = [first]
            for place in region:  # which grows meanwhile
                for other in neighbours(place):
                    if other in unseen and (min(place, other), max(place, other)) not in self.walls:
                        unseen.remove(other)
                        region.append(other)
            regions.append(region)
        return regions

    def loose_walls(self) -> list[Wall]:
        """Those with one region on both sides."""
        region_of = {place: at for at, region in enumerate(self.regions()) for place in region}
        return sorted(
            (one, other)
            for one, other in self.walls
            if one in region_of and region_of[one] == region_of.get(other)
        )

    def tiles_on(self, place: Place, pieces: Iterable[Outline]) -> Iterator[tuple[Place, ...]]:
        """Every way to lay one of these pieces so that it covers a cell."""
        for outline in (turned for piece in pieces for turned in turns_of(piece)):
            for row, column in outline:
                tile = tuple((r - row + place[0], c - column + place[1]) for r, c in outline)
                if all(map(self.is_free, tile)):
                    yield tile

    def tiles_across(self, wall: Wall, pieces: Iterable[Outline]) -> set[tuple[Place, ...]]:
        return {tile for tile in self.tiles_on(wall[0], pieces) if wall[1] in tile}

    def is_free(self, place: Place) -> bool:
        row, column = place
        return 0 <= row < self.rows and 0 <= column < self.columns and place not in self.holes


def neighbours(place: Place) -> list[Place]:
    """Above, below, left and right, whether or not the board has them."""
    row, column = place
    return [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]


def turns_of(outline: Outline) -> tuple[Outline, ...]:
    return orientations(outline, True, True, SQUARES)


def least_turn(outline: Outline) -> Outline:
    """The same for all the ways in which a piece can lie."""
    return min(turns_of(outline))

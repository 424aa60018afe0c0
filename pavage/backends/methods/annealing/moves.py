"""Moves of the tiles. A move has a state's rows, and a column for each cell that it changes."""

from __future__ import annotations

from pavage.arrays import Ints
from pavage.backends.methods.annealing.dice import next_word, roll
from pavage.backends.methods.annealing.landscape import SIDES
from pavage.backends.methods.annealing.walker import CELL, EMPTY, HALF, TILE
from pavage.jit import helper

LONGEST = 24  # cells that one move changes: enough to go round a small hole
_BLOCK = 4  # cells of the commonest ring, which is 2×2
_LONG_REACH_ODDS = 16  # one swing in so many may go further, since most of those fail
_REACH_BIT, _HOMING_BIT, _EXIT_BIT = 20, 61, 62  # where each die lies in a random word


@helper
def _change(move: Ints, at: int, cell: int, half: int, tile: int) -> None:
    move[CELL, at], move[HALF, at], move[TILE, at] = cell, half, tile


@helper
def swing(exits: Ints, ends: Ints, state: Ints, move: Ints, start: int, random: int) -> int:
    """A chain of dominoes swings round, each onto the next, to close a ring or fill an empty cell.

    Most rings are 2×2 blocks. Longer ones go round holes and seams. Returns the move's size.
    """
    tail, size = start, 0
    reach = LONGEST if roll(random, _REACH_BIT, _LONG_REACH_ODDS) == 0 else _BLOCK
    while size < reach:
        pivot, random = state[CELL, state[HALF, tail] ^ 1], next_word(random)
        to = exits[pivot, roll(random, _EXIT_BIT, SIDES)]
        heads_home = size > 0 and (reach == _BLOCK or roll(random, _HOMING_BIT, 2) == 1)
        for side in range(SIDES if heads_home else 0):
            way = exits[pivot, side]
            to = way if way >= 0 and ends[way, 0] + ends[way, 1] - pivot == start else to
        if to < 0 or to == state[TILE, pivot]:
            return 0
        ahead = ends[to, 0] + ends[to, 1] - pivot
        for at in range(size):
            if move[CELL, at] == ahead:
                return 0
        _change(move, size, pivot, state[HALF, pivot], to)
        _change(move, size + 1, ahead, state[HALF, tail], to)
        size, tail = size + 2, ahead
        if ahead == start:
            return size
        if state[HALF, ahead] < 0:
            _change(move, size, start, EMPTY, EMPTY)
            return size + 1
    return 0


@helper
def relay(state: Ints, move: Ints, size: int) -> None:
    """Makes a move's changes to the tiles, and turns the move into its own undoing."""
    for at in range(size):
        cell = move[CELL, at]
        state[HALF, cell], move[HALF, at] = move[HALF, at], state[HALF, cell]
        state[TILE, cell], move[TILE, at] = move[TILE, at], state[TILE, cell]
        if state[HALF, cell] >= 0:
            state[CELL, state[HALF, cell]] = cell

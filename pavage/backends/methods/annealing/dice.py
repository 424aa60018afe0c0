"""Random numbers for the walk: one 64-bit word at a time, cut into the draws that a move needs.

The generator is linear congruential, so its low bits are poor. Only the top 40 are drawn from.
"""

from __future__ import annotations

from pavage.jit import helper

NOISE_LEVELS = 1 << 10

_MULTIPLIER, _INCREMENT = 6364136223846793005, 1442695040888963407  # Knuth's, from MMIX
_DRAW_BITS = 20
_DRAW_MASK = (1 << _DRAW_BITS) - 1
_UPPER, _NOISE, _LOWER = 44, 34, 24  # the bits at which the draws start


@helper
def next_word(word: int) -> int:
    return word * _MULTIPLIER + _INCREMENT


@helper
def scrambled(word: int) -> int:
    """A word that the generator itself does not come to next."""
    return next_word(word) * _MULTIPLIER


@helper
def upper_draw(word: int) -> int:
    return word >> _UPPER & _DRAW_MASK


@helper
def lower_draw(word: int) -> int:
    return word >> _LOWER & _DRAW_MASK


@helper
def noise_level(word: int) -> int:
    """It shares bits with the lower draw, so a word gives one or the other."""
    return word >> _NOISE & NOISE_LEVELS - 1


@helper
def one_of(count: int, draw: int) -> int:
    """A number below `count`, without a division."""
    return draw * count >> _DRAW_BITS


@helper
def roll(dice: int, first_bit: int, faces: int) -> int:
    """One small die out of some random bits. `faces` is a power of two."""
    return dice >> first_bit & faces - 1

"""The short label that stands for each piece on its tiles. It never suggests another piece."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import count, product
from string import ascii_lowercase, ascii_uppercase

from pavage.spec.piece_names import DRAWINGS
from pavage.spec.pieces import Piece

_MIRRORED, _PRIME = "-mirrored", "'"
_SHORT = re.compile(r"[^\W_]{1,2}'?")  # a name that is its own label
_LETTER_FIRST = re.compile(r"([^\W\d_])[-_ ].+")  # F-pentomino
_MARK_LAST = re.compile(r".+[-_ ]([^\W\d_]|[0-9]{1,4})")  # hexomino-7, piece B
_SIZE = re.compile(r"\d+(x\d+){1,2}")
_USUAL_LETTERS = {name[0] for name in DRAWINGS if _LETTER_FIRST.fullmatch(name)}


def _is_narrow(text: str) -> bool:
    """Whether each character takes one column of a terminal."""
    return all(unicodedata.east_asian_width(letter) not in "WF" for letter in text)


def _own(piece: Piece) -> str:
    """The letter or number in its name, if there is one."""
    if _SHORT.fullmatch(piece.name):
        return piece.name
    found = _LETTER_FIRST.fullmatch(piece.name) or _MARK_LAST.fullmatch(piece.name)
    return found[1] if found else ""


def _with_area(piece: Piece) -> str:
    """L3 and L4 for two Ls, and 6.7 for the seventh of those with six cells."""
    own = _own(piece)
    return own and (f"{piece.area}.{own}" if own.isdigit() else f"{own}{piece.area}")


def _start_of_word(piece: Piece, letters: int) -> str:
    is_word = not (_own(piece).isdigit() or _SIZE.fullmatch(piece.name))
    return "".join(filter(str.isalnum, piece.name))[:letters].capitalize() * is_word


def _wishes(pieces: Sequence[Piece]) -> list[Callable[[Piece], str]]:
    """Ways to label a piece, with the best first. Each gives "" where it does not apply."""
    is_among_letters = any(_LETTER_FIRST.fullmatch(piece.name) for piece in pieces)
    sizes = [piece.name.partition("x")[0] for piece in pieces if _SIZE.fullmatch(piece.name)]
    sizes_start_apart = len(set(sizes)) == len(sizes)

    def initial(piece: Piece) -> str:
        if _SIZE.fullmatch(piece.name):
            return piece.name.partition("x")[0] * sizes_start_apart
        letter = "" if _own(piece) else _start_of_word(piece, 1)
        return "" if is_among_letters and letter in _USUAL_LETTERS else letter

    return [
        lambda piece: piece.name * bool(_SHORT.fullmatch(piece.name)),
        _own,
        _with_area,
        initial,
        lambda piece: _start_of_word(piece, 2),
    ]


def _spare(start: str) -> Iterator[str]:
    """A, B, ... AA, AB, ...; or after the start L: La, Lb, ..."""
    alphabet = ascii_lowercase if start else ascii_uppercase
    return (start + "".join(end) for length in count(1) for end in product(alphabet, repeat=length))


def _labels(pieces: Sequence[Piece]) -> list[str]:
    """A label that two pieces wish for is given to neither."""
    labels: dict[int, str] = {}
    spoken_for: set[str] = set()
    for wish in _wishes(pieces):
        wished = {
            at: label
            for at, piece in enumerate(pieces)
            if at not in labels and (label := wish(piece)) and _is_narrow(label)
        }
        wishers = Counter(wished.values())
        free = {label for label, times in wishers.items() if times == 1} - spoken_for
        labels |= {at: label for at, label in wished.items() if label in free}
        spoken_for.update(wishers)
    spoken_for.update(text.upper() for piece in pieces for text in (piece.name[0], _own(piece)))
    if any(_LETTER_FIRST.fullmatch(piece.name) for piece in pieces):
        spoken_for |= _USUAL_LETTERS
    spares: dict[str, Iterator[str]] = {}
    for at, piece in enumerate(pieces):
        if at not in labels:
            start = _own(piece) * _is_narrow(_own(piece))
            spare = spares.setdefault(start, _spare(start))
            labels[at] = next(label for label in spare if label not in spoken_for)
            spoken_for.add(labels[at])
    return [labels[at] for at in range(len(pieces))]


@lru_cache(maxsize=64)  # a batch asks this of every job
def piece_letters(pieces: tuple[Piece, ...]) -> tuple[str, ...]:
    """They all differ. A mirror image has the label of its other hand, and a prime."""
    stems = [piece.name.removesuffix(_MIRRORED) or piece.name for piece in pieces]
    hands = {stem: piece._replace(name=stem) for stem, piece in zip(stems, pieces, strict=True)}
    labels = dict(zip(hands, _labels(list(hands.values())), strict=True))
    letters, taken = [], set(labels.values())
    for stem, piece in zip(stems, pieces, strict=True):
        letter = labels[stem]
        while stem != piece.name and letter in taken:
            letter += _PRIME
        letters.append(letter)
        taken.add(letter)
    return tuple(letters)


def is_plain(piece: Piece, letter: str) -> bool:
    """Whether its name shows its label, so that no key needs to."""
    return letter == _own(piece) or piece.name.upper().startswith(letter.upper())

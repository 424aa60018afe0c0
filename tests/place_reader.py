"""Reads a theorem about holes anywhere from its English, and tiles boards by brute force.

It shares no code with the package. A sentence that it cannot read fails the test.
"""

from __future__ import annotations

import re
from functools import cache
from itertools import chain, permutations, product
from math import prod

PRIME, MINUS = "\N{PRIME}", "\N{MINUS SIGN}"
_TERM = r"(?:the whole (?:area|volume)|\b(?:[mnk]{2,3}|[a-z]2?(?: [-+] [a-z]2?)*)\b)"
_TERMS = rf"{_TERM}(?:, {_TERM})*(?: and {_TERM})?"
_NUMBERS = r"\d+(?:(?:, | or | to )\d+(?![\d×]| divides| does))*"
_SIZES = r"\d+(?:×\d+)+(?:(?:, | or )\d+(?:×\d+)+)*"
_CELL = r"\[[^\]]*\]"
_PAIR = rf"\{{{_CELL}, {_CELL}\}}"
_SLAB = r"(?:row|column|layer) (?:\d+|[mnk](?: [-+] \d+)?)"
_SPOT = rf"(?:{_PAIR}|at {_CELL}|in {_SLAB}(?: of {_SLAB})?)"
_SPOTS = rf"{_SPOT}(?:(?:, | or ){_SPOT})*"
_AXES = ("row", "column", "layer")


def has_tiling(size, holes, piece, glued=()) -> bool:
    """The piece may be turned and mirrored."""
    cells = sorted(product(*(range(1, side + 1) for side in size)), key=lambda c: c[::-1])
    bit = {cell: 1 << at for at, cell in enumerate(c for c in cells if c not in holes)}
    tiles: dict[int, set[int]] = {each: set() for each in bit.values()}
    for axes, signs, origin in product(
        permutations(range(len(size))), product((1, -1), repeat=len(size)), bit
    ):
        moved = [[o + s * c[a] for o, s, a in zip(origin, signs, axes, strict=True)] for c in piece]
        tile = {
            tuple((at - 1) % size[a] + 1 if a in glued else at for a, at in enumerate(cell))
            for cell in moved
        }
        if len(tile) == len(piece) and tile <= bit.keys():
            mask = sum(map(bit.get, tile))
            tiles[mask & -mask].add(mask)

    @cache
    def fills(free: int) -> bool:
        return not free or any(t & free == t and fills(free ^ t) for t in tiles[free & -free])

    return len(bit) % len(piece) == 0 and fills(sum(bit.values()))


def _numbers(text: str) -> set[int]:
    runs = re.findall(r"(\d+)(?: to (\d+))?", text)
    return {at for first, last in runs for at in range(int(first), int(last or first) + 1)}


class Board:
    """It says whether a condition holds of it."""

    def __init__(self, letters, size, holes) -> None:
        self.size, self.holes = tuple(size), sorted(holes, key=lambda cell: cell[-1])
        self.names = dict(letters)
        for suffix, cell in zip(("", "2"), self.holes, strict=False):
            self.names |= {name + suffix: at for name, at in zip("rcl", cell, strict=False)}

    def value(self, term: str) -> int:
        if term.startswith("the whole"):
            return prod(self.size)
        return eval("*".join(term) if term.isalpha() else term, {}, self.names)

    def values(self, terms: str) -> list[int]:
        return [self.value(term) for term in re.split(", | and | nor | ≡ | = ", terms)]

    def _images(self, note: str):
        axes = tuple(range(len(self.size)))
        orders = permutations(axes) if "rotations" in note else [axes]
        for order, flips in product(orders, product((0, 1), repeat=len(axes))):
            is_turn = (sum(flips) + sum(a > b for i, a in enumerate(order) for b in order[i:])) % 2
            if ("reflections" in note or "reversing" in note or not is_turn) and (
                "up to" in note or not any(flips)
            ):
                pairs = list(zip(order, flips, strict=True))
                yield [
                    [self.size[a] + 1 - h[a] if f else h[a] for a, f in pairs] for h in self.holes
                ]

    def _is_at(self, spots: str, note: str, modulus: int = 10**9) -> bool:
        for spot, holes in product(re.findall(_SPOT, spots), self._images(note)):
            cells = [cell[1:-1].split(", ") for cell in re.findall(_CELL, spot)]
            named = dict(slab.split(" ", 1) for slab in re.findall(_SLAB, spot))
            cells = cells or [[named.get(name, "*") for name in _AXES[: len(self.size)]]]
            for chosen in permutations(holes, len(cells)):
                pairs = zip(chain(*cells), chain(*chosen), strict=True)
                if all(said == "*" or (self.value(said) - at) % modulus == 0 for said, at in pairs):
                    return True
        return False

    def _atoms(self, note: str):
        """Each kind of simple condition, and whether it holds."""
        values, holes = self.values, self.holes

        def residues(terms, modulus):
            return {value % int(modulus) for value in values(terms)}

        def is_clear(count, slabs):
            axes = [axis for axis, name in enumerate(_AXES) if name in slabs]
            return all(
                min(h[a], self.size[a] + 1 - h[a]) > int(count or 1) for h in holes for a in axes
            )

        def share_corner(reach):
            corners = product(*((1, side) for side in self.size))
            far = (
                max(abs(a - b) for h in holes for a, b in zip(h, c, strict=True)) for c in corners
            )
            return min(far) <= int(reach)

        sizes = "×".join(map(str, self.size))
        return {
            rf"the holes? (?:is|are) ({_SPOTS}) modulo (\d+)": lambda s, p: self._is_at(
                s, "", int(p)
            ),
            rf"(?:the hole is not|no hole is|the holes are not) ({_SPOTS})": (
                lambda spots: not self._is_at(spots, note)
            ),
            rf"(?:the hole is|a hole is|the holes are) ({_SPOTS})": lambda s: self._is_at(s, note),
            r"no hole is in the first or last (\d+ )?((?:(?:row|column|layer)s?(?: or )?)+)": (
                is_clear
            ),
            r"the holes differ by at least (\d+) in some coordinate": (
                lambda least: max(abs(a - b) for a, b in zip(*holes, strict=True)) >= int(least)
            ),
            r"the holes are not both within (\d+) of one corner cell in each coordinate": (
                lambda reach: not share_corner(reach)
            ),
            r"the two cells have (different|the same) colours? on a chessboard": (
                lambda word: sum(map(sum, holes)) % 2 == (word == "different")
            ),
            rf"the size is (not )?({_SIZES})": (
                lambda no, named: (sizes in re.split(", | or ", named)) != bool(no)
            ),
            r"not both (\w) = (\d+) and (\w) = (\d+)": (
                lambda a, x, b, y: values(f"{a}, {b}") != [int(x), int(y)]
            ),
            rf"(\d+) divides neither ({_TERM} nor {_TERM})": lambda p, t: 0 not in residues(t, p),
            rf"(\d+) divides none of ({_TERM}(?:, {_TERM})* and {_TERM})": (
                lambda p, t: 0 not in residues(t, p)
            ),
            rf"(\d+) does not divide ({_TERM})": lambda p, t: 0 not in residues(t, p),
            rf"(\d+) divides ({_TERM})": lambda p, t: residues(t, p) == {0},
            rf"(?:neither|none of) (\w nor \w|{_TERMS}) is ({_NUMBERS})": (
                lambda t, n: _numbers(n).isdisjoint(values(t))
            ),
            rf"({_TERM}(?:(?:, | ≡ ){_TERM})*) ([≡≢]) ({_NUMBERS}) \(mod (\d+)\)": (
                lambda t, sign, n, p: all(
                    (r in _numbers(n)) == (sign == "≡") for r in residues(t, p)
                )
            ),
            rf"({_TERM}(?:(?:, | = ){_TERM})*) ([=≠≥≤]) (\d+)": (
                lambda t, sign, n: all(_compares(value, sign, int(n)) for value in values(t))
            ),
            rf"({_TERM}) ([=≠<>]) ({_TERM})": lambda a, s, b: _compares(
                self.value(a), s, self.value(b)
            ),
            rf"({_TERM}) is (not )?({_NUMBERS})": (
                lambda t, no, n: (self.value(t) in _numbers(n)) != bool(no)
            ),
            rf"({_TERM}) is (odd|even)": lambda t, word: residues(t, 2) == {word == "odd"},
            rf"({_TERMS}) are each ({_NUMBERS})": lambda t, n: _numbers(n).issuperset(values(t)),
            rf"({_TERMS}) are (odd|even)": lambda t, word: residues(t, 2) == {word == "odd"},
        }

    def meets(self, text: str) -> bool:
        note = re.search(r" \((up to|\*)[^)]*\)|$", text)[0]
        text = text.replace(note, "")
        for pattern, holds in self._atoms(note).items():
            text = re.sub(pattern, lambda found, holds=holds: "FT"[holds(*found.groups())], text)
        text = re.sub(r"\((.) or (.)\)", lambda found: max(found.groups()), text)
        assert re.fullmatch(r"([TF,; ]|and|or|either)*", text), text
        common, _, alternatives = text.partition("either")
        return "F" not in common and any("F" not in each for each in alternatives.split("or"))


def _compares(a: int, sign: str, b: int) -> bool:
    return {"=": a == b, "≠": a != b, "≥": a >= b, "≤": a <= b, "<": a < b, ">": a > b}[sign]


def _claims(sentence: str, board: Board, is_open: bool):
    """What one case says of a board: that it has a tiling, that it has none, or nothing."""
    found = re.fullmatch(
        r"(?:[Ii]f (.*?), |)(?:(?:it|[Tt]he \S+×\S+ .*? without \w+ cells?) has (none|no|one|a)\b"
        r"(.*)|no cell is left, so it has the empty tiling)[.;]",
        sentence,
    )
    assert found, sentence
    domain, verdict, rest = found.groups()
    if domain and not board.meets(domain):
        return
    first, _, second = (rest or "").partition(". ")
    link = re.search(" (if and only if|only if|if) (.*)", first)
    meets = board.meets(link[2]) if link else True
    if not link:
        yield from [] if is_open and "left open" in first else [verdict not in ("none", "no")]
    elif link[1] == "if and only if" or meets == (link[1] == "if"):
        yield meets
    elif second.startswith("That is enough, except") and not is_open:
        yield True
    if further := re.fullmatch("(That is enough|It has one) if (.*)", second):
        yield from [True] * (board.meets(further[2]) and (meets or further[1] == "It has one"))


def verdicts_in(theorem: str, letters: str, size, holes, is_open: bool = False) -> set[bool]:
    """All that the theorem says of one board. `letters` has each side's letter, or a dash."""
    text = theorem.replace(PRIME, "2").replace(MINUS, "-")
    if listed := re.search(r"one of these holds:((?:\n  - .*)+)", text):
        either = " or ".join(listed[1].split("\n  - ")[1:])
        text = text.replace(listed[0], f"either {either}")
    lines = [line.removeprefix("  - ") for line in text.split("\n")]
    cases = [line for line in lines if re.match(r"[Ii]f |The \S+×", line)]
    orders = permutations(range(len(size))) if "The same holds" in text else [range(len(size))]
    found = set()
    for order in map(list, orders):
        if [letters[axis] == "-" for axis in order] == [each == "-" for each in letters]:
            sides, *cells = ([each[axis] for axis in order] for each in (size, *holes))
            board = Board(reversed(list(zip(letters, sides, strict=True))), sides, cells)
            found |= {said for case in cases for said in _claims(case, board, is_open)}
    return found

"""The pieces and sets of pieces that have names, on every grid."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.errors import BadInput
from pavage.spec.outlines import SQUARES, Space, mask_of, orientations
from pavage.spec.values import shown, suggestion, word

if TYPE_CHECKING:
    from pavage.spec.lattices import Lattice

Named = tuple[str, Bools]

ONE_SIDED, _MIRRORED = "one-sided-", "-mirrored"
ALL_THAT_FIT = ("rectangles", "squares")  # the sets that depend on the board

# Results refer to these by name, so the kernel has the same table. Other pieces are saved as
# pictures. Rows are parted by `/` and layers by `|`.
DRAWINGS = {
    "monomino": "#",
    "domino": "##",
    "I-tromino": "###",
    "L-tromino": "#./##",
    "I-tetromino": "####",
    "O-tetromino": "##/##",
    "T-tetromino": "###/.#.",
    "L-tetromino": "#./#./##",
    "S-tetromino": ".##/##.",
    "J-tetromino": ".#/.#/##",
    "Z-tetromino": "##./.##",
    "F-pentomino": ".##/##./.#.",
    "I-pentomino": "#####",
    "L-pentomino": "#./#./#./##",
    "N-pentomino": ".#/.#/##/#.",
    "P-pentomino": "##/##/#.",
    "T-pentomino": "###/.#./.#.",
    "U-pentomino": "#.#/###",
    "V-pentomino": "#../#../###",
    "W-pentomino": "#../##./.##",
    "X-pentomino": ".#./###/.#.",
    "Y-pentomino": ".#/##/.#/.#",
    "Z-pentomino": "##./.#./.##",
    "A-tetracube": "##/#.|.#/..",
    "B-tetracube": "##/#.|../#.",
    "P-tetracube": "##/#.|#./..",
}
_TETROMINOES = [f"{letter}-tetromino" for letter in "IOTLS"]
_PENTOMINOES = [f"{letter}-pentomino" for letter in "FILNPTUVWXYZ"]
_SOLID_TETRACUBES = [f"{letter}-tetracube" for letter in "ABP"]
SOMA = ["L-tromino", "L-tetromino", "T-tetromino", "S-tetromino", *_SOLID_TETRACUBES]
# The sets whose members have letters, by area. In other sets they have numbers.
_LETTERED = {
    ("omino", 3): ["I-tromino", "L-tromino"],
    ("omino", 4): _TETROMINOES,
    ("omino", 5): _PENTOMINOES,
    ("cube", 4): _SOLID_TETRACUBES,
}
_MIRROR_NAMES = {"L-tetromino": "J-tetromino", "S-tetromino": "Z-tetromino"}
_ALIASES = {
    "straight-tromino": "I-tromino",
    "V-tromino": "L-tromino",
    "square-tetromino": "O-tetromino",
    "skew-tetromino": "S-tetromino",
}
_TO_NINE = ("mono", "di", "tri", "tetra", "penta", "hexa", "hepta", "octa", "nona")
_PREFIXES = (
    *_TO_NINE,
    "deca",
    "undeca",
    "dodeca",
    *(f"{few}deca" for few in _TO_NINE[2:]),
    "icosa",
)
_AREAS = {prefix: area for area, prefix in enumerate(_PREFIXES, 1)} | {"ennea": 9, "hendeca": 11}
_FIRST_SET = 3  # smaller areas have one polyform each
_MEMBER = re.compile(r"(.+?)(?:_(\d{1,9}))?(_mirrored)?")


class Meant(NamedTuple):
    """What an entry of `pieces` stands for. A drawing has "" for its name."""

    pieces: list[Named]
    marks: str = ""  # in reading order
    is_set: bool = False
    is_one_sided: bool = False


def drawn(name: str) -> Bools:
    layers = [layer.split("/") for layer in DRAWINGS[name].split("|")]
    marks = [[[mark == "#" for mark in row] for row in rows] for rows in layers]
    return np.moveaxis(np.array(marks), 0, 2)


def is_mirrored(name: str) -> bool:
    """Whether only a one-sided set has a member of this name."""
    return name.endswith(_MIRRORED) or name in _MIRROR_NAMES.values()


class Catalogue(NamedTuple):
    """The names of one grid's pieces. Squares have a second catalogue, of solids."""

    ending: str  # of its polyforms' names
    largest: int  # the area of the largest set
    largest_swept: int  # and of the largest whose members fit in one study, and have numbers
    lattice: Lattice | None = None
    dimensions: int = 2

    @property
    def space(self) -> Space:
        return self.lattice or SQUARES

    def singles(self) -> dict[str, str]:
        """The names of single pieces that are not numbered, each with its usual spelling."""
        if self.lattice:
            return {name: name for name in self.lattice.pieces}
        return {name: name for name in DRAWINGS} | _ALIASES

    def single(self, name: str) -> Named:
        if self.lattice:
            return name, mask_of(
                self.lattice.outline(self.lattice.places(self.lattice.pieces[name]))
            )
        return name, drawn(name)

    def stem(self, prefix: str) -> str:
        """Such as `pentahex`, or before a vowel `pentiamond`."""
        vowels_meet = {prefix[-1], self.ending[0]} <= set("aeiou")
        return (prefix[:-1] if vowels_meet else prefix) + self.ending

    def plural(self, prefix: str) -> str:
        return self.stem(prefix) + ("es" if self.ending[-1] in "ox" else "s")

    def set_name(self, area: int) -> str:
        return self.plural(_PREFIXES[area - 1])

    def set_names(self) -> list[str]:
        names = list(map(self.set_name, range(_FIRST_SET, self.largest + 1)))
        return names + [ONE_SIDED + name for name in names]

    def area_named(self, stem: str) -> int | None:
        """From a `word` such as `heptiamond` or `7_iamond`."""
        if digits := re.fullmatch(rf"([1-9]\d{{0,8}})_?{self.ending}", stem):
            return int(digits[1])
        return next((area for prefix, area in _AREAS.items() if self.stem(prefix) == stem), None)

    def places(self, mask: Bools) -> Ints:
        return np.argwhere(np.atleast_3d(mask))[:, : self.dimensions]

    def _check_area(self, area: int, largest: int, what: str) -> None:
        if area > largest:
            raise BadInput(
                f"there are too many {self.plural('poly')} of {area:,} cells; the limit for "
                f"{what} is {largest}, but you can draw any piece"
            )

    def _of_area(self, area: int, one_sided: bool, hole_free: bool) -> Sequence[Named]:
        """For cubes, only those that are not flat."""
        from pavage.spec.numbered import Numbered

        if lettered := _LETTERED.get((self.ending, area)):
            pieces = list(map(self.single, lettered))
        else:
            stem = self.stem(_PREFIXES[area - 1])
            numbered = Numbered(self, stem, area, one_sided, hole_free)
            if self is CUBES or numbered.shapes > 1:
                return numbered
            singles = map(self.single, self.singles().values())
            alike = (name for name, mask in singles if mask.sum() == area)
            pieces = [(next(alike, stem), numbered[0][1])]
        hands = (hand for one in pieces for hand in (one, one_sided and self.other_hand(*one)))
        return [hand for hand in hands if hand]

    def other_hand(self, name: str, mask: Bools) -> Named | None:
        """The mirror image of a flat piece, unless a turn in the plane gives that too."""
        places, space = self.places(mask), self.space
        mirrored = space.outline(space.images(places, False, True)[1])
        if mirrored in orientations(space.outline(places), True, False, space):
            return None
        return _MIRROR_NAMES.get(name, name + _MIRRORED), mask_of(mirrored)

    def members(self, areas: range, one_sided: bool, hole_free: bool) -> list[Sequence[Named]]:
        """The polyforms of these areas, in runs whose members are made only when asked for.

        Flat polyforms are the same when turned over, and solids only when rotated.
        """
        self._check_area(areas[-1], self.largest_swept, "a sweep")
        if self is not CUBES:
            return [self._of_area(area, one_sided, hole_free) for area in areas]
        # A solid cannot be turned over, so it has both hands. A flat one encloses nothing.
        flat = OMINOES.members(areas, False, False)
        solid = (self._of_area(area, False, hole_free) for area in areas)
        return [run for runs in zip(flat, solid, strict=True) for run in runs]

    def polyforms(self, areas: range, one_sided: bool = False, hole_free: bool = False) -> Meant:
        self._check_area(areas[-1], self.largest, "a set")
        pieces = [piece for run in self.members(areas, one_sided, hole_free) for piece in run]
        return Meant(pieces, is_set=True, is_one_sided=one_sided)

    def _member(self, area: int, number: int | None) -> Named:
        self._check_area(area, self.largest_swept, "numbered pieces")
        pieces = self._of_area(area, False, False) or OMINOES._of_area(area, False, False)
        if len(pieces) == 1 and number is None:
            return pieces[0]
        if number and number <= len(pieces) and pieces[number - 1][0].endswith(f"-{number}"):
            return pieces[number - 1]
        first, last = pieces[0][0], pieces[-1][0]
        one = f"a member from `{first}` to `{last}`" if first != last else f"`{first}`"
        has_set = len(pieces) > 1 and area <= self.largest
        whole_set = f"`{self.set_name(area)}` for the set, or " * has_set
        raise BadInput(f"there is no such piece; write {whole_set}{one}")

    def set_named(self, typed: str) -> tuple[int, bool] | None:
        """The area of the polyforms that go by this name, and whether they are one-sided."""
        name = word(typed).removeprefix(word(ONE_SIDED))
        one_sided = name != word(typed)
        for singular in {name.removesuffix("es"), name.removesuffix("s")} - {name}:
            if (area := self.area_named(singular)) and (area >= _FIRST_SET or one_sided):
                return area, one_sided
        return None

    def look_up(self, typed: str, hole_free: bool = False) -> Meant | None:
        """The piece or set with this name. One piece may be in the plural, as in `L-trominoes`."""
        if named := self.set_named(typed):
            area, one_sided = named
            return self.polyforms(range(area, area + 1), one_sided, hole_free)
        name = word(typed)
        if name == "soma" and self is CUBES:
            return Meant(list(map(self.single, SOMA)), is_set=True)
        for spelling in (name, name.removesuffix("es"), name.removesuffix("s")):
            if piece := self._one_piece(spelling):
                return Meant([piece])
        return None

    def _one_piece(self, name: str) -> Named | None:
        if not (parts := _MEMBER.fullmatch(name)):
            return None
        stem, number, is_mirrored = parts.groups()
        singles = {word(known): usual for known, usual in self.singles().items()}
        if stem in singles and number is None:
            piece = self.single(singles[stem])
        elif area := self.area_named(stem):
            piece = self._member(area, int(number) if number else None)
        else:
            return None
        if not is_mirrored:
            return piece
        is_flat = np.atleast_3d(piece[1]).shape[2] == 1
        if is_flat and (mirrored := self.other_hand(*piece)):
            return mirrored
        why = "is its own mirror image" if is_flat else "is a solid, and each hand has its own name"
        raise BadInput(f"`{piece[0]}` {why}; leave out `{_MIRRORED}`")


OMINOES, CUBES = Catalogue("omino", 12, 15), Catalogue("cube", 8, 11, dimensions=3)


def catalogue_of(lattice: Lattice | None, dimensions: int = 2) -> Catalogue:
    if lattice:
        return Catalogue(lattice.polyform, lattice.largest_polyform, lattice.largest_swept, lattice)
    return OMINOES if dimensions == 2 else CUBES


def every_catalogue() -> Iterator[Catalogue]:
    yield from (OMINOES, CUBES)
    from pavage.spec.lattices import LATTICES

    yield from map(catalogue_of, LATTICES.values())


def known_names(catalogues: Iterable[Catalogue]) -> list[str]:
    """All but the numbered members of sets."""
    names = []
    for catalogue in catalogues:
        names += [*catalogue.singles(), *catalogue.set_names(), *["soma"] * (catalogue is CUBES)]
    return list(dict.fromkeys(names))


def home_of(typed: str) -> Catalogue | None:
    """The catalogue to which a name belongs, going by its spelling."""
    name = word(typed).removeprefix(word(ONE_SIDED))
    stem = re.sub(r"(_\d+)?(_mirrored)?$", "", name)
    stems = (stem, stem.removesuffix("s"), stem.removesuffix("es"))
    for catalogue in every_catalogue():
        if any(map(catalogue.area_named, stems)):
            return catalogue
        if not set(map(word, known_names([catalogue]))).isdisjoint(stems):
            return CUBES if "cube" in stem else catalogue
    return None


def catalogues_of(lattice: Lattice | None) -> list[Catalogue]:
    return [catalogue_of(lattice)] if lattice else [OMINOES, CUBES]


def read_name(typed: str, lattice: Lattice | None, hole_free: bool = False) -> Meant:
    if word(typed) in ALL_THAT_FIT:
        raise BadInput(
            f"`{word(typed)}` stands for all those that fit one board, so it needs a board of a "
            "fixed size, and no other piece; otherwise list the sizes, as in [1x1, 2x2]"
        )
    catalogues = catalogues_of(lattice)
    for catalogue in catalogues:
        if meant := catalogue.look_up(typed, hole_free):
            return meant
    if (home := home_of(typed)) and home not in catalogues:
        grid = home.lattice.name if home.lattice else "square"
        raise BadInput(f"`{typed.strip()}` belongs to another grid; it needs `grid: {grid}`")
    near = [*known_names(catalogues), *(() if lattice else ALL_THAT_FIT)]
    hints = (suggestion(typed, known) for known in (near, known_names(every_catalogue())))
    if not (hint := next((hint for hint in hints if hint.endswith("?")), None)):
        single, example = next(iter(catalogues[0].singles())), catalogues[0].stem("hexa")
        sets = f"`{catalogues[0].set_name(5)}` or {{polyforms: 5}}"
        hint = f"write a name such as `{single}` or `{example}-3`, or a set such as {sets}"
    raise BadInput(f"unknown piece {shown(typed)}; {hint}")

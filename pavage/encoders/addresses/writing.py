"""From a spec to its address.

For each kind of puzzle, this takes what it can from the spec, writes that, and reads it back. The
address is returned only if it then has the spec's own conditions.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from operator import itemgetter
from typing import NamedTuple

from pavage.encoders.addresses.conditions import Conditions
from pavage.encoders.addresses.tallies import COVERED, Sort, Tallies, merged
from pavage.errors import BadInput, Unsupported
from pavage.geometry.lines import SLABS
from pavage.spec import Spec
from pavage.spec.addresses import keys_of_address, puzzlink, tatham
from pavage.spec.addresses.givens import Givens, Place, Wall, turns_of
from pavage.spec.addresses.rules import LETTERS, POLES, lettered, outlines_of
from pavage.spec.clues import NO_TILE


class _Candidate(NamedTuple):
    """A kind of puzzle that a spec may be."""

    name: str
    mean: str
    write: Callable[[Givens], str]


_CANDIDATES = {
    "puzzlink": [
        _Candidate(kind.name, kind.mean, partial(puzzlink.address_of, name))
        for name, kind in puzzlink.KINDS.items()
    ],
    "tatham": [
        _Candidate("Magnets", "pole", tatham.write_magnets),
        _Candidate("Rectangles", "area", tatham.write_rectangles),
    ],
}


@cache
def _words_by_sort(mean: str) -> dict[Sort, str]:
    """The clue of this meaning, if any, that says that a cell is of some sort."""
    if mean == "pole":
        return {Sort("cells", pole): pole for pole in POLES}
    if mean != "piece":
        return {COVERED: "x" if mean == "cover" else "?"} if mean in NO_TILE else {}
    return {
        Sort("cells", frozenset((way, "") for way in turns_of(outline))): letter
        for ending, letters in LETTERS.items()
        for letter, outline in zip(letters, outlines_of(lettered(letters, ending)), strict=True)
    }


def _clues(conditions: Conditions, mean: str) -> dict[Place, str]:
    """All that the spec says of single cells, as far as clues of this meaning can say it."""
    spec, words = conditions.spec, _words_by_sort(mean)
    clues = dict.fromkeys(conditions.off_limits, NO_TILE[mean]) if mean == "part" else {}
    for sort, area, low, high, each in conditions.tallies.all:
        if each in SLABS and mean != "cover":  # it is written beside its row or column
            continue
        if sort in words and low == len(area):
            clues |= dict.fromkeys(area, words[sort])
        elif (sort, high) == (COVERED, 0) and mean in NO_TILE:
            clues |= dict.fromkeys(area, NO_TILE[mean])
    has_these_words = spec.clues and spec.clues.mean == mean and mean not in ("cover", "piece")
    return clues | (conditions.tallies.clues if has_these_words else {})


def _walls_of_forbidden_tiles(conditions: Conditions) -> Iterator[Wall]:
    """Those across which every tile is forbidden, less any that the others make needless."""
    board, pieces = conditions.board, [piece.outline for piece in conditions.spec.pieces]
    crossing = {}
    for wall in board.pairs(0, 1) + board.pairs(1, 0) if conditions.forbidden else ():
        tiles = board.tiles_across(wall, pieces)
        if conditions.forbidden.issuperset(map(frozenset, tiles)):
            crossing[wall] = tiles
    walls_crossed = Counter(tile for tiles in crossing.values() for tile in tiles)
    for wall, tiles in sorted(crossing.items(), key=lambda item: len(item[1])):
        if all(walls_crossed[tile] > 1 for tile in tiles):
            walls_crossed.subtract(tiles)
        else:
            yield wall


def _add_counts(givens: Givens, tallies: Tallies) -> None:
    exact = {count: low for count, (low, high) in merged(tallies.all).items() if low >= high}
    rows, columns = range(givens.rows), range(givens.columns)
    lines = [tallies.cells & {(row, column) for row in rows} for column in columns]
    lines += [tallies.cells & {(row, column) for column in columns} for row in rows]
    for which in ("covered", *POLES):
        givens.line_counts[which] = [exact.get((Sort("cells", which), line)) for line in lines]
    givens.region_counts = [exact.get((COVERED, frozenset(one))) for one in givens.regions()]


def _givens(conditions: Conditions, mean: str, walls: set[Wall]) -> Givens:
    spec, pieces = conditions.spec, conditions.tallies.pieces
    givens = Givens(conditions.board.rows, conditions.board.columns)
    givens.flags = "a" if spec.apart and spec.apart.only == "different-mark" else ""
    givens.clues = _clues(conditions, mean)
    givens.holes = set(conditions.never_covered if mean == "pole" else conditions.off_limits)
    givens.walls = set(filter(givens.holes.isdisjoint, walls))
    for piece in pieces if any(piece.high for piece in pieces) else ():
        givens.bank += [piece.outline] * min(piece.low or 1, spec.area + 1)
    _add_counts(givens, conditions.tallies)
    stars, block = givens.line_counts["covered"][0], conditions.tallies.tile_area
    givens.number = (block if mean == "cover" else stars) or 1
    return givens


def _address_of(spec: Spec, candidates: list[_Candidate]) -> str:
    conditions = Conditions(spec)
    walls = conditions.region_walls.union(_walls_of_forbidden_tiles(conditions))
    givens = cache(partial(_givens, conditions, walls=walls))
    misses = []
    for name, mean, write in candidates:
        own_givens = givens(mean)
        try:
            address = write(own_givens)
            read_back = Conditions(Spec(keys_of_address(address)))
            differences = list(conditions.differences(read_back))
        except BadInput:  # such as a bank with no pieces
            continue
        if not differences:
            return address
        distance = len(differences) + (conditions.shapes != read_back.shapes)
        misses.append((distance, name, differences))
    if not misses:
        raise BadInput("it is not like any of them")
    _, name, differences = min(misses, key=itemgetter(0))
    raise BadInput(f"the nearest is {name}, which {', and '.join(differences)}")


def address_of(spec: Spec, form: str) -> str:
    """`form` is `puzzlink` or `tatham`."""
    try:
        return _address_of(spec, _CANDIDATES[form])
    except BadInput as error:
        if error.path:  # the spec itself is at fault, as with a given tile that is none
            raise
        written = "a puzz.link address" if form == "puzzlink" else "a game ID"
        raise Unsupported(f"this is no kind of puzzle that has {written}: {error.cause}") from None

"""The rules of each kind of puzzle: from its givens to the keys of a spec."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from pavage.errors import BadInput
from pavage.spec.addresses.givens import Givens, Place, least_turn, neighbours, turns_of
from pavage.spec.outlines import Outline, mask_of, normalised
from pavage.spec.piece_names import DRAWINGS, drawn, is_mirrored
from pavage.spec.shapes import write_picture

Keys = dict[str, Any]

POLES = ("+", "-")
LETTERS = {"tetromino": "ILOST", "pentomino": "FILNPTUVWXYZ"}  # in the order of their signs
# For each part of a ship: whether the ship goes on above it, below, to the left and to the right.
SHIP_PARTS = {
    "o": (0, 0, 0, 0),
    "^": (0, 1, 0, 0),
    "v": (1, 0, 0, 0),
    "<": (0, 0, 0, 1),
    ">": (0, 0, 1, 0),
}
SHIP_CORNERS = {"┌": (0, 1, 0, 1), "┐": (0, 1, 1, 0), "└": (1, 0, 0, 1), "┘": (1, 0, 1, 0)}

_MOST_LOOSE_WALLS = 500  # each forbids up to 130 pentominoes
_LIKE_PIECES_APART = {"by": "edges", "only": "same-piece"}
_ONE_IN_EACH_REGION = {"tiles": "all", "each": "region", "exactly": 1}
_NO_EMPTY_SQUARE = {"cells": "empty", "each": "2x2", "max": 3}


def outlines_of(names: Iterable[str]) -> list[Outline]:
    return [normalised(np.argwhere(drawn(name)[:, :, 0])) for name in names]


def bar(length: int) -> Outline:
    return tuple((0, column) for column in range(length))


def lettered(letters: str, ending: str) -> list[str]:
    return [f"{letter}-{ending}" for letter in letters]


def _cells(places: Iterable[Place]) -> list[list[int]]:
    return [[row + 1, column + 1] for row, column in sorted(places)]


def _matrix(givens: Givens, words: dict[Place, Any]) -> list[list[Any]]:
    columns = range(givens.columns)
    return [[words.get((row, column), ".") for column in columns] for row in range(givens.rows)]


def board(givens: Givens) -> Keys:
    return {"shape": f"{givens.rows}x{givens.columns}", "holes": _cells(givens.holes)}


def _regions(givens: Givens) -> Keys:
    names = {place: name for name, region in enumerate(givens.regions(), 1) for place in region}
    return {"regions": _matrix(givens, names)}


def _confined(givens: Givens, pieces: Sequence[Outline]) -> Keys:
    """No tile crosses a wall. One that parts no regions can only be stated tile by tile."""
    if len(loose_walls := givens.loose_walls()) > _MOST_LOOSE_WALLS:
        raise BadInput(
            f"over {_MOST_LOOSE_WALLS} of its borders lie inside regions, which is the limit"
        )
    barred = {tile for wall in loose_walls for tile in givens.tiles_across(wall, pieces)}
    return _regions(givens) | {"confined": True, "forbid": list(map(_cells, sorted(barred)))}


def _refuse_loose_walls(givens: Givens) -> None:
    for wall in givens.loose_walls():
        one, other = _cells(wall)
        raise BadInput(f"Pavage cannot state the border between {one} and {other}, inside a region")


def _clues(givens: Givens, mean: str, **more: Any) -> Keys:
    if not givens.clues and not more:
        return {}
    return {"clues": {"picture": _matrix(givens, givens.clues), "mean": mean, **more}}


def _all_of(sort: Any, places: Iterable[Place]) -> list[Keys]:
    """The constraint that each of these cells is of this sort, if there are any."""
    cells = _cells(set(places))
    return [{"cells": sort, "in": cells, "exactly": len(cells)}] if cells else []


def _clued(givens: Givens, *words: str) -> list[Place]:
    return [place for place, word in givens.clues.items() if word in words]


def _by_line(givens: Givens, sort: str) -> list[Keys]:
    counts = givens.line_counts.get(sort, [])
    lines = {"row": counts[givens.columns :], "column": counts[: givens.columns]}
    return [
        {"cells": {"mark": sort} if sort in POLES else sort, "each": each, "exactly": bounds}
        for each, bounds in lines.items()
        if any(bound is not None for bound in bounds)
    ]


def _windows(givens: Givens, constraint: Keys) -> list[Keys]:
    return [constraint] if min(givens.rows, givens.columns) > 1 else []


def _is_bar(outline: Outline) -> bool:
    return bar(len(outline)) in turns_of(outline)


def _bank(givens: Givens) -> Keys:
    flat = [name for name in DRAWINGS if name.endswith("omino") and not is_mirrored(name)]
    names = dict(zip(map(least_turn, outlines_of(flat)), flat, strict=True))
    copies: dict[Outline, list[Outline]] = {}
    for outline in givens.bank:
        copies.setdefault(least_turn(outline), []).append(outline)
    entries = []
    for shape, (first, *others) in copies.items():
        unnamed = f"1x{len(first)}" if _is_bar(first) else write_picture(mask_of(first))
        entries.append({"piece": names.get(shape, unnamed), "count": 1 + len(others)})
    return {"pieces": entries, "cover": "any"}


def lits(givens: Givens) -> Keys:
    pieces = lettered("LITS", "tetromino")
    no_full_square = _windows(givens, {"cells": "covered", "each": "2x2", "max": 3})
    return _confined(givens, outlines_of(pieces)) | {
        "pieces": pieces,
        "cover": "any",
        "apart": _LIKE_PIECES_APART,
        "connected": "covered",
        "constraints": [_ONE_IN_EACH_REGION, *no_full_square],
    }


def inverse_litso(givens: Givens) -> Keys:
    """The tiles are the cells that stay white."""
    _refuse_loose_walls(givens)
    return _regions(givens) | {
        "pieces": lettered("LITSO", "tetromino"),
        "cover": "any",
        "confined": True,
        "apart": _LIKE_PIECES_APART,
        "connected": "empty",
        "constraints": [_ONE_IN_EACH_REGION, *_windows(givens, _NO_EMPTY_SQUARE)],
    }


def norinori(givens: Givens) -> Keys:
    two_in_each = {"cells": "covered", "each": "region", "exactly": 2}
    return _regions(givens) | {"cover": "any", "apart": "edges", "constraints": [two_in_each]}


def star_battle(givens: Givens) -> Keys:
    areas = ("row", "column", "region")
    return _regions(givens) | {
        "pieces": "monomino",
        "cover": "any",
        "apart": "corners",
        "constraints": [{"tiles": "all", "each": each, "exactly": givens.number} for each in areas],
    }


def shikaku(givens: Givens) -> Keys:
    return {"pieces": "rectangles"} | _clues(givens, "area", per_tile=1)


def tatamibari(givens: Givens) -> Keys:
    return {"pieces": "rectangles", "tatami": True} | _clues(givens, "proportions", per_tile=1)


def square_jam(givens: Givens) -> Keys:
    return {"pieces": "squares", "tatami": True} | _clues(givens, "area")


def fillmat(givens: Givens) -> Keys:
    keys = {"pieces": ["1x1", "1x2", "1x3", "1x4"], "tatami": True, "apart": _LIKE_PIECES_APART}
    return keys | _clues(givens, "area", per_tile={"max": 1})


def chocona(givens: Givens) -> Keys:
    counts = {"cells": "covered", "each": "region", "exactly": givens.region_counts}
    keys = {"pieces": "rectangles", "cover": "any", "apart": "edges", "constraints": [counts]}
    return _regions(givens) | keys


def unlike_neighbours(pieces: list[str], givens: Givens) -> Keys:
    """Pentominous and Tetrominous."""
    walls = _confined(givens, outlines_of(pieces)) if givens.walls else {}
    return walls | {"pieces": pieces, "apart": _LIKE_PIECES_APART} | _clues(givens, "piece")


def heteromino(givens: Givens) -> Keys:
    """Each way for a tromino to lie is a piece of its own."""
    pictures = {
        "across": "###",
        "down": "#\n#\n#",
        "top-left": "##\n#.",
        "top-right": "##\n.#",
        "bottom-left": "#.\n##",
        "bottom-right": ".#\n##",
    }
    fixed = {"count": "any", "rotate": False, "reflect": False}
    pieces = [{"piece": picture, "name": name, **fixed} for name, picture in pictures.items()]
    return {"pieces": pieces, "apart": _LIKE_PIECES_APART}


def statue_park(givens: Givens) -> Keys:
    return _bank(givens) | {"apart": "edges", "connected": "empty"} | _clues(givens, "cover")


def circles_and_squares(givens: Givens) -> Keys:
    """The tiles are the white squares."""
    return _clues(givens, "cover") | {
        "pieces": "squares",
        "cover": "any",
        "apart": "edges",
        "connected": "empty",
        "constraints": _windows(givens, _NO_EMPTY_SQUARE),
    }


def isowatari(givens: Givens) -> Keys:
    return circles_and_squares(givens) | {"pieces": {"polyforms": givens.number, "count": "any"}}


def regional_polyominoes(givens: Givens) -> Keys:
    at_most_one = {"tiles": "all", "each": "region", "max": 1}
    keys = {"apart": "corners", "constraints": [at_most_one]}
    return _bank(givens) | _confined(givens, givens.bank) | keys


def battleships(givens: Givens) -> Keys:
    keys: Keys = _bank(givens) | {"apart": "corners", "constraints": _by_line(givens, "covered")}
    if all(map(_is_bar, givens.bank)) and not _clued(givens, *SHIP_CORNERS):
        return keys | _clues(givens, "part")
    # `part` speaks of bars. Since ships do not touch, a part also tells which cells are covered.
    ships, water = _clued(givens, "?", "#", *SHIP_PARTS, *SHIP_CORNERS), _clued(givens, "~")
    for word, goes_on in (SHIP_PARTS | SHIP_CORNERS).items():
        for place in _clued(givens, word):
            for other, is_ship in zip(neighbours(place), goes_on, strict=True):
                if givens.is_free(other):
                    (ships if is_ship else water).append(other)
                elif is_ship:
                    raise BadInput(f"the ship at {_cells([place])[0]} runs off the board")
    keys["constraints"] += _all_of("covered", ships) + _all_of("empty", water)
    barred = set()
    for place in _clued(givens, "#"):
        above, below, left, right = neighbours(place)
        for tile in givens.tiles_on(place, set(givens.bank)):
            if not ({above, below} <= set(tile) or {left, right} <= set(tile)):
                barred.add(tile)
    return keys | {"forbid": list(map(_cells, sorted(barred)))}


def magnets(givens: Givens) -> Keys:
    """A slot of one cell takes one pole or none, and a slot of many at most one magnet."""
    _refuse_loose_walls(givens)
    slots = givens.regions()
    pieces = [{"piece": "".join(POLES), "marks": True, "name": "magnet"}]
    constraints = [constraint for pole in POLES for constraint in _by_line(givens, pole)]
    for pole in POLES:
        constraints += _all_of({"mark": pole}, _clued(givens, pole))
    if any(len(slot) > 2 for slot in slots):
        constraints.append({"tiles": "all", "each": "region", "max": 1})
    if any(len(slot) == 1 for slot in slots):
        others = _cells(place for slot in slots if len(slot) > 1 for place in slot)
        for pole, name in zip(POLES, ("plus", "minus"), strict=True):
            pieces.append({"piece": {"picture": pole}, "marks": True, "name": name})
            constraints += [{"tiles": name, "in": others, "exactly": 0}] if others else []
    return _regions(givens) | {
        "pieces": pieces,
        "cover": "any",
        "confined": True,
        "apart": {"by": "edges", "only": "different-mark" if "a" in givens.flags else "same-mark"},
        "constraints": constraints,
    }

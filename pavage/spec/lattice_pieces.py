"""What an entry of `pieces` stands for on a lattice."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pavage.errors import BadInput, under
from pavage.spec.lattice_shapes import frame_of_places, read_places
from pavage.spec.lattices import Lattice
from pavage.spec.letters import NO_LETTER
from pavage.spec.outlines import all_outlines, mask_of, orientations
from pavage.spec.piece_names import ONE_SIDED, Named
from pavage.spec.values import choice, listed, mapping, shown

_PREFIXES = {"tri": 3, "tetra": 4, "penta": 5, "hexa": 6, "hepta": 7, "octa": 8}


def _stem(prefix: str, lattice: Lattice) -> str:
    """Such as `pentahex` or `pentiamond`."""
    return (prefix[:-1] if lattice.polyform[0] in "aeiou" else prefix) + lattice.polyform


def _named(name: str, lattice: Lattice) -> list[Named]:
    sets: dict[str, tuple[str, int]] = {}
    for prefix, area in _PREFIXES.items():
        stem = _stem(prefix, lattice)
        plural = stem + ("es" if stem.endswith("x") else "s")
        sets |= {plural: (stem, area), ONE_SIDED + plural: (stem, area)}
    name = choice(
        name, {known: known for known in (*lattice.pieces, *sets)}, f"piece on {lattice}:"
    )
    if name in lattice.pieces:
        return [(name, mask_of(lattice.outline(lattice.places(lattice.pieces[name]))))]
    (stem, area), found = sets[name], []
    for number, outline in enumerate(all_outlines(area, 2, lattice), 1):
        found.append((f"{stem}-{number}", mask_of(outline)))
        mirrored = orientations(outline, False, True, lattice)
        others = set(mirrored).difference(orientations(outline, True, False, lattice))
        if name.startswith(ONE_SIDED) and others:
            found.append((f"{stem}-{number}-mirrored", mask_of(others.pop())))
    return found


def read_lattice_piece(typed: Any, typed_marks: Any, lattice: Lattice) -> tuple[list[Named], str]:
    """The pieces by name ("" for a drawing), and the marks in reading order."""
    is_marked = typed_marks is not None and typed_marks is not False
    if isinstance(typed, str):
        if is_marked:
            raise BadInput(f"`{typed}` has no marks; list the piece's `cells` to give it some")
        return _named(typed, lattice), ""
    if not isinstance(typed, Mapping):
        raise BadInput(f"{shown(typed)} is not a piece on {lattice}; write {{cells: [...]}}")
    with under("cells"):
        places = read_places(mapping(typed, ("cells",)).get("cells"), lattice)
    mask = frame_of_places(places, lattice).outline
    if not is_marked:
        return [(_own_name(places, lattice), mask)], ""
    marks = "".join(map(str, listed(typed_marks)))
    if len(marks) != len(places) or not marks.isprintable() or set(marks) & {" ", NO_LETTER}:
        raise BadInput('give a character for each cell, as in `marks: "PN"`', ("marks",))
    in_order = sorted(zip(places.tolist(), marks, strict=True))
    return [(marks, mask)], "".join(mark for _, mark in in_order)


def _own_name(places: Any, lattice: Lattice) -> str:
    """Two cells go by the default piece's name, as they are a domino on squares."""
    name, cells = next(iter(lattice.pieces.items()))
    ways = orientations(lattice.outline(lattice.places(cells)), True, True, lattice)
    return name if lattice.outline(places) in ways else ""

"""Pieces on a lattice that are drawn, or listed by their cells."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pavage.arrays import Ints
from pavage.errors import BadInput, under
from pavage.spec.lattice_shapes import frame_of_places, read_places
from pavage.spec.lattices import Lattice
from pavage.spec.letters import NO_LETTER
from pavage.spec.outlines import Form, is_connected, marked_orientations, orientations
from pavage.spec.pictures import is_picture
from pavage.spec.piece_names import Meant
from pavage.spec.shapes import maybe_size
from pavage.spec.values import flag, listed, mapping, shown, word


def _listed(typed: Any, typed_marks: Any, lattice: Lattice) -> tuple[Ints, str]:
    with under("cells"):
        places = read_places(mapping(typed, ("cells",))["cells"], lattice)
    if typed_marks is None:
        return places, ""
    marks = "".join(map(str, listed(typed_marks)))
    is_flag = typed_marks is True or (word(typed_marks) == "true" and len(places) != len("true"))
    if (
        is_flag
        or len(marks) != len(places)
        or not marks.isprintable()
        or {" ", NO_LETTER} & {*marks}
    ):
        raise BadInput('give a character for each cell, as in `marks: "PN"`', ("marks",))
    in_order = sorted(zip(places.tolist(), marks, strict=True))
    return places, "".join(mark for _, mark in in_order)


def _pictured(keys: dict[str, Any], lattice: Lattice, is_marked: bool) -> tuple[Ints, str]:
    """A reading that falls apart is not meant, and two that give the same piece are one."""
    from pavage.spec.lattice_pictures import in_two_ways, readings

    typed = keys["piece"]
    if maybe_size(typed) or not is_picture(typed):
        raise BadInput(
            f"{shown(typed)} is not a piece on {lattice}; name it, draw it or list its `cells`"
        )
    with under("marks"):
        is_marked = is_marked and flag(keys["marks"])
    found = readings(typed, lattice, is_marked)
    marks = "".join(map(chr, found[0].characters.tolist())) if is_marked else ""
    whole = [places for places, _ in found if is_connected(lattice.outline(places), lattice)]

    def forms(places: Ints) -> tuple[Form, ...]:
        turns = (flag(keys.get(key, True)) for key in ("rotate", "reflect"))
        return marked_orientations(lattice.outline(places), marks, *turns, lattice)

    if len(whole) > 1 and len(set(map(forms, whole))) > 1:
        raise in_two_ways(lattice)
    return whole[0] if whole else found[0].places, marks


def read_drawn_piece(keys: dict[str, Any], lattice: Lattice, is_marked: bool) -> Meant:
    typed = keys["piece"]
    if isinstance(typed, Mapping) and "cells" in map(word, typed):
        places, marks = _listed(typed, keys["marks"] if is_marked else None, lattice)
    else:
        places, marks = _pictured(keys, lattice, is_marked)
    mask = frame_of_places(places, lattice).outline
    return Meant([(marks or _own_name(places, lattice), mask)], marks)


def _own_name(places: Ints, lattice: Lattice) -> str:
    """Two cells go by the default piece's name, as they are a domino on squares."""
    name, cells = next(iter(lattice.pieces.items()))
    ways = orientations(lattice.outline(lattice.places(cells)), True, True, lattice)
    return name if lattice.outline(places) in ways else ""

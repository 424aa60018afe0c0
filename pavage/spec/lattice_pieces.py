"""Pieces on a lattice that are drawn, or listed by their cells."""

from __future__ import annotations

from typing import Any

from pavage.arrays import Ints
from pavage.errors import BadInput, under
from pavage.spec.lattice_shapes import frame_of_places, is_drawing, read_places
from pavage.spec.lattices import Lattice
from pavage.spec.letters import NO_LETTER
from pavage.spec.outlines import Form, is_connected, marked_orientations, orientations
from pavage.spec.pictures import is_picture
from pavage.spec.piece_names import Meant
from pavage.spec.shapes import maybe_size
from pavage.spec.values import FLAGS, flag, listed, mapping, shown


def _listed_marks(typed: Any, area: int, is_saved: bool) -> str:
    """A character for each cell. Only a result can be trusted to mean letters by `no`."""
    if typed is None or typed is False:
        return ""
    marks = "".join(map(str, listed(typed)))
    is_flag = typed is True or (marks == typed and not is_saved and marks in FLAGS)
    if is_flag and len(marks) != area and not flag(typed):
        return ""
    if is_flag or len(marks) != area or not marks.isprintable() or {" ", NO_LETTER} & set(marks):
        raise BadInput("give a character for each of the cells, as in `marks: [P, N]`", ("marks",))
    return marks


def read_listed_piece(typed: Any, typed_marks: Any, is_saved: bool, lattice: Lattice) -> Meant:
    with under("cells"):
        places = read_places(mapping(typed, ("cells",))["cells"], lattice)
    marks = _listed_marks(typed_marks, len(places), is_saved)
    in_order = sorted(zip(places.tolist(), marks, strict=False))
    return _piece(places, "".join(mark for _, mark in in_order), lattice)


def read_drawn_piece(keys: dict[str, Any], lattice: Lattice, is_marked: bool) -> Meant:
    """A reading that falls apart is not meant, and two that give the same piece are one."""
    from pavage.spec.lattice_pictures import in_two_ways, readings

    typed = keys["piece"]
    if maybe_size(typed) or not (is_picture(typed) if is_marked else is_drawing(typed, lattice)):
        raise BadInput(
            f"{shown(typed)} is not a piece on {lattice}; draw it, list its `cells`, or give a "
            "name that `pavage pieces` shows"
        )
    found = readings(typed, lattice, is_marked)
    marks = "".join(map(chr, found[0].characters.tolist())) if is_marked else ""
    whole = [places for places, _ in found if is_connected(lattice.outline(places), lattice)]

    def forms(places: Ints) -> tuple[Form, ...]:
        turns = (flag(keys.get(key, True)) for key in ("rotate", "reflect"))
        return marked_orientations(lattice.outline(places), marks, *turns, lattice)

    if len(whole) > 1 and len(set(map(forms, whole))) > 1:
        raise in_two_ways(lattice)
    return _piece(whole[0] if whole else found[0].places, marks, lattice)


def _piece(places: Ints, marks: str, lattice: Lattice) -> Meant:
    mask = frame_of_places(places, lattice).outline
    return Meant([(marks or _own_name(places, lattice), mask)], marks)


def _own_name(places: Ints, lattice: Lattice) -> str:
    """Two cells go by the default piece's name, as they are a domino on squares."""
    name, cells = next(iter(lattice.pieces.items()))
    ways = orientations(lattice.outline(lattice.places(cells)), True, True, lattice)
    return name if lattice.outline(places) in ways else ""

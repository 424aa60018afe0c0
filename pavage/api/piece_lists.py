"""`pieces`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from pavage.api.inputs import SpecLike, home_of_pieces, spec_or_sweep
from pavage.api.pictures import check_picture_path
from pavage.errors import BadInput, under
from pavage.saving.drafts import write_file
from pavage.spec import Spec
from pavage.spec.files import PathLike, examples, find_text, only_problem
from pavage.spec.keys import PLANE_KEYS
from pavage.spec.lattices import LATTICES
from pavage.spec.pictures import has_rows_in_a_line
from pavage.spec.piece_names import Catalogue, catalogue_of, home_of
from pavage.spec.pieces import STOCKS, Piece, read_pieces
from pavage.spec.source import Source
from pavage.spec.sweep import Sweep
from pavage.spec.values import choice, is_list, mapping, word
from pavage.spec.wording import set_name
from pavage.spec.yaml_text import documents

ARGUMENT = "<argument>"  # in place of a file's name

_ENTRY_KEYS = ("piece", "polyforms", "cells", "picture", "layers")
_BOX = "cubic"  # as a grid: for polycubes, which have no board here to say that they are solid


def _catalogue(grid: Any, typed: Any) -> Catalogue:
    if grid is None:
        return home_of_pieces(typed) or catalogue_of(None)
    grids = {name: catalogue_of(lattice) for name, lattice in LATTICES.items()}
    with under("grid"):
        flat_and_solid = {"square": catalogue_of(None), _BOX: catalogue_of(None, 3)}
        return choice(grid, flat_and_solid | grids, "grid")


def is_keys_of_spec(typed: Any) -> bool:
    """Otherwise it can only be a value of `pieces`."""
    return isinstance(typed, Mapping) and set(map(word, typed)).isdisjoint(_ENTRY_KEYS)


def _without_board(typed: Any, grid: str | None) -> tuple[Piece, ...] | None:
    """From a value of `pieces`, or from a spec that has no board. None for any other spec."""
    keys = {"pieces": typed}
    if is_keys_of_spec(typed):
        if not set(map(word, typed)) <= set(PLANE_KEYS):
            return None
        keys = mapping(typed, PLANE_KEYS)
    if grid and keys.get("grid"):
        raise BadInput("the spec has a `grid` of its own; leave out --grid")
    catalogue = _catalogue(keys.get("grid") or grid, keys.get("pieces"))
    with under("stock"):
        stock = keys.get("stock") and choice(keys["stock"], {one: one for one in STOCKS}, "stock")
    with under("pieces"):
        return read_pieces(keys.get("pieces"), catalogue.dimensions, stock, catalogue.space)


def source_unless_name(typed: PathLike) -> Source | None:
    """A file, a bundled example or YAML in brackets. None for what can only name pieces."""
    text = os.fspath(typed)
    if not os.path.exists(text) and isinstance(typed, str):
        if text.lstrip().startswith(("{", "[")):
            return Source(ARGUMENT, text)
        if has_rows_in_a_line(text):
            return None
        is_path = text == "-" or os.sep in text or text.endswith((".yaml", ".yml", ".json"))
        if not is_path and (home_of(text) or text.lower() not in examples()):
            return None
    return find_text(typed)


def read_piece_list(subject: SpecLike | list[Any], grid: str | None = None) -> tuple[Piece, ...]:
    if isinstance(subject, str | os.PathLike) and (source := source_unless_name(subject)):
        with source.locating():
            typed, _ = next(documents(source), (None, source))
            may_lack_board = isinstance(typed, Mapping) or source.name == ARGUMENT
            if may_lack_board and (found := _without_board(typed, grid)):
                return found
        subject = only_problem(source)
    is_typed = isinstance(subject, str | Mapping) and not isinstance(subject, Spec)
    if (is_typed or is_list(subject)) and (found := _without_board(subject, grid)):
        return found
    spec = spec_or_sweep(subject)  # type: ignore[arg-type]
    if isinstance(spec, Sweep):
        raise BadInput("this is a family of problems; leave out `sweep`, or name the pieces")
    if grid:
        raise BadInput("the spec has a board of its own; leave out --grid")
    return spec.pieces


def list_title(found: tuple[Piece, ...]) -> str:
    noun = set_name(found, of_any_areas=True) or ("pieces" if len(found) > 1 else "piece")
    return f"{len(found):,} {noun}"


def draw_piece_list(found: tuple[Piece, ...], path: PathLike, mono: bool, force: bool) -> None:
    from pavage.render.pictures import pieces_picture

    suffix = check_picture_path(path, force)
    write_file(path, pieces_picture(found, suffix, list_title(found), mono))


def described(piece: Piece) -> dict[str, Any]:
    """Without marks, this is also an entry of `pieces`."""
    cells = piece.lattice.cells_of(piece.outline) if piece.lattice else None
    about = {"name": piece.name, "cells": cells or [[at + 1 for at in p] for p in piece.outline]}
    settings = {key: piece.written()[key] for key in ("count", "rotate", "reflect")}
    return about | settings | ({"marks": piece.marks} if piece.marks else {})


def pieces(
    subject: SpecLike | list[Any],
    *,
    grid: str | None = None,
    picture: PathLike | None = None,
    mono: bool = False,
    force: bool = False,
) -> list[dict[str, Any]]:
    """The pieces of a spec, or those that a value of `pieces` stands for, such as "heptiamonds".

    Each has its `name`, `cells`, `count`, `rotate` and `reflect`. A name implies its grid; for
    `{"polyforms": 5}` or a drawing, `grid` gives it. `picture` is a file to draw them in.
    """
    found = read_piece_list(subject, grid)
    if picture is not None:
        draw_piece_list(found, picture, mono, force)
    return list(map(described, found))

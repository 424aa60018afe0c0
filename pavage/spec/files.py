"""Finding and reading spec files."""

from __future__ import annotations

import io
import json
import os
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pavage.errors import BadInput
from pavage.spec.addresses import address_in, refuse_web_page
from pavage.spec.numbers import GAME_ID
from pavage.spec.plane import Plane
from pavage.spec.puzzle_data import entries, stored_puzzle
from pavage.spec.puzzle_files import SEED_ID, is_plain, plain_puzzles
from pavage.spec.readers import Reader, as_written, takes_bare_pieces
from pavage.spec.source import Source
from pavage.spec.spec import Spec
from pavage.spec.sweep import Sweep
from pavage.spec.values import suggestion, word
from pavage.spec.yaml_text import documents

if TYPE_CHECKING:
    from pavage.spec.shape_files import ShapeFile

MAX_FILE_BYTES = 200_000_000
_LONG_TEXT = 100_000  # characters

_JSON_LINES = re.compile(r"\s*(\{.*\}|\[\[.*\]\])[ \t]*\n\s*[{\[]")

_PICTURE = re.compile(r"[\s#.xXoO*@_-]*")
_HEESCH_SAT = re.compile(r"\s*[A-Za-z](\? -?\d+ -?\d| [-\d ]+\n[~I!O#$] \d( \d+){0,2}\n)")

PathLike = str | os.PathLike[str]


def examples() -> dict[str, Path]:
    """The bundled specs: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).parents[1]
    folder = package / "specs" if (package / "specs").is_dir() else package.parent / "specs"
    return {path.stem: path for path in sorted(folder.rglob("*.yaml"))}


def read_text(path: PathLike, limit: int = MAX_FILE_BYTES) -> Source:
    """A file, or standard input for `-`."""
    name = "<stdin>" if path == "-" else os.fspath(path)
    try:
        if path == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(limit + 1)
        if len(data) > limit:
            raise BadInput(f"the file is too large; the limit is {limit:,} bytes", where=name)
        text = data.decode(json.detect_encoding(data))
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}", where=name) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInput("not UTF-8 text; save the file as UTF-8", where=f"{name}:{line}") from None
    return Source(name, text.replace("\r\n", "\n").replace("\r", "\n"))


def find_text(path: PathLike, limit: int = MAX_FILE_BYTES) -> Source:
    """A file, standard input (`-`), an address, a game ID, or a bundled example."""
    if path == "-" or os.path.exists(path):
        return read_text(path, limit)
    name = os.fspath(path)
    if address_in(name):
        return Source("<address>" if "/" in name else "<game ID>", name)
    if GAME_ID.fullmatch(name.strip()) or SEED_ID.fullmatch(name):
        return Source("<game ID>", name)
    refuse_web_page(name)
    bundled = examples()
    if found := bundled.get(name.lower().removesuffix(".yaml")):
        return read_text(found)
    hint = suggestion(Path(name).stem, bundled)
    hint = hint if hint.endswith("?") else "`pavage examples` lists them"
    raise BadInput(f"no such file or bundled example; {hint}", where=name)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(keys := dict(pairs)) < len(pairs):
        raise ValueError
    return keys


def _json_off_squares(text: str) -> dict[str, Any] | None:
    """A spec of a lattice or a graph, or its result, if it is plain JSON.

    These list their cells and edges one by one, which YAML's parser reads ten times as slowly.
    """
    try:
        keys = json.loads(text, object_pairs_hook=_without_repeats)
        spec = keys.get("spec", keys)
        is_listed = "graph" in spec or ("grid" in spec and "cells" in spec["shape"])
    except (ValueError, RecursionError, AttributeError, KeyError, TypeError):
        return None  # the usual reader says what is wrong, and where
    return keys if is_listed else None


def _documents(source: Source) -> Iterator[tuple[Any, Source]]:
    """YAML documents, or JSON lines."""
    if len(source.text) > _LONG_TEXT and (keys := _json_off_squares(source.text)):
        yield keys, source
        return
    if not _JSON_LINES.match(source.text):
        yield from documents(source)
        return
    for number, line in enumerate(io.StringIO(source.text)):
        yield from documents(Source(source.name, line.rstrip(), source.first_line + number))


def read_keys(keys: Any, source: Source, read: Reader) -> Spec | Sweep:
    if isinstance(keys, dict) and "sweep" in map(word, keys):
        return Sweep(keys, source, read)
    return read(keys, source) if isinstance(keys, Mapping) else Spec(keys, source)


def _structured(source: Source, read: Reader) -> Iterator[Spec | Sweep]:
    for data, part in _documents(source):
        for keys in entries(data):
            saved = isinstance(keys, dict) and "spec" in keys and "status" in keys
            yield read_keys(
                keys["spec"] if saved else stored_puzzle(keys, part) or keys, part, read
            )


def refuse_grid(grid: str | None, where: str = "") -> None:
    if grid is not None:
        cause = "--grid is for files with a line of coordinates for each shape"
        raise BadInput(f"{cause}; in a spec, write `grid: {grid}`", where=where)


def shapes_in(source: Source, read: Reader, grid: str | None) -> ShapeFile | None:
    """The text as a file of shapes, if it is one. With a board, rows of numbers are a puzzle."""
    if takes_bare_pieces(read) or _HEESCH_SAT.match(source.text):
        from pavage.spec.shape_files import ShapeFile, starts_with_a_shape

        if starts_with_a_shape(source.text):
            return ShapeFile(source, read, grid)
    refuse_grid(grid, source.name)
    return None


def problems_in(
    source: Source, read: Reader = as_written, grid: str | None = None
) -> Iterator[Spec | Sweep]:
    """Every problem and sweep in a text. Each is read only when it is asked for.

    `grid` is for a file of shapes whose lines name none.
    """
    if shapes := shapes_in(source, read, grid):
        yield from (member.spec() for member in shapes)
        return
    key, example = ("pieces", "X-pentomino") if read == Plane.of else ("shape", "8x8")
    if _PICTURE.fullmatch(source.text) and re.search(r"[#.xXoO*@]\s*[#.xXoO*@]", source.text):
        cause = f"this is a bare picture; put `{key}: |` above it, and indent its rows"
        raise BadInput(cause, where=source.at(0))
    empty = True
    puzzles = (read(puzzle, source) for puzzle in plain_puzzles(source))
    for problem in puzzles if is_plain(source.text) else _structured(source, read):
        empty = False
        yield problem
    if empty:
        cause = f"the file is empty; start with `{key}: {example}`"
        if "#" in source.text:
            cause = (
                "every line starts with `#`, so YAML takes it for a comment; start with "
                f"`{key}: {example}`, or put `{key}: |` above a picture and indent its rows"
            )
        raise BadInput(cause, where=source.at(0))


def only_problem(
    source: Source, read: Reader = as_written, grid: str | None = None
) -> Spec | Sweep:
    found = problems_in(source, read, grid)
    first = next(found)
    if (second := next(found, None)) is not None:
        cause = "a second problem starts here; use `pavage batch` for files of many"
        raise BadInput(cause, where=second.source.at(0))
    return first


def load(path: PathLike, read: Reader = as_written, grid: str | None = None) -> Spec | Sweep:
    """Reads a Spec from a file, a bundled example's name, a puzz.link address or a game ID.

    The path `-` is standard input. A spec with a `sweep` gives a Sweep, which holds many specs.
    A mistake raises BadInput, with its line.
    """
    return only_problem(find_text(path), read, grid)

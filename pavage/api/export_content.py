"""The content of an exported file, and of the file that says what its variables mean."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from importlib import import_module
from itertools import count, islice, repeat
from typing import Any

from pavage.backends.base import Problem, Run
from pavage.encoders.formats import Format, constraint_count, require_expressible
from pavage.kernel.cnf import Cnf
from pavage.results.checking import plain_formula
from pavage.results.tiles_json import write_tiles
from pavage.spec import Spec

_GZIP_HEADER = 31  # zlib's `wbits` for a gzip file
_XZ_PRESET = 2  # the default is five times slower on clauses, for files that are no smaller
COMPRESSORS: dict[str, Callable[[], Any]] = {
    "xz": lambda: import_module("lzma").LZMACompressor(preset=_XZ_PRESET),
    "gz": lambda: import_module("zlib").compressobj(wbits=_GZIP_HEADER),
    "bz2": lambda: import_module("bz2").BZ2Compressor(),
}
_CHUNK = 50_000  # variables at a time
_BETWEEN_TILES = re.compile(r', (?=\{"cells": )')


def compressed(text: Iterable[str], compression: str | None) -> Iterator[bytes]:
    if compression is None:
        yield from map(str.encode, text)
        return
    compressor = COMPRESSORS[compression]()
    yield from (compressor.compress(part.encode()) for part in text)
    yield compressor.flush()


class Export:
    def __init__(self, spec: Spec, form: Format, encoding: str) -> None:
        self.form = form
        self.problem = Problem(spec, Run(encoding=encoding))

    @cached_property
    def clauses(self) -> Cnf:
        if (self.form.suffix, self.problem.run.encoding) == (".cnf", "plain"):
            return plain_formula(self.problem.board).cnf  # so that a proof of it can be checked
        return self.problem.cnf

    def formula(self) -> Iterator[str]:
        require_expressible(self.problem.spec, self.form)
        return self.form.write(self.problem.model, lambda: self.clauses)

    def size(self) -> tuple[int, int]:
        """Its variables, and its hard clauses or its rows."""
        if self.form.has_clauses:
            return self.clauses.variables, len(self.clauses)
        return self.problem.model.size, constraint_count(self.problem.model)

    def _meanings(self) -> Iterator[list[str]]:
        """As JSON, a chunk at a time. Tiles are most of them, and are written all at once."""
        model = self.problem.model
        for start in range(0, len(model.placements), _CHUNK):
            tiles = write_tiles(model.placements[start : start + _CHUNK])[1:-1]
            yield [f'{{"tile": {tile}}}' for tile in _BETWEEN_TILES.split(tiles)]
        for group in model.groups[1:]:
            helpers = repeat(json.dumps({"helper": group.name}), group.size)
            texts = iter(map(json.dumps, group.meanings()) if group.meanings else helpers)
            while chunk := list(islice(texts, _CHUNK)):
                yield chunk

    def meanings(self) -> Iterator[str]:
        """A JSON object from each variable's number to what it says when true."""
        numbers, opening = count(1), "{"
        for chunk in self._meanings():
            yield opening + ",".join(
                [f'\n"{n}": {text}' for text, n in zip(chunk, numbers, strict=False)]
            )
            opening = ","
        yield "{\n}\n" if opening == "{" else "\n}\n"

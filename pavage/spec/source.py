"""Where a spec came from, so that a message can name the file and the line."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from pavage.errors import BadInput, KeyPath
from pavage.spec.values import word

_only_folder: ContextVar[Path | None] = ContextVar("only_folder", default=None)


def lies_in(folder: Path, path: str | os.PathLike[str]) -> bool:
    """Once every `..` and symbolic link has been followed."""
    is_a_path = "\0" not in os.fspath(path)
    return is_a_path and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


@contextmanager
def confined_to(folder: Path) -> Iterator[None]:
    """In this block, a spec that names a file outside the folder is refused."""
    earlier = _only_folder.set(folder)
    try:
        yield
    finally:
        _only_folder.reset(earlier)


class Source(NamedTuple):
    name: str = ""
    text: str = ""  # the YAML document, if there is one
    first_line: int = 1  # of that document, in the file
    is_result: bool = False  # a saved one, which has to stand alone

    @property
    def stem(self) -> str:
        return "" if self.name.startswith("<") else os.path.splitext(os.path.basename(self.name))[0]

    @property
    def label(self) -> str | None:
        """`file:line` without the folder, as a study saves it."""
        return f"{os.path.basename(self.name)}:{self.first_line}" if self.name else None

    def path_to(self, name: str | os.PathLike[str]) -> str:
        """Of a file that the spec names, from the spec's own folder."""
        if self.is_result:
            raise BadInput("a saved result may not name a file here; save it again with -o")
        path = os.path.join(os.path.dirname(self.name), os.path.expanduser(name))
        if (folder := _only_folder.get()) and not lies_in(folder, path):
            raise BadInput("this file is outside the folder where the editor started; copy it in")
        return path

    def at(self, line: int) -> str:
        """`file:line` for a line of the document, counted from 0."""
        return f"{self.name or '<spec>'}:{self.first_line + line}"

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Adds the file and line to bad input found in this block."""
        try:
            yield
        except BadInput as error:
            if self.name and not error.where:
                error.where = self.at(self._line(error.path))
            raise

    def _line(self, path: KeyPath) -> int:
        if not self.text:
            return 0
        import yaml

        node = yaml.compose(self.text, yaml.CBaseLoader)
        line = node.start_mark.line if node else 0
        for step in path:
            if isinstance(node, yaml.MappingNode):
                for key, value in node.value:
                    if word(key.value) == word(step):
                        line, node = key.start_mark.line, value
            elif (
                isinstance(step, int)
                and isinstance(node, yaml.SequenceNode)
                and step < len(node.value)
            ):
                node = node.value[step]
                line = node.start_mark.line
            elif isinstance(step, int) and isinstance(node, yaml.ScalarNode) and node.style == "|":
                return int(node.start_mark.line + 1 + step)
        return int(line)

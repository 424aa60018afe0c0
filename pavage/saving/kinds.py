"""Which existing files may be replaced: those that Pavage wrote, by a new one of the same kind."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pavage.errors import BadInput
from pavage.saving.drafts import STDIN, is_occupied, is_open_as, is_stream, writing
from pavage.spec.files import PathLike

if TYPE_CHECKING:
    from pavage.saving.work import Form

USE_FORCE = "name another file, or replace it with --force"

_HEAD_BYTES = 1024  # every mark below lies within this
_HTML = rb"<!doctype html>\n<html lang=\"en\"><head>.*default-src 'none'"
_MARKS = {
    ".svg": rb'<svg xmlns="http://www.w3.org/2000/svg" .* role="img">\n<title>',
    ".png": rb"(?s)\x89PNG.*Software\0Pavage",
    ".pdf": rb"%PDF-1.4\n%\xac\xdc \xab\xba\n",  # Matplotlib's; the maker is named at the end
    ".tex": rb"%.*Pavage",
    ".html": _HTML,
    ".htm": _HTML,
    ".json": rb'\{\n("1": \{|\}\n)',  # what an exported file's variables mean
}


class Kind(NamedTuple):
    name: str  # follows "this file is not"
    recognises: Callable[[Path], bool]


def _is_marked(path: Path) -> bool:
    suffix = path.suffix.lower()
    with open(path, "rb") as file:
        if not re.match(_MARKS[suffix], file.read(_HEAD_BYTES)):
            return False
        return suffix != ".pdf" or b"/Creator (Pavage)" in file.read()


def _holds(form: Form, path: Path) -> bool:
    from pavage.saving.work import work_in  # late, since most results go to a new file

    work = work_in(path)
    return work is not None and work.form == form


def meanings_file(exported: PathLike) -> Path:
    return Path(f"{os.fspath(exported)}.vars.json")


def _is_export(path: Path) -> bool:
    """Solvers' formats carry no mark, so an exported file is known by the file beside it."""
    return meanings_file(path).is_file() and _is_marked(meanings_file(path))


RESULTS = Kind("a saved result or list of solutions", partial(_holds, "results"))
PUZZLES = Kind("a list of puzzles just as `generate` wrote it", partial(_holds, "puzzles"))
GAME_IDS = Kind("a list of game IDs or addresses", partial(_holds, "game IDs"))
PICTURE = Kind("a picture that Pavage drew", _is_marked)
PROOF = Kind("a proof that Pavage wrote", _is_marked)
PAGE = Kind("a page that Pavage wrote", _is_marked)
EXPORT = Kind("one that `export` wrote, with its .vars.json beside it", _is_export)
MEANINGS = Kind("a list of variables that `export` wrote", _is_marked)


def known_suffix(path: PathLike, suffixes: Iterable[str]) -> str:
    suffix, known = Path(path).suffix.lower(), list(suffixes)
    if suffix not in known:
        cause = f"the file name must end in {'one of ' * (len(known) > 1)}{', '.join(known)}"
        raise BadInput(cause, where=os.fspath(path))
    return suffix


def _is_input(path: Path, source: PathLike) -> bool:
    if source == "-":
        return is_open_as(path, STDIN)
    return os.path.isfile(source) and path.samefile(source)


def check_destination(
    path: PathLike, kind: Kind, force: bool = False, inputs: Iterable[PathLike] = ()
) -> None:
    """Refuses a path that cannot take a file of this kind. Call it before the work starts.

    `inputs` are what the command reads, with `-` for standard input.
    """
    path, where = Path(path), os.fspath(path)
    with writing(path):
        if path.is_dir() or where.endswith(os.sep):
            raise BadInput("this is a folder; name a file", where=where)
        if is_stream(path):
            return
        target = Path(os.path.realpath(path))
        if target.is_symlink():
            raise BadInput("this symbolic link leads back to itself", where=where)
        folder = target.parent
        if not folder.is_dir():
            missing = folder if path.is_symlink() else path.parent
            raise BadInput(f"there is no folder {missing}; create it first", where=where)
        if not os.access(folder, os.W_OK):
            raise BadInput("cannot be written: its folder is read-only", where=where)
        if force or not is_occupied(path):
            return
        if any(_is_input(path, source) for source in inputs):
            raise BadInput(f"this would overwrite the command's input; {USE_FORCE}", where=where)
        if not kind.recognises(path):
            cause = f"this would overwrite a file that is not {kind.name}; {USE_FORCE}"
            raise BadInput(cause, where=where)
        if not os.access(path, os.W_OK):
            raise BadInput(f"this file is read-only; {USE_FORCE}", where=where)

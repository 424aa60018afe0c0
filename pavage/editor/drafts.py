"""Drafts: each page's text, kept in the folder after every change.

A browser's own storage would not do, since it goes by the port, which changes with each start.
"""

from __future__ import annotations

import secrets
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec

from pavage.editor.folder import MOST_BYTES, stamp_of
from pavage.errors import BadInput
from pavage.saving.drafts import write_file, writing
from pavage.spec.source import lies_in

FOLDER = ".pavage-drafts"

Text = Annotated[str, msgspec.Meta(max_length=MOST_BYTES)]
DraftName = Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{16}$")]


class Home(msgspec.Struct):
    """Where a page's text came from, and where it is kept. The page hands it back each time."""

    origin: str = ""  # a file or an example
    file: str | None = None  # that saving may replace,
    stamp: str | None = None  # so long as it has this stamp
    draft: DraftName | None = None
    draft_stamp: str | None = None


class Document(msgspec.Struct):
    text: Text
    home: Home


class Drafts:
    def __init__(self, root: Path) -> None:
        self._root, self._folder = root, root / FOLDER

    def _path(self, name: str) -> Path:
        if not lies_in(self._root, path := self._folder / name):
            raise BadInput("this link leads out of the folder", where=FOLDER)
        return path

    def read(self, name: str) -> Document | None:
        with suppress(OSError, BadInput, msgspec.DecodeError):
            if (path := self._path(f"{name}.json")).is_file():
                return msgspec.json.decode(path.read_bytes(), type=Document)
        return None

    def copy_of(self, name: str) -> Document | None:
        """For another page, whose changes must not touch this draft."""
        if found := self.read(name):
            found.home.draft = found.home.draft_stamp = None
        return found

    def newest_first(self) -> list[tuple[str, float]]:
        """Each name, with its time."""
        with suppress(OSError, BadInput):
            times = {path.stem: path.lstat().st_mtime for path in self._path("").glob("*.json")}
            return sorted(times.items(), key=lambda draft: -draft[1])
        return []

    def keep(self, text: str, home: Home) -> Home:
        """If another page has written to this one's draft, it gets a new one."""
        kept = self.read(home.draft) if home.draft else None
        is_own = kept and stamp_of(kept.text) == home.draft_stamp
        name = home.draft if is_own else secrets.token_hex(8)
        home = msgspec.structs.replace(home, draft=name, draft_stamp=stamp_of(text))
        if not self._path("").is_dir():
            with writing(FOLDER):
                self._folder.mkdir()
            write_file(self._path(".gitignore"), b"*\n")
        write_file(self._path(f"{name}.json"), msgspec.json.encode(Document(text, home)))
        return home

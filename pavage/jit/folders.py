"""Where compiled code is kept: the folders that Numba would use, found without importing it."""

from __future__ import annotations

import os
import sys
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Folders(NamedTuple):
    """Code is saved in the first writable folder, and loaded from the read-only ones too."""

    writable: Path | None
    read_only: list[Path]

    @property
    def readable(self) -> list[Path]:
        return [self.writable, *self.read_only] if self.writable else self.read_only


def _users_cache() -> str:
    if sys.platform == "darwin":
        return os.path.expanduser("~/Library/Caches")
    return os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")


def _made_writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return os.path.isdir(folder) and os.access(folder, os.W_OK)


def folders_for(source: Path) -> Folders:
    home = source.absolute().parent
    subfolder = f"{home.name}_{zlib.crc32(bytes(home)):08x}"
    preferred = [home / "__pycache__", Path(_users_cache(), "numba", subfolder)]
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        preferred.insert(0, Path(chosen, subfolder))
    writable = next(filter(_made_writable, preferred), None)
    return Folders(writable, [folder for folder in preferred if not os.access(folder, os.W_OK)])

"""Files that change whole or not at all."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO, Self

from pavage.errors import BadInput
from pavage.spec.files import PathLike

Content = bytes | Iterable[str] | Iterable[bytes]

STDIN, STDOUT, STDERR = 0, 1, 2


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """Names this path in the message of any failure to write."""
    try:
        yield
    except OSError as error:
        raise BadInput(f"cannot be written: {error.strerror}", where=os.fspath(path)) from None


def is_open_as(path: PathLike, descriptor: int) -> bool:
    try:
        return os.path.samestat(os.stat(path), os.fstat(descriptor))
    except OSError:
        return False


def _descriptor_of(path: PathLike) -> int | None:
    """The descriptor that the shell has opened for this path, as with `/dev/stdout >> log`."""
    folder, name = os.path.split(os.path.abspath(path))
    if name.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
        return int(name)
    return next((number for number in (STDOUT, STDERR) if is_open_as(path, number)), None)


def is_stream(path: PathLike) -> bool:
    """Whether writing adds to what is there: a device, a pipe, or a file that the shell opened."""
    return _descriptor_of(path) is not None or (os.path.exists(path) and not os.path.isfile(path))


def is_occupied(path: PathLike) -> bool:
    """Whether writing here would replace some content."""
    return os.path.isfile(path) and os.path.getsize(path) > 0 and not is_stream(path)


def _reserve_beside(path: Path, label: str, suffix: str) -> Path:
    """Creates an empty `a.LABEL.json` for `a.json`, or `a.LABEL-2.json` if that is taken."""
    stem = path.name.removesuffix(suffix)
    for number in count(1):
        tag = label if number == 1 else f"{label}-{number}"
        with suppress(FileExistsError):
            (spare := path.with_name(f"{stem}.{tag}{suffix}")).touch(exist_ok=False)
            break
    return spare


def set_aside(path: Path, suffix: str | None = None) -> Path:
    """Renames a file so that another can take its place. Returns the new name."""
    source = path.resolve() if path.is_symlink() else path
    with writing(path):
        return source.replace(_reserve_beside(source, "old", suffix or source.suffix))


class Draft:
    """New content for a path. It has a temporary name of its own until it is put in place.

    Leaving the `with` block discards a draft that was not placed. A stream is written directly.
    """

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        self.temporary: Path | None = None  # None for a stream, and once the draft is placed
        self._spare: Path | None = None
        self._target = Path(os.path.realpath(path))  # a symbolic link stays a link

    def _writing(self) -> AbstractContextManager[None]:
        return writing(self.path)

    def _open(self) -> BinaryIO:
        if (descriptor := _descriptor_of(self.path)) is not None:
            if sys.stdout:
                sys.stdout.flush()  # what was printed earlier comes first
            return open(os.dup(descriptor), "wb")
        if is_stream(self.path):
            return open(self.path, "wb")
        self.temporary = self._target.with_name(f".pavage-{os.urandom(8).hex()}.part")
        file = open(self.temporary, "xb")  # noqa: SIM115
        with suppress(OSError):  # it takes the earlier file's mode and owner, as far as is allowed
            old = self._target.stat()
            os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))
            os.fchown(file.fileno(), -1, old.st_gid)
            os.fchown(file.fileno(), old.st_uid, -1)
        return file

    def __enter__(self) -> Self:
        with self._writing():
            self._file = self._open()
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # `write` has flushed everything, or has reported why it could not
            self._file.close()
        if self.temporary:
            self.temporary.unlink(missing_ok=True)

    def write(self, content: Content) -> None:
        with self._writing():
            for part in [content] if isinstance(content, bytes) else content:
                self._file.write(part.encode() if isinstance(part, str) else part)
            self._file.flush()

    def place(self, durable: bool = False) -> None:
        """Replaces whatever has the name. Later writes add to the file there.

        If `durable`, it first waits until the content is on the disk.
        """
        if self.temporary:
            with self._writing():
                if durable:
                    os.fsync(self._file.fileno())
                self.temporary.replace(self._target)
            self.temporary = None

    def reveal(self) -> Path:
        """Takes a visible name next to the existing file, where a killed run would leave it."""
        if self._spare is None:
            assert self.temporary
            with self._writing():
                self._spare = _reserve_beside(self.path, "new", self.path.suffix)
                self.temporary = self.temporary.replace(self._spare)
        return self._spare

    def place_beside(self) -> Path:
        """Leaves the existing file alone, and keeps a name next to it."""
        spare = self.reveal()
        self.temporary = None
        return spare


def write_file(path: PathLike, content: Content) -> None:
    """Replaces a file whole: a failure or Ctrl-C leaves the earlier one as it was.

    It does not ask what it replaces, so pass a path that a user named to `check_destination` first.
    """
    with Draft(path) as draft:
        draft.write(content)
        draft.place()

"""Large clause proofs, which stay compressed on the disk while their results are in memory."""

from __future__ import annotations

import os
import tempfile
import weakref
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from pavage.results.parts import SavedCertificate

SUFFIX = ".lrat.gz"
_BYTES_AT_ONCE = 2**20


def _remove(path: str, owner: int) -> None:
    if os.getpid() == owner:  # a forked copy of the object does not own the file
        with suppress(OSError):
            os.unlink(path)


def chunks_of(path: os.PathLike[str]) -> Iterator[bytes]:
    with open(path, "rb") as file:
        yield from iter(lambda: file.read(_BYTES_AT_ONCE), b"")


class ProofFile(str):
    """The path of a temporary file that lasts as long as this object does.

    A pickle holds the content, since the sender's folder may be gone or on another machine.
    """

    def __new__(cls, content: Iterable[bytes] = ()) -> Self:
        descriptor, path = tempfile.mkstemp(SUFFIX, "pavage-")
        self = super().__new__(cls, path)
        weakref.finalize(self, _remove, path, os.getpid())
        with open(descriptor, "wb") as file:
            file.writelines(content)
        return self

    def __fspath__(self) -> str:
        return str(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return ProofFile, (list(chunks_of(self)),)


def file_of(certificate: SavedCertificate | None) -> os.PathLike[str] | None:
    """Where its proof is, if that is in a file which has been found."""
    file = (certificate or {}).get("file")
    return file if isinstance(file, os.PathLike) else None


def with_own_file(certificate: SavedCertificate) -> SavedCertificate:
    """A saved file may be replaced or removed at any time, so the result takes a copy."""
    file = certificate.get("file")
    return (
        certificate | {"file": ProofFile(chunks_of(file))}
        if isinstance(file, Path)
        else certificate
    )


def as_saved(certificate: SavedCertificate, name: str | None) -> SavedCertificate:
    """For JSON: with the name under which its file is saved, or else with the file's content."""
    if (file := file_of(certificate)) is None:
        return certificate
    if name:
        return certificate | {"file": name}
    rest = {key: value for key, value in certificate.items() if key != "file"}
    return rest | {"proof": b64encode(Path(file).read_bytes()).decode()}


def self_contained(certificate: SavedCertificate) -> SavedCertificate:
    """For a theorem, which is one file. The kernel makes a clause proof's CNF again."""
    return {key: value for key, value in as_saved(certificate, None).items() if key != "cnf"}


def content_of(certificate: SavedCertificate) -> Iterable[bytes]:
    """The gzip file of an `lrat` certificate that has been checked."""
    file = file_of(certificate)
    return chunks_of(file) if file else [b64decode(certificate["proof"])]

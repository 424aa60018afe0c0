"""jobs.txt: the runner's own record of each result that it saved.

Line k belongs to job k. It has a digest of the job's spec and labels, by which `verify` knows that
a result is in its right place, and a checksum of the whole saved line, by which a later run knows
that the line is as it was written. All lines have one width, so each is written in place.
"""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pavage.kernel.digests import DIGITS, digest, nameless

_BLANK = b"-" * DIGITS + b" " + b"-" * 8 + b"\n"
_BLANKS_AT_ONCE = 2**16


def spec_digest(spec: Mapping[str, Any]) -> str:
    """Of a spec as results save it."""
    return digest(nameless(spec))


def _checksum(line: bytes) -> bytes:
    return b" %08x\n" % zlib.crc32(line)


class Receipts:
    def __init__(self, path: Path, jobs: int) -> None:
        self.descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
        try:
            listed = min(os.fstat(self.descriptor).st_size // len(_BLANK), jobs)
            os.ftruncate(self.descriptor, listed * len(_BLANK))
            with open(path, "ab") as file:
                for start in range(listed, jobs, _BLANKS_AT_ONCE):
                    file.write(_BLANK * min(_BLANKS_AT_ONCE, jobs - start))
        except BaseException:
            self.close()
            raise

    def write(self, job: int, digest: str, line: bytes) -> None:
        os.pwrite(self.descriptor, digest.encode() + _checksum(line), (job - 1) * len(_BLANK))

    def vouch_for(self, job: int, line: bytes) -> bool:
        receipt = os.pread(self.descriptor, len(_BLANK), (job - 1) * len(_BLANK))
        return receipt.endswith(_checksum(line))

    def contradict(self, job: int, digest: str) -> bool:
        """Whether the runner saved this job with another spec or other labels."""
        recorded = os.pread(self.descriptor, DIGITS, (job - 1) * len(_BLANK))
        return recorded.isalnum() and recorded != digest.encode()

    def sync(self) -> None:
        os.fsync(self.descriptor)

    def close(self) -> None:
        os.close(self.descriptor)


def checksums(path: Path) -> set[int]:
    """Those of all the lines that the runner saved, for a reader that changes nothing."""
    return {int(word, 16) for word in re.findall(rb" ([0-9a-f]{8})\n", path.read_bytes())}

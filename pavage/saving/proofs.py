"""The files beside a result that has a clause proof.

A large proof is only there, and the result names it. The rest are copies for outside checkers.
"""

from __future__ import annotations

import json
from pathlib import Path

from pavage.results.proof_files import SUFFIX
from pavage.saving.drafts import write_file

LARGE = f".proof{SUFFIX}"
SUFFIXES = (".proof.cnf", ".proof.drat", LARGE)


def belongs_to(result: Path, suffix: str) -> bool:
    """Whether the file with this suffix is a saved result's proof, or only repeats part of it."""
    from pavage.kernel.copies import is_copy

    file = result.with_suffix(suffix)
    try:
        saved = json.loads(result.read_bytes())
        if suffix == LARGE:
            return bool(saved["certificate"]["file"] == file.name)
    except (OSError, ValueError, LookupError, TypeError):
        return False
    return is_copy(file, file.suffix, saved)


def name_proof(result: Path, proof: Path) -> None:
    """Makes a saved result refer to the file beside it where its proof now is."""
    saved = json.loads(result.read_bytes())
    saved["certificate"]["file"] = proof.name
    write_file(result, [json.dumps(saved), "\n"])

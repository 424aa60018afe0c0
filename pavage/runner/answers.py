"""A folder about one question, which holds the answer so far under a seal."""

from __future__ import annotations

import json
import os
import zlib
from contextlib import suppress

from pavage.errors import BadInput, CheckFailed
from pavage.kernel.cubes import seal
from pavage.kernel.saved import with_proof_file
from pavage.results import Result
from pavage.results.proof_files import SUFFIX, chunks_of, file_of
from pavage.runner.folder import RESULTS, STUDY, Folder, new_record
from pavage.runner.jobs import PROOFS, Fields

_WHOLE_PROOF = f"{PROOFS}/whole{SUFFIX}"
UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, RecursionError, OSError)


def checksum(file: os.PathLike[str] | None) -> int | None:
    total = None
    for chunk in chunks_of(file) if file else ():
        total = zlib.crc32(chunk, total or 0)
    return total


class AnswerFolder:
    """The folder must be locked. `study` is what its study.json is to say."""

    def __init__(self, folder: Folder, study: Fields) -> None:
        self.folder, self.study = folder, study
        if not (folder / STUDY).exists():
            folder.replace_json(STUDY, new_record(study))

    def saved_result(self) -> Result | None:
        """The folder's result, if it is just as it was saved."""
        with suppress(*UNREADABLE, BadInput, CheckFailed):
            saved = json.loads((self.folder / RESULTS).read_bytes())
            if saved.pop("seal") == self._seal_of_result(saved):
                return Result.from_dict(with_proof_file(saved, self.folder.path))
        return None

    def _seal_of_result(self, saved: Fields) -> str:
        proof = file_of(with_proof_file(saved, self.folder.path).get("certificate"))
        return seal(self.study, [], saved | {"checksum": checksum(proof)})

    def save_result(self, result: Result) -> None:
        if proof := file_of(result.certificate):
            self.folder.replace(_WHOLE_PROOF, chunks_of(proof))
        saved = json.loads(result.to_json(_WHOLE_PROOF))
        sealed = {"seal": self._seal_of_result(saved)} | saved
        self.folder.replace(RESULTS, [json.dumps(sealed), "\n"])

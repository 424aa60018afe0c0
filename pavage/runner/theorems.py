"""The folder of `classify --out`: the theorem so far, and the notes from which to go on."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from pavage.backends.base import Run
from pavage.questions.classify.notes import Note, Notes, is_note
from pavage.runner.answers import UNREADABLE
from pavage.runner.folder import NOTES, RESULTS, Folder
from pavage.saving.logs import Log


def _earlier(log: Log) -> Iterator[Note]:
    """A damaged line costs only the time to do its work again."""
    for _, line in log.recovered():
        with suppress(*UNREADABLE):
            if is_note(note := json.loads(line)):
                yield note


def _notes_of_theorem(folder: Folder) -> list[Note]:
    with suppress(*UNREADABLE):
        families = json.loads((folder / RESULTS).read_bytes())["families"]
        return [{"fact": family} for family in families if "certificate" in family]
    return []


def notes_in(path: Path, run: Run) -> Notes:
    """For a worker, while its parent holds the folder's lock. Each note is saved as it is made."""
    folder = Folder(path)
    log = Log(folder / NOTES)

    def keep(note: Note) -> None:
        with folder.writing(), closing(log):
            log.append(json.dumps(note).encode() + b"\n")
            if "rounds" in note:
                log.sync()

    with folder.writing():
        earlier = list(_earlier(log))
    if not any("fact" in note for note in earlier):  # the notes are lost, or there are none yet
        for note in _notes_of_theorem(folder):
            keep(note)
            earlier.append(note)
    return Notes(run, earlier, keep)

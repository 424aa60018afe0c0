"""The actions that a page can ask for. Each takes the fields of its request as arguments."""

from __future__ import annotations

import os
import re
import secrets
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import replace

from pavage.editor import folder, hand, pieces, questions, views
from pavage.editor.drafts import Document, Drafts, Home, Text
from pavage.editor.edits import AnyEdit, Grid, Regrid, edited, entry_at
from pavage.editor.folder import MOST_BYTES, Folder, stamp_of
from pavage.editor.reading import reading_of
from pavage.editor.workers import Desk, Job
from pavage.errors import BadInput
from pavage.spec.files import PathLike, examples, find_text
from pavage.spec.source import Source, lies_in

Reply = dict[str, Any]
Extent = Annotated[float, Meta(ge=-1e10, le=1e10)]

NEW_SPEC = "shape: 6x6\n"
ACTIONS = (
    *("start", "library", "open", "update", "free_stem", "save"),
    *("tray", "piece_paper", "in_hand"),
    *("ask", "news", "more", "stop"),
)

_UNNAMED = "puzzle"
_EXAMPLE_NAME = re.compile(r"[\w-]+")
_READING_SECONDS, _SAVING_SECONDS, _NEWS_SECONDS = 20, 120, 0.5
_MOST_JOBS = 8  # that are kept, over all pages
_LISTED_DRAFTS = 30


def _piece_paper(text: str, path: str, number: int | None, room: int) -> Reply:
    reading = reading_of(text, path)
    return pieces.piece_paper(reading, None if number is None else entry_at(reading, number), room)


def _in_hand(text: str, path: str, form: int) -> Reply:
    return hand.in_hand(reading_of(text, path), form)


class Session:
    def __init__(self, root: Path, spec: PathLike | None) -> None:
        self.folder = Folder(root)
        self._drafts, self._desk = Drafts(self.folder.root), Desk(self.folder.root)
        self._jobs: dict[str, Job] = {}
        self._named = None if spec is None else self._named_by_the_user(spec)

    def _named_by_the_user(self, spec: PathLike) -> Document:
        """A file from elsewhere is read once, and saved only as a copy in the folder."""
        source = find_text(spec, MOST_BYTES)
        if os.path.isfile(spec) and lies_in(self.folder.root, spec):
            with suppress(BadInput):  # it may be hidden, or no YAML
                return self._file(os.path.relpath(os.path.realpath(spec), self.folder.root))
        if examples().get(source.stem) == Path(source.name):
            return Document(folder.example_text(source.stem), Home(source.stem))
        if source.name in ("<address>", "<game ID>"):
            return Document(folder.address_text(source.text), Home(source.text))
        return Document(source.text, Home(source.name, stamp=stamp_of(source.text)))

    def _file(self, name: str) -> Document:
        text = self.folder.read_spec(name)
        return Document(text, Home(name, name, stamp_of(text)))

    def _path(self, home: Home) -> str:
        """Its stem is the problem's name, and the files that the text names lie beside it."""
        if home.file:
            return str(self.folder.path(home.file))
        stem = home.origin if _EXAMPLE_NAME.fullmatch(home.origin) else _UNNAMED
        return str(self.folder.root / f"{stem}.yaml")

    def _original(self) -> Document:
        if self._named and self._named.home.file:
            with suppress(BadInput):
                return self._file(self._named.home.file)
        return self._named or Document(NEW_SPEC, Home())

    async def start(self) -> Reply:
        """The latest draft; if a spec was named, the latest that began as that spec now is."""
        original = self._original()
        for name, _ in self._drafts.newest_first():
            if not (draft := self._drafts.copy_of(name)):
                continue
            began_as = (draft.home.origin, draft.home.stamp)
            if not self._named or began_as == (original.home.origin, original.home.stamp):
                return {"document": draft, "isRestored": draft.text != original.text}
        return {"document": original, "isRestored": False}

    async def library(self) -> Reply:
        kept = ((name, time, self._drafts.read(name)) for name, time in self._drafts.newest_first())
        drafts = (
            {"name": name, "time": time, "origin": draft.home.origin, "start": draft.text[:200]}
            for name, time, draft in kept
            if draft
        )
        return {
            "examples": folder.example_list(),
            "files": self.folder.specs(),
            "drafts": list(islice(drafts, _LISTED_DRAFTS)),
        }

    async def open(
        self, kind: Literal["new", "original", "example", "file", "draft", "address"], name: Text
    ) -> Document:
        match kind:
            case "new":
                return Document(NEW_SPEC, Home())
            case "original":
                return self._original()
            case "file":
                return self._file(name)
            case "example":
                text = await self._desk.do(_READING_SECONDS, folder.example_text, name)
                return Document(text, Home(name))
            case "address":
                text = await self._desk.do(_READING_SECONDS, folder.address_text, name)
                return Document(text, Home())
        if not (name.isalnum() and (draft := self._drafts.copy_of(name))):
            raise BadInput("this draft is gone")
        return draft

    def _kept(self, text: str, home: Home) -> Reply:
        try:
            return {"home": self._drafts.keep(text, home)}
        except BadInput as error:
            return {"home": home, "notKept": error.cause}

    async def update(
        self,
        text: Text,
        home: Home,
        keep: bool = False,
        edit: AnyEdit | None = None,
        window: tuple[Extent, Extent, Extent, Extent] | None = None,
    ) -> Reply:
        """The text after any edit, and its view. The draft comes first, whatever the text says."""
        path = self._path(home)
        if edit:
            text = await self._desk.do(_READING_SECONDS, edited, text, path, edit)
        if isinstance(edit, Regrid):  # it clears the drawing, whose draft therefore stays
            home = replace(home, draft=None)
        if len(text) > MOST_BYTES:
            raise BadInput(f"the text would be too long; the limit is {MOST_BYTES:,} characters")
        reply = {"text": text} | (self._kept(text, home) if keep or edit else {"home": home})
        try:
            view = await self._desk.do(_READING_SECONDS, views.view_of, text, path, window)
        except BadInput as error:
            return reply | {"view": None, "refusal": str(error)}
        return reply | {"view": view}

    async def free_stem(self, home: Home) -> str:
        """For the names that Save offers, so that they never fall on another problem's files."""
        if home.file:
            return os.path.splitext(home.file)[0]
        return self.folder.unused(Path(self._path(home)).stem)

    async def save(
        self,
        what: Literal["spec", "result", "picture"],
        name: str,
        text: Text,
        home: Home,
        job: str | None = None,
        number: int = 0,
        force: bool = False,
    ) -> Reply:
        """A picture is of the job's answer with this number, or else of the problem."""
        if what == "spec":
            self.folder.save_spec(name, text, home.stamp if name == home.file else None, force)
            saved = replace(home, origin=name, file=name, stamp=stamp_of(text))
            return {"files": [name]} | self._kept(text, saved)
        answers = self._job(job).answers if job else []
        result = answers[number].result if 0 <= number < len(answers) else None
        if what == "picture":
            subject = result or Source(self._path(home), text)
            await self._desk.do(_SAVING_SECONDS, self.folder.save_picture, name, subject, force)
            return {"files": [name]}
        if not result:
            raise BadInput("there is no result yet; ask a question first")
        proof = await self._desk.do(_SAVING_SECONDS, self.folder.save_result, name, result, force)
        return {"files": [name, *proof]}

    async def tray(self, grid: Grid) -> Reply:
        return await self._desk.do(_READING_SECONDS, pieces.tray, grid)

    async def piece_paper(
        self, text: Text, home: Home, number: int | None, room: Annotated[int, Meta(ge=0, le=20)]
    ) -> Reply:
        path = self._path(home)
        return await self._desk.do(_READING_SECONDS, _piece_paper, text, path, number, room)

    async def in_hand(self, text: Text, home: Home, form: int) -> Reply:
        return await self._desk.do(_READING_SECONDS, _in_hand, text, self._path(home), form)

    def _job(self, name: str) -> Job:
        if name not in self._jobs:
            raise BadInput("this answer is no longer kept; ask again")
        return self._jobs[name]

    async def ask(
        self, text: Text, home: Home, question: questions.Question, replaces: str | None = None
    ) -> Reply:
        path = self._path(home)
        if earlier := self._jobs.pop(replaces or "", None):
            await earlier.stop()
        if len(self._jobs) >= _MOST_JOBS:
            if not (idle := [name for name, job in self._jobs.items() if not job.is_running]):
                raise BadInput("too many questions are running in other tabs; stop one")
            await self._jobs.pop(idle[0]).stop()
        name, job = secrets.token_hex(8), Job(self.folder.root, is_list=question == "list")
        self._jobs[name] = job
        job.start(questions.ask, text, path, question)
        return {"job": name}

    async def news(self, job: str, number: Annotated[int, Meta(ge=0)]) -> Reply:
        """With the answer of this number, once there is one."""
        found = self._job(job)
        news = await found.news(_NEWS_SECONDS)
        answer = found.answers[number].shown if number < len(found.answers) else None
        failure = found.failure
        if isinstance(failure, BadInput):
            failure = self.folder.for_page(failure)
        return news | {
            "answer": answer,
            "answers": len(found.answers),
            "failure": failure and str(failure),
        }

    async def more(self, job: str) -> None:
        if (found := self._job(job)).has_more and not found.is_running:
            found.start(questions.next_solution)

    async def stop(self, job: str) -> None:
        await self._job(job).stop()

    async def stop_forsaken_jobs(self) -> None:
        for job in [job for job in self._jobs.values() if job.is_forsaken]:
            await job.stop()

    async def close(self) -> None:
        for job in list(self._jobs.values()):
            await job.stop()
        self._desk.close()

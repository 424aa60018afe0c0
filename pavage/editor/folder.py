"""The folder in which the editor started: the only one that the page can read or write."""

from __future__ import annotations

import os
from hashlib import sha256
from itertools import chain, count, islice
from pathlib import Path

import pavage
from pavage.api.inputs import one_spec
from pavage.api.pictures import PICTURES
from pavage.editor.document import keys_in, with_keys
from pavage.editor.reading import has_a_board, plain_yaml
from pavage.errors import BadInput
from pavage.results import Result
from pavage.saving.drafts import write_file
from pavage.saving.kinds import USE_FORCE, Kind, check_destination, known_suffix
from pavage.spec import Spec
from pavage.spec.addresses import address_in, refuse_web_page
from pavage.spec.files import examples, only_problem, read_text
from pavage.spec.numbers import GAME_ID
from pavage.spec.plane import Plane
from pavage.spec.source import Source, confined_to, lies_in

MOST_BYTES = 1_000_000  # of a spec's text
SPEC_SUFFIXES = (".yaml", ".yml")

_MOST_FOLDERS, _MOST_FILES = 200, 500  # that are listed


class WouldReplace(BadInput):
    """Saving was refused, and would go ahead if the user insisted."""


def stamp_of(text: str) -> str:
    """By which a later save knows that nobody else has changed the file."""
    return sha256(text.encode()).hexdigest()


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def path(self, name: str) -> Path:
        """Refuses a name that leads outside in any way, or to what is hidden or no plain file."""
        if not name.strip() or not name.isprintable():
            raise BadInput("give the file a name")
        if not lies_in(self.root, path := self.root / name):
            raise BadInput("the editor keeps to the folder where it started", where=name)
        inner = Path(os.path.realpath(path)).relative_to(self.root)
        if any(part.startswith(".") for part in inner.parts):
            raise BadInput("the editor leaves hidden files alone", where=name)
        if os.path.exists(path) and not os.path.isfile(path):
            raise BadInput("this is not a plain file; choose another name", where=name)
        return path

    def specs(self) -> list[str]:
        found: list[str] = []
        for parent, folders, files in islice(os.walk(self.root), _MOST_FOLDERS):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            paths = (Path(parent, name) for name in sorted(files) if not name.startswith("."))
            specs = (path for path in paths if path.suffix.lower() in SPEC_SUFFIXES)
            found += [str(p.relative_to(self.root)) for p in specs if lies_in(self.root, p)]
        readable = filter(str.isprintable, found)  # a name need not be UTF-8
        return sorted(readable, key=lambda name: os.sep in name)[:_MOST_FILES]

    def unused(self, stem: str) -> str:
        """That stem, with a number after it if a file has it already."""
        taken = {name.partition(".")[0].casefold() for name in os.listdir(self.root)}
        stems = chain([stem], (f"{stem}-{number}" for number in count(2)))
        return next(each for each in stems if each.casefold() not in taken)

    def read_spec(self, name: str) -> str:
        known_suffix(name, SPEC_SUFFIXES)
        return read_text(self.path(name), MOST_BYTES).text

    def save_spec(self, name: str, text: str, stamp: str | None, force: bool) -> None:
        def is_as_opened(path: Path) -> bool:
            try:
                return stamp_of(self.read_spec(name)) in (stamp, stamp_of(text))
            except BadInput:
                return False

        known_suffix(name, SPEC_SUFFIXES)
        kind = Kind("the spec as you opened or last saved it", is_as_opened)
        check_destination(path := self.path(name), kind, force)
        write_file(path, text.encode())

    def save_result(self, name: str, result: Result, force: bool) -> list[str]:
        """Returns the names of the proof's files."""
        known_suffix(name, (".json",))
        path = self.path(name)
        for beside in path.parent.iterdir() if path.parent.is_dir() else ():
            if beside.name.startswith(f"{path.stem}.") and not lies_in(self.root, beside):
                cause = "a link of a similar name leads out of the folder; choose another name"
                raise BadInput(cause, where=name)
        return [file.name for file in pavage.save_result(result, path, force=force)]

    def save_picture(self, name: str, subject: Result | Source, force: bool) -> None:
        known_suffix(name, PICTURES)
        drawn = only_problem(subject) if isinstance(subject, Source) else subject
        is_ready = isinstance(drawn, Result | Plane)
        pavage.draw(drawn if is_ready else one_spec(drawn), self.path(name), force=force)  # type: ignore[arg-type]

    def for_page(self, error: BadInput) -> BadInput:
        """The same refusal, without the folder's path or the advice about an option."""
        text = str(error).replace(f"{self.root}{os.sep}", "")
        if USE_FORCE in text:
            return WouldReplace(text.replace(f"; {USE_FORCE}", ""))
        if "not replaced without --force" in text:
            return WouldReplace(text.replace(" without --force", ""))
        return BadInput(text)


def example_list() -> list[dict[str, str]]:
    """Each with its group, and the comment that it starts with."""
    paths = examples()
    top = min((path.parent for path in paths.values()), key=lambda folder: len(folder.parts))
    found = []
    for name, path in paths.items():
        first_line = path.read_text("utf-8").partition("\n")[0]
        about = first_line.removeprefix("#").strip() if first_line.startswith("#") else ""
        found.append(
            {"name": name, "about": about, "group": path.parent.name * (path.parent != top)}
        )
    return found


def example_text(name: str) -> str:
    """An example's image does not lie in the user's folder, so its numbers are written out."""
    if not (path := examples().get(name)):
        raise BadInput("there is no such example", where=name)
    source = read_text(path)
    if "distance" not in source.text:
        return source.text
    with confined_to(path.parent):
        spec = only_problem(source)
    if not (isinstance(spec, Spec) and "objective.distance" in spec.features):
        return source.text
    return with_keys(source.text, keys_in(source.text) or {}, {"objective": spec["objective"]})


def address_text(address: str) -> str:
    """A puzz.link address or a game ID, as a spec. It is decoded, and never fetched."""
    if not (address_in(address := address.strip()) or GAME_ID.fullmatch(address)):
        refuse_web_page(address)
        raise BadInput("this is no puzz.link address or game ID; copy the whole address")
    spec = only_problem(Source("<address>", address))
    assert isinstance(spec, Spec) and has_a_board(spec)
    return plain_yaml(spec)

"""The files that `classify --using` reads, and what it says of each."""

from __future__ import annotations

import json
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pavage.errors import BadInput, CheckFailed
from pavage.kernel.bundles import is_bundle, results_of
from pavage.kernel.errors import Unreadable, Unverified
from pavage.kernel.saved import with_proof_file
from pavage.processes import announce, publish
from pavage.questions.classify.classify import Search
from pavage.questions.classify.facts import Fact
from pavage.questions.classify.using import Importer, Tiling, Useless
from pavage.results import Result
from pavage.results.parts import SavedCertificate
from pavage.results.proof_files import self_contained
from pavage.results.reading import parse_json
from pavage.results.result import MAX_RESULT_BYTES
from pavage.results.verdicts import OneBoard
from pavage.runner.answers import UNREADABLE
from pavage.runner.folder import CUBES, RESULTS
from pavage.spec.families import Family
from pavage.spec.files import PathLike, read_text
from pavage.spec.source import Source

_NAMED = 4  # boards or lines in a list; the others are only counted


class Used(NamedTuple):
    """One path as it was typed, and the files of results that it stands for."""

    name: str
    files: list[Path]


def _files_in(folder: Path) -> list[Path]:
    if is_bundle(folder):
        return _files_in(inner) if (inner := results_of(folder)).is_dir() else [inner]
    if (folder / RESULTS).is_file():
        return [folder / RESULTS]
    return sorted(
        file for file in folder.iterdir() if file.suffix in (".json", ".jsonl") and file.is_file()
    )


def _lines(file: Path) -> Iterator[tuple[str, str]]:
    """One result, however it is laid out, or one on each line; each with where it is."""
    with open(file, "rb") as opened:
        if opened.readline(MAX_RESULT_BYTES).rstrip().endswith(b"}") and opened.read(1):
            opened.seek(0)
            for number, line in enumerate(opened, 1):
                if line.strip():
                    yield f"{file.name}:{number}", line.decode("utf-8-sig", "replace")
            return
    if (text := read_text(file, MAX_RESULT_BYTES).text).strip():
        yield file.name, text


def _refuse_unless_results(path: PathLike) -> None:
    """By its first result alone, since a killed run may have left the last cut short."""
    for _, text in _lines(Path(path)):
        source = Source(os.fspath(path))
        saved = parse_json(text, source)
        if not (isinstance(saved, dict) and {"spec", "status"} <= saved.keys()):
            raise BadInput("not a result; save one with -o", where=source.name)
        return


def read_using(using: PathLike | Iterable[PathLike] | None) -> list[Used]:
    """Refuses a path that holds no results, before any work starts."""
    paths: list[object] = [] if using is None else [using]
    if isinstance(using, Iterable) and not isinstance(using, str):
        paths = [*using]
    found = []
    for path in paths:
        if not isinstance(path, str | os.PathLike):
            raise BadInput("expected the paths of saved results; see `save_result`", ("using",))
        name = os.fspath(path)
        try:
            if os.path.isdir(path):
                files = _files_in(Path(path))
            elif os.path.isfile(path):
                _refuse_unless_results(path)
                files = [Path(path)]
            else:
                raise BadInput("--using needs a file or a folder, and this is neither", where=name)
        except OSError as error:
            raise BadInput(f"cannot be read: {error.strerror}", where=name) from None
        if not files:
            raise BadInput(f"this folder has no {RESULTS}, and no .json file", where=name)
        found.append(Used(name, [file.absolute() for file in files]))
    return found


def _certificate_of_cubes(folder: Path) -> SavedCertificate:
    """Of a problem that was split."""
    if not (folder / CUBES).is_file():
        raise Useless("a proof whose cubes are elsewhere; name the folder of `prove --out`")
    lines = [with_proof_file(json.loads(text), folder) for _, text in _lines(folder / CUBES)]
    for line in lines:
        if "certificate" in line:
            line["certificate"] = self_contained(line["certificate"])
    return {"kind": "cubes", "lines": lines}


def _some(names: list[str]) -> str:
    more = len(names) - _NAMED
    return ", ".join(names[:_NAMED]) + f" and {more:,} more" * (more > 0)


class Intake:
    """Hands the results of one path to a search, and keeps account."""

    def __init__(self, importer: Importer, search: Search) -> None:
        self._importer, self._search = importer, search
        self._boards: dict[str, list[str]] = defaultdict(list)  # that were taken, by what of them
        self._families = Counter[str]()  # likewise, by the theorem's place
        self._left: dict[str, list[str]] = defaultdict(list)  # the results' places, by the reason

    def take(self, used: Used) -> list[str]:
        """Returns what to tell the user."""
        for file in used.files:
            try:
                for where, text in _lines(file):
                    announce(f"checking {where}")
                    self._take_result(where, text, file.parent)
            except (OSError, BadInput):
                self._left["not readable"].append(file.name)
        return list(self._account()) or ["it holds no result"]

    def _take_result(self, where: str, text: str, folder: Path) -> None:
        try:
            for finding in self._findings(text, folder):
                self._take_finding(where, *finding)
        except Useless as why:
            self._left[str(why)].append(where)
        except (CheckFailed, Unreadable, Unverified) as failure:
            self._left[f"not confirmed by the check: {failure}"].append(where)

    def _findings(self, text: str, folder: Path) -> list[tuple[Result, Tiling | Fact]]:
        try:
            saved: Any = with_proof_file(json.loads(text), folder)
            result = Result.from_dict(saved)
            if result.cubes and result.status == "impossible" and result.count is None:
                result.certificate = _certificate_of_cubes(folder)
            return [(result, finding) for finding in self._importer.findings(result)]
        except UNREADABLE:
            raise Useless("damaged, or not a result") from None

    def _take_finding(self, where: str, result: Result, finding: Tiling | Fact) -> None:
        if isinstance(finding, Tiling):
            self._search.take_tiling(finding.labels, finding.board.holes)
            self._boards["tiling"].append(str(finding.board))
            return
        self._search.take(finding)
        if result.families:
            self._families[where] += 1
        else:
            holes = tuple(finding.spacing.holes) if finding.spacing else ()
            board = OneBoard(tuple(sides.first for sides in finding.sizes), holes)
            self._boards["proof"].append(str(board))

    def _account(self) -> Iterator[str]:
        for what, boards in self._boards.items():
            yield f"took {f'{what}s' if boards[1:] else f'a {what}'} for {_some(boards)}"
        if families := self._families.total():
            parts = f"{families:,} famil{'ies' if families > 1 else 'y'}"
            yield f"took {parts} from the theorem in {_some(list(self._families))}"
        for why, places in self._left.items():
            yield f"left {_some(places)}: {why}"


def supply(family: Family, paths: list[Used], search: Search) -> None:
    """In a worker. For each path, it publishes a name and what is to be said of it."""
    importer = Importer(family)
    for used in paths:
        publish((used.name, Intake(importer, search).take(used)))

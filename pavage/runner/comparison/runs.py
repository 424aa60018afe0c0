"""The saved runs of one or more studies, read for scoring. Nothing here changes a folder."""

from __future__ import annotations

import json
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import msgspec

from pavage.errors import BadInput
from pavage.results.result import Status
from pavage.runner.audit import reread_digest
from pavage.runner.comparison.entrants import Entrant
from pavage.runner.comparison.plan import require_sound, saved_entrants
from pavage.runner.folder import JOBS, RESULTS, STUDY, Folder
from pavage.runner.jobs import STOPPED, Fields
from pavage.runner.receipts import checksums
from pavage.runner.store import summary_of

Clock = Literal["wall", "cpu"]
Point = tuple[float, int | None, int | None]  # seconds, the best value so far, and the bound

_OF_A_PROBLEM = ("spec", "sweep", "source")


class SavedRun(msgspec.Struct, gc=False):
    """The figures in a line of results.jsonl. Its tiles and proof are skipped, for speed."""

    job: int
    status: Status
    problem: int = 0
    entrant: str = ""
    backend: str | None = None
    proved_by: str | None = None
    encoding: str | None = None
    repeat: int = 1
    seed: int | None = None
    reason: str = ""
    failure: str | None = None
    objective: int | None = None
    bound: int | None = None
    unique: bool | None = None
    count: str | None = None
    trace: list[Point] | None = None
    time_limit: float | None = None
    seconds: float = 0.0
    cpu_seconds: float | None = None
    encoding_seconds: float | None = None
    solving_seconds: float | None = None
    check_seconds: float | None = None
    proof_bytes: int | None = None
    peak_memory: int | None = None
    base_memory: int | None = None
    cells: int | None = None
    model_size: dict[str, int] = {}
    counters: dict[str, Any] = {}
    machine: dict[str, Any] | None = None
    outcome: str = ""  # set by the scoring

    @property
    def stopped(self) -> bool:
        return self.reason.endswith(STOPPED)

    @property
    def method(self) -> str | None:
        """What gave its answer, or its best solution. Old folders may say only `auto`."""
        has_answer = self.status in ("solved", "optimal", "feasible", "impossible")
        return self.backend if has_answer else None

    def time(self, clock: Clock) -> float:
        return self.seconds if clock == "wall" or self.cpu_seconds is None else self.cpu_seconds


class Selection(NamedTuple):
    """What a user chose of a study. None stands for all."""

    entrants: list[str] | None
    families: list[str] | None
    of_entrants: int  # how many the whole study has
    of_problems: int


@dataclass
class Runs:
    """A run's `problem` is its place in `problems`, from 1."""

    task: str
    records: list[Fields]  # each study's study.json, with its `folder`
    entrants: dict[str, Fields]  # as saved, by name
    problems: list[Fields] = field(default_factory=list)  # each one's spec, and sweep or source
    runs: list[SavedRun] = field(default_factory=list)
    missing: int = 0  # runs that are still to do
    warnings: list[str] = field(default_factory=list)
    selection: Selection | None = None
    # Runs of entrants that a selection leaves out. They may still show an answer to be wrong.
    witnesses: list[SavedRun] = field(default_factory=list)


_decode = msgspec.json.Decoder(SavedRun).decode


def _read_run(line: bytes) -> SavedRun:
    try:
        return _decode(line)
    except msgspec.DecodeError:  # Python also writes Infinity, which a solver's counter may be
        return msgspec.convert(json.loads(line), SavedRun)


def _entrants_of(study: Fields) -> list[Fields]:
    """A batch is a comparison with one entrant."""
    if study["command"] == "compare":
        return saved_entrants(study)
    backend = study["backend"]
    return [Entrant(backend, backend, study["encoding"], study["options"]).saved()]


def read_runs(folder: Folder) -> Runs:
    if (record := folder.record()) is None or not (folder / RESULTS).exists():
        raise folder.refusal(f"this is no study: it needs a {STUDY} and a {RESULTS}")
    if (study := record["study"]).get("command") == "compare":
        require_sound(folder, study)
    try:
        entrants = {saved["name"]: saved for saved in _entrants_of(study)}
        jobs, is_batch = int(study["jobs"]), study["command"] == "batch"
    except (KeyError, TypeError, ValueError):
        raise folder.refusal(f"its {STUDY} is not that of a comparison or a batch") from None
    found = Runs(study.get("task", "solve"), [record | {"folder": str(folder.path)}], entrants)
    receipts = checksums(folder / JOBS) if (folder / JOBS).exists() else None
    by_job: dict[int, SavedRun] = {}
    problems: dict[int, Fields] = {}
    skipped = edited = 0
    with open(folder / RESULTS, "rb") as lines:
        for line in lines:
            try:
                run = _read_run(line)
                if is_batch:
                    run.problem, run.entrant = run.job, study["backend"]
                if run.job in by_job or run.entrant not in entrants:
                    raise ValueError
                if run.problem not in problems:
                    fields = summary_of(line)
                    heading = {key: fields[key] for key in _OF_A_PROBLEM if key in fields}
                    problems[run.problem] = heading | {"spec": dict(fields["spec"])}
            except (ValueError, TypeError, KeyError, RecursionError):
                skipped += line.endswith(b"\n")  # without one, it is still being written
                continue
            by_job[run.job] = run
            edited += receipts is not None and zlib.crc32(line) not in receipts
    places = {number: place for place, number in enumerate(sorted(problems), 1)}
    found.problems = [problems[number] for number in places]
    found.runs = [by_job[job] for job in sorted(by_job)]
    for run in found.runs:
        run.problem = places[run.problem]
    found.missing = max(jobs - len(by_job), 0)
    if skipped:
        found.warnings.append(f"{folder.path}: damaged or doubled lines left out: {skipped:,}.")
    if edited:
        found.warnings.append(
            f"{folder.path}: lines that are not as the study saved them: {edited:,}. "
            "Run the study again to mend them."
        )
    return found


def _identity(entrant: Fields) -> tuple[str, str | None]:
    return Entrant.from_saved(entrant).settings, entrant.get("sha256")


def _enter(merged: Runs, study: Runs) -> dict[str, str]:
    """Adds a study's entrants. One whose name another solver has is renamed after its folder."""
    names = {}
    for name, entrant in study.entrants.items():
        settings, program = _identity(entrant)
        new = name
        while new in merged.entrants:
            their_settings, their_program = _identity(merged.entrants[new])
            if settings == their_settings and (
                program == their_program or not (program and their_program)
            ):
                break
            new += f" ({study.records[0]['folder']})"
        merged.entrants.setdefault(new, entrant | {"name": new})
        names[name] = new
    return names


def merge(studies: Sequence[Runs]) -> Runs:
    """Problems are matched by their specs, and entrants by their names and settings.

    A run that is in several of the folders counts once. Others of the same kind are more repeats.
    """
    if len(studies) == 1:
        return studies[0]
    if len(tasks := {study.task for study in studies}) > 1:
        raise BadInput(f"these studies have different tasks: {', '.join(sorted(tasks))}")
    merged = Runs(studies[0].task, [study.records[0] for study in studies], {})
    places: dict[tuple[str, int], int] = {}  # by digest, and which of that spec's listings it is
    measured: set[tuple[Any, ...]] = set()
    repeats: Counter[tuple[int, str]] = Counter()
    for study in studies:
        names, listings, new_places = _enter(merged, study), Counter[str](), []
        for problem in study.problems:
            listings[digest := reread_digest(problem["spec"])] += 1
            new_places.append(places.setdefault((digest, listings[digest]), len(places) + 1))
            if len(places) > len(merged.problems):
                merged.problems.append(problem)
        for run in study.runs:
            run.problem, run.entrant = cell = new_places[run.problem - 1], names[run.entrant]
            if (reading := (cell, run.repeat, run.seconds, run.cpu_seconds)) not in measured:
                measured.add(reading)
                repeats[cell] += 1
                run.job, run.repeat = len(merged.runs) + 1, repeats[cell]
                merged.runs.append(run)
        merged.missing += study.missing
        merged.warnings += study.warnings
    return merged

"""What `batch`, `compare` and `report` return."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pavage.errors import BadInput
from pavage.kernel.saved import with_proof_file
from pavage.results import Result
from pavage.results.reading import saved_fields, with_fields
from pavage.runner.census import Census
from pavage.runner.charts import Chart
from pavage.runner.folder import REPORT
from pavage.runner.jobs import Fields
from pavage.runner.store import Results

if TYPE_CHECKING:  # a batch has no need of the scoring
    from pavage.runner.comparison.outcomes import Disagreement
    from pavage.runner.comparison.pairs import Difference
    from pavage.runner.comparison.runs import Selection
    from pavage.runner.comparison.scores import MethodsUsed, Score


def _read_result(line: bytes, folder: Path) -> Result:
    saved = with_proof_file(json.loads(line), folder)
    try:
        return Result.from_dict(saved)
    except BadInput:
        if saved.get("failure") != "input":
            raise
    # A member of a sweep that is no valid spec: `spec` is its keys.
    return with_fields(saved["spec"], saved_fields(saved, ""))


@dataclass(repr=False)
class Written:
    """A folder with a report. Printing it gives what the command prints."""

    folder: Path
    text: str
    messages: list[str]  # what the command says of errors and limits
    exit_status: int

    @property
    def report(self) -> Path:
        return self.folder / REPORT

    def to_dict(self) -> Fields:
        return {"folder": str(self.folder)}

    def __fspath__(self) -> str:
        return os.fspath(self.folder)

    def __repr__(self) -> str:
        return self.text


@dataclass(repr=False)
class Study(Written):
    """A folder of results. Iterating reads them, in the order of the jobs."""

    _results: Results

    def __len__(self) -> int:
        return len(self._results)

    def __iter__(self) -> Iterator[Result]:
        return (_read_result(line, self.folder) for line in self._results.lines())

    def summaries(self) -> Iterator[Fields]:
        """Each result as a plain dict without its tiles, which is much quicker."""
        return self._results.summaries()

    def __getitem__(self, index: int) -> Result:
        number = range(1, len(self._results.offsets) + 1)[index]
        for line in self._results.lines([number]):
            return _read_result(line, self.folder)
        raise IndexError(f"job {number} has not been run")

    def to_dict(self) -> Fields:
        return super().to_dict() | {"jobs": len(self._results.offsets), "done": len(self)}


@dataclass(repr=False)
class Batch(Study):
    counts: dict[str, int]  # of each status
    charts: list[Chart]
    census: Census | None  # for the tasks `plane` and `classify`

    def to_dict(self) -> Fields:
        census = {"census": [row.to_dict() for row in self.census.rows]} if self.census else {}
        return super().to_dict() | {"counts": self.counts} | census


@dataclass(repr=False)
class Report(Written):
    """The scores of one or more comparisons."""

    ranking: list[Score]  # the best first, and the virtual best last
    disagreements: list[Disagreement]
    differences: list[Difference]  # the paired tests
    family_differences: list[Difference]  # the same pairs in each family
    methods: list[MethodsUsed]  # by `auto`
    selection: Selection | None  # None for a whole study

    def to_dict(self) -> Fields:
        lists = ("disagreements", "ranking", "differences", "family_differences", "methods")
        fields = {key: [item._asdict() for item in getattr(self, key)] for key in lists}
        selection = self.selection._asdict() if self.selection else None
        return super().to_dict() | fields | {"selection": selection}


@dataclass(repr=False)
class Comparison(Study, Report):
    """A comparison's results, and its scores."""

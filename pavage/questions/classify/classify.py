"""`classify`, inside a worker."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Protocol

from pavage.arrays import Ints
from pavage.backends.base import Run
from pavage.backends.methods.growth.bands import FEATURES
from pavage.errors import BadInput, CheckFailed
from pavage.kernel.errors import Unreadable, Unverified
from pavage.processes import announce, publish
from pavage.questions.classify.facts import Fact
from pavage.questions.classify.finders.effort import EFFORTS, Effort
from pavage.questions.classify.notes import Notes
from pavage.questions.classify.sizes.search import SizeSearch
from pavage.questions.classify.words.statement import statement
from pavage.results import Result
from pavage.scheduling.headway import OUT_OF_TIME
from pavage.spec import Spec
from pavage.spec.families import Family
from pavage.spec.plane import Plane
from pavage.spec.readers import with_a_free_side
from pavage.spec.shapes import Size
from pavage.spec.source import Source
from pavage.spec.values import word

_SEARCH_SHARE = 0.85  # of the time limit; the rest is for checking the last facts and the theorem
# Stating a theorem takes time too, so the waits between publications grow.
_FIRST_PUBLICATION, _PUBLICATION_SPACING = 2.0, 1.5
_MOST_DOUBLINGS = 8  # of the last effort


class Search(Protocol):
    """`SizeSearch` decides sizes, and `PlaceSearch` the places of holes too."""

    def round(self, effort: Effort) -> Iterator[None]: ...

    def families(self) -> list[Fact]: ...

    def take(self, fact: Fact) -> None: ...

    def take_tiling(self, labels: Ints, holes: Iterable[Size]) -> None: ...


def _refuse_unless_classifiable(family: Family) -> None:
    with family.source.locating():
        for feature in sorted(family.features - FEATURES - {"holes"}):
            cause = "`classify` takes only `holes`, `pieces`, `topology`, `fault_free` and `tatami`"
            raise BadInput(f"{cause}; leave out `{feature}`", (feature.split(".")[0],))
        if not family.unlimited_pieces:
            family.refuse_limited_pieces("`classify` needs any number of each piece")
        if family.anywhere and family.surface.twisted:
            raise BadInput(
                f"holes cannot lie `anywhere` on a {family.surface.title}, whose seam is twisted; "
                "list the holes, or use a plane, a cylinder or a torus",
                ("holes",),
            )


def read_family(problem: Mapping[str, Any], source: Source) -> Family:
    """From keys or a spec. With no `shape`, it is that of every rectangle."""
    if isinstance(problem, Plane):
        source, problem = problem.source, dict(problem)
    if "coronas" in map(word, problem):
        with source.locating():
            raise BadInput("`classify` is about boards; leave out `coronas`", ("coronas",))
    if isinstance(problem, dict) and "shape" not in map(word, problem):
        problem = problem | {"shape": "mxn"}
    family = with_a_free_side(problem, source)
    _refuse_unless_classifiable(family)
    return family


def _result(family: Family, search: Search, run: Run) -> Result:
    families = search.families()
    is_partial = any(fact.status == "unknown" for fact in families)
    return Result(
        family,
        "partial" if is_partial else "classified",
        seconds=round(run.elapsed(), 4),
        families=[fact.saved() for fact in families],
        theorem=statement(family, families).text(),
    )


def _efforts(rounds: int) -> Sequence[Effort]:
    """Of the rounds after so many. Once the usual ones are over, each run has one more."""
    if rounds < len(EFFORTS):
        return EFFORTS[rounds:]
    last, times = EFFORTS[-1], 2 ** min(rounds + 1 - len(EFFORTS), _MOST_DOUBLINGS)
    more = {name: getattr(last, name) * times for name in ("conflicts", "misses", "seconds")}
    return [last._replace(**more)]


def _search_for(family: Family, run: Run, notes: Notes) -> Search:
    if not family.anywhere:
        return SizeSearch(family, run, notes)
    from pavage.questions.classify.places.search import PlaceSearch

    return PlaceSearch(family, run, notes)


def _recall(search: Search, notes: Notes) -> None:
    """A fact that is damaged is left out, and its boards are met again."""
    announce("checking what earlier runs have proved")
    for saved in notes.facts:
        with suppress(CheckFailed, Unreadable, Unverified, LookupError, TypeError, ValueError):
            search.take(Fact.from_saved(saved))


def classify(
    family: Spec,
    run: Run,
    notes_for: Callable[[Run], Notes] = Notes,
    supply: Callable[[Search], None] | None = None,
) -> Result:
    """The theorem so far is published now and then, in case the run is cut short.

    `notes_for` gives the notes of earlier runs, and `supply` hands the search saved results.
    """
    assert isinstance(family, Family)
    searching = replace(run, time_limit=run.time_limit and run.time_limit * _SEARCH_SHARE)
    notes = notes_for(searching)
    search = _search_for(family, searching, notes)
    _recall(search, notes)
    publish(result := _result(family, search, run))
    if supply:
        supply(search)
        publish(result := _result(family, search, run))
    if result.status == "classified":
        return result
    due = max(_FIRST_PUBLICATION, run.elapsed() * _PUBLICATION_SPACING)
    for effort in _efforts(notes.rounds):
        for _ in search.round(effort):
            if run.elapsed() > due:
                publish(_result(family, search, run))
                due = run.elapsed() * _PUBLICATION_SPACING
        if not searching.seconds_left():
            break
        notes.end_round()
    result = _result(family, search, run)
    if result.status == "partial" and not searching.seconds_left():
        result.reason = OUT_OF_TIME
    return result

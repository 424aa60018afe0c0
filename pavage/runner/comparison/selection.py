"""The entrants, families and pairs that a user picks from a study."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

import msgspec

from pavage.errors import BadInput
from pavage.runner.comparison.entrants import Names
from pavage.runner.comparison.runs import Runs, Selection
from pavage.runner.jobs import Fields
from pavage.spec.values import shown, suggestion, word

Pair = tuple[str, str]
Pairs = str | Iterable[str | Sequence[str]] | None

_UNNAMED, _SINGLES = "unnamed", "single problems"


def _own_name(problem: Fields) -> str:
    return str(problem["spec"].get("name", "")) or _UNNAMED


def families_of(problems: Sequence[Fields]) -> dict[str, list[int]]:
    """The places of the problems with each name. Names that have one problem each go together."""
    names = list(map(_own_name, problems))
    sizes, found = Counter(names), defaultdict(list)
    for place, name in enumerate(names):
        is_alone = sizes[name] == 1 and len(sizes) > 1
        found[_SINGLES if is_alone else name].append(place)
    return dict(found)


def _meant(typed: str, known: Collection[str]) -> str | None:
    """The name as it is typed, or else the only one that differs just in case and hyphens."""
    if typed in known:
        return typed
    alike = [name for name in known if word(name) == word(typed)]
    return alike[0] if len(alike) == 1 else None


def _names_in(text: object, known: Collection[str], what: str) -> Iterator[str]:
    """Commas part names, except the commas of a known name."""
    if not isinstance(text, str):
        raise BadInput(f"expected the {what}'s name, found {shown(text)}")
    parts = text.split(",")
    while parts:
        for end in range(len(parts), 0, -1):
            if name := _meant(",".join(parts[:end]).strip(), known):
                yield name
                break
        if not name and (typed := parts[0].strip()):
            raise BadInput(f"this study has no {what} {shown(typed)}; {suggestion(typed, known)}")
        del parts[:end]


def _listed(typed: object) -> list[object]:
    return list(typed) if isinstance(typed, Iterable) and not isinstance(typed, str) else [typed]


def _chosen(typed: Names, known: Collection[str], what: str) -> list[str] | None:
    if typed is None:
        return None
    names = [name for text in _listed(typed) for name in _names_in(text, known, what)]
    if not names:
        raise BadInput(f"no {what} is named; {suggestion('', known)}")
    return list(dict.fromkeys(names))


def read_pairs(typed: Pairs, entrants: Collection[str]) -> list[Pair] | None:
    """Each pair is "A,B" or ("A", "B"). One pair needs no list round it."""
    items = [] if typed is None else _listed(typed)
    if len(items) == 2 and all(isinstance(item, str) and _meant(item, entrants) for item in items):
        items = [items]
    pairs: dict[frozenset[str], Pair] = {}
    for item in items:
        names = [name for text in _listed(item) for name in _names_in(text, entrants, "entrant")]
        if len(names) != 2 or names[0] == names[1]:
            raise BadInput(f"a pair is two different entrants, as in A,B; found {shown(item)}")
        pairs.setdefault(frozenset(names), (names[0], names[1]))
    return list(pairs.values()) or None


def _places(problems: Sequence[Fields], families: Names) -> tuple[list[str] | None, set[int]]:
    """The families that are meant, and their problems. A single problem has its own name too."""
    members = defaultdict(set, {name: set(own) for name, own in families_of(problems).items()})
    for place, problem in enumerate(problems):
        members[_own_name(problem)].add(place)
    chosen = _chosen(families, members, "family")
    return chosen, {place for name in chosen or members for place in members[name]}


def select(study: Runs, entrants: Names, families: Names) -> Runs:
    """The study as if it had had only these. None stands for all."""
    if entrants is None and families is None:
        return study
    chosen = _chosen(entrants, study.entrants, "entrant")
    kept = {name: saved for name, saved in study.entrants.items() if name in (chosen or [name])}
    chosen_families, places = _places(study.problems, families)
    places &= {run.problem - 1 for run in study.runs if run.entrant in kept}
    if not places:
        raise BadInput("this study has no run of those entrants in those families")
    numbers = {place + 1: number for number, place in enumerate(sorted(places), 1)}
    runs = [
        msgspec.structs.replace(run, problem=numbers[run.problem])
        for run in study.runs
        if run.problem in numbers
    ]
    unfinished = f"Runs that are still to do in the whole study: {study.missing:,}."
    return replace(
        study,
        entrants=kept,
        problems=[study.problems[number - 1] for number in numbers],
        runs=[run for run in runs if run.entrant in kept],
        witnesses=[run for run in runs if run.entrant not in kept],
        selection=Selection(chosen, chosen_families, len(study.entrants), len(study.problems)),
        missing=0,
        warnings=study.warnings + [unfinished] * bool(study.missing),
    )

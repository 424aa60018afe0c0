"""What a search has done so far, so that a later run need not do it again.

Each note is one JSON object: a `fact` that the kernel has accepted, a search that has `begun`, or
has `ended` and whether it was `in_vain`, or how many `rounds` are over.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from pavage.backends.base import Run
from pavage.backends.methods.growth.bands import Outcome
from pavage.kernel.digests import digest
from pavage.questions.classify.facts import Fact

T = TypeVar("T")
Note = dict[str, Any]

# A search that the end of a run has cut short gets one more chance, at the start of the next.
_MOST_STARTS = 2
_FIELDS = {"fact": dict, "begun": str, "ended": str, "in_vain": bool, "rounds": int}


def is_note(saved: Any) -> bool:
    return isinstance(saved, dict) and all(type(saved[key]) is _FIELDS.get(key) for key in saved)


class Notes:
    """`keep` saves a note. Without it, nothing is noted."""

    def __init__(
        self, run: Run, earlier: Iterable[Note] = (), keep: Callable[[Note], None] | None = None
    ) -> None:
        self._run, self._keep = run, keep
        self.facts: list[Any] = []  # of earlier runs, as saved; they are yet to be checked
        self.rounds = 0  # that are over
        self._unended, self._in_vain = Counter[str](), set[str]()
        for note in earlier:
            if "fact" in note:
                self.facts.append(note["fact"])
            elif "begun" in note:
                self._unended[note["begun"]] += 1
            elif "ended" in note:
                del self._unended[note["ended"]]
                self._in_vain |= {note["ended"]} if note.get("in_vain") else set()
            self.rounds = max(self.rounds, note.get("rounds", 0))
        self._digests = set(map(digest, self.facts))

    @property
    def are_kept(self) -> bool:
        return self._keep is not None

    def proved(self, fact: Fact) -> None:
        if self._keep and (key := digest(saved := fact.saved())) not in self._digests:
            self._digests.add(key)
            self._keep({"fact": saved})

    def attempt(self, key: tuple[Any, ...], search: Callable[[], T]) -> T | None:
        """What `search` returns, or None at once if an earlier run has made it in vain.

        It is in vain if it returns something false. `key` names it, with its board and its effort.
        """
        if not self._keep:
            return search()
        name = json.dumps(key, default=str)
        if name in self._in_vain or self._unended[name] >= _MOST_STARTS:
            return None
        self._keep({"begun": name})
        found = search()
        if found or self._run.seconds_left():
            self._keep({"ended": name, "in_vain": not found})
        return found

    def outcome(self, key: tuple[Any, ...], search: Callable[[], Outcome]) -> Outcome:
        """Of an attempt at a tiling, which is in vain unless it finds one or refutes it."""

        def if_decided() -> Outcome | None:
            return found if (found := search()).is_decided else None

        found = self.attempt(key, if_decided) if self._run.seconds_left() else None
        return found or Outcome(None)

    def end_round(self) -> None:
        self.rounds += 1
        if self._keep:
            self._keep({"rounds": self.rounds})

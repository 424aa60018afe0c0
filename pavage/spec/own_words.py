"""The keys `title` and `rules`: what the setter tells the player.

They are no part of the problem. A spec keeps them in `own_words` and not among its keys, so
the kernel, digests and symmetries never meet them. A result saves the title beside its spec.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pavage.errors import BadInput
from pavage.spec.keys import RULE_KEYS, Key
from pavage.spec.schema import TEXT, any_of, list_of
from pavage.spec.values import is_list, listed

if TYPE_CHECKING:
    from pavage.spec.spec import Spec


class _OwnWords(Key[None]):
    rank = 0
    on_any_grid = True

    def read(self, typed: Any, spec: Spec) -> None:
        if typed is not None and (text := self._text(typed).strip()):
            spec.own_words = {**spec.own_words, self.key: text}

    def _text(self, typed: Any) -> str:
        raise NotImplementedError


class Title(_OwnWords):
    key = "title"
    meaning = "Free text: the heading of output, pictures and sheets, in place of the rules."
    schema = TEXT

    def _text(self, typed: Any) -> str:
        if is_list(typed) or isinstance(typed, Mapping):
            raise BadInput("expected text; put it in quotes")
        return str(typed)


class RulesText(_OwnWords):
    key = "rules"
    meaning = "Free text: the rules as a sheet tells them to the player. It changes no problem."
    schema = any_of(TEXT, list_of(TEXT))

    def _text(self, typed: Any) -> str:
        """A real rule that is put here by mistake must not pass for a sentence."""
        lines = listed(typed)
        is_nested = any(is_list(line) or isinstance(line, Mapping) for line in lines)
        if is_nested or any(_names_a_rule(str(line)) for line in lines):
            raise BadInput(
                "this is only text for sheets; put a sentence that has a colon in quotes, and "
                "write a real rule as a key of the spec, as in `tatami: true`"
            )
        return "\n".join(map(str, lines))


def _names_a_rule(line: str) -> bool:
    names = [part.partition(":")[0].strip().replace("-", "_") for part in line.strip().split("\n")]
    return all(name.partition(",")[0] in RULE_KEYS for name in names)

"""`address`, and the formats of `export` that are text for people: addresses, IDs and specs."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pavage.api.inputs import SpecLike, one_spec
from pavage.errors import BadInput, Unsupported
from pavage.results.result import Result
from pavage.saving.drafts import writing
from pavage.saving.kinds import GAME_IDS, PUZZLES, check_destination
from pavage.saving.results import saved_list
from pavage.spec import Spec
from pavage.spec.files import PathLike
from pavage.spec.numbers import game_id
from pavage.spec.values import choice, word


def check_has_game_id(dominosa: Spec) -> None:
    assert dominosa.set
    size = (dominosa.set.double + 1, dominosa.set.double + 2)
    if dominosa.features - {"numbers"} != {"set"} or dominosa.set.first or dominosa.size != size:
        raise Unsupported(
            "a game ID holds only a flat board of n+1 rows and n+2 columns, with numbers from 0; "
            "use --format spec"
        )


def _address(form: str, spec: Spec) -> str:
    from pavage.encoders.addresses.writing import address_of

    if form == "tatham" and spec.is_puzzle and spec.numbers is not None:
        check_has_game_id(spec)
        return game_id(spec.numbers)
    return address_of(spec, form)


def _yaml(spec: Spec) -> str:
    from pavage.spec.writing import spec_yaml

    return spec_yaml(spec)


_ADDRESS_FORMATS = {"puzzlink": "puzzlink", "puzz.link": "puzzlink", "tatham": "tatham"}
TEXT_FORMATS: dict[str, Callable[[Spec], str]] = {
    **{name: partial(_address, form) for name, form in _ADDRESS_FORMATS.items()},
    "spec": _yaml,
}


def is_text_format(format: str | None) -> bool:
    return word(format or "") in TEXT_FORMATS


def address(spec: SpecLike | Result, format: str = "puzzlink") -> str:
    """The puzz.link address of a puzzle or, if `format` is `tatham`, its game ID.

    A spec that says more or less than the rules of any kind is refused, with the reason.
    """
    form = choice(format, _ADDRESS_FORMATS, "format")
    problem = spec.spec if isinstance(spec, Result) else one_spec(spec)
    with problem.source.locating():
        return _address(form, problem)


class Texts(NamedTuple):
    """Some problems in one of the TEXT_FORMATS."""

    entries: list[str]
    refusals: list[str]
    are_specs: bool

    @staticmethod
    def of(specs: Any, format: str) -> Texts:
        """One problem that cannot be written is an error. Among many, it is only passed over."""
        from pavage.api.study_parts import read_problems

        given = specs if isinstance(specs, tuple | list) else [specs]
        problems = read_problems([one.spec if isinstance(one, Result) else one for one in given])
        texts = Texts([], [], are_specs=word(format) == "spec")
        for member in problems:
            try:
                spec = one_spec(member.spec())
                with spec.source.locating():
                    text = TEXT_FORMATS[word(format)](spec)
            except BadInput as error:
                if len(problems) == 1:
                    raise
                texts.refusals.append(str(error))
            else:
                texts.entries.append("---\n" * (texts.are_specs and bool(texts.entries)) + text)
        return texts

    def save(self, path: PathLike, force: bool, inputs: list[PathLike]) -> Path:
        """Into a folder, it puts a file. Returns the file."""
        if os.path.isdir(path) or os.fspath(path).endswith(os.sep):
            path = Path(path, "specs.yaml" if self.are_specs else "puzzles.txt")
        with writing(Path(path)):
            Path(path).parent.mkdir(parents=True, exist_ok=True)
        check_destination(path, PUZZLES if self.are_specs else GAME_IDS, force, inputs)
        with saved_list(path, force) as file:
            for entry in self.entries:
                file.add(entry)
            file.finished = bool(self.entries)
        return Path(path)

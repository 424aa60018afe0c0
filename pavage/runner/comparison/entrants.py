"""Who takes part in a comparison: a backend under a name, with settings of its own."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pavage.encoders.at_most import read_encoding
from pavage.errors import BadInput, under
from pavage.runner.jobs import Fields, backend_name, named_backend
from pavage.scheduling.limits import read_run
from pavage.scheduling.registry import registered
from pavage.spec.sweep import plain
from pavage.spec.values import shown

VIRTUAL_BEST = "virtual best"  # a row of the tables, so no entrant's name

_OWN_KEYS = ("encoding", "threads")  # all others are the solver's options
_EXAMPLE = "as in 'glucose=pysat:glucose4 encoding=ladder'"
_NAMED = re.compile(r"\s*(?!cmd:)([^=]*?)=(.*)", re.DOTALL)
# A command has words with `=` of its own, so only these, at its end, are the entrant's.
_AFTER_COMMAND = re.compile(rf"\s+({'|'.join(_OWN_KEYS)})=(\S*)\s*$")
_LISTED_NAME = re.compile(r"""(?:"[^"]*"|'[^']*'|[^,])+""")


@dataclass(frozen=True)
class Entrant:
    """A backend with its settings and a name, to run in `compare`.

    For example, `Entrant("ladder", "pysat", encoding="ladder")`. `options` are the solver's own.
    """

    name: str
    backend: str
    encoding: str | None = None  # None for a backend that reads no CNF
    options: Mapping[str, Any] = field(default_factory=dict)
    threads: int | None = None  # None for the comparison's number

    @staticmethod
    def from_saved(saved: Fields) -> Entrant:
        keys = ("name", "backend", *_OWN_KEYS, "options")
        return Entrant(**{key: saved[key] for key in keys if key in saved})

    def saved(self) -> Fields:
        settings = {"encoding": self.encoding, "options": plain(self.options)}
        return {"name": self.name, "backend": self.backend, "threads": self.threads} | {
            key: value for key, value in settings.items() if value
        }

    @property
    def settings(self) -> str:
        """As `--entrant` takes them after the name. The same text means the same runs."""
        pairs = sorted(plain(self.options).items())
        if self.encoding not in (None, "auto"):
            pairs.append(("encoding", self.encoding))
        if self.threads not in (None, 1):
            pairs.append(("threads", self.threads))
        words = (
            f"{key}={str(value).lower() if type(value) is bool else value}" for key, value in pairs
        )
        return " ".join([self.backend, *map(shlex.quote, words)])


Names = str | Iterable[str] | None
Entrants = str | Entrant | Mapping[str, Any] | Iterable[str | Entrant] | None


def read_names(typed: Names, key: str) -> list[str] | None:
    """Commas part names, except inside the quotes of a `cmd:`."""
    if typed is None:
        return None
    if isinstance(typed, str):
        names = [name.strip() for name in _LISTED_NAME.findall(typed) if name.strip()]
    else:
        names = list(typed) if isinstance(typed, Iterable) else [typed]
    for name in names:
        if not isinstance(name, str):
            hint = "; give a backend with settings under `entrants`" * (key == "backends")
            raise BadInput(f"expected a name, found {shown(name)}{hint}", (key,))
    if not names:
        raise BadInput(f"the list of {key} is empty; see `pavage backends`")
    return names


def _with_keys(name: str, backend: Any, keys: Mapping[str, Any]) -> Entrant:
    options = {key: value for key, value in keys.items() if key not in (*_OWN_KEYS, "options")}
    if not isinstance(nested := keys.get("options", {}), Mapping):
        raise BadInput(f"`options` is a mapping, not {shown(nested)}")
    return Entrant(name, backend, keys.get("encoding"), {**nested, **options}, keys.get("threads"))


def _with_settings(name: str, text: str) -> Entrant:
    """`text` is `BACKEND KEY=VALUE ...`."""
    keys: dict[str, str] = {}
    if (text := text.strip()).lower().startswith("cmd:"):
        while setting := _AFTER_COMMAND.search(text):
            keys[setting[1]], text = setting[2], text[: setting.start()]
        return _with_keys(name, text, keys)
    try:
        backend, *words = shlex.split(text)
    except ValueError:
        raise BadInput(f"{shown(text)} is no backend with settings, {_EXAMPLE}") from None
    for key, equals, value in (word.partition("=") for word in words):
        if not (key and equals):
            raise BadInput(f"expected KEY=VALUE after the backend, found {shown(key or value)}")
        if key in keys:
            raise BadInput(f"`{key}` is set twice; keep one")
        keys[key] = value
    return _with_keys(name, backend, keys)


def _from_text(text: str) -> Entrant:
    """`NAME=BACKEND KEY=VALUE ...`. Without `NAME=`, the whole text is the name."""
    if (named := _NAMED.fullmatch(text)) is None:
        return _with_settings(text, text)
    before = named[1].split()
    if len(before) > 1 and _is_backend(before[0]):  # its first `=` is that of a setting
        return _with_settings(text, text)
    return _with_settings(named[1], named[2])


def _is_backend(word: str) -> bool:
    try:
        backend_name(word, "solve", local=False)
    except BadInput:
        return False
    return True


def _typed_entrants(typed: Entrants) -> Iterator[Entrant]:
    if isinstance(typed, Mapping):
        for name, value in typed.items():
            if isinstance(value, Mapping):
                keys = dict(value)
                yield _with_keys(name, keys.pop("backend", None), keys)
            elif isinstance(value, str):
                yield _with_settings(name, value)
            else:
                raise BadInput(
                    f"expected 'BACKEND KEY=VALUE ...' or a mapping, found {shown(value)}"
                )
    elif isinstance(typed, str):
        yield _from_text(typed)
    elif isinstance(typed, Entrant):
        yield typed
    elif isinstance(typed, Iterable):
        for item in typed:
            yield from _typed_entrants(item)
    elif typed is not None:
        raise BadInput(f"expected an entrant, {_EXAMPLE}, found {shown(typed)}")


def _reads_cnf(name: str) -> bool:
    """Nothing shows what a user's own solver reads, so unless it says, it may be CNF."""
    if (backend := named_backend(name)) is None:
        return False
    if backend.uses_cnf is None:
        return backend.takes_rows and backend in registered.values()
    return backend.uses_cnf


def _checked(entrant: Entrant, task: str, threads: Callable[[str], int], local: bool) -> Entrant:
    """An entrant with its defaults filled in. A backend that is to run here must be installed."""
    name = entrant.name.strip() if isinstance(entrant.name, str) else ""
    if not name or name == VIRTUAL_BEST or not name.isprintable():
        raise BadInput(f"{shown(entrant.name)} cannot be an entrant's name; write one {_EXAMPLE}")
    try:
        backend = backend_name(entrant.backend, task, local)
        own_threads = threads(name) if entrant.threads is None else entrant.threads
        run = read_run(backend, entrant.encoding, entrant.options, own_threads)
        if run.options and not getattr(named_backend(backend), "takes_options", False):
            raise BadInput(f"{backend} has no option `{min(run.options)}`; it takes `threads`")
        if run.encoding != "auto" and not _reads_cnf(backend):
            raise BadInput(f"{backend} reads no CNF, so `encoding` has no effect")
    except BadInput as error:
        error.where = f"entrant {name}"
        raise
    encoding = run.encoding if _reads_cnf(backend) else None
    return Entrant(name, backend, encoding, run.options, run.threads)


def _with_encoding(entrant: Entrant, encoding: str) -> Entrant:
    return replace(entrant, name=f"{entrant.name}/{encoding}", encoding=encoding)


def uncrossed(entrant: Entrant) -> Entrant:
    """The entrant of which `--encodings` made this one, or else this one itself."""
    name, _, encoding = entrant.name.rpartition("/")
    is_variant = name and encoding == entrant.encoding
    return replace(entrant, name=name, encoding=None) if is_variant else entrant


def _crossed(entrants: list[Entrant], encodings: list[str]) -> Iterator[Entrant]:
    """Each entrant that reads CNF and has no encoding of its own, once with each encoding."""
    forms = list(dict.fromkeys(map(read_encoding, encodings)))
    if forms != ["auto"] and not any(entrant.encoding == "auto" for entrant in entrants):
        raise BadInput("none of these backends reads CNF, so --encodings has no effect; add pysat")
    for entrant in entrants:
        if entrant.encoding == "auto" and forms != ["auto"]:
            yield from (_with_encoding(entrant, form) for form in forms)
        else:
            yield entrant


def _crossed_as_before(entrants: list[Entrant], earlier: Sequence[Entrant]) -> Iterator[Entrant]:
    """An entrant that the study has keeps its own encodings, and a new backend gets the study's.

    A new entrant with a name of its own is just what its settings say.
    """
    variants = [each for each in earlier if uncrossed(each) != each]
    for entrant in entrants:
        own = [each for each in earlier if entrant.name in (each.name, uncrossed(each).name)]
        models = own or (variants if entrant.name == entrant.backend else [])
        if entrant.encoding != "auto" or not models:
            yield entrant
            continue
        for model in models:
            is_itself = model.name == entrant.name
            yield entrant if is_itself else _with_encoding(entrant, read_encoding(model.encoding))


def read_entrants(
    backends: Names,
    named: Entrants,
    encodings: Names,
    task: str,
    threads: Callable[[str], int],
    local: bool,
    earlier: Sequence[Entrant],
) -> list[Entrant]:
    """`threads` is for each name that sets none. `earlier` are those that the study has."""
    names = [backend_name(typed, task, local) for typed in read_names(backends, "backends") or ()]
    with under("entrants"):
        given = [*(Entrant(name, name) for name in names), *_typed_entrants(named)]
    entrants = [_checked(entrant, task, threads, local) for entrant in given]
    forms = read_names(encodings, "encodings")
    by_name: dict[str, Entrant] = {}
    for entrant in _crossed(entrants, forms) if forms else _crossed_as_before(entrants, earlier):
        if by_name.setdefault(entrant.name, entrant).settings != entrant.settings:
            raise BadInput(f"two entrants are called {shown(entrant.name)}; rename one")
    if not by_name:
        raise BadInput(f"the list of entrants is empty; add one, {_EXAMPLE}")
    return list(by_name.values())

"""A spec's keys. Each is declared once, as a class with its reader, its writer and its schema.

The keys of the board, and free text, are BOARD_KEYS. Every other key is a rule, and is the name
of a file in `pavage/models/rules/`. That file is imported when a spec first uses the key.
"""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

if TYPE_CHECKING:
    from pavage.spec.shapes import Size
    from pavage.spec.spec import Spec

T = TypeVar("T")

_RULES = import_module("pavage.models.rules")
_DECLARED: dict[str, type[Key[Any]]] = {}

OWN_WORDS = ("title", "rules")  # text for the player, which changes no problem
# Each with the module that declares it.
BOARD_KEYS = {
    **dict.fromkeys(("shape", "name", "holes", "topology", "shear"), "board_keys"),
    "grid": "lattice_shapes",
    "graph": "graphs",
    **dict.fromkeys(OWN_WORDS, "own_words"),
}
RULE_KEYS = tuple(module.name for module in iter_modules(_RULES.__path__))
KEYS = (*BOARD_KEYS, *RULE_KEYS, "sweep")
PLANE_KEYS = ("name", "grid", "pieces", "stock", *OWN_WORDS)  # all that a spec with no board has


class Key(Generic[T]):
    """One key of one spec. What `read` returns is kept as `value`."""

    key: ClassVar[str]
    meaning: ClassVar[str]  # a sentence for editors to show
    schema: ClassVar[dict[str, Any]]
    rank: ClassVar[int] = 100  # keys are read and written, and rules add rows, in this order
    default: ClassVar[Any] = None  # read in the key's place, if it is needed but not given
    needs: ClassVar[tuple[str, ...]] = ()  # keys that are read whenever this one is
    on_any_grid: ClassVar[bool] = False  # if not, it is refused on lattices and graphs

    value: T

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "key" in vars(cls):
            _DECLARED[cls.key] = cls

    def sketch(self, typed: Any, spec: Spec) -> Size | None:
        """Reads what needs no board. Returns the size of its picture, which is a default shape."""
        return None

    def read(self, typed: Any, spec: Spec) -> T | None:
        """What the user meant; None, False or () if the key asks for nothing.

        `spec` has the keys of lower rank. Files give every scalar as text.
        """
        raise NotImplementedError

    def written(self, spec: Spec) -> Any:
        """The value as results save it, which `read` must take. Anything false is left out."""
        return self.value


@cache
def declaration(key: str) -> type[Key[Any]]:
    is_rule = key not in BOARD_KEYS
    import_module(f"{_RULES.__name__}.{key}" if is_rule else f"pavage.spec.{BOARD_KEYS[key]}")
    return _DECLARED[key]

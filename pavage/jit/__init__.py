"""Hot loops, written once, that run as plain Python or compiled by Numba.

Loading Numba takes longer than most small problems, so nothing here imports it until a loop is
asked for in compiled form.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, ClassVar, Generic, TypeVar, cast

from pavage.processes.inside import compiling

F = TypeVar("F", bound=Callable[..., Any])

# Plain Python is used for jobs shorter than the time to load Numba, or one more compiled loop.
_NUMBA_SECONDS, _LOOP_SECONDS = 0.3, 0.005

_unregistered: list[Callable[..., Any]] = []


def helper(function: F) -> F:
    """Lets loops call this function."""
    _unregistered.append(function)
    return function


def register_helpers() -> None:
    from numba.extending import register_jitable

    while _unregistered:
        register_jitable(_unregistered.pop())


@cache
def _report_compilations() -> None:
    """Stops the clocks from when Numba misses its cache until it has saved the new code.

    It holds its compiler lock, perhaps many times over, until then.
    """
    from numba.core import event

    class Compilations(event.Listener):  # type: ignore[misc]
        locks = 0
        under_way = False

        def on_start(self, started: Any) -> None:
            if started.kind == "numba:compiler_lock":
                self.locks += 1
            elif not self.under_way and _is_ours(started.data["dispatcher"].py_func):
                self.under_way = True
                compiling(True)

        def on_end(self, ended: Any) -> None:
            self.locks -= ended.kind == "numba:compiler_lock"
            if self.under_way and not self.locks:
                self.under_way = False
                compiling(False)

    listener = Compilations()
    event.register("numba:compiler_lock", listener)
    event.register("numba:compile", listener)


def _is_ours(function: Callable[..., Any]) -> bool:
    return (function.__module__ or "").startswith("pavage.")


def adopt(dispatcher: Any, needs_libraries: bool = True) -> None:
    """Keeps the compilations of a Numba function on disk, and off the clock."""
    from pavage.jit.cache import LoopCache

    _report_compilations()
    if hasattr(dispatcher, "py_func"):  # under NUMBA_DISABLE_JIT it is the plain function
        dispatcher._cache = LoopCache(dispatcher.py_func, needs_libraries)


class Loop(Generic[F]):
    """A function in the subset of Python that Numba compiles."""

    numba_loaded = False
    options: ClassVar[dict[str, bool | str]] = {}  # for Numba
    _needs_libraries = True

    def __init__(self, function: F) -> None:
        self.python = function

    @cached_property
    def compiled(self) -> F:
        import numba

        register_helpers()
        Loop.numba_loaded = True
        dispatcher = numba.njit(nogil=True, **self.options)(self.python)
        adopt(dispatcher, self._needs_libraries)
        return cast(F, dispatcher)

    def for_work(self, seconds: float) -> F:
        """The faster form for a job that plain Python would do in about this time."""
        loading = _LOOP_SECONDS if Loop.numba_loaded else _NUMBA_SECONDS
        return self.compiled if seconds > loading or "compiled" in vars(self) else self.python


class InlinedLoop(Loop[F]):
    """A loop whose helpers become part of it, which is faster but takes longer to compile.

    It does not test for division by zero.
    """

    options = Loop.options | {"forceinline": True, "error_model": "numpy"}


class BareLoop(InlinedLoop[F]):
    """A loop that only does arithmetic on the arrays it is given, and makes none of its own.

    It counts no references and inlines its helpers, so it can hand them large tuples of arrays for
    nothing. It also loads in half the time, because it needs none of Numba's libraries.
    """

    options = InlinedLoop.options | {"_nrt": False}
    _needs_libraries = False

"""Hot loops, written once, that run as plain Python or compiled by Numba.

Loading Numba takes longer than most small problems, so nothing here imports it until a loop is
asked for in compiled form.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

_unregistered: list[Callable[..., Any]] = []


def helper(function: F) -> F:
    """Lets kernels call this function. Keep it in their file: Numba's cache watches only that."""
    _unregistered.append(function)
    return function


class Kernel(Generic[F]):
    """A function in the subset of Python that Numba compiles."""

    numba_loaded = False

    def __init__(self, function: F) -> None:
        self.python = function

    @cached_property
    def compiled(self) -> F:
        import numba
        from numba.extending import register_jitable

        while _unregistered:
            register_jitable(_unregistered.pop())
        Kernel.numba_loaded = True
        return cast(F, numba.njit(cache=True, nogil=True)(self.python))

    def for_work(self, seconds: float) -> F:
        """The faster form for a job that plain Python would do in about this time."""
        return self.compiled if seconds > (0.005 if Kernel.numba_loaded else 0.3) else self.python

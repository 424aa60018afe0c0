"""Loops that Numba compiles once, and that run without it ever after.

Importing Numba takes longer than most packing puzzles take to solve. A loop that only does
arithmetic on its arguments needs nothing of Numba's once it is machine code, so that code is kept
as an object file. LLVM alone loads it, in a tenth of the time, and ctypes calls it.

Under some of Numba's settings, such as NUMBA_BOUNDSCHECK, the code does call Numba. Then it is not
kept, and the loop runs as an ordinary BareLoop.
"""

from __future__ import annotations

import ctypes
import os
import threading
import zlib
from array import array
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache, cached_property
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pavage.jit import BareLoop, register_helpers
from pavage.jit.folders import folders_for
from pavage.jit.sources import checksum
from pavage.processes.inside import compiling

_ENTRY = "pavage_entry"
_ENTRY_TYPE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)  # a call lets go of the GIL
_CHECK_BYTES = 4


class Packed(NamedTuple):
    """An argument as compiled code reads it. One that serves many calls is best packed once."""

    value: Any  # which must outlive the addresses in `words`
    layout: Hashable  # all that the code may assume about it
    words: list[int]


def packed(value: Any) -> Packed:
    """For an integer or a truth value, a contiguous array, or a NamedTuple of those."""
    if isinstance(value, Packed):
        return value
    if isinstance(value, tuple):
        parts = list(map(packed, value))
        layout = (type(value), *(part.layout for part in parts))
        return Packed(value, layout, [word for part in parts for word in part.words])
    if not isinstance(value, np.ndarray):
        return Packed(value, int, [value])
    assert value.flags.c_contiguous
    no_owner = [0, 0]  # the first two fields of an array in Numba
    fields = [value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides]
    return Packed(value, (value.dtype, value.ndim), no_owner + fields)


def _numba_type(value: Any) -> Any:
    from numba import from_dtype, types

    if isinstance(value, tuple):
        return types.BaseTuple.from_types(list(map(_numba_type, value)), type(value))
    if isinstance(value, np.ndarray):
        return types.Array(from_dtype(value.dtype), value.ndim, "C")
    return types.int64


def _llvm() -> Any:
    """Not imported with this module, since a method may be imported only to refuse a spec."""
    return import_module("llvmlite.binding")


@cache
def _processor() -> tuple[str, str, str]:
    """Its architecture, name and features. Numba's variables can ask for another."""
    name, features = os.environ.get("NUMBA_CPU_NAME"), ""
    if name != "generic":
        with suppress(RuntimeError):  # some systems do not tell
            features = _llvm().get_host_cpu_features().flatten()
    features = os.environ.get("NUMBA_CPU_FEATURES", features)
    return _llvm().get_process_triple(), name or _llvm().get_host_cpu_name(), features


def _machine() -> Any:
    _llvm().initialize_native_target()
    _llvm().initialize_native_asmprinter()
    triple, name, features = _processor()
    return _llvm().Target.from_triple(triple).create_target_machine(name, features, opt=3, jit=True)


def _object_code(function: Callable[..., int], arguments: tuple[Any, ...]) -> bytes | None:
    """Its entry takes the address of the packed arguments. None if it could not run alone."""
    import numba

    register_helpers()
    options = BareLoop.options
    loop = numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **options)(function)
    signature = numba.int64(numba.types.CPointer(_numba_type(arguments)))
    entry = numba.cfunc(signature, **options)(lambda address: loop(*address[0]))
    module = _llvm().parse_assembly(entry.inspect_llvm())
    module.get_function(entry.native_name).name = _ENTRY
    # LLVM would end the process that loaded a call to a function which is not there.
    this_program = ctypes.CDLL(None)
    called = (each.name for each in module.functions if each.is_declaration)
    if not all(name.startswith("llvm.") or hasattr(this_program, name) for name in called):
        return None
    return bytes(_machine().emit_object(module))


def _check(code: bytes) -> bytes:
    """Goes before the code in its file, so that one which is cut short is never run."""
    return zlib.crc32(code, 1).to_bytes(_CHECK_BYTES)


class NativeLoop:
    """A function fit to be a BareLoop, which returns an integer and raises nothing.

    It is named and not given, because its module is imported only to compile it.
    """

    def __init__(self, module: str, name: str) -> None:
        self._module, self._name = module, name
        self._entries: dict[Hashable, Callable[[int], int] | None] = {}  # by the arguments' layout
        self._engines: list[Any] = []  # which own the code
        self._lock = threading.Lock()

    @cached_property
    def _ordinary(self) -> BareLoop[Callable[..., int]]:
        return BareLoop(getattr(import_module(self._module), self._name))

    def __call__(self, *arguments: Any) -> int:
        parts = list(map(packed, arguments))
        layout = tuple(part.layout for part in parts)
        if layout not in self._entries:
            with self._lock:
                if layout not in self._entries:
                    code = self._code(layout, tuple(part.value for part in parts))
                    self._entries[layout] = self._loaded(code) if code else None
        if (entry := self._entries[layout]) is None:
            return self._ordinary.compiled(*(part.value for part in parts))
        words = array("q")
        for part in parts:
            words.fromlist(part.words)
        return entry(words.buffer_info()[0])

    def _code(self, layout: Hashable, arguments: tuple[Any, ...]) -> bytes | None:
        found = find_spec(self._module)
        assert found and found.origin
        source = Path(found.origin)
        made_for = zlib.crc32(repr((layout, _processor(), checksum(Path(__file__)))).encode())
        name = f"{source.stem}.{self._name}.{checksum(source)}.{made_for:08x}.native"
        folders = folders_for(source)
        for folder in folders.readable:
            with suppress(OSError):
                saved = (folder / name).read_bytes()
                if saved[:_CHECK_BYTES] == _check(saved[_CHECK_BYTES:]):
                    return saved[_CHECK_BYTES:]
        compiling(True)
        try:
            code = _object_code(self._ordinary.python, arguments)
            if code and folders.writable:
                with suppress(OSError):  # on a full disk, the next process compiles again
                    (folders.writable / name).write_bytes(_check(code) + code)
        finally:
            compiling(False)
        return code

    def _loaded(self, code: bytes) -> Callable[[int], int]:
        machine = _machine()
        engine = _llvm().create_mcjit_compiler(_llvm().parse_assembly(""), machine)
        engine.add_object_file(_llvm().ObjectFileRef.from_data(code))
        engine.finalize_object()
        self._engines.append(engine)
        return _ENTRY_TYPE(engine.get_function_address(_ENTRY))

"""Pavage: solve, prove, count and compare domino and tiling problems.

The names below are imported when first used, so that a small command starts quickly.
"""

from __future__ import annotations

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

_MODULES = {
    "api.files": ("decode",),
    "api.exporting": ("export",),
    "api.addresses": ("address",),
    "api.pictures": ("draw",),
    "api.piece_lists": ("pieces",),
    "api.saved": ("load_result", "save_result"),
    "api.compiling": ("compile",),
    "api.inputs": ("model",),
    "api.solving": ("prove", "solve"),
    "api.classifying": ("classify",),
    "api.planes": ("plane",),
    "api.verifying": ("verify",),
    "api.bundling": ("bundle",),
    "api.studies": ("batch",),
    "api.comparing": ("compare",),
    "api.reporting": ("report",),
    "runner.comparison.entrants": ("Entrant",),
    "encoders.own": ("register_encoding",),
    "api.counting": ("count", "enumerate", "sample"),
    "api.sequences": ("sequence",),
    "api.puzzles": ("explain", "generate"),
    "api.sheets": ("sheet",),
    "editor.server": ("open_editor",),
    "backends.base": ("Answer", "Backend", "Problem", "Run"),
    "scheduling.registry": ("register_backend",),
    "errors": ("BadInput", "CheckFailed", "Interrupted", "SolverFailed", "Unsupported"),
    "geometry.tiles": ("Solution",),
    "results.result": ("Result",),
    "spec.files": ("load",),
    "spec.spec": ("Spec",),
}
_HOME = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOME)


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module 'pavage' has no attribute {name!r}")
    return getattr(import_module(f"pavage.{_HOME[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

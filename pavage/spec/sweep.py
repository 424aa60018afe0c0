"""A spec with a `sweep` key: a family of problems."""

from __future__ import annotations

from typing import Any

from pavage.spec.source import Source


class Sweep:
    def __init__(self, keys: dict[str, Any], source: Source) -> None:
        self.keys = keys
        self.source = source

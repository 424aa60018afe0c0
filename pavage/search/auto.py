"""`auto`: looks at the problem's structure before it reaches for a general solver."""

from __future__ import annotations

from pavage.backends.registry import find_backend
from pavage.search.loop import Search


def auto(search: Search) -> None:
    search.use(find_backend("highs" if search.spec.objective else "pysat"))

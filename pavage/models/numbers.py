"""The rules of a numbered set."""

from __future__ import annotations

import numpy as np

from pavage.errors import Unsupported
from pavage.models.model import Model
from pavage.models.rows import rows_of_entries


def numbered_set(model: Model) -> None:
    """Each domino of the set is used once for each copy."""
    spec = model.spec
    if spec.set is None or spec.numbers is None:
        return
    if spec.chooses_numbers or spec.goals.keys() - {"faults"}:
        raise Unsupported("numbers cannot be chosen yet")
    kinds = spec.set.kind(*spec.numbers.ravel()[model.placements.cells].T)
    copies = spec.set.copies
    model.add(
        rows_of_entries("set", spec.set.kinds, kinds, np.arange(len(kinds)), None, copies, copies)
    )

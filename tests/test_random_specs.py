"""The benchmarks' random specs keep up with the product."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from pavage.spec.keys import RULE_KEYS
from pavage.spec.lattices import LATTICES

DRAW = (
    "import itertools, json; from benchmarks.random_specs import random_specs;"
    "print(json.dumps([{key: str(value)[:12] for key, value in keys.items()}"
    " for keys in itertools.islice(random_specs(1), 300)]))"
)


@pytest.mark.slow
def test_they_draw_on_every_rule_and_grid():
    drawn = subprocess.check_output([sys.executable, "-c", DRAW], cwd=Path(__file__).parents[1])
    specs = json.loads(drawn)
    assert {key for keys in specs for key in keys} >= {*RULE_KEYS, "graph", "topology", "holes"}
    assert {keys.get("grid") for keys in specs} == {None, *LATTICES}
    on_squares = [keys for keys in specs if not keys.keys() & {"grid", "graph"}]
    assert {key for keys in on_squares for key in keys} >= {*RULE_KEYS}

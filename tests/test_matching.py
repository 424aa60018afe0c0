"""Maximum matchings against an ILP, on boards large enough for nested blossoms."""

import random

import pytest

import pavage
from brute import GLUING
from pavage import Run, Spec
from pavage.jit import Loop
from pavage.questions.solve import solve


def holed(chance, size, share, **keys):
    count = int(share * size[0] * size[1])
    holes = [[chance.randint(1, side) for side in size] for _ in range(count)]
    return Spec(shape=size, holes=holes, **keys)


@pytest.mark.parametrize("form", ["python", "compiled"])
@pytest.mark.parametrize("topology", GLUING)
def test_most_cover_equals_the_ilps(topology, form, monkeypatch):
    monkeypatch.setattr(Loop, "for_work", lambda kernel, _: getattr(kernel, form))
    chance = random.Random(topology + form)
    for _ in range(25):
        size = [chance.randint(1, 9) for _ in range(chance.choice([2, 2, 3]) - 1)] + [
            chance.randint(1, 5)
        ]
        spec = holed(chance, size, chance.uniform(0, 0.4), topology=topology, cover="most")
        result = solve(spec, Run("matching"))
        assert result.objective == solve(spec, Run("highs")).objective
        assert result.certificate["kind"] in ("hall", "tutte")


@pytest.mark.parametrize("topology", GLUING)
def test_large_boards_get_a_certified_optimum(topology):
    spec = holed(random.Random(topology), [151, 149], 0.1, topology=topology, cover="most")
    assert pavage.verify(solve(spec, Run("matching"))).claims["optimality"] == "checked"


def test_matching_refuses_other_rules_by_name():
    with pytest.raises(pavage.Unsupported, match="tatami"):
        pavage.solve({"shape": "4x4", "tatami": True}, "matching")

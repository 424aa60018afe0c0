"""A spec that a program has written as YAML or JSON means what it meant in Python."""

import json
from functools import partial

import pytest
import yaml

from pavage import BadInput, Spec
from pavage.spec.files import only_problem
from pavage.spec.source import Source

WIDE = [" ".join(str(10 + (column + row) // 3) for column in range(45)) for row in range(3)]
SPECS = [
    {"shape": "2x2", "pieces": [{"piece": "##\n##", "count": 1}]},
    {"shape": [10, 11], "pieces": ["##\n#.\n", " #\n###", "####", "1x3"]},
    {"shape": "\n    .##.\n    ####\n    .##.\n"},
    {"shape": {"layers": ["##\n#.", "##\n##"]}, "pieces": {"picture": ["##", "#."]}},
    {"shape": {"picture": "# " * 60 + "\n" + "# . " * 30, "spaced": True}},
    {"shape": "🟥🟥\n🟥."},
    {"shape": "3x3", "holes": "#..\n...\n..#"},
    {"holes": "#..\n\n..#"},
    {"regions": "\n".join(WIDE)},
    {"regions": WIDE},
    {"regions": WIDE[0]},
    {"regions": " 9  9 10\n 9 11 10\n", "confined": True},
    {"regions": "1\t1\t10\n2\t2\t10"},
    {"regions": [[10, 10, None], ["no", "01", "null"]]},
    {"marks": "P..N\n....", "pieces": {"piece": "PN\nN.", "marks": True}},
    {"numbers": "0 0 1\n0 1 1\n"},
    {"numbers": [[0, 0, 1, None], [0, 1, 1, None]]},
    {"labels": "Jan Feb .\n1 2 3", "show": ["Jan", 2]},
    {"set": "double-1", "objective": {"minimize": {"distance": "0 1 1\n1 0 ?"}}},
    {"shape": "2x3", "constraints": [{"tiles": "all", "each": "row", "max": [1, None]}]},
]
OPTIONS = [
    {},
    {"sort_keys": False, "allow_unicode": True, "indent": 4, "explicit_start": True},
    {"width": 10**6},
    {"default_flow_style": None},
    {"default_flow_style": True},
    {"canonical": True},
    *({"default_style": style} for style in "'\"|>"),
]
DUMPS = [
    *(
        partial(yaml.dump, Dumper=dumper, **o)
        for dumper in (yaml.Dumper, yaml.CDumper)
        for o in OPTIONS
    ),
    json.dumps,
    partial(json.dumps, indent=2, ensure_ascii=False),
    partial(json.dumps, indent="\t"),
    partial(json.dumps, separators=(",", ":")),
]


def read(text):
    return only_problem(Source("<spec>", text))


@pytest.mark.parametrize("keys", SPECS)
def test_every_style_is_read(keys):
    for dump in DUMPS:
        assert dict(read(dump(keys))) == dict(Spec(keys)), dump(keys)


@pytest.mark.parametrize(
    "text",
    [
        "shape: '##\n  ##'",
        'shape: "##\n  ##\n  "',
        "shape: >\n  ##\n  ##\n\n  ##\n",
        "regions:\n  10 10 11\n  12 12 11",
        "regions:\n  north east\n  south east",
        "regions:\n  picture:\n    aa bb\n    aa bb",
        "regions:\n" + "".join(f"  {row}\n" for row in WIDE),
        "regions: >\n" + "".join(f"  {row}\n" for row in WIDE),
        "labels:\n  Jan Feb\n  1 2",
        "set: double-1\nobjective:\n  minimize:\n    distance:\n      0 1 1\n      1 0 0",
    ],
)
def test_rows_that_yaml_would_join_are_refused(text):
    with pytest.raises(BadInput, match="YAML joins these rows"):
        read(text)

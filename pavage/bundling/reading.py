"""Which files of the kernel a referee must read for each kind of claim."""

from __future__ import annotations

from pathlib import Path

from pavage import kernel

KERNEL = Path(kernel.__file__).parent

# Each file is in one part, without its `.py`. A part also needs those that its words name.
PARTS = {
    "Any claim: the spec, the placements and the rows": (
        "errors saved schema fields pieces sets grid tiles problem statement rules arrays"
    ),
    "Any claim: what a result asserts, and the verdict": "__init__ claims review reasons report",
    "Any claim: the words in which it is printed": "problem_words propositions families/words",
    "A tiling, or a spec that names tiles": "naming solution",
    "Numbered sets and their goals; with the next row for portraits": "numbers faces",
    "`constraints`, `objective`, `booleans`, `confined`, `marks`, `cover: maximal`": "areas terms",
    "`apart`, `connected`, `symmetry`; with the row above": "neighbours images",
    "`clues`, `rectangles`, `squares`; with `areas`": "clues",
    "`all: equal`, `all: different`; with `areas`": "alike",
    "Triangles, hexagons or a graph": "lattices graphs board_words",
    "`coronas` on a board; with `neighbours` and `lattices`": "coronas",
    "Any certificate": "certificates/__init__",
    "`parity`, `colouring`, `hall`, `tutte`": (
        "certificates/cell_sets certificates/parity certificates/colouring "
        "certificates/colouring_words certificates/hall certificates/tutte"
    ),
    "`crossings`": "certificates/crossings",
    "`counting`, or a bound on frequencies": "certificates/counting",
    "A certificate in any of the next five rows": "certificates/linear",
    "`frontier`": "certificates/frontier",
    "`tree`, `duals`": "certificates/tree certificates/duals",
    "Any clause proof": "cnf certificates/drat copies",
    "`drat`": "drat",
    "`lrat`": "certificates/lrat",
    "A recount: counts, `unique`, `solutions`, some bounds": (
        "recount parts search laid count_review"
    ),
    "Any symmetry, also under the rule `symmetry`": "motions motion_names",
    "Classes, or uniqueness, under symmetry": "symmetry automorphisms",
    "A theorem for every size; with tilings and the certificates that it uses": (
        "families/__init__ families/sizes families/spacing families/boards families/coverage "
        "families/theorem families/growth families/residues families/strip families/corners "
        "families/pocket families/fault families/slices families/layers"
    ),
    "A sequence; with the row above, or a recount": ("families/counts families/sequence"),
    "A proof or count in cubes; with `certificates/linear` and `symmetry`": "cubes",
    "The plane; with `lattices` and `board_words`": (
        "plane/__init__ plane/pieces plane/tiles plane/patches plane/steps plane/review plane/words"
    ),
    "That pieces do not tile the plane; with the row above and `certificates/linear`": (
        "plane/refutation plane/window plane/bans"
    ),
    "A study's folder, or a bundle": "digests folders bundles",
    "A folder from 0.1.0": "first_folders",
}


def kernel_files() -> list[str]:
    return sorted(path.relative_to(KERNEL).as_posix() for path in KERNEL.rglob("*.py"))


def reading_table() -> str:
    """In Markdown, with the lines of each part to the nearest ten."""
    rows = ["| For | Read | Lines |", "|---|---|--:|"]
    for purpose, files in PARTS.items():
        names = files.split()
        lines = sum((KERNEL / f"{name}.py").read_bytes().count(b"\n") for name in names)
        listed = ", ".join(f"`{name}`" for name in names)
        rows.append(f"| {purpose} | {listed} | {round(lines, -1):,} |")
    return "\n".join(rows)

"""The arguments that written proofs give for impossible boards, against brute force."""

import re
from functools import cache
from itertools import product
from random import Random

import pytest

import pavage
from brute import GLUING, Brute
from pavage.kernel.certificates.crossings import count_tiles
from pavage.kernel.families.sizes import Sides
from pavage.kernel.families.spacing import Spacing
from pavage.kernel.reasons import is_among
from pavage.questions.classify.classify import read_family
from pavage.questions.classify.facts import facts_of, sizes_from
from pavage.render.theorem import single
from pavage.render.theorem.arguments import ARGUMENTS
from pavage.render.theorem.blocks import Figure, Folded, Paragraph, Table
from pavage.render.theorem.crossings import strip_runs
from pavage.render.theorem.lemmas import Lemma, Proof
from pavage.render.theorem.strip_states import Scan, Strip, TooMany, every_rule, is_mirrored_alike
from pavage.render.theorem.tree_search import search_of
from pavage.render.theorem.tree_words import tree_blocks
from pavage.results.checking import check_certificate, problem_of
from pavage.spec.source import Source

PIECES = ("##", "##", "###", "##\n#.", "###\n.#.", "###\n#..")
RULES = ({}, {"fault_free": True}, {"tatami": True}, {"fault_free": "vertical"})
CELL = r"\[(\d+), (\d+)\]"


def sentences(blocks):
    for block in blocks:
        match block:
            case Paragraph(lead, items):
                yield from ("".join(phrase) for phrase in (lead, *items) if phrase)
            case Table(head, rows):
                yield from (" | ".join(map("".join, row)) for row in (head, *rows))
            case Folded(_, inner):
                yield from sentences(inner)
            case Figure(scenes):
                assert scenes


def bare_proof(keys):
    return Proof(read_family({"shape": "mxn", **keys}, Source("test")), [])


@cache
def _arguments(keys):
    proof = Proof(*facts_of(pavage.classify(dict(keys), threads=1)))
    lemmas = [lemma for lemma in proof.lemmas if lemma.kind not in ("growth", "colouring")]
    return [
        (each, "\n".join(sentences(ARGUMENTS[each.kind].argument(proof, each)))) for each in lemmas
    ]


def arguments(**keys):
    return _arguments(tuple({"shape": "mxn", **keys}.items()))


def argument_for(size, **keys):
    """Of a lemma that holds this size, or else its transpose."""
    return next(
        words
        for each in (size, size[::-1])
        for lemma, words in arguments(**keys)
        if any(all(map(Sides.has, sizes, each)) for sizes in lemma.families)
    )


def random_keys(random, surfaces):
    piece = {"piece": random.choice(PIECES), "count": {"min": 0}}
    return {"pieces": [piece], "topology": random.choice(surfaces), **random.choice(RULES)}


def random_holes(random, size):
    cells = list(product(*(range(1, side + 1) for side in size)))
    return sorted(random.sample(cells, min(random.choice((0, 0, 1, 2)), len(cells))))


def cells_in(text):
    return [tuple(map(int, cell)) for cell in re.findall(CELL, text)]


def meets(brute, demand, tile):
    if demand.startswith("cover"):
        return cells_in(demand)[0] in tile.cells
    if demand.startswith("serve"):
        walker, edges = (cells_in(demand)[0], (1, 1)), set()
        for axis, way in ((1, 1), (0, 1), (1, -1), (0, -1)):
            walker, edge = brute.step(walker, axis, way)
            edges.add(edge)
        return bool(edges & tile.edges)
    axis, index = int("columns" in demand or "left" in demand), re.search(r"\d+|$", demand)[0]
    return brute.line(axis, int(index or 0)) in {brute.line(a, cell[a]) for a, cell in tile.edges}


def replay(brute, lines):
    """Redoes a printed tree. Each sentence must name just the tiles that brute force finds."""
    placements, waiting, done = brute.placements(), {"": ([], [None])}, {}

    def is_named(tile, words):
        seams = {axis for axis, cell in tile.edges if cell[axis] == brute.size[axis]}
        named = {axis for axis, seam in enumerate(("top-bottom", "left-right")) if seam in words}
        own, *walls = map(cells_in, words.split("parted"))
        is_parted = all((int(a[0] == b[0]), a) not in tile.edges for a, b in walls)
        return tile.cells == set(own) and seams == named and is_parted

    def options(demand):
        free = (tile for tile in placements if not any(tile.cells & each.cells for each in laid))
        assert not any(meets(brute, demand, tile) for tile in laid)
        return [tile for tile in free if meets(brute, demand, tile)]

    for line in lines:
        name = re.match(r"(?:Case ([\d.]+):)?", line)[1] or ""
        laid, left = waiting.pop(name)
        for sentence in re.split(r"(?<=\.) ", line):
            if found := re.fullmatch(r"Case \S+ lay (.*)\.", sentence):
                left.remove(tile := next(tile for tile in left if is_named(tile, found[1])))
                done[name] = laid = [*laid, tile]
            elif found := re.fullmatch(r"Only (.*) can (.*)\.", sentence):
                (tile,) = options(found[2])
                assert is_named(tile, found[1])
                laid = [*laid, tile]
            elif found := re.search(r"(\d+|[Nn]o) tiles? can (.*?)(:.*|\.)$", sentence):
                tiles = options(found[2])
                assert len(tiles) == (int(found[1]) if found[1].isdigit() else 0)
                waiting |= {f"{name}.{n + 1}".lstrip("."): (laid, tiles) for n in range(len(tiles))}
            elif found := re.fullmatch(r"(.*), this is case (.*)\.", sentence):
                images = {frozenset(moved(brute.size, found[1], t.cells)) for t in laid}
                assert images == {tile.cells for tile in done[found[2]]}
            else:
                assert "block" in sentence
    assert not waiting


def moved(size, words, cells):
    down, right = size[0] + 1, size[1] + 1
    return [
        {
            "Mirrored top to bottom": (down - r, c),
            "Mirrored left to right": (r, right - c),
            "Turned by a half turn": (down - r, right - c),
            "Transposed": (c, r),
            "Turned a quarter clockwise": (c, down - r),
            "Turned a quarter anticlockwise": (right - c, r),
            "Mirrored in the rising diagonal": (right - c, down - r),
        }[words]
        for r, c in cells
    ]


def check_a_tree(seed):
    random = Random(seed)
    size = (random.randint(2, 4), random.randint(2, 4))
    keys, holes = random_keys(random, list(GLUING)), random_holes(random, size)
    brute = Brute({"shape": size, "holes": holes, **keys})
    board = bare_proof(keys).board(Spacing.of(size, holes))
    problem = problem_of(board)
    assert board.placements.cells.tolist() == problem.every_placement.cells.tolist()
    search = search_of(problem, 10**6)
    tree = search.refutation(1_000)
    assert (search.tiling is not None) == bool(brute.tilings()) == (tree is None)
    if tree:
        replay(brute, sentences(tree_blocks(board, tree, [])))


@pytest.mark.parametrize("seed", range(60))
def test_a_printed_tree_can_be_redone_from_its_words(seed):
    check_a_tree(seed)


def test_the_projective_plane_of_four_by_four_has_a_tree():
    keys = {"topology": "projective", "fault_free": True}
    words = argument_for((4, 4), **keys).removeprefix("Take the 4×4 board. ")
    replay(Brute({"shape": (4, 4), **keys}), words.split("\n"))


def check_a_scan(seed):
    """It is exact on a strip with ends. On a ring or a rim, what it rules out has no tiling."""
    random = Random(seed)
    keys = random_keys(random, ["plane", "plane", "cylinder", "torus", "mobius", "klein"])
    boards, width = bare_proof(keys).boards, random.randint(1, 4)
    grid, axis = boards.sample.grid, random.randint(0, 1)
    axis = 1 if grid.twisted else axis
    has_rim = not grid.twisted and 1 - axis not in grid.glued and width > 1
    depth = random.choice((0, 0, random.randint(1, width - 1))) if has_rim else 0
    across = depth + boards.reach if depth else width
    strip = Strip((across, 0) if axis else (0, across), axis, depth)
    for length in range(1, 16 // width + 1):
        size = (width, length) if axis else (length, width)
        holes = [] if axis in grid.glued else random_holes(random, size)
        brute = Brute({"shape": size, "holes": holes, **keys})
        if len(brute.faults([])) < len(Brute({"shape": size, **keys}).faults([])):
            continue  # holes fill a whole edge
        mirror = is_mirrored_alike(boards, strip) and not (holes or grid.glued)
        scan = Scan(boards, strip, every_rule(boards, strip), mirror, 150)
        try:
            is_ruled_out = scan.proves(Spacing.of(size, holes), False)
            is_solved = not depth and scan.proves(Spacing.of(size, holes), True)
        except TooMany:
            return
        has_tiling = bool(brute.tilings())
        assert not (is_ruled_out and has_tiling) and (has_tiling or not is_solved)
        if not depth and not (scan.is_ring and length <= boards.reach):
            assert is_ruled_out != has_tiling


@pytest.mark.parametrize("seed", range(40))
def test_a_scan_that_is_shown_agrees_with_brute_force(seed):
    check_a_scan(seed)


@pytest.mark.slow
@pytest.mark.parametrize("topology", GLUING)
def test_a_count_along_a_strip_holds_far_beyond_the_boards_that_it_was_tried_on(topology):
    proof, found = bare_proof({"topology": topology, "fault_free": True}), 0
    for axis, width, first in product((0, 1), range(1, 7), (1, 2)):
        gaps = ((Sides(width),), (Sides(first, 2),))[:: 1 if axis else -1]
        for run in (strip_runs(proof, Spacing((), gaps), axis) or [[]])[0]:
            for steps in (0, 1, 5, 22):
                size = (width, run.lengths.first + steps * run.lengths.step)[:: 1 if axis else -1]
                choices = count_tiles(problem := proof.boards.problem(size)).choices
                assert run.room.first + steps * run.room.step == problem.area // 2
                for case, choice in zip(run.cases, choices, strict=True):
                    needed = 2 * problem.required_lines.sum() - choice.odd.sum()
                    assert case.needed.first + steps * case.needed.step == needed
                    fits = (needed <= problem.area // 2, choice.fits_number, choice.fits_colours)
                    assert not fits[("room", "number", "colours").index(case.fault)]
                if problem.area <= 16:
                    found += 1
                    assert not Brute(
                        {"shape": size, "topology": topology, "fault_free": True}
                    ).tilings()
    assert found


def test_the_klein_bottle_has_its_equations_and_every_case():
    words = argument_for((6, 4), topology="klein", fault_free=True)
    for equation in ("and Hᵢ is even.", "and Vᵢ + V₀ is even.", "12 (mod 2), and V₀ must be even."):
        assert equation in words
    rows = [line.split(" | ") for line in words.split("\n") if line.startswith(("odd", "even"))]
    assert [tuple(row[:3]) for row in rows] == list(product(("even", "odd"), repeat=3))
    for _, _, seam, across, down, total, why in rows:
        assert eval(across) + eval(down) == int(total)
        truths = {"more than": int(total) > 12, "parity": int(total) % 2, "V₀": seam == "odd"}
        assert [is_true for reason, is_true in truths.items() if reason in why] == [True]
        assert ("V₀" in why) == (seam == "odd")


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        *({"topology": topology, "fault_free": True} for topology in GLUING),
        {"pieces": "1x3", "fault_free": True},
        {"pieces": "L-tromino", "fault_free": True},
        {"pieces": "L-tromino", "topology": "cylinder"},
        {"pieces": "U-pentomino"},
        {"shape": "8xn", "tatami": True},
        {"shape": "2x2xn", "fault_free": True},
    ],
)
def test_no_lemma_of_a_classical_theorem_rests_on_a_computation(keys):
    assert arguments(**keys)
    assert not any("computation" in words for _, words in arguments(**keys))


def test_plain_arguments_stand_in_for_scans():
    assert argument_for((1, 30), pieces="L-tromino").startswith("No piece fits in 1 row")
    assert "No tile can cross" in argument_for((2, 30), pieces="1x3", fault_free=True)
    assert "the sum is more than 4t" in argument_for((4, 30), topology="plane", fault_free=True)
    assert "is one of 2, 4, 6, …" in argument_for((3, 31), pieces="L-tromino")


def test_holes_cut_a_strip_into_parts_of_the_wrong_area():
    proof = bare_proof({"holes": {"anywhere": 1}})
    odd = Spacing(((1, 1),), ((Sides(0), Sides(0)), (Sides(3, 2), Sides(1, 2))))
    lemma = Lemma(1, "impossible", [odd], [{"kind": "strip", "along": "columns"}])
    assert "part 1 of 2 | 3, 5, 7, …" in "".join(
        sentences(ARGUMENTS["strip"].argument(proof, lemma))
    )


def test_a_scan_with_too_many_states_says_what_was_computed():
    words = argument_for((3, 3), shape="mx3", pieces="1x3", topology="mobius", fault_free=True)
    assert "rests on a computation" in words and "from each end" in words
    assert re.search(r"numbers of states after steps 1 to \d+ are \d+, \d+", words)


def single_words(size, keys, certificate):
    proof = bare_proof(keys)
    check_certificate(proof.board(proof.boards.spacing(sizes_from(size))), certificate)
    lemma = Lemma(1, "impossible", [sizes_from(size)], [certificate])
    return "\n".join(sentences(single.argument(proof, lemma)))


@pytest.mark.parametrize(
    ("size", "keys", "kind", "words"),
    [
        ((4, 4), {"holes": [[1, 2], [2, 1]]}, "parity", "No tile can join the 1 red cell"),
        ((4, 4), {"holes": [[1, 1], [4, 4]]}, "hall", "8 red cells and 6 blue cells"),
        ((5, 5), {"holes": [[2, 2]], "pieces": "L-tromino"}, "drat", "two of the 9 red cells"),
        ((4, 6), {"pieces": "T-tetromino"}, "tree", "no tile can cover"),
        ((6, 15), {"pieces": "1x3", "fault_free": True}, "drat", "rests on a computation"),
    ],
)
def test_each_kind_of_certificate_for_one_board_is_argued(size, keys, kind, words):
    result = pavage.prove({"shape": f"{size[0]}x{size[1]}", **keys}, certificate=kind, threads=1)
    assert words in single_words(size, keys, dict(result.certificate))


def test_odd_regions_and_the_weights_of_pieces_are_counted():
    keys = {"holes": [[1, 1], [6, 6]]}
    removed = [
        [row, column] for row, column in product(range(1, 7), repeat=2) if (row + column) % 2 == 0
    ]
    words = single_words(
        (6, 6), keys, {"kind": "tutte", "removed": removed[1:-1], "odd_regions": 18}
    )
    assert "18 regions of odd area" in words and "16 blue cells" in words
    weights = {"kind": "colouring", "weights": [[0, -1], [-1, 0]], "pieces": {"domino": 1}}
    words = single_words((6, 6), keys, weights)
    assert "add up to -18. Add 1 for each tile [##], of which at most 17 fit." in words
    assert words.endswith("at least 0, but a tiling would weigh at most -1.")


def test_a_reason_says_what_the_colouring_gives_and_an_older_one_need_not():
    reason = pavage.prove({"shape": "6x4", "topology": "klein", "fault_free": True}).reason
    (said,) = re.findall(r" By the colouring, an even number .*? left-right seam.*?\.", reason)
    assert is_among(reason.replace(said, ""), [reason])
    assert not is_among(reason.replace("an even number of dom", "an odd number of dom"), [reason])

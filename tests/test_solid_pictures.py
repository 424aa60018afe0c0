"""Boxes in three dimensions. What is drawn is compared with rays that are cast at the cubes."""

import json
import shutil
import subprocess
from itertools import product

import numpy as np
import pytest

import pavage
from pavage.render import solids
from pavage.render.assembly import steps_of
from pavage.render.pictures import picture_of, svg_of
from pavage.render.scene import Corner, Polygons, Scene
from pavage.render.solids import Solid, sight_of

EYE = solids.TO_THE_EYE.astype(float)


def first_hit(owner, point):
    """The owner of the cube that the eye sees on the line through a point, and the face's axis."""
    cubes = np.argwhere(owner >= 0)
    leaves, enters = (cubes + 1 - point) / EYE, (cubes - point) / EYE
    is_met = leaves.min(axis=1) > enters.max(axis=1)
    if not is_met.any():
        return None
    nearest = np.where(is_met, leaves.min(axis=1), -np.inf).argmax()
    return owner[tuple(cubes[nearest])], leaves[nearest].argmin()


def colours_at(scene, point):
    """Those of all the polygons that wind round it."""
    found = []
    for figure in (each for each in scene.figures if isinstance(each, Polygons)):
        ways = (figure.corners - point) @ (1, 1j)
        turns = np.angle(np.roll(ways, -1, axis=1) / ways).sum(axis=1) / (2 * np.pi)
        found += [figure.colour] * np.count_nonzero(turns.round())
    return found


def linked_rings():
    owner = np.full((5, 3, 3), -1)
    owner[:3, :, 1], owner[1:4, 1, :] = 0, 1
    owner[2, 1, 1], owner[1, 1, 1] = 0, 1
    return owner


def pinwheel():
    """Each of three bars hides part of the next."""
    owner = np.full((3, 3, 3), -1)
    owner[:, 0, 1], owner[1, 1:, 0], owner[0, 1, :] = 0, 1, 2
    return owner


def stud_in_a_frame():
    owner = np.zeros((1, 7, 7), int)
    owner[0, 1:3, 1:3], owner[0, 4, 4], owner[0, 3, 3] = -1, 1, 2
    return owner


def scattered(seed):
    random = np.random.default_rng(seed)
    return random.integers(-2, 3, random.integers(2, 6, 3)).clip(-1)


BOXES = [linked_rings(), pinwheel(), stud_in_a_frame(), *map(scattered, range(6))]


@pytest.mark.parametrize("owner", BOXES, ids=range(len(BOXES)))
def test_just_the_face_that_a_ray_meets_first_is_painted(owner):
    colours, scene = ["#c03020", "#20a040", "#3050d0"], Scene(0, 0)
    sight = np.maximum.reduce([sight_of(owner == tile) for tile in range(3)])
    Solid(sight, owner, Corner(0, 0), 1).fill(scene, colours)
    points = np.random.default_rng(1).random((250, 3)) * (np.array(owner.shape) + 1) - 0.5
    for point in points:
        hit = first_hit(owner, point)
        expected = [solids.shade(colours[hit[0]], hit[1])] if hit else []
        assert colours_at(scene, solids.on_paper(point, owner.shape)) == expected


@pytest.mark.parametrize("owner", BOXES, ids=range(len(BOXES)))
def test_each_edge_that_is_drawn_parts_two_things_that_rays_tell_apart(owner):
    solid = Solid(sight_of(owner >= 0), owner, Corner(0, 0), 1)
    cubes = np.where(owner >= 0, np.arange(owner.size).reshape(owner.shape), -1)
    origin, back = solids.on_paper(np.zeros(3), owner.shape), np.linalg.pinv(solids.ON_PAPER)
    for start, end in solid.edges(solid.squares).reshape(-1, 2, 2):
        point, (x, y) = start + 0.4137 * (end - start) - origin, 1e-5 * (end - start)
        sides = (first_hit(cubes, (point + way) @ back) for way in ((y, -x), (-y, x)))
        assert len(set(sides)) == 2


def test_the_view_is_not_mirrored():
    """From above, columns go right and rows come forward, as in the picture of a layer."""
    row, column, layer = solids.ON_PAPER
    assert layer[0] == 0 and layer[1] < 0 and column[0] > 0 and row[1] > 0
    assert column[0] * row[1] - column[1] * row[0] > 0
    assert np.allclose(EYE @ solids.ON_PAPER, 0)


def owner_of(result):
    return result.solution.tiles.owner().reshape(result.spec.size)


@pytest.mark.parametrize("seed", range(3))
def test_every_new_soma_piece_is_mostly_in_view(seed):
    owner = owner_of(pavage.solve("soma-cube", seed=seed, threads=1, backend="pysat"))
    order = [tile for (tile,) in steps_of(owner)]
    assert sorted(order) == list(range(7)) and (owner[..., 0] == order[0]).any()
    random = np.random.default_rng(seed)
    for placed, tile in enumerate(order, 1):
        built = np.where(np.isin(owner, order[:placed]), owner, -1)
        points = np.argwhere(owner == tile).repeat(10, axis=0)
        seen = [first_hit(built, point + random.random(3))[0] == tile for point in points]
        assert np.mean(seen) > 0.4


def test_bricks_go_in_course_by_course_from_the_back():
    owner = np.arange(27).reshape(3, 3, 3).repeat(2, 0).repeat(3, 1).repeat(2, 2)
    order = [np.unravel_index(tile, (3, 3, 3)) for (tile,) in steps_of(owner)]
    assert [layer for _, _, layer in order] == [0] * 9 + [1] * 9 + [2] * 9
    for (first, one), (second, other) in product(enumerate(order), repeat=2):
        assert first <= second or not all(np.less_equal(one, other))


def test_a_solved_box_has_a_step_for_each_piece_and_a_warning():
    result = pavage.solve("soma-cube")
    svg = result._repr_svg_()
    assert all(f">{number}. " in svg for number in range(1, 8)) and ">8. " not in svg
    assert all(f". {piece.name}<" in svg for piece in result.spec.pieces)
    assert "slide" in svg and "layer 3" in svg
    assert b"Step by step" not in picture_of(result, ".svg", bare=True)
    assert "Step by step" not in svg_of(result.spec) + svg_of(pavage.solve({"shape": "4x4"}))


def test_a_piece_that_is_shut_in_is_dashed_or_comes_first():
    shell = {"layers": ["###\n###\n###", "###\n#.#\n###", "###\n###\n###"]}
    spec = {"shape": "3x3x3", "pieces": [shell, "monomino"], "stock": "once"}
    result = pavage.solve(spec)
    assert ">1. monomino<" in (svg := svg_of(result)) or "Dashes" in svg
    assert "and layer by layer" in svg_of(result.spec)  # no view shows that it is hollow


@pytest.mark.parametrize(
    ("shape", "words"),
    [("6x6x6", "From layer"), ("14x14x14", "In three dimensions"), ("2x2x300", "too large")],
)
def test_many_tiles_take_few_steps(shape, words):
    svg = svg_of(pavage.solve({"shape": shape}))
    assert words in svg and ">13. " not in svg


def test_steps_in_every_format(tmp_path):
    spec = {"shape": "2x3x3", "holes": [[1, 2, 2], [2, 3, 3], [2, 1, 1]], "pieces": "L-tromino"}
    result = pavage.Result.from_dict(json.loads(pavage.solve(spec).to_json()))
    for suffix in ("png", "pdf", "tex"):
        pavage.draw(result, tmp_path / f"box.{suffix}", mono=suffix == "pdf")
    assert "Step by step" in (tmp_path / "box.tex").read_text()
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext")
    text = subprocess.run(["pdftotext", tmp_path / "box.pdf", "-"], capture_output=True).stdout
    assert b"5. L-tromino" in text and b"left open" in b" ".join(text.split())

"""The page that steps through a Dominosa puzzle, used in a browser."""

import re

import pytest

import pavage

SHAPES = """kind => [...document.querySelectorAll(`main rect.${kind}`)].map(rect => {
  const { x, y, width, height } = rect.getBBox(), [column, row] = [x + width / 2, y + height / 2];
  return [Math.floor, Math.ceil].map(round => [round(row.toFixed(1)), round(column.toFixed(1))]);
})"""
AT_EVERY_STEP = f"""steps => Array.from({{ length: steps }}, () => {{
  document.getElementById("next").click();
  const kinds = ["open", "laid", "new", "supposed", "follows", "contradiction"];
  return Object.fromEntries(kinds.map(kind => [kind, ({SHAPES})(kind)]));
}})"""


def flattened(steps):
    for step in steps:
        yield from flattened(step.get("steps", []))
        yield step


@pytest.fixture(scope="module")
def explained(tmp_path_factory):
    path = tmp_path_factory.mktemp("steps") / "page.html"
    result = pavage.explain("dominosa-beyond", html=path)
    return path, result.spec.numbers, list(flattened(result.steps))


def test_no_dead_placement_is_shown_as_possible_and_contradictions_are_marked(explained, open_page):
    path, numbers, steps = explained

    def needs(tile):
        cells = [tuple(cell) for cell in tile]
        return {*cells, frozenset(int(numbers[row - 1, column - 1]) for row, column in cells)}

    assert any(step["rule"] == "contradiction" for step in steps)
    for step, shown in zip(steps, open_page(path).evaluate(AT_EVERY_STEP, len(steps)), strict=True):
        laid = [tile for kind in ("laid", "new", "supposed", "follows") for tile in shown[kind]]
        taken = set().union(*map(needs, laid))
        assert all(taken.isdisjoint(needs(tile)) for tile in shown["open"])
        assert bool(shown["contradiction"]) == (step["rule"] == "contradiction")


@pytest.mark.slow
def test_a_step_has_an_address_and_fits_a_phone(explained, open_page):
    path, _, steps = explained
    last = [step["rule"] for step in steps].index("contradiction")  # the step before it, from 1
    page = open_page(path)
    page.set_viewport_size({"width": 390, "height": 720})
    page.goto(f"{path.as_uri()}#step={last}")
    page.reload()
    assert steps[last - 1]["text"] in page.inner_text("#now")
    for part in ("#board svg", "#next", "#now"):
        box = page.locator(part).bounding_box()
        assert 0 <= box["y"] < box["y"] + box["height"] <= 720 and box["x"] + box["width"] <= 390
    fills = {
        page.eval_on_selector(f"rect.{kind}", "rect => getComputedStyle(rect).fill")
        for kind in ("supposed", "follows", "new")
    }
    assert len(fills) == 3
    page.click("#next")
    assert page.url.endswith(f"#step={last + 1}")


def step_shown(page):
    return int(page.input_value("#at"))


@pytest.mark.slow
@pytest.mark.parametrize("screen", [(390, 720), (768, 1000), (844, 390)], ids=str)
def test_the_board_stays_in_sight_when_a_step_is_picked(explained, open_page, screen):
    path, _, steps = explained
    page = open_page(path)
    page.set_viewport_size({"width": screen[0], "height": screen[1]})
    page.keyboard.press("End")
    page.evaluate("scrollTo(0, 9999)")
    for number in (len(steps) - 1, len(steps) - 3):
        item = page.locator("li").nth(number - 1)
        item.click()
        assert step_shown(page) == number
        for part in (page.locator("#board svg"), item):
            box = part.bounding_box()
            assert 0 <= box["y"] < box["y"] + box["height"] <= screen[1]


@pytest.mark.slow
def test_selecting_a_steps_text_keeps_the_step(explained, open_page):
    page = open_page(explained[0])
    for _ in range(5):
        page.keyboard.press("ArrowRight")
    box = page.locator("li").nth(1).bounding_box()
    x, y = box["x"] + 20, box["y"] + 14

    def drag():
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 120, y, steps=3)
        page.mouse.up()

    for select in (
        drag,
        lambda: page.keyboard.press("Shift+ArrowRight"),
        lambda: page.mouse.dblclick(x, y),
    ):
        select()
        assert page.evaluate("String(getSelection())") and step_shown(page) == 5
    page.mouse.click(x + 200, y)
    assert step_shown(page) == 2


@pytest.mark.slow
def test_names_are_explained_and_stand_beside_the_board(explained, open_page):
    page = open_page(explained[0])
    assert "ef3 covers the cells e3 and f3" in page.inner_text("#names")
    texts = page.locator("#board text").all_text_contents()
    assert "".join(texts).endswith("abcdefgh7654321")


@pytest.mark.slow
def test_a_small_board_has_examples_that_fit_it_and_its_own_title(tmp_path, open_page):
    pavage.explain({"numbers": ["001", "011"], "title": "<i>Tiny"}, html=tmp_path / "a.html")
    page = open_page(tmp_path / "a.html")
    assert page.inner_text("h1") == "<i>Tiny"
    assert re.findall(r"\b[a-z]+\d+", page.inner_text("#names")) == [
        *("bc2", "b2", "c2"),
        *("b12", "b1", "b2"),
    ]

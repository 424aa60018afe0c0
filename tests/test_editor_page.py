"""The editor in real browsers, worked as its users would."""

import shutil
import signal
from contextlib import contextmanager

import pytest

import pavage
from editing import Editor, serving

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
PIECE = {"sheet": "piece_dialog"}
SLOW_SERVER = """() => {
    const send = fetch, pause = () => new Promise((done) => setTimeout(done, 150));
    window.fetch = (...request) => pause().then(() => send(...request));
}"""
slow = pytest.mark.slow


@contextmanager
def tab(browser, server, **device):
    with browser.new_context(**{"viewport": {"width": 1280, "height": 900}} | device) as context:
        yield (editor := Editor(context.new_page(), server))
    assert not editor.problems


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("editor")


@pytest.fixture(scope="module")
def shared_server(folder):
    with serving(folder) as running:
        yield running


@pytest.fixture
def server(shared_server, folder):
    """With no drawing to restore."""
    shutil.rmtree(folder / ".pavage-drafts", ignore_errors=True)
    return shared_server


@pytest.fixture
def editor(browser, server):
    with tab(browser, server) as opened:
        yield opened


def test_the_drawing_and_the_text_follow_each_other(editor):
    page, markup = editor.page, "<img/src=x/onerror=alert(1)>"
    text = f'# mine\nshape: 2x3\nname: "{markup}"\npieces: [{{piece: 1x2, name: "{markup}"}}]\n'
    editor.type(text + "tatami: perhaps\n")
    assert page.inner_text("#mistake").startswith("Line 5: tatami: ")
    top = page.locator("#text").bounding_box()["y"]
    assert page.locator("#marked-line").bounding_box()["y"] - top == 4 * 20
    editor.type(text)
    editor.click("[data-tool=hole]")
    editor.drag((1, 3), (2, 3))
    drawn = editor.text
    assert drawn == text + "holes: [[1, 3], [2, 3]]\n"
    assert editor.ask("count") == "2 solutions"
    editor.press("Undo")
    assert editor.text == text
    assert page.is_visible("#stale")
    editor.press("Redo")
    page.reload()
    assert editor.text == drawn
    assert markup in page.inner_text("#cards")
    assert not page.locator("img[src='x']").count()


@slow
def test_a_calendar_puzzle_by_mouse_alone(editor, folder):
    editor.press("Rows: more")
    editor.press("Columns: more")
    editor.drag((1, 7), (2, 7))
    editor.drag((7, 4), (7, 7))
    editor.click("[data-tool=labels]")
    editor.click("[data-label=Jan]")
    for row in range(1, 8):
        editor.drag((row, 1), (row, 7))
    editor.click("[data-tool=hole]")
    editor.drag((2, 4))
    editor.drag((3, 6))
    editor.press("Draw your own piece")
    editor.drag((1, 1), (1, 3), (2, 3), (2, 1), **PIECE)
    editor.press("Done")
    assert "35 too few" in editor.page.inner_text("#balance")
    for letter in "LNPUVYZ":
        editor.click(f"[data-piece={letter}-pentomino]")
    assert editor.ask("count") == f"{pavage.count('calendar').count} solutions"
    assert editor.ask("list") == "Solution 1"
    editor.press("Next")
    editor.page.wait_for_selector("text=Solution 2")
    editor.click("#save")
    for what in ("spec", "result", "picture"):
        editor.click(f"[data-save={what}] button")
    spec, bundled = pavage.load(folder / "puzzle.yaml"), pavage.load("calendar")
    assert (spec["labels"], spec["show"]) == (bundled["labels"], bundled["show"])
    assert len(pavage.load_result(folder / "puzzle.json").tiles) == 8
    assert (folder / "puzzle.svg").read_text().startswith("<svg")


@slow
def test_quick_hands_lose_nothing_while_edits_are_on_their_way(editor):
    page = editor.page
    page.evaluate(SLOW_SERVER)
    for side, typed in (("Rows", "8"), ("Columns", "12")):
        page.click(f"input[title={side}]", click_count=3)
        page.keyboard.type(typed, delay=200)
    for _ in range(5):
        page.click("[title='Rows: more']", delay=80)
    assert editor.text == "shape: 13x12\n"
    editor.type("shape: 5x5\npieces: [L-pentomino, T-pentomino, U-pentomino, V-pentomino]\n")
    page.dblclick("[title='Remove L-pentomino']")
    page.click("[title='Remove U-pentomino']")
    assert editor.text == "shape: 5x5\npieces:\n  - T-pentomino\n  - V-pentomino\n"
    page.fill("input[title='Copies of T-pentomino']", "lots")
    page.keyboard.press("Enter")
    editor.settle()
    assert page.input_value("input[title='Copies of T-pentomino']") == "any"


@slow
def test_a_soma_cube_by_mouse_alone(editor):
    editor.press("Cubes")
    editor.press("Draw your own piece")
    editor.drag((1, 2, 1), (1, 1, 1), (2, 1, 1), **PIECE)
    editor.drag((3, 3, 2), **PIECE)
    editor.press("Done")
    assert "falls apart" in editor.page.inner_text("#piece-mistake")
    editor.drag((3, 3, 2), **PIECE)
    editor.drag((1, 1, 2), **PIECE)
    editor.press("Done")
    for name in ("A-tetracube", "B-tetracube", "L-tromino", *(f"{c}-tetromino" for c in "LTS")):
        editor.click(f"[data-piece={name}]")
    assert editor.ask("classes").startswith("240 solutions up to symmetry")
    # In every solution the T lies along an edge of the cube.
    editor.click("[data-tool=lay]")
    editor.press("T-tetromino, 1 left")
    editor.drag((1, 2, 2))
    assert editor.ask("finish") == "No, it cannot be finished"
    editor.drag((1, 2, 2))
    editor.press("T-tetromino, 1 left")
    editor.drag((1, 2, 1))
    assert editor.ask("finish") == "Yes, it can be finished"


@slow
def test_triangles_by_keyboard_and_hexagons_in_the_plane(editor):
    page = editor.page
    editor.press("Triangles")
    assert editor.ask("count") == "980 solutions"  # MacMahon's formula
    editor.click("[data-tool=hole]")
    page.focus("#sheet canvas[tabindex]")
    for key in ("Space", "ArrowRight", "Shift+ArrowRight"):
        page.keyboard.press(key)
        editor.settle()
    assert "holes: [[0, 5, 0], [0, 5, 1], [1, 5, 0]]" in editor.text
    assert editor.ask("prove") == "Impossible"
    assert page.inner_text("#sentences")
    assert page.evaluate("document.querySelector('#picture').decode().then(() => true)")
    editor.press("Hexagons")
    editor.click("[data-piece=stone]")
    assert editor.ask("plane") == "Yes, they tile the plane"


@slow
def test_a_large_board_is_drawn_on_and_its_count_stopped(editor):
    editor.type("shape: 100x100\npieces: {piece: tetrominoes, count: any}\n")
    updates = []
    editor.page.on("request", lambda sent: updates.append(sent.url))
    editor.drag((50, 1), (50, 100))
    assert len(updates) == 1  # the drag itself waits for nothing
    assert "9,900 cells" in editor.page.inner_text("#area")
    editor.click("[data-question=count]")
    editor.press("Stop")
    assert editor.answer() == "Stopped"


@slow
def test_examples_addresses_and_rules(editor):
    editor.press("Open")
    editor.click("[data-example=two-by-four]")
    editor.click("#rules summary")
    editor.page.select_option("[data-rule=topology]", "cylinder")
    assert editor.ask("count") == "9 solutions"
    editor.press("Open")
    editor.page.fill("#search", "https://puzz.link/p?shikaku/2/2/2h2")
    editor.press("Open this address")
    assert "rectangles" in editor.text
    assert editor.ask("count") == "2 solutions"
    editor.press("Undo")
    assert "cylinder" in editor.text


@slow
def test_two_tabs_and_a_killed_server_lose_no_drawing(browser, tmp_path):
    with serving(tmp_path) as server, tab(browser, server) as first:
        first.drag((1, 1))
        with tab(browser, server) as second:
            second.drag((2, 2))
            texts = [first.text, second.text]
        server.stop(signal.SIGKILL)
        first.drag((3, 3))
        assert "Pavage has stopped" in first.page.inner_text("#trouble")
    with serving(tmp_path) as server, tab(browser, server) as later:
        assert later.text == texts[1] != texts[0]
        later.press("Open")
        later.click("[data-draft] >> nth=1")
        assert later.text == texts[0]


@slow
def test_a_phone_draws_by_touch(browser, server):
    with tab(browser, server, **PHONE) as editor:
        page = editor.page
        page.tap("[data-tool=hole]")
        page.touchscreen.tap(*editor.spots((1, 1))[0])
        editor.settle()
        touches, spots = page.context.new_cdp_session(page), editor.spots((2, 1), (3, 1), (4, 1))
        kinds = ("touchStart", "touchMove", "touchMove")
        for kind, (x, y) in zip(kinds, spots, strict=True):
            event = {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            touches.send("Input.dispatchTouchEvent", event)
        touches.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        page.wait_for_selector("text=32 cells")
        page.tap("[data-tool=lay]")
        editor.settle()
        page.touchscreen.tap(*editor.spots((1, 3))[0])
        assert "holes: [[1, 1], [2, 1], [3, 1], [4, 1]]\ngiven:" in editor.text
        page.tap("[data-question=solve]")
        assert editor.answer() == "Solved"
        from playwright.sync_api import expect

        expect(page.locator("#picture")).to_be_in_viewport(ratio=0.9)
        assert page.evaluate("document.documentElement.scrollWidth") == 360


@slow
def test_firefox_draws_and_solves(firefox, server):
    from selenium.webdriver import ActionChains
    from selenium.webdriver.support.wait import WebDriverWait

    def find(selector):
        wait = WebDriverWait(firefox, 60, poll_frequency=0.05)
        return wait.until(lambda _: firefox.find_element("css selector", selector))

    firefox.get(server.address)
    find('body[aria-busy="false"]')
    sheet = find("#sheet canvas[tabindex]")
    reach = round(0.35 * sheet.size["width"])  # from the middle of 6×6 to that of an outer cell
    along_the_top = ActionChains(firefox).move_to_element_with_offset(sheet, -reach, -reach)
    along_the_top.click_and_hold().move_by_offset(2 * reach, 0).release().perform()
    find('[data-question="count"]').click()
    find("#answer:not([hidden])")
    assert find("#headline").text == "1183 solutions"  # of 5×6: OEIS A003775
    find('[data-question="solve"]').click()
    find("#enlarge:not([hidden])")
    assert firefox.execute_script(
        "return document.querySelector('#picture').decode().then(() => 1)"
    )

"""A batch's report, used in a browser."""

import json
import shutil
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
from playwright.sync_api import expect

import pavage
from conftest import ROOT
from pavage.render.palette import RED
from pavage.render.reports.sketch import sketch_of, with_sketch

PHONE = {"width": 390, "height": 720}
SWEEP = {"topology": ["mobius", "projective"], "rows": "4..6", "columns": "3..6"}
OTHERS = [
    {"name": "marked", "shape": "4x4", "given": ["ab1"], "forbid": ["a23", "ab2"]},
    {"name": "bars", "shape": "6x6", "cover": "most", "pieces": "1x4"},
    {"name": "large", "shape": "30x40"},
    {"name": "mutilated", "shape": "8x8", "holes": [[8, 1], [1, 8]]},
    {"name": "puzzle", "numbers": ["010", "101"]},
]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    sweep = {"fault_free": True, "sweep": SWEEP}
    return pavage.batch([sweep, *OTHERS], tmp_path_factory.mktemp("study"), jobs=1)


@pytest.fixture
def page(study, open_page):
    return open_page(study.report)


def listed(page):
    return [int(text) for text in page.locator("#jobs button").all_text_contents()]


def open_job(page, query):
    page.keyboard.press("Escape")
    page.fill("#search", query)
    page.locator("#jobs button").first.click()


def test_the_filter_takes_words_as_people_type_them(study, page):
    def jobs(wanted):
        return [r.job for r in study if wanted(r.spec)]

    for query, expected in {
        "6x4": jobs(lambda spec: spec.size == (6, 4)),
        "6 × 4 MÖBIUS": jobs(lambda spec: spec.size == (6, 4) and spec.topology == "mobius"),
        "mobius 6": jobs(lambda spec: 6 in spec.size and spec.topology == "mobius"),
        "projective rows 5": jobs(lambda s: s.size[0] == 5 and s.topology == "projective"),
        "a1": jobs(lambda spec: spec.name == "mutilated"),
        "17": [17],
        "job 4": [4],
        "0x4": [],
        "[(": [],
    }.items():
        page.fill("#search", query)
        assert listed(page) == expected, query


@pytest.mark.slow
def test_the_arrows_follow_the_filter_and_stay_where_they_are(page):
    page.select_option("#status", "impossible")
    wanted, places = listed(page), set()
    page.locator("#jobs button").first.click()
    for job in wanted[:5]:
        assert page.inner_text("#how").startswith(f"Job {job} ")
        box = page.locator("#after").bounding_box()
        places.add((box["x"], box["y"]))
        page.mouse.click(box["x"] + 5, box["y"] + 5)
    assert len(places) == 1


def test_addresses_and_back(study, page):
    page.fill("#search", "projective")
    page.select_option("#status", "solved")
    shown = listed(page)
    page.locator("#jobs button").first.click()
    address = page.url
    page.go_back()
    expect(page.locator("#detail")).to_be_hidden()
    page.goto("about:blank")
    page.go_back()
    assert page.input_value("#search") == "projective" and page.input_value("#status") == "solved"
    assert listed(page) == shown
    page.go_back()
    expect(page.locator("#status")).to_have_value("")
    assert len(listed(page)) == 12
    page.goto(address)
    expect(page.locator("#how")).to_contain_text(f"Job {shown[0]} ")


@pytest.mark.slow
def test_a_chart_is_one_tab_stop_with_arrow_keys(page):
    for key in ("Tab", "ArrowDown", "ArrowDown", "ArrowDown", "End", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    assert "6×5 mobius" in page.inner_text("#how")
    for key in ("Escape", "Tab", "Enter"):
        page.keyboard.press(key)
    assert "4×3 projective" in page.inner_text("#how")


@pytest.mark.slow
def test_proofs_show_what_they_rest_on(page):
    open_job(page, "drat")
    assert page.locator("#picture svg").count() == 1
    links = [link.evaluate("a => a.href") for link in page.locator("#files a").all()]
    assert links and all(Path(unquote(urlparse(link).path)).stat().st_size for link in links)

    open_job(page, "6x4 mobius")
    texts = sorted(page.locator("#picture text").all_text_contents())
    assert texts == ["2"] * 7 + list("AABBCC") and "are one line" in page.inner_text("#key")

    open_job(page, "marked")
    crosses = page.locator(f'#picture path[stroke="{RED}"]').get_attribute("d")
    assert crosses.count("M") == 2 * 2
    assert "given tile" in page.inner_text("#key") and "forbidden" in page.inner_text("#key")

    open_job(page, "bars")
    rings = page.locator('#picture path[stroke="#ffffff"]').get_attribute("d")
    assert rings.count("M") == 4 and "cell left empty" in page.inner_text("#key")

    open_job(page, "puzzle")
    assert page.locator("#picture text").count() == 6


@pytest.mark.slow
def test_both_halves_of_a_wrapped_domino_have_one_colour(study, page):
    wrapped = 0
    for result in (r for r in study if r.status == "solved" and r.spec.surface.glued):
        page.goto(f"{study.report.as_uri()}#job={result.job}")
        expect(page.locator("#how")).to_contain_text(f"Job {result.job} ")
        paths = [path.get_attribute("d") for path in page.locator("#picture path[fill]").all()]
        for tile in result.tiles:
            squares = [f"M{column - 1} {row - 1}h" for row, column in tile["cells"]]
            assert any(all(square in path for square in squares) for path in paths)
            wrapped += "wraps" in tile
    assert wrapped > 10


@pytest.mark.slow
def test_on_a_phone_a_board_zooms_and_tables_keep_their_row_names(page):
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert page.eval_on_selector(".wide:has(#jobs)", "w => (w.scrollLeft = 999, w.scrollLeft)") > 0
    assert page.locator("#jobs button").first.bounding_box()["x"] > 0
    open_job(page, "large")
    fitted = page.locator("#picture svg").bounding_box()["width"]
    page.get_by_label("Zoom in").click()
    assert page.locator("#picture svg").bounding_box()["width"] == pytest.approx(2 * fitted, abs=1)
    assert page.locator("#detail").bounding_box()["width"] <= PHONE["width"]


@pytest.mark.slow
def test_a_count_opens_as_its_number(tmp_path, open_page):
    study = pavage.batch({"sweep": {"rows": [8], "columns": [8, 60]}}, tmp_path, task="count")
    page = open_page(study.report)
    small, large = page.locator(".chart button").all()
    assert small.inner_text() == "12988816" and large.inner_text().startswith("≈")
    large.click()
    assert page.inner_text("#count") == f"{study[1].count} solutions"
    assert not page.locator("#picture svg").count()


@pytest.mark.slow
def test_a_released_folder_gets_the_new_report(tmp_path, open_page):
    released = shutil.copytree(ROOT / "tests/released/format-1", tmp_path / "released")
    page = open_page(pavage.batch(released / "specs.yaml", released / "batch").report)
    open_job(page, "parity")
    assert page.locator("#picture svg").count() == 1
    assert "No tile can cover" in page.inner_text("#reason")


def test_a_released_sketch_gains_the_given_and_forbidden_tiles():
    saved = json.loads(pavage.prove(OTHERS[0]).to_json()) | {"sketch": {"size": [4, 4]}}
    key = with_sketch(json.dumps(saved).encode())["sketch"]["picture"]["key"]
    assert {"given tile", "forbidden tile"} <= {text for _, text, _ in json.loads(key)}


def test_a_released_sketch_of_a_bare_board_gains_its_picture():
    result = pavage.prove({"shape": "4x4", "topology": "projective", "fault_free": True})
    saved = json.loads(result.to_json()) | {"sketch": {"size": [4, 4], "picture": {}}}
    picture = with_sketch(json.dumps(saved).encode())["sketch"]["picture"]
    assert picture["figures"] and picture == sketch_of(result)["picture"]


@pytest.mark.slow
def test_each_job_opens_at_its_top(page):
    page.set_viewport_size({"width": 390, "height": 300})
    article = page.locator("#detail article")
    open_job(page, "solved")
    for leave in (lambda: page.keyboard.press("ArrowRight"), lambda: open_job(page, "solved")):
        assert article.evaluate("a => (a.scrollTop = 99, a.scrollTop)") > 0
        leave()
        assert article.evaluate("a => a.scrollTop") == 0


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


@pytest.mark.slow
def test_only_a_plain_click_opens_or_closes_a_job(page):
    dialog, backdrop = page.locator("#detail"), (20, 400)
    page.locator("#jobs button").first.dblclick()  # it lies beside the dialog
    assert dialog.is_visible() and not page.evaluate("String(getSelection())")
    box = page.locator("#problem").bounding_box()
    text = (box["x"] + 90, box["y"] + 9)
    for ends in ((backdrop, text), (text, backdrop)):
        drag(page, *ends)
        assert dialog.is_visible()
    page.mouse.click(*backdrop)
    assert dialog.is_hidden()

    page.locator("#jobs button").last.click()  # now there are rows under Close
    page.dblclick("#close")
    assert dialog.is_hidden()
    box = page.locator("#jobs small").last.bounding_box()
    drag(page, (box["x"] + 2, box["y"] + 9), (box["x"] + 90, box["y"] + 9))
    assert dialog.is_hidden() and page.evaluate("String(getSelection())")


@pytest.mark.slow
@pytest.mark.parametrize(("query", "control"), [("drat", "#files a"), ("large", ".zoom button")])
def test_the_arrows_outlast_the_control_that_had_the_focus(page, query, control):
    page.fill("#search", query)
    job = listed(page)[0]
    page.fill("#search", "")
    page.click(f'#jobs [data-job="{job}"]')
    page.locator(control).first.focus()
    for back in (1, 2, 3):
        page.keyboard.press("ArrowLeft")
        assert page.inner_text("#how").startswith(f"Job {job - back} ")
    assert page.evaluate("document.activeElement.closest('dialog') !== null")


@pytest.mark.slow
def test_back_does_not_return_to_jobs_that_were_closed(page):
    page.select_option("#status", "solved")
    for row in page.locator("#jobs button").all()[:4]:
        row.click()
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Escape")
    # What is typed while the browser is still going back is kept.
    page.locator("#jobs button").first.click()
    page.evaluate("""() => {
        document.getElementById("close").click();
        Object.assign(document.getElementById("search"), { value: "mobius" })
            .dispatchEvent(new Event("input"));
    }""")
    page.wait_for_url("**#filter=mobius&status=solved")
    assert page.input_value("#search") == "mobius"
    page.go_back()
    expect(page.locator("#status")).to_have_value("")
    expect(page.locator("#detail")).to_be_hidden()


@pytest.mark.slow
def test_closing_a_job_that_a_link_opened_stays_on_the_page(study, page):
    page.goto("about:blank")
    page.goto(f"{study.report.as_uri()}#job=3")
    page.click("#close")
    expect(page).to_have_url(f"{study.report.as_uri()}#")
    assert len(listed(page)) == len(study)

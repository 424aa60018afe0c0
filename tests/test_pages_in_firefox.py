"""Pages rest on how a browser reports clicks and keeps its history, so a second one tries them."""

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

import pavage

pytestmark = pytest.mark.slow


def find(firefox, selector):
    return firefox.find_element("css selector", selector)


def wait_for_address(firefox, ending):
    WebDriverWait(firefox, 30).until(lambda _: firefox.current_url.endswith(ending))


def test_a_batch_report(firefox, tmp_path):
    sweep = {"topology": ["klein", "projective"], "rows": [4], "columns": [4, 5, 6]}
    spec = {"name": "klein-and-projective", "fault_free": True, "sweep": sweep}
    firefox.get(pavage.batch(spec, tmp_path, jobs=1).report.as_uri())
    entries = firefox.execute_script("return history.length")
    find(firefox, "#search").send_keys("Projective plane")
    rows = firefox.find_elements("css selector", "#jobs button")
    assert [row.text for row in rows] == ["4", "5", "6"]

    dialog = find(firefox, "#detail")
    ActionChains(firefox).double_click(rows[0]).perform()
    assert dialog.is_displayed() and find(firefox, "#picture svg").size["width"] > 100
    find(firefox, "#files a").send_keys(Keys.ARROW_RIGHT)
    ActionChains(firefox).send_keys(Keys.ARROW_RIGHT).perform()
    assert find(firefox, "#how").text.startswith("Job 6 ")
    ActionChains(firefox).drag_and_drop_by_offset(find(firefox, "#problem"), -500, 0).perform()
    assert dialog.is_displayed()

    for row in rows:
        ActionChains(firefox).send_keys(Keys.ESCAPE).perform()
        wait_for_address(firefox, "#filter=Projective+plane")
        row.click()
    assert firefox.execute_script("return history.length") == entries + 1
    firefox.back()
    WebDriverWait(firefox, 30).until(lambda _: not dialog.is_displayed())


def test_a_step_page(firefox, tmp_path):
    pavage.explain("dominosa-beyond", html=tmp_path / "steps.html")
    firefox.get(f"{(tmp_path / 'steps.html').as_uri()}#step=5")
    second = find(firefox, "li:nth-child(2)")
    ActionChains(firefox).drag_and_drop_by_offset(second, -120, 0).perform()
    assert firefox.execute_script("return String(getSelection())")
    assert firefox.current_url.endswith("#step=5")
    find(firefox, "li").click()
    wait_for_address(firefox, "#step=1")
    assert firefox.find_elements("css selector", "rect.removed")

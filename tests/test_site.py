"""The site of `make docs` builds without a warning, and works from its folder with no network."""

import subprocess

import pytest

import pavage
from conftest import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    already_set_up = ["-o", ".venv/.run", "-o", ".venv/.docs"]
    command = ["make", "-s", "-C", ROOT, *already_set_up, "docs", f"OUT={folder}"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return folder


def test_a_search_leads_to_the_page(site, open_page):
    page = open_page(site / "index.html")
    page.get_by_placeholder("Search").fill("wooden cube")
    page.keyboard.press("Enter")
    page.locator("#search-results").get_by_role("link", name="I own this puzzle").first.click()
    page.wait_for_url("**/tutorials/my-puzzle.html*")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


def test_the_reference_describes_every_public_name(site, open_page):
    page = open_page(site / "reference.html")
    for name in pavage.__all__:
        description = page.locator(f'[id="pavage.{name}"] + dd > p').first.inner_text()
        assert len(description.split()) > 5, name


@pytest.mark.parametrize("name", ["glossary", "gallery", "commands", "tutorials/my-puzzle"])
def test_a_page_fits_a_phone(site, open_page, name):
    page = open_page(site / f"{name}.html")
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375

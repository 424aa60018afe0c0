"""The manual's examples run, and its links lead somewhere."""

import re

import pytest

import pavage
from conftest import ROOT
from manual import BLOCK, run_page

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def quick_if_read_first(page):
    is_first = page.name == "README.md" or page.parent.name == "tutorials"
    marks = () if is_first else pytest.mark.slow
    return pytest.param(page, id=str(page.relative_to(ROOT)), marks=marks)


@pytest.mark.parametrize("page", list(map(quick_if_read_first, PAGES)))
def test_every_example_runs(page, tmp_path):
    run_page(page, tmp_path)


def test_the_specs_in_the_reference_have_answers(tmp_path):
    blocks = BLOCK.findall((ROOT / "docs/specs.md").read_text())
    for text in (text for language, text in blocks if language == "yaml"):
        (tmp_path / "spec.yaml").write_text(text)
        assert pavage.verify(pavage.prove(tmp_path / "spec.yaml"))


@each_page
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in {
                re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings
            }

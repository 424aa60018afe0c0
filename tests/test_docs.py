"""The manual's examples run, and its links lead somewhere."""

import re
import subprocess
import sys

import pytest

import pavage
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.mark.parametrize(
    "code", blocks(ROOT / "docs/python.md", "python"), ids=lambda code: str(len(code))
)
def test_the_python_examples_run(tmp_path, code):
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert re.search("solved|optimal", done.stdout)


def test_the_specs_in_the_reference_have_answers(tmp_path):
    for text in blocks(ROOT / "docs/specs.md", "yaml"):
        (tmp_path / "spec.yaml").write_text(text)
        assert pavage.verify(pavage.prove(tmp_path / "spec.yaml"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in {
                re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings
            }

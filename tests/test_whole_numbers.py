"""On a narrow screen, a page shows each number whole or not at all."""

import pytest

import pavage

PHONE = {"width": 360, "height": 720}
PAPER = {"width": 718, "height": 1000}  # A4, within margins of 1 cm
# The numbers of which the reader sees some part but not all, and how many cells show the sign.
CUT = """() => {
  const cut = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode, parent = text.parentElement, frame = parent.closest(".wide");
    if (getComputedStyle(parent).color === "rgba(0, 0, 0, 0)") continue;
    const name = frame && parent.closest("tr")?.cells[0];
    const sticks = name && !name.contains(text) && getComputedStyle(name).position === "sticky";
    const left = sticks ? name.getBoundingClientRect().right : 0;
    const right = frame ? frame.getBoundingClientRect().right : innerWidth;
    for (const { 0: digits, index } of text.data.matchAll(/\\d[\\d.,]*/g)) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + digits.length);
      const box = range.getBoundingClientRect();
      const crosses = (edge) => box.left < edge - 1 && edge + 1 < box.right;
      if (crosses(left) || crosses(right)) cut.push(digits);
    }
  }
  const signs = [...document.querySelectorAll("td")].filter(
    (cell) => getComputedStyle(cell, "::after").content === '"…"');
  return [cut, signs.length];
}"""
SCROLL = """async (left) => {
  for (const frame of document.querySelectorAll(".wide")) frame.scrollLeft = left;
  for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
}"""


def counts(folder):
    return pavage.batch(
        {"sweep": {"rows": "6..8", "columns": "1..12"}}, folder, task="count", jobs=1
    )


def comparison(folder):
    return pavage.compare({"shape": "4x4"}, folder, backends=["matching", "pysat"], jobs=1)


@pytest.mark.parametrize("study", [counts, comparison])
@pytest.mark.slow
def test_no_number_is_cut_without_a_sign(tmp_path, open_page, study):
    page, signs = open_page(study(tmp_path).report), 0
    page.set_viewport_size(PHONE)
    for left in (0, 25, 60, 95, 130, 10_000):
        page.evaluate(SCROLL, left)
        cut, shown = page.evaluate(CUT)
        assert not cut
        signs += shown
    assert signs and page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_paper_has_the_whole_of_a_wide_table(tmp_path, open_page):
    sweep = {"sweep": {"rows": [2, 8], "columns": "1..40"}}
    page = open_page(pavage.batch(sweep, tmp_path, task="count", jobs=1).report)
    page.evaluate(SCROLL, 0)
    page.emulate_media(media="print")
    page.set_viewport_size(PAPER)
    page.evaluate(SCROLL, 0)
    overflows = "[...document.querySelectorAll('.wide')].map((f) => f.scrollWidth > f.clientWidth)"
    assert page.evaluate(overflows) == [False, False]
    assert page.evaluate(CUT) == [[], 0]
    assert page.evaluate("document.getElementById('jobs').currentCSSZoom") == 1

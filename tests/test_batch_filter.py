"""The filter of a batch's report takes words as people say them, and lists the best first."""

import pytest

import pavage

pytestmark = pytest.mark.slow

TITLE = "Zoë’s <b>Sunday</b> puzzle"  # noqa: RUF001
SURFACES = {"topology": ["klein", "projective", "mobius", "plane"], "shape": ["2x3", "6x4", "4x6"]}
SPECS = [
    {"name": "klein-and-projective", "sweep": SURFACES},
    {"name": "mobius, or nearly", "shape": "2x2", "topology": "cylinder"},
    {"name": "corners", "shape": "8x8", "sweep": {"holes": ["a1 h8", "a1 h1", "a2 h8"]}},
    {"name": "far", "shape": "12x8", "holes": "a10 h8"},
    {"name": "single", "shape": "1x2", "title": TITLE},
    {"name": "strips", "title": "Narrow ones", "sweep": {"rows": [3, 5], "columns": [2]}},
    "shikaku",
    "tatamibari",
]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return pavage.batch(SPECS, tmp_path_factory.mktemp("study"), jobs=1, unique=True)


@pytest.fixture
def found(study, open_page):
    page = open_page(study.report)

    def jobs(query):
        page.fill("#search", query)
        return [int(text) for text in page.locator("#jobs button").all_text_contents()]

    return jobs


def having(study, **keys):
    return [r.job for r in study if all(r.spec.get(key) == keys[key] for key in keys)]


def test_surfaces_go_by_their_whole_names(study, found):
    for query in ("6x4 Möbius strip", "6 by 4 moebius band", "MOBIUS-STRIP, 6×4", "“6x4 mobius”"):
        assert found(query) == having(study, shape="6x4", topology="mobius"), query
    for query in ("klein bottle", "Klein bottles", "klein bo", "topology: klein"):
        assert found(query) == having(study, topology="klein"), query


def test_what_a_job_is_counts_for_more_than_its_name(study, found):
    projective = having(study, topology="projective")
    assert found("projective") == found("projective plane") == projective
    assert found("proj")[:3] == projective
    assert found("mobius") == having(study, topology="mobius") + having(study, topology="cylinder")
    assert found("plane") == having(study, topology="plane") + projective
    assert found("klein-and-projective") == having(study, name="klein-and-projective")


def test_cells_are_listed_in_any_way(study, found):
    wanted = having(study, name="corners")[:1]
    for query in (
        *("a1,h8", "H8, A1", "a1;h8", "a1-h8", "[a1, h8]", "without a1 and h8"),
        *("[[8, 1], [1, 8]]", "[[1,8],[8,1]]", "(8, 1) (1, 8)"),
    ):
        assert found(query) == wanted, query


def test_numbers_and_denials_are_not_taken_for_others(study, found):
    assert found("mobius 6") == [
        r.job for r in study if r.spec.topology == "mobius" and 6 in r.spec.size
    ]
    assert found("6 cells") == [r.job for r in study if r.spec.area == 6]
    assert found("unique") == [r.job for r in study if r.unique] != []
    assert found("not unique") == [r.job for r in study if r.unique is False] != []


def test_puzzles_are_found_by_their_pieces_clues_and_titles(study, found):
    assert found("rectangles") == having(study, name="shikaku") + having(study, name="tatamibari")
    assert found("area clues") == having(study, name="shikaku")
    assert found("zoe's") == having(study, name="single")
    assert found("narrow") == having(study, name="strips")


def test_a_title_is_shown_as_text(study, open_page):
    page = open_page(study.report)
    assert "Narrow ones" in page.locator(".charts h3").all_text_contents()
    page.get_by_text(TITLE).click()
    assert page.inner_text("#name") == TITLE and "single" in page.inner_text("#how")
    assert not page.inner_text("#problem")
    assert not page.locator("b").count()

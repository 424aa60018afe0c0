"""Small random problems, in the forms that `brute` reads."""

from hypothesis import strategies as st

from brute import GLUING, Brute

PICTURES = ["#", "##", "###", "#.\n##", "##\n##", ".##\n##.", "###\n.#.", "#..\n###"]


@st.composite
def piece_lists(draw):
    counts = st.sampled_from([{"min": 0}, {"min": 0}, {"min": 1}, {"max": 1}, {"min": 1, "max": 2}])
    pictures = draw(st.lists(st.sampled_from(PICTURES), min_size=1, max_size=2, unique=True))
    return [{"piece": p, "count": draw(counts), "reflect": draw(st.booleans())} for p in pictures]


@st.composite
def problems(draw, cells=16, pieces=True, rules=True, covers=("all",)):
    """`rules` adds fault lines and tatami; given and forbidden tiles may always appear."""
    sometimes = st.sampled_from([False, False, True])
    cover = draw(st.sampled_from(covers))
    other_pieces = cover == "any" or (pieces and draw(sometimes))
    if cover != "all" or other_pieces:
        cells = min(cells, 9 if cover != "all" else 12)
    sizes = [[r, c] for r in range(1, 7) for c in range(1, 7) if r * c <= cells]
    sizes.sort(key=lambda size: (-min(size), -max(size)))
    rows, columns = draw(st.sampled_from(sizes))
    keys = {
        "shape": [rows, columns],
        "topology": draw(st.sampled_from(list(GLUING))),
        "cover": cover,
    }
    cell = st.tuples(st.integers(1, rows), st.integers(1, columns)).map(list)
    odd = rows * columns % 2
    holes = draw(st.sampled_from([odd, odd, odd + 2, odd + 2, 1 - odd]))
    holes = min(holes, rows * columns - 1)
    keys["holes"] = draw(st.lists(cell, min_size=holes, max_size=holes, unique_by=tuple))
    if other_pieces:
        keys["pieces"] = draw(piece_lists())
        if cover == "any":
            keys["pieces"][0]["count"] = {"min": 1, "max": draw(st.integers(1, 3))}
    if rules:
        keys["fault_free"] = draw(
            st.sampled_from([False, False, False, True, "vertical", "horizontal"])
        )
        keys["tatami"] = draw(sometimes)
    if tiles := [sorted(map(list, p.cells)) for p in Brute(keys).placements()]:
        if draw(sometimes):
            keys["given"] = [draw(st.sampled_from(tiles))]
        if draw(sometimes):
            keys["forbid"] = draw(st.lists(st.sampled_from(tiles), max_size=2))
    return keys

"""Whether a saved `reason` says what a check has found."""

import re

# Why a search stopped. These say nothing about the problem.
_STOPS = ("time limit reached", "memory limit reached", "interrupted")
# A sentence that a saved reason may lack, as those of Pavage 0.2.0 do.
_OPTIONAL = r" By the colouring, [^.]*\."
# Each pattern is replaced in both sentences before they are compared.
_ALIKE = (
    # A clause proof has fewer steps once it is trimmed, and proves the same.
    (r"^A clause proof in [0-9,]+ steps? ", "A clause proof "),
    # Earlier releases called the planes of a box lines.
    (r"\bplane(s?)\b", r"line\1"),
    # They also called a scan a sweep.
    (r"^A sweep of ", "A scan of "),
    # Pavage 0.1.0 said these more briefly.
    (
        r", once ([0-9,]+) arrays that fail a goal are ruled out\.$",
        r", apart from arrays of numbers that fail a goal (\1).",
    ),
    (
        r"^The rows and columns(, with the number of tiles)?"
        r"((, with| and) the chessboard colouring( across the (twist|seam))?)?,? "
        r"(fix|leave [0-9] cases for) whether each line is crossed an odd or an even number of "
        r"times\.( A line that meets the twist goes on as its mirror image, and the two are one\.)?"
        r" An odd line needs one tile and an even one (that must be crossed needs )?two, so ",
        "By the parities of the lines, ",
    ),
    (r" tiles in each of its [0-9] cases, and ", " tiles and "),
)


def _gist(words: str) -> str:
    for pattern, replacement in _ALIKE:
        words = re.sub(pattern, replacement, words)
    return words


def is_among(reason: str, found: list[str]) -> bool:
    briefly = (re.sub(_OPTIONAL, "", words) for words in found)
    return reason in (*_STOPS, *found) or _gist(reason) in map(_gist, briefly)

"""Text as LaTeX that pdflatex sets in its standard outline fonts, with no package."""

from __future__ import annotations

import re
import unicodedata

from pavage.render.words import printable

# Mathematics stands in where the text symbol would need a font that is often only a bitmap.
_MATHEMATICS = (
    r"\ \backslash  { \{  } \}  < <  > >  | |  ~ \sim  × \times  · \cdot  ± \pm  ≈ \approx  "
    r"≠ \neq  ≤ \leq  ≥ \geq  → \to  ∞ \infty  µ \mu  ° ^\circ  ² ^2  ³ ^3  "
    r"● \bullet  ○ \circ  ≡ \equiv  ≢ \not\equiv  ∈ \in  ∉ \notin  ← \leftarrow  ↑ \uparrow  "
    r"↓ \downarrow  ↔ \leftrightarrow  ⇒ \Rightarrow  ⌊ \lfloor  ⌋ \rfloor  ⌈ \lceil  "
    r"⌉ \rceil  ∑ \sum  ∅ \emptyset"
)
# Braces keep a sign from joining the next in a ligature, or from starting an optional argument.
_TEXT = (
    r"# \#  % \%  & \&  _ \_  $ {\char36}  ^ \^{}  ` {}`  [ {[}  ] {]}  - -{}  – --{}  — ---{}  "
    r"… \dots{}  ß \ss{}  ø \o{}  Ø \O{}  æ \ae{}  Æ \AE{}  ł \l{}  Ł \L{}  œ \oe{}  Œ \OE{}  "
    "\" ''  “ {}``  ” ''  \N{LEFT SINGLE QUOTATION MARK} {}`  \N{RIGHT SINGLE QUOTATION MARK} '  "
    "\N{PRIME} $'$  \N{MINUS SIGN} $-$  \N{NO-BREAK SPACE} ~"
)


def _pairs(table: str) -> dict[str, str]:
    """In a table, each character is followed by a space and its spelling, and then two spaces."""
    return {entry[0]: entry[2:] for entry in table.split("  ")}


_SPELLINGS = _pairs(_TEXT) | {sign: f"${name}$" for sign, name in _pairs(_MATHEMATICS).items()}
_SPELLINGS |= {chr(ord("₀") + digit): f"$_{digit}$" for digit in range(10)}
_FORMULA_SIGNS = _pairs(_MATHEMATICS) | {"…": r"\dots", "\N{MINUS SIGN}": "-", "\N{PRIME}": "'"}
_TOKEN = re.compile(r" \(mod | ?\b(?:mod|and|or|min|max|gcd)\b ?|[₀-₉ᵢ]+|.", re.DOTALL)
_ACCENTS = {
    unicodedata.lookup(f"COMBINING {name}"): command
    for name, command in (
        *(("GRAVE ACCENT", "`"), ("ACUTE ACCENT", "'"), ("CIRCUMFLEX ACCENT", "^"), ("TILDE", "~")),
        *(("MACRON", "="), ("BREVE", "u"), ("DOT ABOVE", "."), ("DIAERESIS", '"'), ("CARON", "v")),
        *(("RING ABOVE", "r"), ("DOUBLE ACUTE ACCENT", "H"), ("CEDILLA", "c")),
    )
}


def _spelling(character: str) -> str:
    if character in _SPELLINGS or character.isascii():
        return _SPELLINGS.get(character, character)
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{letter}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def latex_text(text: str) -> str:
    """ASCII that prints as `text` and runs nothing. What the fonts lack prints as [U+6F22]."""
    return "".join(map(_spelling, unicodedata.normalize("NFC", printable(text))))


def _in_formula(token: str) -> str:
    if token == " ":
        return token
    if lowered := re.fullmatch("[₀-₉ᵢ]+", token):
        return f"_{{{unicodedata.normalize('NFKC', lowered[0])}}}"
    if token.isascii() and ((len(token) == 1 and token.isalnum()) or token in "+-=()[],./:!'|<>"):
        return token
    if token in _FORMULA_SIGNS:
        return f"{_FORMULA_SIGNS[token]} "
    return f"\\mbox{{{latex_text(token)}}}"


def latex_formula(formula: str) -> str:
    """Letters are variables, but for a few words such as "mod". ₁ and ² are set low and high."""
    return f"${''.join(map(_in_formula, _TOKEN.findall(formula)))}$" if formula else ""

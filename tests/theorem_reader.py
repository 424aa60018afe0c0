"""Reads a theorem about sizes as a person would, and makes up charts to try it on."""

import re
from functools import cache
from itertools import combinations, permutations, product
from math import prod

from pavage.questions.classify.facts import Fact, Sides
from pavage.questions.classify.words.statement import statement

NUMBERS = r"\d+(?: to \d+)?(?:(?:, \d+(?: to \d+)?)* or \d+(?: to \d+)?)?"
NAME = r"(?:[mnk]|\(\d*[mnk][+−]\d+\))+(?![a-z])"
NAMES = rf"{NAME}(?:(?:, {NAME})* (?:and|nor) {NAME})?"
SIZE = r"\d+(?:×\d+)+"
SIZES = f"{SIZE}(?:(?:, {SIZE})* or {SIZE})?"
SOME = f"(?:one|(?:at least )?(two)) (?:sides?|of ({NAMES}))"
AND = "(?:, and | and |, )"


def numbers(text):
    runs = re.findall(r"(\d+)(?: to (\d+))?", text)
    return {n for first, last in runs for n in range(int(first), int(last or first) + 1)}


def sizes_in(text):
    return {tuple(map(int, size.split("×"))) for size in re.findall(SIZE, text)}


def each(names, test):
    """Python for a test, with _ in it, of each of these letters or products."""
    found = re.findall(rf"(?<![a-z]){NAME}", names)
    values = (re.sub(r"(?<=[\dmnk)])(?=[mnk(])", "*", name).replace("−", "-") for name in found)
    return " and ".join(test.replace("_", f"({value})") for value in values)


def joined(text, forms):
    """Python for clauses that are joined by "and". Each form is a pattern with its meaning."""
    for pattern, meaning in forms.items():
        if found := re.fullmatch(f"{pattern}(?:{AND}(.+))?", text):
            *parts, rest = found.groups()
            return meaning(*parts) + (f" and {joined(rest, forms)}" if rest else "")
    raise AssertionError(f"unreadable: {text}")


PREDICATES = {
    "even": lambda: "_ % 2 == 0",
    "odd": lambda: "_ % 2 == 1",
    r"(not |)(?:a multiple|multiples) of (\d+)": lambda no, d: f"{no}_ % {d} == 0",
    rf"(not |)({NUMBERS}) modulo (\d+)": lambda no, rests, d: f"_ % {d} {no}in {numbers(rests)}",
    r"at least (\d+)": lambda n: f"_ >= {n}",
    r"at most (\d+)": lambda n: f"_ <= {n}",
    rf"(not |)({NUMBERS})": lambda no, listed: f"_ {no}in {numbers(listed)}",
}


def in_some_order(two, names, text):
    parts = re.split(f"{AND}(?:the other|another|the third) is ", text)
    parts = parts[:1] * bool(two) + parts
    tests = (joined(part, PREDICATES).replace("_", f"p[{at}]") for at, part in enumerate(parts))
    values = f"[{', '.join(re.findall('[mnk](?![a-z])(?<![a-z].)', names))}]" if names else "size"
    return f"any({' and '.join(tests)} for p in permutations({values}))"


def among_sizes(sizes, order):
    sizes = {p for size in sizes_in(sizes) for p in (permutations(size) if order else [size])}
    return f"size in {sizes}"


CLAUSES = {
    rf"the size is ({SIZES})(, with the sides in \w+ order)?": among_sizes,
    rf"{SOME} (?:is|are) (.+?)(?={AND}(?:\d+ [d≤]|[mnk] )|$)": in_some_order,
    rf"({NAMES}) (?:is|are) (even|odd)": lambda x, p: each(x, f"_ % 2 == {int(p == 'odd')}"),
    rf"(\d+) divides ({NAME})": lambda d, x: each(x, f"_ % {d} == 0"),
    rf"(\d+) divides (?:both|each of) ({NAMES})": lambda d, x: each(x, f"_ % {d} == 0"),
    rf"(\d+) does not divide ({NAME})": lambda d, x: each(x, f"_ % {d} != 0"),
    rf"(\d+) divides (?:neither|none of) ({NAMES})": lambda d, x: each(x, f"_ % {d} != 0"),
    rf"({NAME}) ≡ ({NUMBERS}) \(mod (\d+)\)": lambda x, r, d: each(x, f"_ % {d} in {numbers(r)}"),
    rf"({NAME}) ≢ (\d+) \(mod (\d+)\)": lambda x, r, d: each(x, f"_ % {d} != {r}"),
    r"((?:[mnk] = )+)(\d+)": lambda x, n: each(x, f"_ == {n}"),
    r"([mnk](?:, [mnk])*) ≠ (\d+)": lambda x, n: each(x, f"_ != {n}"),
    r"([mnk](?:, [mnk])*) ≥ (\d+)": lambda x, n: each(x, f"_ >= {n}"),
    r"(?:(\d+) ≤ )?([mnk](?:, [mnk])*) ≤ (\d+)": lambda a, x, b: each(x, f"{a or 0} <= _ <= {b}"),
    rf"({NAMES}) (?:is|are) (not |)({NUMBERS})": lambda x, no, n: each(x, f"_ {no}in {numbers(n)}"),
}


@cache
def compiled(condition):
    lines = re.split("\n  - |, or if ", condition.removeprefix("one of these holds:\n  - "))
    return compile(" or ".join(f"({joined(x.rstrip(';.'), CLAUSES)})" for x in lines), "", "eval")


def meets(condition, family, values):
    names = dict(zip(family.letters, values, strict=True))
    size = family.size_at(*values)
    return eval(compiled(condition), {"size": size, "permutations": permutations, **names})


IF = r"(one of these holds:(?:\n  - .*)+|.*?)"
HOW_MANY = rf"open for (.+) sizes, and (?:one of )?the smallest is ({SIZE})"


def said_of(text, family, values):
    """The verdict that the theorem gives this board, if it gives one."""

    def is_met(before, after="\n"):
        found = re.search(before + IF + after, text)
        return found and meets(found[1], family, values)

    if re.search("whatever (its|the) size", text):
        return "impossible" if " has no " in text else "solved"
    if re.search("if and only if|at every size", text):
        if is_met("has one if "):
            assert not is_met("It has none if ")
            return "solved"
        is_usual = "at every size" in text or is_met(
            "only if ", "(?:\n|, except|, with the following)"
        )
        return "solved" if is_usual and not is_met("has none if ") else "impossible"
    if is_met(" has a .*? if "):
        return "solved"
    if is_met("(?:Otherwise it has none| has no .*?) if ", r"\. Every other"):
        return "impossible"
    return "impossible" if is_met("except perhaps if ") is False else None


def verdicts(family, facts, count):
    """For the first so many values of each letter."""
    ranges = [range(least, least + count) for least in family.least_values]
    found = dict.fromkeys(product(*ranges), "unknown")
    for fact in facts:
        pairs = list(zip(family.sides, fact.sizes, strict=True))
        held = (
            [n for n in values if all(to.has(s.at(n)) for s, to in pairs if s.letter == letter)]
            for letter, values in zip(family.letters, ranges, strict=True)
        )
        found |= dict.fromkeys(product(*held), fact.status)
    return found


def check_statement(family, facts, count):
    """`count` must reach a period beyond the last side that the facts name."""
    text = "".join(f"{paragraph.text()}\n" for paragraph in statement(family, facts).theorem)
    truth = verdicts(family, facts, count)
    unknown = [values for values, verdict in truth.items() if verdict == "unknown"]
    is_apart, exact = text.startswith("Apart"), re.search(f"is open if {IF}\n", text)
    around = re.search(f"In each, {IF}\n", text)
    for values, verdict in truth.items():
        said, is_open = said_of(text, family, values), verdict == "unknown"
        may_be_silent = unknown and not is_apart and verdict != "solved"
        assert said == verdict or (is_apart and is_open) or (may_be_silent and not said), values
        assert not exact or meets(exact[1], family, values) == is_open, values
        assert not (around and is_open) or meets(around[1], family, values), values
        assert said or is_open or re.search(HOW_MANY, text), values
    if found := re.search(HOW_MANY, text):
        (smallest,), sizes = sizes_in(found[2]), [family.size_at(*values) for values in unknown]
        assert smallest in sizes and prod(smallest) == min(map(prod, sizes))
        is_endless = max(map(max, unknown)) >= count - LONGEST_STEP
        assert found[1] == ("infinitely many" if is_endless else str(len(unknown)))
    assert not re.search(r"if .*≥ 0|\(mod 1\)|\b1 divides|is any| if [.,]", text)
    return text


LONGEST_STEP, LAST_FIRST = 6, 7  # in values of a letter


def random_facts(family, random, *, is_partial):
    """Single boards and families, in layers, that repeat every `LONGEST_STEP` from `LAST_FIRST`."""
    length, letters = LAST_FIRST + LONGEST_STEP, range(len(family.letters))
    statuses = ["solved", "impossible", *["unknown"] * is_partial]
    places = list(product(range(length), repeat=len(letters)))
    unit, usual = random.choice([1, 1, 2, 3, 6]), random.choice(statuses)
    rest = random.choice([0, 0, 1]) % unit

    def values_at(place):
        return [least + at for least, at in zip(family.least_values, place, strict=True)]

    chart = {p: usual if prod(values_at(p)) % unit == rest else "impossible" for p in places}
    swaps = [pair for pair in combinations(letters, 2) if random.random() < 0.6]
    for _ in range(random.choice([0, 1, 2, 3, 5, 8, 20])):
        steps = [0] if random.random() < 0.3 else [0, 0, 1, 1, 2, 3, 6]
        lines = [(random.randrange(LAST_FIRST), random.choice(steps)) for _ in letters]
        status = random.choice(statuses)
        for order in permutations(letters):
            moved = tuple(at for at in letters if order[at] != at)
            if len(swaps) > 1 or not moved or moved in swaps:
                ranges = (range(lines[at][0], length, lines[at][1] or length) for at in order)
                chart |= dict.fromkeys(product(*ranges), status)

    def sizes_at(place):
        grows = {x for x, at in zip(family.letters, place, strict=True) if at >= LAST_FIRST}
        steps = (side.times * LONGEST_STEP * (side.letter in grows) for side in family.sides)
        return tuple(map(Sides, family.size_at(*values_at(place)), steps))

    return [Fact(sizes_at(place), status) for place, status in chart.items()]

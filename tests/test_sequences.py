"""`sequence`, against published values and against `count` beyond the terms that it used."""

import json
from decimal import Decimal

import pytest
from flint import fmpz_poly

import pavage
from pavage.backends.methods.transfer import strip
from pavage.backends.methods.transfer.rational import Rational
from pavage.kernel.claims import claims_of
from pavage.questions import sequence as job
from pavage.questions.count.counting import count
from pavage.spec.surfaces import SURFACES

MONOMERS = ["domino", {"piece": "1x1", "count": {"min": 2, "max": 3}}]
STRIPS = [
    {"shape": "4x2n", "pieces": "L-tetromino"},
    {"shape": "7x2n", "tatami": True},
    {"shape": "6x2n", "fault_free": True},
    {"shape": "3x3x2n"},
    {"shape": "2xnx2", "pieces": "L-tromino"},
    {"shape": "1xn", "pieces": "2x2"},
    {"shape": "3xn", "pieces": MONOMERS, "tatami": True},
    {"shape": "2xn", "pieces": MONOMERS, "topology": "mobius", "cover": "any"},
    {"shape": "nx3", "cover": "any", "apart": "corners", "topology": "klein"},
    {"shape": "3xn", "cover": "maximal", "pieces": "L-tromino"},
    {
        "shape": "3xn",
        "cover": "any",
        "constraints": [{"cells": "covered", "each": "2x3", "max": 4}],
    },
    {"shape": "4xn", "constraints": [{"tiles": "horizontal", "each": "row", "min": 2}]},
    *({"shape": "2xn", "topology": name, "pieces": ["L-tromino", "1x2"]} for name in SURFACES),
    *({"shape": "nx3", "topology": name, "fault_free": True} for name in SURFACES),
]


def verdicts(saved):
    return {claim.name: claim.verdict for claim in claims_of(saved)}


@pytest.mark.parametrize("keys", STRIPS, ids=json.dumps)
def test_the_function_is_reduced_and_agrees_with_count(keys):
    family = pavage.Spec(keys)
    short = job.Sequence(family, pavage.Run()).short
    result = job.sequence(family, pavage.Run(), terms=short + 4)
    for n in range(short - 1, short + 4):
        assert result.terms[n] == count(family.member(n), pavage.Run()).count
    assert result.denominator[0] == 1
    assert fmpz_poly(result.numerator).gcd(fmpz_poly(result.denominator)) == 1


def test_published_functions():
    fibonacci = pavage.sequence({"shape": "2xn"}, 6)
    assert (fibonacci.offset, fibonacci.terms) == (0, ["1", "1", "2", "3", "5", "8"])
    assert (fibonacci.numerator, fibonacci.denominator) == ([1], [1, -1, -1])
    four_rows = pavage.sequence({"shape": "4xn"}, 1)  # OEIS A005178
    assert (four_rows.numerator, four_rows.denominator) == ([1, 0, -1], [1, -1, -5, -1, 1])


def test_project_euler_324():
    result = pavage.sequence({"shape": "3x3xn"}, at="10^6", modulo=100_000_007)
    assert (result.terms[2], result.terms[4], result.count) == ("229", "117805", "30808124")
    assert set(verdicts(result.to_dict()).values()) == {"checked"}


@pytest.mark.parametrize("modulus", [1, 2, 1000, 2**64, 10**40 + 2])
def test_a_far_term_by_any_modulus(modulus):
    function = Rational([1, 0, 0, 7, 0, 0, 1], [1, -2, 0, -6])
    for n, term in zip(range(40), function.series(), strict=False):
        assert (function.term(n), function.term(n, modulus)) == (term, term % modulus)
    assert Rational([1], [1, -3]).term(10**18, modulus) == pow(3, 10**18, modulus)


def test_terms_longer_than_python_prints():
    result = pavage.sequence({"shape": "1xn", "pieces": "1x1", "cover": "any"}, 2, at=20_000)
    assert int(Decimal(result.count)) == 2**20_000


def test_without_a_matrix_the_terms_still_come(monkeypatch):
    monkeypatch.setattr(strip, "_MOST_MOVES", 10)
    result = job.sequence(pavage.Spec(shape="4xn"), pavage.Run(), terms=9, at=100)
    assert (result.status, result.numerator, result.count) == ("partial", None, None)
    assert result.terms[-1] == "2245" and "too many states" in result.reason
    assert verdicts(result.to_dict()) == {"terms": "checked"}


@pytest.mark.parametrize(
    ("keys", "settings", "message"),
    [
        ({"shape": "4x4"}, {}, "no side is free"),
        ({"shape": "mxn"}, {}, "one free side"),
        ({"tatami": True}, {}, "shape: 8xn"),
        ({"shape": "4xn", "sweep": {"tatami": [True, False]}}, {}, "leave out `sweep`"),
        ({"shape": "4xn", "holes": {"anywhere": 1}}, {}, "holes `anywhere`"),
        ({"shape": "4xn", "holes": [[1, -51]]}, {}, "within 50 cells"),
        ({"shape": "nx(n+1)"}, {}, "tied sides"),
        ({"shape": "2x(n-101)"}, {}, "at most 100"),
        ({"shape": "4xn", "forbid": [[[1, 1], [1, 2]]]}, {}, "`forbid`"),
        ({"shape": "4xn", "cover": "most"}, {}, "cover: most"),
        ({"shape": "4xn", "constraints": [{"cells": "covered", "max": 8}]}, {}, "covered cells"),
        ({"shape": "4xn"}, {"terms": 0}, "too small"),
        ({"shape": "4xn"}, {"modulo": 7}, "add --at"),
        ({"shape": "4xn"}, {"at": "10^18"}, "add --modulo"),
        ({"shape": "4xn"}, {"at": "9^999999999", "modulo": 7}, "too large"),
        ({"shape": "4xn"}, {"at": 5, "modulo": "0"}, "too small"),
    ],
)
def test_refusals(keys, settings, message):
    with pytest.raises(pavage.BadInput, match=message):
        pavage.sequence(keys, **settings)


def test_the_command_and_its_bfile(cli, tmp_path):
    spec, bfile = tmp_path / "strip.yaml", tmp_path / "b.txt"
    spec.write_text("shape: 3x2n\n")
    shown = cli("sequence", spec, "--terms", 4, "--bfile", bfile, "--at", "1e1", "--modulo", "10")
    assert (
        "a(n) = 4*a(n-1) - a(n-2)" in shown.stdout and "(1 - x) / (1 - 4*x + x^2)" in shown.stdout
    )
    assert "a(10) = 3 modulo 10" in shown.stdout  # 413403, in OEIS A001835
    assert bfile.read_text() == "0 1\n1 3\n2 11\n3 41\n"
    with pytest.raises(pavage.BadInput, match="these terms and more"):
        pavage.sequence(spec, 2, bfile=bfile)
    with pytest.raises(pavage.BadInput, match="not a b-file"):
        pavage.sequence(spec, bfile=spec)
    assert cli("sequence", spec, "--terms", 4, "--bfile", "-").stdout == bfile.read_text()


def test_a_bfile_starts_at_its_offset(cli, tmp_path):
    """OEIS A005178 has 1, 5, 11, 36, 95 and 281 for the boards from 4×1 on."""
    (spec := tmp_path / "strip.yaml").write_text("shape: 4xn\n")
    pavage.sequence(spec, 3, bfile=(bfile := tmp_path / "b.txt"))
    shown = cli("sequence", spec, "--offset", 2, "--terms", 4, "--bfile", bfile).stdout
    assert "a(2) = 5\n" in shown and "a(1) =" not in shown and "for n >= 6" in shown
    assert bfile.read_text() == "2 5\n3 11\n4 36\n5 95\n"
    pavage.sequence(spec, 5, offset=2, bfile=bfile)
    for keys, settings, words in (
        (spec, {"offset": 2, "terms": 4}, "these terms and more"),
        ({"shape": "2xn"}, {"offset": 2}, "other terms"),
        (spec, {}, "not a b-file"),
        (spec, {"offset": -1}, "offset: "),
        (spec, {"offset": 19_990}, "terms: "),
    ):
        with pytest.raises(pavage.BadInput, match=words):
            pavage.sequence(keys, bfile=bfile, **settings)
    assert bfile.read_text().endswith("5 95\n6 281\n")


def test_terms_too_long_for_the_oeis_are_pointed_out(cli, tmp_path):
    """The first Fibonacci number with 1,001 digits is F(4787), and 2×n has F(n + 1) tilings."""
    (spec := tmp_path / "strip.yaml").write_text("shape: 2xn\n")
    done = cli("sequence", spec, "--offset", 4780, "--terms", 9, "--bfile", "-")
    assert "a(4786) has 1,001 digits" in done.stderr and "--terms 6 " in done.stderr
    assert [len(line.split()[1]) > 1000 for line in done.stdout.splitlines()].index(True) == 6


@pytest.mark.parametrize("status", ["solved", "partial"])
def test_verify_checks_terms_from_their_offset(status):
    saved = pavage.sequence({"shape": "4xn"}, 4, offset=3).to_dict()
    assert (saved["offset"], saved["terms"]) == (3, ["11", "36", "95", "281"])
    if status == "partial":
        del saved["numerator"], saved["denominator"]
        saved["status"] = status
    assert set(verdicts(saved).values()) == {"checked"}
    for forged in ({"offset": 0}, {"offset": 2}, {"offset": 4}, {"terms": ["11", "36", "96"]}):
        assert verdicts(saved | forged)["terms"] == "failed"


@pytest.mark.parametrize(
    "keys",
    [
        {"shape": "4x2n", "pieces": "L-tetromino"},
        {"shape": "7x2n", "tatami": True},
        {"shape": "2xn", "topology": "klein"},
        {"shape": "nx2", "topology": "projective", "fault_free": True},
    ],
    ids=json.dumps,
)
def test_verify_checks_all_and_catches_forgeries(keys):
    saved = pavage.sequence(keys, 12, at=10**18, modulo=1000).to_dict()
    assert verdicts(saved) == dict.fromkeys(("function", "terms", "far_term"), "checked")
    assert verdicts(saved | {"terms": [*saved["terms"][:-1], "7"]})["terms"] == "failed"
    assert verdicts(saved | {"count": str(int(saved["count"]) + 1)})["far_term"] == "failed"
    assert verdicts(saved | {"numerator": None, "denominator": None})["function"] == "failed"
    # This function is wrong only from a term that is far beyond those shown.
    late = fmpz_poly(saved["numerator"]) + fmpz_poly(saved["denominator"]).left_shift(400)
    assert verdicts(saved | {"numerator": list(map(int, late.coeffs()))})["function"] == "failed"


def test_verify_only_recounts_under_other_rules():
    saved = pavage.sequence({"shape": "2xn", "cover": "any"}, 6).to_dict()
    assert {claim.verdict for claim in claims_of(saved, 200_000)} == {"unverified"}
    other = pavage.sequence({"shape": "2xn"}, 6).to_dict() | {"spec": saved["spec"]}
    assert verdicts(other)["function"] == "failed"

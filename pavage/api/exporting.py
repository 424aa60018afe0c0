"""`export`: one problem as a file for outside solvers, or many as a family of benchmarks."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, NamedTuple

from pavage.api.addresses import TEXT_FORMATS, Texts, is_text_format
from pavage.api.export_content import COMPRESSORS, Export, compressed
from pavage.api.inputs import spec_or_sweep
from pavage.encoders.at_most import read_encoding
from pavage.encoders.formats import FORMATS, Format
from pavage.errors import BadInput, Unsupported
from pavage.render.words import spec_text
from pavage.saving.drafts import Draft
from pavage.saving.kinds import EXPORT, MEANINGS, check_destination, known_suffix, meanings_file
from pavage.saving.results import placing
from pavage.spec import Spec
from pavage.spec.files import PathLike
from pavage.spec.readers import reader_for
from pavage.spec.sweep import Sweep
from pavage.spec.values import choice

_SUFFIXES = list(dict.fromkeys(form.suffix for form in FORMATS.values()))


class Exported(NamedTuple):
    beside: Path  # the file of meanings, or a family's manifest
    text: str  # what the command prints
    about: str  # that file, in words
    refusals: list[str]  # of members of a family


def _without_compression(name: str) -> tuple[str, str | None]:
    stem, _, last = name.rpartition(".")
    return (stem, last.lower()) if stem and last.lower() in COMPRESSORS else (name, None)


def _one_file(
    problem: Spec | Sweep,
    path: PathLike,
    form: Format,
    encoding: str,
    compression: str | None,
    force: bool,
) -> Exported:
    if not isinstance(problem, Spec):
        cause = "a sweep makes many files; name a folder, as in --out family --format cnf"
        raise BadInput(cause, where=os.fspath(path))
    problem.refuse_doubtful_stock()
    meanings = meanings_file(path)
    check_destination(path, EXPORT, force)
    check_destination(meanings, MEANINGS, force)
    export = Export(problem, form, encoding)
    with Draft(path) as formula, Draft(meanings) as legend:
        with problem.source.locating():
            formula.write(compressed(export.formula(), compression))
        legend.write(export.meanings())
        with placing:
            legend.place()  # first, since it is what marks the other as an export
            formula.place()
    about = f"what its variables mean to {meanings}"
    return Exported(meanings, spec_text(export.problem.board), about, [])


def exported(
    specs: Any,
    path: PathLike,
    encoding: str | None = None,
    format: str | None = None,
    compress: str | bool | None = None,
    time_limit: float | str | None = None,
    force: bool = False,
    coronas: int | None = None,
    grid: str | None = None,
) -> Exported:
    """What `export` does, with all that the command says of it."""
    encoding, read = read_encoding(encoding or "plain"), reader_for(coronas)
    format_name, by_format = _without_compression(str(format or "").lstrip("."))
    if format:
        choice(format_name, dict.fromkeys((*FORMATS, *TEXT_FORMATS)), "format")
    form = choice(format_name, FORMATS, "format") if format else None
    compression = "xz" if compress is True else compress or by_format
    if compression:
        compression = choice(
            compression, {n: n for n in COMPRESSORS} | {"gzip": "gz"}, "compression"
        )
    bare_name, by_name = _without_compression(os.fspath(path))
    suffix = Path(bare_name).suffix.lower()
    is_many = isinstance(specs, tuple | list)
    if suffix in _SUFFIXES and not os.path.isdir(path) and not is_many:
        if form and form.suffix != suffix:
            raise BadInput(f"a {format_name} file must end in {form.suffix}", where=os.fspath(path))
        if compression not in (None, by_name):
            raise BadInput(f"a compressed file must end in .{compression}", where=os.fspath(path))
        problem = spec_or_sweep(specs, read, grid)
        return _one_file(problem, path, form or FORMATS[suffix[1:]], encoding, by_name, force)

    from pavage.api.benchmark_family import BenchmarkFamily
    from pavage.api.study_parts import read_problems

    problems = read_problems(specs, None, read, grid)
    family = BenchmarkFamily(problems, form or FORMATS["cnf"], encoding, compression or None)
    if form is None and len(family.problems) == 1:
        known_suffix(bare_name, _SUFFIXES)
    return Exported(*family.write(path, time_limit, force))


def as_texts(specs: Any, format: str, **for_solvers: Any) -> Texts:
    for option, value in for_solvers.items():
        if value is not None:
            raise BadInput(f"--{option.replace('_', '-')} is not for --format {format}")
    return Texts.of(specs, format)


def files_among(specs: Any) -> list[PathLike]:
    given = specs if isinstance(specs, tuple | list) else [specs]
    return [spec for spec in given if isinstance(spec, str | os.PathLike)]


def export(
    spec: Any,
    path: PathLike,
    encoding: str | None = None,
    *,
    format: str | None = None,
    compress: str | bool | None = None,
    time_limit: float | str | None = None,
    force: bool = False,
    coronas: int | None = None,
    grid: str | None = None,
) -> Path:
    """Writes a .cnf, .wcnf, .opb, .lp or .mps file. Returns the file of what its variables mean.

    A sweep or a list of specs goes into the folder `path`, as files of this `format`, and the
    result is then its manifest. That has the answers found within `time_limit` seconds each.
    `coronas` adds that key to specs without a board. `grid` is for a file of shapes.

    The default encoding is `plain`, the one that clause proofs refer to. Only with `force` does it
    replace a file that is not an earlier export.

    The formats `puzzlink`, `tatham` and `spec` put all the problems into one text, and return its
    file. Nothing is written if one of them is refused.
    """
    if format and is_text_format(format):
        options = {"compress": compress, "time_limit": time_limit, "coronas": coronas, "grid": grid}
        texts = as_texts(spec, format, encoding=encoding, **options)
        if texts.refusals:
            raise Unsupported(texts.refusals[0])
        return texts.save(path, force, files_among(spec))
    return exported(spec, path, encoding, format, compress, time_limit, force, coronas, grid).beside

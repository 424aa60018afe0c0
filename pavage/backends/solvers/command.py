"""Any outside SAT, MaxSAT, pseudo-Boolean or MIP solver: `cmd:kissat {cnf}`."""

from __future__ import annotations

import re
import shlex
import shutil
import signal
import tempfile
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext, suppress
from itertools import takewhile
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from pavage.arrays import Bools
from pavage.backends.base import Answer, Backend, Problem, Run, TooLarge
from pavage.backends.solvers.programs import (
    Ended,
    Hearer,
    check_room,
    digest_of,
    run_program,
    version_of,
)
from pavage.encoders.answers import (
    announced_costs,
    claims_optimum,
    read_answer,
    tells_of_limit,
    whole_answer,
)
from pavage.encoders.digits import lightened
from pavage.encoders.formats import FORMATS, Format
from pavage.errors import BadInput, SolverFailed
from pavage.kernel.cnf import Cnf
from pavage.spec.values import shown

ANNOUNCED = "announced values"  # in `problem.kept`: the time and value of each, for a trace

_EXAMPLE = "as in --backend 'cmd:kissat {cnf}'"
_OTHER_FIELDS = ("solution", "answer", "proof", "seed", "threads", "seconds")
_FIELD = re.compile(r"(?<!\$)\{(\w*)\}")
_SAT_VERDICT = re.compile(
    r"^(s +)?((UN)?SAT(ISFIABLE)?|OPTIMUM FOUND|UNKNOWN|TIMELIMIT|INDET(ERMINATE)?) *$|^c UNKNOWN",
    re.M,
)
_VALUES = re.compile(r"^(v )?[-~x\d ]*\d *$", re.M)
_COUNTER = re.compile(r"^(?:c )?(conflicts|decisions|propagations|restarts) *: *(\d{1,18})\b", re.M)
# The competitions' exit statuses, with clasp's 11 for a solution at a limit of its own.
_VERDICT_OF_STATUS = {10: "solved", 11: "solved", 20: "impossible", 30: "solved"}
# The other exit statuses of a solver that stops at a limit of its own, with what it then prints.
_NOT_SETTLED = {"s UNKNOWN", "s TIMELIMIT", "s SATISFIABLE"}
_AT_OWN_LIMIT = {
    1: {"s UNKNOWN"},  # clasp
    **dict.fromkeys((2, 3, 4), _NOT_SETTLED),  # RoundingSat: a signal, memory and time
    40: _NOT_SETTLED,  # Open-WBO
}
_EXACT_OPTIMUM = 1_000  # MIP solvers stop at a relative gap near 1e-4, which up to here is no unit
_LONGEST_SECONDS = 10**6  # for {seconds}, when there is no limit


class _Output(NamedTuple):
    ended: Ended
    text: str  # of its answer: the file that it saved, or else what it printed


def _last_words(*outputs: str) -> str:
    """The last line of the first output that has any."""
    lines = next((output.strip().splitlines() for output in outputs if output.strip()), None)
    return f"it said {lines[-1][:200]!r}" if lines else "it said nothing"


class _Progress:
    """Follows an anytime solver's output, and reports each solution as soon as it is whole."""

    def __init__(self, problem: Problem, run: Run) -> None:
        self.problem, self.run = problem, run
        self.unread = ""  # since the last whole solution
        self.costs: list[tuple[float, int]] = []  # as announced, with their times
        self.values: Bools | None = None  # the last whole solution
        self.settled = False  # by a solution that meets a known bound

    def hear(self, lines: str) -> bool:
        if self.problem.model.objective:
            if costs := announced_costs(lines):
                self.costs.append((self.run.timed_seconds(), costs[-1]))
            self.unread += "".join(re.findall(r"^(?:[vo] |c Answer:).*\n", lines, re.M))
            if re.search("^v ", lines, re.M) and self.take(self.unread):
                self.unread = ""
        return self.settled

    def take(self, text: str) -> bool:
        """Reports the solution in a text that may have been cut short, if it has a whole one."""
        with suppress(BadInput):
            _, values = read_answer(text, self.problem.model.size)
            if values is not None and self.problem.ilp.holds(values):
                self.values = values
                if not self.problem.model.lazy:  # or it may yet break a rule that has no rows
                    self.settled = self.run.report(Answer("solved", values=values))
                return True
        return False

    def credit(self, form: Format, values: Bools | None) -> None:
        """Many solvers announce each cost at once, but print only their last solution.

        The announcements count if that solution has the last cost announced.
        """
        model, goal = self.problem.model, self.problem.spec.objective
        if values is None or not (self.costs and goal and model.exact) or model.lazy:
            return
        objective = self.problem.ilp.constant + int(self.problem.ilp.costs @ values)
        last, sign = form.cost(model, objective), -1 if goal.maximize else 1
        if self.costs[-1][1] == last == min(cost for _, cost in self.costs):
            announced = [(time, objective + sign * (cost - last)) for time, cost in self.costs]
            self.problem.kept.setdefault(ANNOUNCED, announced)


class Command(Backend):
    """The command is split into words as a shell would, but no shell runs it."""

    name = "cmd"
    summary = "any outside SAT, MaxSAT, pseudo-Boolean or MIP solver, as `cmd:kissat {cnf}`"
    takes_rows = True
    uses_cnf = True

    def __init__(self, words: tuple[str, ...] = (), format_name: str = "cnf") -> None:
        self.words, self.format_name, self.form = words, format_name, FORMATS[format_name]
        self.uses_cnf = self.form.has_clauses
        self.writes_proofs = any("{proof}" in word for word in words)
        self.certificates = frozenset({"drat"} if self.writes_proofs else ())

    def variant(self, argument: str) -> Backend:
        try:
            words = tuple(shlex.split(argument))
        except ValueError as error:
            raise BadInput(f"the command {shown(argument)} cannot be read: {error}") from None
        if not words:
            raise BadInput(f"name a program after `cmd:`, {_EXAMPLE}")
        fields = set(_FIELD.findall(argument))
        if wrong := fields.difference(FORMATS, _OTHER_FIELDS):
            known = ", ".join(f"{{{field}}}" for field in (*FORMATS, *_OTHER_FIELDS))
            raise BadInput(f"a command may hold {known}; not {{{min(wrong)}}}")
        if len(formats := sorted(fields.intersection(FORMATS))) > 1:
            raise BadInput(f"a command reads one format, not {' and '.join(formats)}; keep one")
        if "proof" in fields and formats not in ([], ["cnf"]):
            raise BadInput("{proof} is for a DRAT proof, and so goes only with {cnf}")
        if not formats and "proof" in fields:
            raise BadInput("say where the formula goes too, as in 'cmd:cadical {cnf} {proof}'")
        backend = Command(words, formats[0]) if formats else Command((*words, "{cnf}"))
        backend.name = f"cmd:{argument}"
        return backend

    def missing(self) -> str | None:
        if self.words and not shutil.which(self.words[0]):
            return f"there is no program {self.words[0]!r}; install it, or give its full path"
        return None

    def version(self) -> str | None:
        """Asks the program, or a wrapper's program: the words before any option or file."""
        return version_of(list(takewhile(lambda w: "{" not in w and w[:1] != "-", self.words)))

    def digest(self) -> str | None:
        return digest_of(self.words[0]) if self.words else None

    def _run(
        self,
        formula: Iterable[str],
        run: Run,
        hear: Hearer = lambda _: False,
        writing: Callable[[], AbstractContextManager[None]] = nullcontext,
        proof: Path | None = None,
    ) -> _Output:
        if not self.words:
            raise BadInput(f"name a program after `cmd:`, {_EXAMPLE}")
        with tempfile.TemporaryDirectory() as folder:
            given = Path(folder, f"problem{self.form.suffix}")
            saved = Path(folder, "answer.sol")
            with writing(), given.open("w") as file:
                file.writelines(formula)
            left = run.cpu_limit - run.timed_seconds() if run.cpu_limit else run.seconds_left()
            fields = {
                self.format_name: given,
                "solution": saved,
                "answer": saved,
                "proof": proof or Path(folder, "proof.drat"),
                "seed": run.seed or 0,
                "threads": run.cores,
                "seconds": max(int(min(left, _LONGEST_SECONDS)), 1),
            }
            words = [_FIELD.sub(lambda field: str(fields[field[1]]), word) for word in self.words]
            ended = run_program(words, run, hear)
            check_room(saved)
            if proof and proof.exists():
                check_room(proof)
            return _Output(ended, whole_answer(ended.output, saved.read_text(errors="replace")))

    def _read(self, output: _Output, size: int) -> Answer:
        """Nothing is believed of a program that did not end as a solver does."""
        (status, printed, errors, _), text = output.ended, output.text
        said, has_verdict = _last_words(errors, text), _SAT_VERDICT.search(text)
        if status < 0:
            raise SolverFailed(f"{self.name} crashed ({signal.strsignal(-status)}); {said}")
        stopped_itself = _AT_OWN_LIMIT.get(status, set()).intersection(printed.splitlines())
        if status and status not in _VERDICT_OF_STATUS and not stopped_itself:
            raise SolverFailed(f"{self.name} failed with exit status {status}; {said}")
        if not self.form.is_floating and not has_verdict:
            raise SolverFailed(
                f"{self.name} printed no `s SATISFIABLE` or `s UNSATISFIABLE` line; {said}"
            )
        try:
            verdict, values = read_answer(text, size)
        except BadInput:
            raise SolverFailed(f"{self.name} saved no answer to {{solution}}; {said}") from None
        settles = verdict == "impossible" or claims_optimum(text)
        if verdict != _VERDICT_OF_STATUS.get(status, verdict) or (stopped_itself and settles):
            raise SolverFailed(f"{self.name} contradicted its answer with exit status {status}")
        if verdict == "solved" and size and not self.form.is_floating and not _VALUES.search(text):
            raise SolverFailed(
                f"{self.name} gave no values; let it print `v` lines, or write them to {{solution}}"
            )
        counters = {name: int(count) for name, count in _COUNTER.findall(printed)}
        reason = f"{self.name} gave up" if verdict == "unknown" else None
        return Answer(verdict, values=values, reason=reason, counters={**counters})

    def _optimises(self, problem: Problem) -> bool:
        return self.form.suffix != ".cnf" and bool(problem.model.objective)

    def _weigh_claims(self, answer: Answer, text: str, problem: Problem) -> Answer:
        """Floating point cannot be trusted with heavy weights. A solution is checked anyway."""
        trusted, optimises = True, self._optimises(problem)
        if self.form.is_floating:
            ilp = problem.ilp
            light = lightened(ilp)
            trusted = light.rows is ilp.rows
            if not trusted and (answer.values is None or not ilp.holds(answer.values)):
                reason = f"{self.name} works in floating point, and cannot resolve these weights"
                return Answer("unknown", reason=reason, counters=answer.counters)
            if answer.values is not None:
                small = abs(int(ilp.costs @ answer.values)) <= _EXACT_OPTIMUM * abs(light.unit)
                trusted = trusted and small and not light.doubt
        if answer.status == "solved" and optimises and trusted and claims_optimum(text):
            answer.status = "optimal"
        return answer

    def solve(self, problem: Problem, run: Run) -> Answer:
        if self.form.has_clauses:
            is_trivial = problem.cnf.has_empty_clause
        else:
            is_trivial = problem.ilp.contradictory
        if is_trivial:  # solvers mishandle a row that has no variables
            return Answer("impossible")
        progress = _Progress(problem, run)
        formula = self.form.write(problem.model, lambda: problem.cnf)
        output = self._run(formula, run, progress.hear, problem.encoding)
        if output.ended.stopped:
            progress.take(progress.unread if output.text == output.ended.output else output.text)
            progress.credit(self.form, progress.values)
            return Answer("unknown", reason=None if progress.settled else "time limit reached")
        answer = self._read(output, problem.model.size)
        progress.credit(self.form, answer.values)
        at_own_limit = output.ended.status in _AT_OWN_LIMIT or tells_of_limit(output.text)
        is_last_round = at_own_limit and self._optimises(problem) and not problem.model.lazy
        if is_last_round and progress.take(output.text):
            raise TooLarge(f"{self.name} stopped at a limit of its own")  # so it is not run again
        return self._weigh_claims(answer, output.text, problem)

    def refute_cnf(self, cnf: Cnf, run: Run, proof: Path) -> Literal[True] | list[int] | None:
        output = self._run(cnf.dimacs(), run, proof=proof)
        answer = Answer("unknown") if output.ended.stopped else self._read(output, cnf.variables)
        if answer.status == "unknown":
            return None
        if answer.status == "solved":
            return [int(variable) + 1 for variable in np.flatnonzero(answer.values)]
        if not proof.exists():
            raise SolverFailed(f"{self.name} said unsatisfiable, but wrote nothing to {{proof}}")
        return True

"""Running an outside program: its output as it comes, a gentle stop, and which build it is."""

from __future__ import annotations

import hashlib
import os
import re
import select
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pavage.backends.run import Run
from pavage.errors import BadInput
from pavage.processes import callers_environment

_LAST_WORDS_SECONDS = 0.25  # after SIGTERM; the runner's own grace is a little longer
_POLL_SECONDS = 0.05
_VERSION_SECONDS = 2.0
_LONGEST_VERSION = 100  # characters
_READ_BYTES = 2**20
_COMPLAINT = re.compile(r"error|invalid|unknown|unrecogni[sz]ed|illegal|usage|cannot", re.I)

Hearer = Callable[[str], bool]  # takes whole lines, and says whether the program is needed no more


class Ended(NamedTuple):
    status: int
    output: str
    errors: str
    stopped: bool  # by the time limit, or since it was needed no more


def _out_of_time(run: Run) -> bool:
    return not run.seconds_left() or bool(run.cpu_limit and run.timed_seconds() >= run.cpu_limit)


def _signal_all(process: subprocess.Popen[bytes], kill: bool) -> None:
    """A wrapper script would not pass the signal on to its solver."""
    import psutil

    with suppress(psutil.Error):
        parent = psutil.Process(process.pid)
        for member in (*parent.children(recursive=True), parent):
            with suppress(psutil.Error):
                member.kill() if kill else member.terminate()


class _Listener:
    def __init__(self, process: subprocess.Popen[bytes], hear: Hearer) -> None:
        assert process.stdout
        self.process, self.pipe, self.hear = process, process.stdout.fileno(), hear
        self.heard: list[str] = []
        self._unfinished = b""  # line
        self._closed = False
        self.satisfied = False

    def wait(self, seconds: float) -> bool:
        """Reads what comes within this time. Says whether the program has ended."""
        if self._closed:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(seconds)
        elif select.select([self.pipe], [], [], seconds)[0]:
            data = os.read(self.pipe, _READ_BYTES)
            self._closed = not data
            lines, end, self._unfinished = (self._unfinished + (data or b"\n")).rpartition(b"\n")
            self.heard.append((lines + end).decode(errors="replace").replace("\r\n", "\n"))
            self.satisfied |= self.hear(self.heard[-1])
            return False
        return self.process.poll() is not None


def run_program(words: Sequence[str], run: Run, hear: Hearer) -> Ended:
    """Passes whole lines of output to `hear` as they come.

    At the time limit the program gets SIGTERM, as in the competitions, so that it can print its
    best solution.
    """
    with tempfile.TemporaryFile() as errors:
        try:
            with callers_environment():
                process = subprocess.Popen(
                    words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors
                )
        except OSError as error:
            raise BadInput(f"{words[0]!r} cannot be started: {error.strerror}") from None
        with process:
            listener, deadline = _Listener(process, hear), None
            try:
                next_look = time.monotonic() + min(_POLL_SECONDS, run.seconds_left())
                while not listener.wait(min(_POLL_SECONDS, max(run.seconds_left(), 0.001))):
                    if listener.satisfied:
                        break
                    if (now := time.monotonic()) < next_look:
                        continue
                    next_look = now + min(_POLL_SECONDS, run.seconds_left())
                    if deadline is None and _out_of_time(run):
                        _signal_all(process, kill=False)
                        deadline = now + _LAST_WORDS_SECONDS
                    elif deadline is not None and now > deadline:
                        break
            finally:
                if process.poll() is None:
                    _signal_all(process, kill=True)
        errors.seek(0)
        complaints = errors.read().decode(errors="replace")
    stopped = deadline is not None or listener.satisfied
    return Ended(process.returncode, "".join(listener.heard), complaints, stopped)


def check_room(path: Path) -> None:
    """Raises OSError if the file cannot grow. A solver may cut its file short and say nothing."""
    with open(path, "ab", buffering=0) as file:
        size = file.tell()
        file.write(b"\n")
        file.truncate(size)


def _first_numbered_line(words: Sequence[str]) -> str | None:
    ended = run_program(words, Run(time_limit=_VERSION_SECONDS), lambda _: False)
    lines = (ended.output + ended.errors).splitlines()
    line = next((line for line in lines if re.search(r"\d", line)), None)
    if ended.stopped or line is None or _COMPLAINT.search(line):
        return None
    return " ".join(line.removeprefix("c ").split())[:_LONGEST_VERSION]


def version_of(words: Sequence[str]) -> str | None:
    """What a program says to `--version` or, like minisat+, at the head of its help."""
    with suppress(BadInput):
        for option in ("--version", "--help") if words else ():
            if line := _first_numbered_line([*words, option]):
                return line
    return None


def digest_of(program: str) -> str | None:
    """The SHA-256 of a program's file, which tells apart builds that claim the same version."""
    with suppress(OSError), open(shutil.which(program) or program, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return None

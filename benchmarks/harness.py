"""Runs commands, times them, and prints each figure beside its target."""

from __future__ import annotations

import compileall
import json
import os
import shutil
import signal
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

ROOT = Path(__file__).parents[1]
PAVAGE = str(Path(sys.executable).with_name("pavage"))
RELEASE = "e480447"  # the last release, which is a peer too
FIRST_RELEASE = "8546deb"  # the peer where no other program does the work
SLOWER_THAN_RELEASE = 1.2  # the most that any of its rows may have grown
REPEAT_SECONDS = 2  # a short command is repeated for this long
Command = list[str]


def pavage(*arguments: object) -> Command:
    return [PAVAGE, *map(str, arguments)]


def peer(script: str, *arguments: object) -> Command:
    return [sys.executable, str(Path(__file__).with_name("peers") / script), *map(str, arguments)]


class Timing(NamedTuple):
    seconds: float
    output: str
    finished: bool  # False if it was stopped at its time-out
    peak: int  # bytes, if they were watched


def _ends_within(process: subprocess.Popen[bytes], seconds: float | None) -> bool:
    """Otherwise it is killed. `wait(timeout)` would notice the end up to 50 ms late."""
    if seconds is None:
        process.wait()
        return True
    timer = threading.Timer(seconds, process.kill)
    timer.start()
    process.wait()
    timer.cancel()
    return process.returncode != -signal.SIGKILL


class Bench:
    def __init__(self, folder: Path, seed: int) -> None:
        self.folder = folder  # for scratch files; commands run in it
        self.seed = seed  # of the random inputs
        self.misses = 0
        self._cache = folder / "numba"

    def spec(self, name: str, **keys: Any) -> Path:
        path = self.folder / f"{name}.yaml"
        path.write_text("".join(f"{key}: {json.dumps(value)}\n" for key, value in keys.items()))
        return path

    def _files_of(self, commit: str) -> Path:
        """A release's own files, from this checkout's history."""
        folder = self.folder / f"release-{commit}"
        if not folder.exists():
            folder.mkdir()
            archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
            subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
            compileall.compile_dir(folder / "pavage", quiet=1)
        return folder

    def released(self, command: Command, commit: str = RELEASE) -> Command:
        """One of our commands, as a release runs it."""
        start = f"import sys; sys.path[0] = {str(self._files_of(commit))!r}; import pavage.__main__"
        return [sys.executable, "-c", start, *command[1:]]

    def no_slower(self, ours: list[Command], before: Callable[[], object] = lambda: None) -> None:
        """Our time over the last release's. The two take turns, after a run each to warm up."""
        sides = (ours, [self.released(command) for command in ours])
        rounds: list[list[float]] = []
        while len(rounds) < 2 or (
            len(rounds) < 8 and sum(map(sum, rounds[1:])) < 2 * REPEAT_SECONDS
        ):
            rounds.append([])
            for commands in sides:
                before()
                rounds[-1].append(self.run(*commands).seconds)
        now, then = map(statistics.median, zip(*rounds[1:], strict=True))
        figures = f"{now:.2f} s, released {then:.2f} s, ratio {now / then:.2f}"
        met = now / then <= SLOWER_THAN_RELEASE
        self.report("  against the release", f"{figures} (target {SLOWER_THAN_RELEASE})", met)

    def cold(self, *commands: Command) -> Timing:
        """Runs commands with an empty Numba cache. What they compile joins the warm one."""
        warm, self._cache = self._cache, self.folder / "numba-cold"
        self._cache.mkdir()
        try:
            return self.run(*commands)
        finally:
            shutil.copytree(self._cache, warm, dirs_exist_ok=True)
            shutil.rmtree(self._cache)
            self._cache = warm

    def run(self, *commands: Command, timeout: float | None = None, watch: bool = False) -> Timing:
        """Runs commands in turn, once. `watch` samples the memory of all their processes."""
        environment = os.environ | {"NUMBA_CACHE_DIR": str(self._cache)}
        output, peak, began = self.folder / "output", 0, time.perf_counter()
        with output.open("w") as out, (self.folder / "errors").open("w+") as errors:
            for command in commands:
                process = subprocess.Popen(
                    command, stdout=out, stderr=errors, cwd=self.folder, env=environment
                )
                while watch and process.poll() is None:
                    with suppress(psutil.Error):
                        parent = psutil.Process(process.pid)
                        family = (parent, *parent.children(recursive=True))
                        peak = max(peak, sum(member.memory_info().rss for member in family))
                    time.sleep(0.01)
                if not _ends_within(process, timeout):
                    return Timing(time.perf_counter() - began, output.read_text(), False, peak)
                if process.returncode:
                    errors.seek(0)
                    raise SystemExit(f"{' '.join(command)} failed:\n{errors.read()[-2000:]}")
            seconds = time.perf_counter() - began
        return Timing(seconds, output.read_text(), True, peak)

    def median(
        self,
        *commands: Command,
        timeout: float | None = None,
        before: Callable[[], object] = lambda: None,
    ) -> Timing:
        """The median of up to seven runs: as many as start within REPEAT_SECONDS."""
        runs: list[Timing] = []
        while len(runs) < 7 and sum(run.seconds for run in runs) < REPEAT_SECONDS:
            before()
            runs.append(self.run(*commands, timeout=timeout))
        return runs[-1]._replace(seconds=statistics.median(run.seconds for run in runs))

    def report(self, work: str, figures: str, met: bool | None) -> None:
        """One line of the table. `met` is None where there is no target."""
        self.misses += met is False
        print(f"{ {True: 'ok', False: 'MISS', None: ''}[met]:<5}{work}: {figures}", flush=True)

    def race(
        self,
        work: str,
        ours: list[Command],
        theirs: Command | Timing,
        target: float,
        expect: str,
        peer_expect: str = "",
        memory: int | None = None,
        before: Callable[[], object] = lambda: None,
        in_release: bool = True,
    ) -> Timing:
        """Our time over the peer's, against a target. Each output must hold its expected text.

        `before` is called ahead of each of our runs. Work that the last release can do is also
        timed against that. Returns the peer's timing, for reuse.
        """
        before()
        cold = self.cold(*ours)
        warm = self.median(*ours, before=before)
        other = theirs if isinstance(theirs, Timing) else self.median(theirs)
        for timing, text in ((warm, expect), (other, peer_expect)):
            if timing.finished and text not in timing.output:
                raise SystemExit(f"{work}: expected {text!r} in {timing.output[:500]!r}")
        ratio, over = warm.seconds / other.seconds, "" if other.finished else "over "
        figures = (
            f"{warm.seconds:.2f} s (cold {cold.seconds:.2f} s), peer {over}{other.seconds:.2f} s, "
            f"ratio {ratio:.3f} (target {target})"
        )
        peak = 0
        if memory:
            before()
            peak = self.run(*ours, watch=True).peak
            figures += f", {peak / 2**20:.0f} MB (target {memory / 2**20:.0f})"
        self.report(work, figures, ratio <= target and peak <= (memory or 0))
        if in_release:
            self.no_slower(ours, before)
        return other

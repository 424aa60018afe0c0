"""Backends that are wrong on purpose."""

import os
import signal

import pavage


class Pessimist(pavage.Backend):
    name = "pessimist"

    def solve(self, problem, run):
        return pavage.Answer("impossible")


class Sloppy(pavage.Backend):
    name = "sloppy"

    def solve(self, problem, run):
        return pavage.Answer("solved", values=[1] * problem.model.size)


class Crashing(pavage.Backend):
    name = "crashing"

    def solve(self, problem, run):
        os.kill(os.getpid(), signal.SIGKILL)

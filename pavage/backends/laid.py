"""How a method is told that `--laid` was asked for."""

from pavage.backends.problem import Problem


class LaidProblem(Problem):
    """One whose solutions are tilings with their numbers. Otherwise an array counts only once."""

"""Boards that fall into parts, each of which is a problem of its own."""


class NoSolution(Exception):
    """Some part has none, and so the board has none."""

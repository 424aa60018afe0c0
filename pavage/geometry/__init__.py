"""Surfaces, placements, and the lines that they cross."""

from pavage.geometry.board import Board
from pavage.geometry.tiles import Solution, Tiles

__all__ = ["Board", "Solution", "Tiles"]

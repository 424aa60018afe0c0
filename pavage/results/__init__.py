"""Results, and their JSON form."""

from pavage.results.result import Result

__all__ = ["Result"]

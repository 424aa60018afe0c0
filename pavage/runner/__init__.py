"""Limits, worker processes, the results store, batch and compare."""

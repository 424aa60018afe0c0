"""Simulated annealing over the ways to lay a numbered set."""

"""Whole-process timings of Pavage beside its peers: `make bench`."""

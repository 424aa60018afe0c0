"""The `Backend` interface, and below it `solvers/`, `methods/` and `certifiers/`."""

"""Rules and goals -> one solver-neutral Model."""

"""Roomy boards: a rough layout by repetition, which is then repaired window by window."""

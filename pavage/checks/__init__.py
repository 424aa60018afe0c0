"""Solutions and certificates against a Spec, in exact arithmetic and without a solver."""

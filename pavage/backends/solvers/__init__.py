"""An adapter for each outside solver."""

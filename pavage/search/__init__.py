"""`auto`, the outer loop, and finding certificates."""

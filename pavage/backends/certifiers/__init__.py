"""The finders of certificates."""

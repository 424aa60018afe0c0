"""Searches for certificates about a family or one board. The kernel checks what they find."""

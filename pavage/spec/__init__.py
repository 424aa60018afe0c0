"""YAML and puzzle files -> a typed, frozen Spec."""

from pavage.spec.spec import Spec

__all__ = ["Spec"]

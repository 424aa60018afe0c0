"""What a study's jobs.txt records of each job."""

import json
from collections.abc import Mapping
from typing import Any

DIGITS = 16


def digest(value: object) -> str:
    import hashlib  # every run imports this file, and few need a digest

    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:DIGITS]


def nameless(spec: Mapping[str, Any]) -> dict[str, Any]:
    """A name does not make another problem."""
    return {key: value for key, value in spec.items() if key != "name"}


def job_digest(saved: Mapping[str, Any]) -> str:
    labels = [saved.get(key) for key in ("job", "sweep", "problem", "entrant", "repeat")]
    return digest([nameless(saved["spec"]), labels, saved["status"] == "unsupported"])

"""What a rule hands to a stage."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Job:
    """A rule's files, and the settings that its result depends on."""

    inputs: list[Path]
    outputs: list[Path]
    spec: dict[str, Any]


def derive_seed(*parts: object) -> int:
    """A seed that depends on `parts` alone, so on no order of jobs nor number of cores."""
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:4]) >> 1

"""What a rule hands to a stage."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_ITEMS = "__items__"


@dataclass(frozen=True)
class Job:
    """A rule's files, and the settings that its result depends on."""

    inputs: list[Path]
    outputs: list[Path]
    spec: dict[str, Any]


def _with_text_keys(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_with_text_keys, value))
    if not isinstance(value, dict):
        return value
    items = [(key, _with_text_keys(item)) for key, item in value.items()]
    return dict(items) if all(isinstance(key, str) for key in value) else {_ITEMS: items}


def encode_spec(spec: dict[str, Any]) -> str:
    """Settings as JSON, keeping keys that are not text, as in `class_weight: {0: 1, 1: 5}`."""
    return json.dumps(_with_text_keys(spec), default=str)


def decode_spec(text: str) -> dict[str, Any]:
    """The settings that `encode_spec` wrote."""
    return json.loads(text, object_hook=lambda found: dict(found.get(_ITEMS, found)))


def derive_seed(*parts: object) -> int:
    """A seed that depends on `parts` alone, so on no order of jobs nor number of cores."""
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:4]) >> 1

"""How an origin notes a job's settings, in each version of that format."""

import json
from dataclasses import fields, is_dataclass
from typing import Any

from limo.store.hashes import text_hash

# The modules of the built-in steps, as version 1 of the origins names them.
_MODULES_IN_VERSION_1 = {
    '"limo.preprocessing.steps.': '"limo.study.preprocessing.',
    '"limo.preprocessing.tfidf.': '"limo.study.tfidf.',
}
# Later settings, each with the value that changes nothing.
_UNUSED_SINCE_VERSION_1: dict[str, object] = {
    **dict.fromkeys(("weak_labels", "unknown", "groups", "weak_in_files")),
    "repeats": 1,
    "one_inner_fold": False,
    "weakenings": [],
}


# These are noted only where they are in use, so that older results still match.
_SINCE_VERSION_3 = (
    *("other_weak_labels", "seed_number", "clean_share"),
    *("rate", "true_labels", "assumes_negative"),
)


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        members = {item.name: _plain(getattr(value, item.name)) for item in fields(value)}
        return {"__class__": type(value).__name__, **members}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if not isinstance(value, dict):
        return value
    items = [(key, _plain(item)) for key, item in value.items()]
    # JSON would turn the keys of `class_weight: {0: 1, 1: 5}` into text.
    only_text = all(isinstance(key, str) and not key.startswith("__") for key in value)
    return dict(items) if only_text else {"__items__": items}


def _spelled(value: Any) -> str:
    """The text that is hashed. Stored origins depend on every character of it."""
    return json.dumps(_plain(value), default=str, separators=(",", ":"))


def _without_new(settings: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value for name, value in settings.items() if value or name not in _SINCE_VERSION_3
    }


def hashes_of(settings: dict[str, Any]) -> dict[str, str]:
    return {name: text_hash(_spelled(value))[:32] for name, value in _without_new(settings).items()}


def hashes_in_version_1(stage: str, settings: dict[str, Any]) -> set[str]:
    """The one hash of all settings that a result of the same config may have there."""
    used = {
        k: v for k, v in _without_new(settings).items() if _UNUSED_SINCE_VERSION_1.get(k, ...) != v
    }
    used.pop("group_duplicates", None)
    text = _spelled([stage, used])
    for now, then in _MODULES_IN_VERSION_1.items():
        text = text.replace(now, then)
    # The paper's protocol did not have to say false.
    return {text_hash(text), text_hash(text.replace('"out_of_fold":false', '"out_of_fold":null'))}

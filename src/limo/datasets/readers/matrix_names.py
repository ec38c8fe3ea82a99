"""Which of a file's matrices are the features and the labels, judged by their names."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from limo._names import unknown_name
from limo.datasets.options import Labels
from limo.datasets.readers.text import listed

_ROLE_WORDS = {"features": "x|data|features?|fea", "labels": "y|targets?|labels?|gnd"}
_PART_OF_WORD = {
    **dict.fromkeys(("train", "training", "tr", "trn", "tra", "app"), "train"),
    **dict.fromkeys(("test", "testing", "t", "te", "ts", "tst", "gen"), "test"),
    **dict.fromkeys(("val", "valid", "validation", "dev"), "validation"),
}
_COUNT_WORDS = ("n", "nb", "no", "num", "number")
_MAX_LISTED = 12
#: The arrays that describe a matrix, and are neither features nor labels.
DESCRIPTIONS = ("feature_names", "label_names", "row")


class _Meaning(NamedTuple):
    role: str
    #: The structure that holds the matrix, if any.
    scope: str
    #: "train", "test", "validation", "" for none, or the rest of an unusual name.
    part: str


def _role_and_rest(name: str) -> tuple[str, str] | None:
    parts = "|".join(_PART_OF_WORD)
    # The last word decides first: label_data holds the features of the labelled rows.
    for form in ("()(?:{0})", "(.+)_(?:{0})", "(?:{0})_(.+)", "({1})(?:{0})", "(?:{0})({1})"):
        for role, words in _ROLE_WORDS.items():
            if match := re.fullmatch(form.format(words, parts), name):
                return role, match[1]
    return None


def _meaning(name: str) -> _Meaning | None:
    scope, _, field = name.lower().rpartition(".")
    found = _role_and_rest(field)
    if found is None or field in DESCRIPTIONS or found[1] in _COUNT_WORDS:
        return None
    role, rest = found
    outer, _, inner = scope.rpartition(".")
    if not rest and inner in _PART_OF_WORD:
        scope, rest = outer, inner
    return _Meaning(role, scope, _PART_OF_WORD.get(rest, rest))


def _candidates(names: Collection[str], role: str) -> dict[str, _Meaning]:
    """The names that may mean `role`. An unusual one counts if it has a partner."""
    meanings = {name: meaning for name in names if (meaning := _meaning(name))}
    partners = {(other.scope, other.part) for other in meanings.values() if other.role != role}
    own = {name: meaning for name, meaning in meanings.items() if meaning.role == role}
    usual_parts = ("", *_PART_OF_WORD.values())
    return {
        name: meaning
        for name, meaning in own.items()
        if (meaning.scope, meaning.part) in partners
        or (not meaning.scope and meaning.part in usual_parts)
    }


def _train_and_test(names: Collection[str], role: str) -> list[str]:
    found = _candidates(names, role)
    train = [name for name, meaning in found.items() if meaning.part in ("", "train")]
    test = [name for name, meaning in found.items() if meaning.part == "test"]
    one_scope = len({meaning.scope for meaning in found.values()}) == 1
    return train + test if len(found) == 2 and len(train) == len(test) == 1 and one_scope else []


def usual_split(names: Collection[str]) -> list[tuple[str, str]]:
    """The features and labels of the training and the test part, if the names show just those."""
    features, labels = _train_and_test(names, "features"), _train_and_test(names, "labels")
    return list(zip(features, labels, strict=True)) if features and labels else []


def _named(path: Path, names: Collection[str], role: str, given: Labels) -> list[str]:
    if given is None:
        found = list(_candidates(names, role))
        if len(found) == 1:
            return found
        advice = f"name the matrix of {role} with `{role}`"
        if found:
            advice += ", or the training and the test matrix with a comma between them"
        raise ValueError(f"{path}: it holds {listed(names, _MAX_LISTED) or 'no array'}; {advice}")
    if isinstance(given, str | Path):
        given = [str(given)] if str(given) in names else str(given).split(",")
    chosen = [str(name).strip() for name in given]
    if len(chosen) not in (1, 2):
        raise ValueError(f"{path}: for this format, `{role}` is the name of one matrix")
    for name in chosen:
        if name not in names:
            raise ValueError(f"{path}: `{role}` names an {unknown_name('matrix', name, names)}")
    return chosen


def lone_matrix(path: Path, names: Collection[str], role: str, given: str | None) -> str:
    """The matrix of a file that is read for its features alone, or for its labels alone."""
    matrices = [name for name in names if name.rpartition(".")[2] not in DESCRIPTIONS]
    if given is None and len(matrices) == 1:
        return matrices[0]
    if given is None and role == "labels" and len(_candidates(names, role)) != 1:
        held = listed(names, _MAX_LISTED) or "no array"
        raise ValueError(f"{path}: it holds {held}; a label file holds one matrix, or one named Y")
    name, *others = _named(path, names, role, given)
    if others:
        raise ValueError(f"{path}: with a label file, `{role}` is the name of one matrix")
    return name


def matrix_pairs(
    path: Path, names: Collection[str], features: str | None, labels: Labels
) -> list[tuple[str, str]]:
    """The names of the features and the labels: one pair, or a training and a test pair."""
    if features is None and labels is None and (split := usual_split(names)):
        return split
    x_names = _named(path, names, "features", features)
    y_names = _named(path, names, "labels", labels)
    if len(x_names) != len(y_names):
        raise ValueError(f"{path}: `features` and `labels` must each name one matrix, or each two")
    for name in x_names:
        if name in y_names:
            raise ValueError(f"{path}: {name!r} cannot be both the features and the labels")
    return list(zip(x_names, y_names, strict=True))

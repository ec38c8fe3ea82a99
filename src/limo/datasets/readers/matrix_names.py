"""Which of a file's matrices are the features and the labels, judged by their names."""

import re
from collections.abc import Collection
from itertools import product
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
# How a name joins the word for its role to the word for its part. The first form that fits
# decides, so label_data holds features: those of the labelled rows.
_FORMS = (
    "(?:{role})(?P<part>)",  # X
    "(?P<part>.+)_(?:{role})",  # train_data
    "(?:{role})_(?P<part>.+)",  # X_train
    "(?P<part>{part})(?:{role})",  # trainX
    "(?:{role})(?P<part>{part})",  # Xt
)
# A name such as num_labels is that of a number.
_COUNT_WORDS = ("n", "nb", "no", "num", "number")
_MAX_LISTED = 12
#: The arrays that describe a matrix, and are neither features nor labels.
DESCRIPTIONS = ("feature_names", "label_names", "row")


class _Meaning(NamedTuple):
    """What a name says. `data.Xt` holds the "features" of the "test" part, in "data"."""

    role: str
    #: "train", "test", "validation", "" for none, or the rest of an unusual name.
    part: str
    #: The MATLAB structure that holds the matrix, if any.
    structure: str


def _meaning(name: str) -> _Meaning | None:
    # The cells of train = {X, Y} mean the same as the fields train.X and train.Y.
    cell = re.fullmatch(r"((?:.*\.)?(\w+))\{([12])\}", name.lower())
    if cell and cell[2] in _PART_OF_WORD:
        name = f"{cell[1]}.{'x' if cell[3] == '1' else 'y'}"
    structure, _, field = name.lower().rpartition(".")
    for form, (role, words) in product(_FORMS, _ROLE_WORDS.items()):
        if match := re.fullmatch(form.format(role=words, part="|".join(_PART_OF_WORD)), field):
            part = match["part"]
            if field in DESCRIPTIONS or part in _COUNT_WORDS:
                return None
            # In train.X, the structure's name gives the part.
            outer, _, inner = structure.rpartition(".")
            if not part and inner in _PART_OF_WORD:
                structure, part = outer, inner
            return _Meaning(role, _PART_OF_WORD.get(part, part), structure)
    return None


def candidates(names: Collection[str], role: str) -> dict[str, _Meaning]:
    """The names that may mean `role`. An unusual one, such as X_old, needs a partner: Y_old."""
    meanings = {name: meaning for name in names if (meaning := _meaning(name))}
    partners = {other._replace(role=role) for other in meanings.values() if other.role != role}
    usual = {_Meaning(role, part, "") for part in ("", *_PART_OF_WORD.values())}
    return {name: meaning for name, meaning in meanings.items() if meaning in partners | usual}


def _train_and_test(names: Collection[str], role: str) -> list[str]:
    """The training matrix and the test matrix of `role`, if it has these two and no other."""
    found = candidates(names, role)
    by_part = {meaning.part or "train": name for name, meaning in found.items()}
    structures = {meaning.structure for meaning in found.values()}
    if len(found) == 2 and set(by_part) == {"train", "test"} and len(structures) == 1:
        return [by_part["train"], by_part["test"]]
    return []


def usual_split(names: Collection[str]) -> list[tuple[str, str]]:
    """The features and labels of the training and the test part, if the names show just those."""
    features, labels = _train_and_test(names, "features"), _train_and_test(names, "labels")
    return list(zip(features, labels, strict=True)) if features and labels else []


def _chosen(path: Path, names: Collection[str], role: str, given: Labels) -> list[str]:
    """The one or two matrices that an option names, or else the only candidate."""
    if given is None:
        found = list(candidates(names, role))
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
    if given is None and role == "labels" and len(candidates(names, role)) != 1:
        held = listed(names, _MAX_LISTED) or "no array"
        raise ValueError(f"{path}: it holds {held}; a label file holds one matrix, or one named Y")
    name, *others = _chosen(path, names, role, given)
    if others:
        raise ValueError(f"{path}: with a label file, `{role}` is the name of one matrix")
    return name


def matrix_pairs(
    path: Path, names: Collection[str], features: str | None, labels: Labels
) -> list[tuple[str, str]]:
    """The names of the features and the labels: one pair, or a training and a test pair."""
    if features is None and labels is None and (split := usual_split(names)):
        return split
    x_names = _chosen(path, names, "features", features)
    y_names = _chosen(path, names, "labels", labels)
    if len(x_names) != len(y_names):
        raise ValueError(f"{path}: `features` and `labels` must each name one matrix, or each two")
    for name in y_names:
        if name in x_names or name.partition("{")[0] in x_names:
            cause = f"{name!r} cannot be both in the features and the labels"
            raise ValueError(f"{path}: {cause}; name other `features`")
    return list(zip(x_names, y_names, strict=True))

"""Reads model files of format 1: plain arrays, and each object's attributes in `meta.json`."""

import zipfile
from collections.abc import Callable
from pkgutil import resolve_name
from types import SimpleNamespace
from typing import Any

import numpy as np

import limo
from limo.store.plain_forms import PlainBooster, PlainSparse, plain_estimator

#: Where each class that a file can name is now, unless `limo` exports it. When a class moves,
#: change only its value.
CLASSES = {
    "CellFeatures": "limo.models.stack.cells:CellFeatures",
    "Combiner": "limo.models.stack.combiner:Combiner",
    "CompactTree": "limo.solvers.trees:CompactTree",
    "GlobalThreshold": "limo.thresholds:GlobalThreshold",
    "KernelMembers": "limo.models.stack.members:KernelMembers",
    "LimoMembers": "limo.models.stack.members:LimoMembers",
    "LogisticMembers": "limo.models.stack.members:LogisticMembers",
    "NeighbourMembers": "limo.models.stack.members:NeighbourMembers",
    "PerInstanceThreshold": "limo.thresholds:PerInstanceThreshold",
    "PerLabelThreshold": "limo.thresholds:PerLabelThreshold",
    "Preprocessor": "limo.preprocessing.pipeline:Preprocessor",
    "RbfFeatures": "limo.preprocessing.steps:RbfFeatures",
    "Scaler": "limo.preprocessing.steps:Scaler",
    "Tfidf": "limo.preprocessing.tfidf:Tfidf",
    "TreeMembers": "limo.models.stack.trees:TreeMembers",
    "UnitRows": "limo.models.stack.members:UnitRows",
    "_LogisticLinks": "limo.models.links:_LogisticLinks",
    "_Softmax": "limo.models.powersets:_Softmax",
    "_Steps": "limo.preprocessing.pipeline:_Steps",
}
#: The classes that are only read for their attributes.
RECORDS = ("Predictor", "LabelBinarizer", "MLPClassifier", "TfidfTransformer")


def _made(name: str, attributes: dict[str, Any]) -> Any:
    """Today's object for the `attributes` of the class `name`."""
    if name in RECORDS:
        return attributes
    if name == "TfidfVectorizer":
        attributes["idf_"] = attributes["_tfidf"]["idf_"]
    if name == "MLP":
        network = attributes["network_"]
        attributes["_layers"] = (network["coefs_"], network["intercepts_"])
    if name not in CLASSES and name not in dir(limo):
        return plain_estimator(name, SimpleNamespace(**attributes))
    made = object.__new__(resolve_name(CLASSES.get(name, f"limo:{name}")))
    vars(made).update(attributes)
    return made


def _from_state(state: Any, array: Callable[[int], Any]) -> Any:
    """No constructor runs, and no name in `state` is imported."""
    match state:
        case list():
            return [_from_state(item, array) for item in state]
        case {"array": number}:
            return array(number)
        case {"csr": parts, "shape": shape}:
            return PlainSparse(list(map(array, parts)), shape)
        case {"dtype": name}:
            return np.dtype(name)
        case {"type": name}:
            return np.dtype(name).type
        case {"tuple": items}:
            return tuple(_from_state(items, array))
        case {"keys": keys, "values": values}:
            return dict(zip(_from_state(keys, array), _from_state(values, array), strict=True))
        case {"lightgbm": text}:
            return PlainBooster(text)
        case {"class": name, "state": members}:
            return _made(name, {key: _from_state(item, array) for key, item in members.items()})
    return state


def read(archive: zipfile.ZipFile, meta: dict[str, Any]) -> dict[str, Any]:
    """The fitted `preprocessor`, `model` and `cuts`, which hold plain forms."""

    def array(number: int) -> Any:
        with archive.open(f"{number}.npy") as member:
            return np.lib.format.read_array(member, allow_pickle=False)

    return _from_state(meta["predictor"], array)

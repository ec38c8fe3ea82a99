"""How the files in the folders beside this one were written. Never rewrite them.

Each folder is named after the format and the version of scikit-learn that wrote it.
limo 0.4.0 wrote those of format 2.
"""

import json
import sys
from pathlib import Path

import numpy as np
import sklearn
from scipy import sparse

from limo.datasets.dataset import with_texts
from limo.predictor.training import fit_predictor
from limo.store.models import FORMAT_VERSION, Schema, write_model
from limo.training.builtin import METHODS

VERSION = sklearn.__version__.rpartition(".")[0]
FOLDER = Path(__file__).with_name(f"format-{FORMAT_VERSION}-with-{VERSION}")
rng = np.random.default_rng(0)
numbers = np.round(rng.normal(size=(20, 3)), 1)
Y = numbers + 0.3 * rng.normal(size=(20, 3)) > 0.2
texts = ["a cat काली" if row[0] else "the dog कीला" for row in Y]
# New rows: two of training's, two with gaps, and two beyond the range of training.
new = np.array([*numbers[:2], [np.nan, 0.85, -1], [1.25, np.nan, np.nan], [4, -4, 0], [-4, 1, 4]])
new_texts = [*texts[:2], "काली", "कीला", "Cat cat dog", ""]


def features(kind, numbers, texts):
    if kind == "sparse":
        return sparse.csr_array(np.where(numbers <= 0.7, 0, numbers))
    return with_texts(numbers, [texts] if kind == "text" else [])


def change(method, **keys):
    METHODS[method].entry.update(keys)


# Smaller models, and the second pipelines, which hold the rarer steps.
change("auto-stack", params={"without": ["trees"]})
change("random-forest", params={"n_estimators": 2})
change("boosting", grid={"n_estimators": [2, 3]})
change("mlp", params={"n_hidden": 4, "max_epochs": 5})
change("ecc", params={"n_chains": 2})
for method in ("logistic", "lift", "llsf"):
    change(method, preprocessing_grid=METHODS[method].entry["preprocessing_grid"][1:])

# The arguments are like `br.dense`, `lift.sparse` or `logistic.text`.
FOLDER.mkdir()
expected = {
    "dense": new.tolist(),
    "sparse": features("sparse", new, []).toarray().tolist(),
    "texts": new_texts,
}
for name in sys.argv[1:]:
    method, kind = name.split(".")
    predictor = fit_predictor(method, "macro_f1", features(kind, numbers, texts), Y, 0)
    schema = Schema([], [], [], kind == "sparse", [], True)
    write_model(FOLDER / f"{name}.limo", vars(predictor), schema)
    X = features(kind, new, new_texts)
    expected[f"{name}.scores"] = predictor.scores(X).tolist()
    expected[f"{name}.labels"] = predictor.scores_and_predictions(X)[1].astype(int).tolist()
lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in expected.items()]
(FOLDER / "expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")

"""A tiny study with one choice of each feature, run in this process."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from combinations.features import FEATURES
from studies import run_here

from limo.store.data import SplitData
from limo.store.scores import StoredScores

N_ROWS, LABELS = 120, ["cat", "dog", "eel"]
OWN_MEASURE = {"function": "own.py:wrong_cells", "input": "predictions", "higher_is_better": False}
MEASURES = ["macro_auc", "ranking_loss", "hamming_loss", "macro_f1", OWN_MEASURE]


def table_for(choices, *, coin_flips=False):
    """Three rows in a row are one patient's, or copies. A label follows a feature, or a coin."""
    rng, are_alike = np.random.default_rng(0), choices["rows"] not in ("independent", "blank")
    source = np.arange(N_ROWS) // 3 if are_alike else np.arange(N_ROWS)
    X = rng.normal(size=(N_ROWS, 6))[source]
    noise = rng.normal(size=(N_ROWS, 3))[source]
    Y = (noise if coin_flips else X[:, :3] + 0.3 * noise) > 0.2
    words = rng.integers(0, 20, (N_ROWS, 4))[source]
    if choices["rows"] in ("groups", "identifiers"):
        X += 0.01 * rng.normal(size=X.shape)
    if choices["rows"] == "blank":
        is_blank = rng.random(N_ROWS) < 0.6
        X[is_blank], words[is_blank] = 0, 0
    table = pd.DataFrame(X.round(4), columns=[f"x{at}" for at in range(6)])
    if choices["data"] == "sparse":
        table = table.iloc[:, :0]
    if choices["data"] != "dense":
        table["text"] = [" ".join(f"w{word}" for word in row) for row in words]
    if column := {"groups": "patient", "identifiers": "patient_id"}.get(choices["rows"]):
        table[column] = 1000 + source
    gaps = (rng.random(Y.shape) < 0.25) & (choices["labels"] == "gaps")
    for at, name in enumerate(LABELS):
        table[f"true_{name}"] = pd.Series(Y[:, at], dtype="Int8").mask(gaps[:, at])
    # In another order than the true labels.
    for at in (2, 0, 1) if choices["labels"] == "columns" else ():
        table[f"weak_{LABELS[at]}"] = (Y[:, at] & (np.arange(N_ROWS) % 7 > 0)).astype(int)
    return table


class Tiny:
    def __init__(self, folder, choices, table=None):
        self.folder, self.choices = folder, choices
        parts = {part: {} for part in ("study", "splits", "weak", "dataset", "method", "params")}
        for feature, choice in choices.items():
            for part, keys in FEATURES[feature][choice].items():
                parts[part] |= keys
        model = "Kernel" if choices["unknown"] == "refused" else "SetsUnknownToHalf"
        self.method = {"name": "mine", "estimator": f"own.py:{model}", "params": {"ridge": 1.0}}
        self.method |= parts["method"]
        self.method["params"] |= parts["params"]
        if parts["weak"]:
            weak = parts["study"].get("training_labels", {})
            parts["study"]["training_labels"] = weak | parts["weak"]
        self.config = parts["study"] | {
            "datasets": [{"name": "d", "path": "d.csv", "labels": "true_*"} | parts["dataset"]],
            "splits": parts["splits"],
            "measures": MEASURES,
            "methods": [self.method],
        }
        folder.mkdir(exist_ok=True)
        shutil.copy(Path(__file__).with_name("own.py"), folder)
        self.table = table_for(choices) if table is None else table
        if choices["split"] == "given":
            self.table[:72].to_csv(folder / "d.csv", index=False)
            self.table[72:].to_csv(folder / "test.csv", index=False)
        else:
            self.table.to_csv(folder / "d.csv", index=False)
        np.savez(folder / "splits.npz", test=np.arange(N_ROWS) // 60 == np.arange(2)[:, None])

    def run(self, *other_methods, until="collect", **keys):
        """Do what Snakemake would: run each job that is out of date, in order."""
        config = self.config | {"methods": [self.method, *other_methods]} | keys
        config = {key: value for key, value in config.items() if value is not None}
        (self.folder / "study.yaml").write_text(yaml.safe_dump(config))
        run_here(self.folder / "study.yaml", until)
        return self

    def data(self, variant="d"):
        work = self.folder / "results/study"
        return SplitData(work / "data/d.npz", work / f"splits/{variant}.npz")

    def outputs(self, method="mine", measure="macro_auc", second_seed=False):
        """For each split, those of one seed's model that serves `measure`."""
        files = self.folder.glob(f"results/study/scores/d/{method}/*.npz")
        files = sorted(file for file in files if file.stem[3:] == "-seed2" * second_seed)
        return [
            stored.outputs(split, fit.choices[measure]["model"] if fit.choices else 0)
            for stored in map(StoredScores, files)
            for split, fit in stored.fits.items()
        ]

    def values(self, method="mine", table="results"):
        file = "results.csv" if table == "results" else f"data/{table}.csv"
        rows = pd.read_csv(self.folder / "reports/study" / file).query("method == @method")
        return rows.set_index(["split", "measure"])["value"]

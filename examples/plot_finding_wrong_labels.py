"""
Finding wrong labels
====================

If a model that has not seen a row is sure that one of its labels is wrong, that label is worth a
second look. Here we spoil some labels of a real dataset, and see how many of them this finds.
"""

# %%
# The yeast dataset (Elisseeff and Weston, 2001) has 2,417 genes and 14 labels. We flip 3% of its
# labels at random, and remember which.
import subprocess
import sys
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from river.datasets import Yeast

table = pd.read_csv(Yeast().path)
labels = [name for name in table if name.startswith("Class")]
is_flipped = np.random.default_rng(0).random(table[labels].shape) < 0.03
table[labels] = (table[labels] != is_flipped).astype(int)

# %%
# `limo train --held-out-scores` writes each row's probabilities from models that did not train on
# that row. We use kernel ridge regression, as it is quick.
command = (
    "limo train genes.csv --labels Class* --method kernel-ridge --output genes.limo "
    "--held-out-scores held-out.csv"
)
with tempfile.TemporaryDirectory() as folder:
    table.to_csv(Path(folder, "genes.csv"), index=False)
    words = [sys.executable, "-m", *command.split()]
    subprocess.run(words, cwd=folder, check=True, capture_output=True)
    probabilities = pd.read_csv(Path(folder, "held-out.csv"))[labels]

# %%
# The doubt about a label is the probability of its opposite. We check the most doubtful ones first.
doubt = (table[labels] - probabilities).abs().to_numpy()
order = np.argsort(-doubt, axis=None, kind="stable")[:2000]
n_checked = np.arange(1, len(order) + 1)
n_found = is_flipped.ravel()[order].cumsum()
print(f"We flipped {is_flipped.sum():,} of {is_flipped.size:,} labels.")
print(f"Of the 200 most doubtful labels, we flipped {n_found[199]}.")

# %%
# That is far better than checking at random. But many doubtful labels are not among those that we
# flipped, because a model is often unsure on this dataset. So let a person decide each case.
figure, axes = plt.subplots(figsize=(6, 4), layout="constrained")
axes.plot(n_checked, n_found, label="most doubtful first")
axes.plot(n_checked, n_checked * is_flipped.mean(), "--", color="grey", label="at random")
axes.set(xlabel="labels checked", ylabel="flipped labels found")
axes.legend()
plt.show()

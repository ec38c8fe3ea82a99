"""The grids of three built-in methods, which `MeanEnsemble` searches too."""

from typing import Any

Grid = dict[str, list[Any]] | list[dict[str, list[Any]]]

LOGISTIC: Grid = {"C": [0.2, 0.6, 2, 6, 20, 60]}
KERNEL_RIDGE: Grid = [
    {"sharpness": [0.3], "alpha": [0.03, 0.3]},
    {"sharpness": [1], "alpha": [0.3, 1, 3]},
    {"sharpness": [3], "alpha": [0.3, 1]},
]
FOREST: Grid = [
    {"max_features": [0.1, "sqrt"], "min_samples_leaf": [1]},
    {"max_features": [0.2], "min_samples_leaf": [5]},
]

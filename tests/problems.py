"""Small seeded problems, and slow but obvious answers to check the library against."""

import numpy as np
from hypothesis import strategies as st


def linear_problem(n_rows=120, n_features=8, n_labels=5, seed=0, noise=0.5):
    """Features that are half zeros, and labels that a linear model can mostly learn."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, n_features)) * (rng.random((n_rows, n_features)) < 0.5)
    signal = X @ rng.normal(size=(n_features, n_labels))
    return X, (signal + noise * rng.normal(size=signal.shape) > 0.7).astype(int)


@st.composite
def tied_cases(draw):
    """Labels of any density with scores that tie often."""
    rng = np.random.default_rng(draw(st.integers(0, 2**31)))
    shape = rng.integers(1, 9, size=2)
    Y = rng.random(shape) < rng.choice([0, 0.2, 0.5, 0.8, 1], p=[0.05, 0.3, 0.3, 0.3, 0.05])
    return Y, rng.integers(0, rng.integers(1, 8), size=shape) / 4


def weighted_pairs(Y, lambda_label, lambda_instance, pair_weights):
    """Each of LIMO's pairs as (its weight, its positive cell, its negative cell)."""
    Y = np.asarray(Y, bool)
    for i, row in enumerate(Y):
        for u in np.flatnonzero(row):
            for v in np.flatnonzero(~row):
                share = 1 if pair_weights == "sum" else 1 / (row.sum() * (~row).sum())
                yield lambda_label * share, (i, u), (i, v)
    for j, column in enumerate(Y.T):
        for a in np.flatnonzero(column):
            for b in np.flatnonzero(~column):
                share = 1 if pair_weights == "sum" else len(Y) / (Y.sum() * (~column).sum())
                if pair_weights == "balanced":
                    share *= Y.sum() / np.sqrt(Y.sum(axis=0)).sum() / np.sqrt(column.sum())
                yield lambda_instance * share, (a, j), (b, j)

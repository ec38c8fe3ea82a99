"""A user's code, for the tiny studies. As a script, it is the same model as a command."""

import sys

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator


def dense(X):
    return X.toarray() if sparse.issparse(X) else np.asarray(X)


class Kernel(BaseEstimator):
    """Kernel ridge regression, which recalls its training rows. It takes unknown cells as 0."""

    def __init__(self, ridge=1.0, hidden=0.0):
        self.ridge = ridge
        self.hidden = hidden

    def _kernel(self, X):
        return np.exp(-((dense(X)[:, None] - self.rows_) ** 2).sum(axis=2))

    def fit(self, X, Y):
        has_label = ~np.isnan(Y).all(axis=1)
        self.rows_, Y = dense(X)[has_label], self._filled(Y[has_label])
        Y = Y * (1 + self.hidden)
        self.mean_ = Y.mean(axis=0)
        system = self._kernel(self.rows_) + self.ridge * np.eye(len(Y))
        self.weights_ = np.linalg.solve(system, Y - self.mean_)
        return self

    def _filled(self, Y):
        return np.nan_to_num(Y)

    def decision_function(self, X):
        # Rounded, so that the order of a sum breaks no tie.
        return (self._kernel(X) @ self.weights_ + self.mean_).round(9)

    def predict(self, X):
        return self.decision_function(X) > 0.5


class SetsUnknownToZero(Kernel):
    takes_unknown_labels = True


class SetsUnknownToHalf(SetsUnknownToZero):
    def _filled(self, Y):
        return np.nan_to_num(Y, nan=0.5)


class ChangesNothing(BaseEstimator):
    def fit(self, X, Y):
        return self

    def transform(self, X):
        return X


class ResamplesNothing(BaseEstimator):
    def fit_resample(self, X, Y):
        return X, Y


class RepeatsSomeRows(BaseEstimator):
    def fit_resample(self, X, Y):
        rows = np.r_[: len(Y), np.flatnonzero(Y[:, 0] == 1)]
        return X[rows], Y[rows]


def wrong_cells(Y, predictions):
    return np.nansum(np.abs(Y - predictions))


def main(train, test, scores, ridge, hidden=0):
    train, test = np.load(train), np.load(test)
    model = SetsUnknownToHalf(float(ridge), float(hidden)).fit(train["X"], train["Y"])
    np.savez(scores, model.decision_function(test["X"]))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""BR as LIBSVM would solve it, for config/alternatives.yaml."""

from typing import Self

import numpy as np
from sklearn import config_context
from sklearn.metrics.pairwise import linear_kernel
from sklearn.svm import SVC

from limo._arrays import Floats, Matrix
from limo.models.base import MultiLabelClassifier


class HingeRelevance(MultiLabelClassifier):
    """LIBSVM's linear SVM for each label: the plain hinge loss, C = 1 and a free intercept."""

    def fit(self, X: Matrix, y: Matrix) -> Self:
        X, Y = self._check_training(X, y)
        kernel, weights = linear_kernel(X), np.zeros(Y.shape)
        self.intercept_ = np.where(Y.all(axis=0), 1.0, -1.0)
        varies = Y.any(axis=0) & ~Y.all(axis=0)
        with config_context(assume_finite=True):
            for label in np.flatnonzero(varies):
                svm = SVC(kernel="precomputed").fit(kernel, Y[:, label])
                weights[svm.support_, label] = svm.dual_coef_[0]
                self.intercept_[label] = svm.intercept_[0]
        self.coef_ = (X.T @ weights).T
        # As in `BinaryRelevance`, a label that is constant in training ranks first or last.
        scores = self.decision_function(X)
        self.intercept_[~varies] = np.where(Y[0, ~varies], scores.max(), scores.min())
        return self

    def decision_function(self, X: Matrix) -> Floats:
        return self._check_queries(X) @ self.coef_.T + self.intercept_

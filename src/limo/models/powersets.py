"""Label powersets on subsets of the labels: each combination seen in training is a class."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.utils import gen_batches

from limo._arrays import Bools, Floats, Indices, Matrix, row_blocks
from limo._memory import require_memory
from limo.models.linear import batch_bytes
from limo.models.reductions import BaseLearner, Reduction
from limo.solvers.design import Design, linear_scores
from limo.solvers.logistic import CONSTANT, solve_softmax

# Enough to share the products with X, and few enough to stay in the processor's cache.
_MODELS_PER_SOLVE = 16
_BLOCK_CELLS = 2**22


def _number_sets(Y: Bools) -> tuple[Bools, Indices]:
    """The different rows of `Y` in order of appearance, and each row's number among them."""
    numbers: dict[bytes, int] = {}
    classes = np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in Y])
    return Y[np.unique(classes, return_index=True)[1]], classes


class _Softmax:
    def __init__(self, W: Floats) -> None:
        self._W = np.ascontiguousarray(W)

    def decide(self, X: Matrix) -> tuple[Indices, Floats]:
        margins = linear_scores(X, self._W[:-1], CONSTANT * self._W[-1])
        return margins.argmax(axis=1), softmax(margins, axis=1)


class Powersets(Reduction):
    """One or more label powersets, which vote on the labels that they cover."""

    def _fit_powersets(self, X: Matrix, Y: Bools, subsets: list[Indices]) -> None:
        label_sets, classes = zip(*(_number_sets(Y[:, subset]) for subset in subsets), strict=True)
        sizes = [len(sets) for sets in label_sets]
        earlier: list[Any] = [
            getattr(model, "_W", None) for *_, model in getattr(self, "_members", [])
        ]
        shapes = [(X.shape[1] + 1, size) for size in sizes]
        is_warm = self.warm_start and [*map(np.shape, earlier)] == shapes
        models: list[Any] = []
        solutions = []
        if self.estimator is not None:
            template = self._template()
            models = [BaseLearner(template, X, *task) for task in zip(classes, sizes, strict=True)]
        else:
            work = f"{type(self).__name__} on {len(Y):,} rows and {max(sizes):,} label sets"
            require_memory(batch_bytes(len(Y), X.shape[1], max(sizes)), work)
            design = Design(X, CONSTANT)
            for batch in gen_batches(len(subsets), _MODELS_PER_SOLVE):
                targets = np.column_stack(classes[batch])
                start = np.hstack(earlier[batch]) if is_warm else None
                solution = solve_softmax(
                    design, targets, self.C, tol=self.tol, max_iter=self.max_iter, start=start
                )
                solutions.append(solution)
                models += map(_Softmax, np.hsplit(solution.W, np.cumsum(sizes[batch])[:-1]))
        self._members = list(zip(subsets, label_sets, models, strict=True))
        self._n_voters = np.bincount(np.concatenate(subsets))
        self._note_steps(solutions)

    def _blocks(self, X: Matrix) -> Iterator[tuple[slice, Matrix]]:
        """Parts of `X`, as the probabilities of thousands of classes take much memory."""
        most_classes = max(len(label_sets) for _, label_sets, _ in self._members)
        for block in row_blocks(X.shape[0], most_classes, _BLOCK_CELLS):
            yield block, X[block]

    def _probabilities(self, X: Matrix) -> Floats:
        totals = np.zeros((X.shape[0], len(self.classes_)))
        for block, rows in self._blocks(X):
            for subset, label_sets, model in self._members:
                totals[block, subset] += model.decide(rows)[1] @ sparse.csr_array(label_sets)
        # Rounding can take a sum of probabilities past 1.
        return np.minimum(totals / self._n_voters, 1)

    def predict(self, X: Matrix) -> Matrix:
        """The 0/1 matrix of labels that most of their models have in the likeliest label set."""
        X = self._check_queries(X)
        votes = np.zeros((X.shape[0], len(self.classes_)), int)
        for block, rows in self._blocks(X):
            for subset, label_sets, model in self._members:
                votes[block, subset] += label_sets[model.decide(rows)[0]]
        return self._as_labels(2 * votes > self._n_voters)

"""The stack's members, and the scaling of their features.

Each member scores the training rows without having trained on them.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any, Protocol, Self

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone
from sklearn.preprocessing import MaxAbsScaler, StandardScaler, normalize

from limo._arrays import Bools, Floats, Indices, Matrix
from limo._scores import scores_of
from limo._seeding import seeded
from limo.datasets.copies import first_of_each
from limo.models.scaling import AutoScaler
from limo.models.varying import fit_any
from limo.solvers import kernel_ridge
from limo.solvers.batch import minimise_hinge
from limo.solvers.design import Design, linear_scores
from limo.solvers.logistic import CONSTANT, solve_logistic
from limo.solvers.neighbours import nearest_rows
from limo.solvers.pairwise import PairwiseHinge
from limo.solvers.products import squared_norms

#: The exact kernel takes 0.8 GB at this size. Past it, a Nyström approximation takes its place.
MAX_EXACT_ROWS = 14_000
N_LANDMARKS = 2500
#: Neighbours are looked for among at most this many rows.
MAX_NEIGHBOUR_ROWS = 15_000
_TOLERANCE, _MAX_STEPS = 0.02, 300
_DENSE_SHARE = 0.3


class FirstView(AutoScaler):
    """The scaling for most members. Mostly-zero rows are sparse, however they came."""

    def transform(self, X: Matrix) -> Matrix:
        return super().transform(sparse.csr_array(X) if self.quantiles_ is None else X)


class UnitRows:
    """The second view: it scales the columns, and then gives each row length 1.

    Features that are mostly zero are divided by their largest value, and others standardised.
    Mostly-zero rows that already have length 1, as TF-IDF has, keep their weights.
    """

    def _stored(self, X: Matrix) -> Matrix:
        if self._is_dense:
            return X.toarray() if sparse.issparse(X) else X
        return sparse.csr_array(X)

    def fit(self, X: Matrix) -> Self:
        self._is_dense = bool((X != 0).sum() > _DENSE_SHARE * X.shape[0] * X.shape[1])
        X, self._scaler = self._stored(X), None
        norms = squared_norms(X)
        if self._is_dense:
            self._scaler = StandardScaler().fit(X)
        elif np.mean(np.isclose(norms, 1) | (norms == 0)) < 0.9:
            self._scaler = MaxAbsScaler().fit(X)
        return self

    @config_context(transform_output="default")
    def transform(self, X: Matrix) -> Matrix:
        X = self._stored(X)
        return normalize(self._scaler.transform(X) if self._scaler else X)


class Members(Protocol):
    """One or more scorers that share their work."""

    names: list[str]
    #: Whether the scores estimate the share of positives, rather than lie on the whole line.
    gives_shares: bool
    #: Whether `X` is the `FirstView`, or is as the user gave it.
    takes_unit_rows: bool
    #: Whether the held-out scores come from `folds`, or from leaving single rows out.
    uses_folds: bool

    def fit(self, X: Matrix, Y: Bools, folds: Bools, seed: int) -> Iterator[Floats]:
        """Learn, and yield each scorer's held-out scores of the training rows."""

    def scores(self, X: Matrix) -> Iterator[Floats]:
        """Each scorer's scores of new rows."""


def fit_members(
    members: Members, X: Matrix, Y: Bools, folds: Bools, groups: Indices | None, seed: int
) -> Iterator[Floats]:
    """`members.fit`, with no held-out score that rests on a copy of its row."""
    if groups is None or members.uses_folds:
        yield from members.fit(X, Y, folds, seed)
        return
    distinct = first_of_each(groups)
    for scores in copy(members).fit(X[distinct], Y[distinct], folds[:, distinct], seed):
        yield scores[groups]
    for _ in members.fit(X, Y, folds, seed):
        pass


class _LinearPath:
    """Linear models along a path of settings. New rows get the mean of the folds' models."""

    names: list[str]
    gives_shares, takes_unit_rows, uses_folds = False, True, True
    _constant: float

    def _solve(self, design: Design, Y: Bools, step: int, start: Floats) -> Floats:
        raise NotImplementedError

    def fit(self, X: Matrix, Y: Bools, folds: Bools, seed: int) -> Iterator[Floats]:
        shape = (X.shape[1] + 1, Y.shape[1])
        self._weights = [np.zeros(shape, np.float32) for _ in self.names]
        held_out: list[Any] = [np.zeros(Y.shape, np.float32) for _ in self.names]
        for held in folds:
            # A start from another fold's weights would have seen the held-out rows.
            design, W = Design(X[~held], self._constant), np.zeros(shape)
            for step, (mean, scores) in enumerate(zip(self._weights, held_out, strict=True)):
                W = self._solve(design, Y[~held], step, W)
                mean += W / len(folds)
                scores[held] = self._scores(X[held], W)
        yield from held_out

    def _scores(self, X: Matrix, W: Floats) -> Floats:
        W = W.astype(np.float64, copy=False)
        return linear_scores(X, W[:-1], self._constant * W[-1])

    def scores(self, X: Matrix) -> Iterator[Floats]:
        return (self._scores(X, W) for W in self._weights)


class LogisticMembers(_LinearPath):
    _constant = CONSTANT

    def __init__(self, Cs: Sequence[float] = (2, 6, 20)) -> None:
        self._Cs, self.names = list(Cs), [f"logistic C={C:g}" for C in Cs]

    def _solve(self, design: Design, Y: Bools, step: int, start: Floats) -> Floats:
        C = self._Cs[step]
        return solve_logistic(design, Y, C, tol=_TOLERANCE, max_iter=_MAX_STEPS, start=start).W


class LimoMembers(_LinearPath):
    _constant = 1.0

    def __init__(self, lambdas: Sequence[tuple[float, float]] = ((3, 3), (15, 5))) -> None:
        self._lambdas, self.names = list(lambdas), [f"LIMO λ={a:g},{b:g}" for a, b in lambdas]

    def _solve(self, design: Design, Y: Bools, step: int, start: Floats) -> Floats:
        loss = PairwiseHinge(Y, *self._lambdas[step], "balanced")
        return minimise_hinge(
            design, loss, start, tol=_TOLERANCE, max_iter=_MAX_STEPS, smoothing=1
        ).W


class KernelMembers:
    """RBF kernel ridge regressions, with leave-one-out scores."""

    gives_shares, takes_unit_rows, uses_folds = True, True, False

    def __init__(
        self, settings: Sequence[tuple[float, float]] = ((1, 2), (1, 0.3), (3, 0.3))
    ) -> None:
        self._settings = list(settings)
        self.names = [f"kernel sharpness={s:g} alpha={alpha:g}" for s, alpha in settings]

    def fit(self, X: Matrix, Y: Bools, folds: Bools, seed: int) -> Iterator[Floats]:
        self._gamma, self._means, self._weights = kernel_ridge.rbf_gamma(X, 1), Y.mean(axis=0), []
        targets, exact = kernel_ridge.centred_targets(Y), len(Y) <= MAX_EXACT_ROWS
        landmarks = np.random.default_rng(seed).permutation(len(Y))[:N_LANDMARKS]
        self._rows = X if exact else X[np.sort(landmarks)]
        for sharpness, alpha in self._settings:
            gamma = sharpness * self._gamma
            if exact:
                kernel = kernel_ridge.rbf_kernel(X, gamma, np.float32)
                solution = kernel_ridge.solve_exact(kernel, targets, alpha)
                del kernel
            else:
                solution = kernel_ridge.solve_nystroem(X, self._rows, gamma, targets, alpha)
            self._weights.append(np.ascontiguousarray(solution.weights[:, :-1]))
            yield kernel_ridge.leave_one_out(Y, solution.residuals)

    def scores(self, X: Matrix) -> Iterator[Floats]:
        scores = np.empty((len(self._settings), X.shape[0], len(self._means)))
        for block, kernel in kernel_ridge.rbf_blocks(X, self._rows, self._gamma):
            for at, weights in enumerate(self._weights):
                scores[at, block] = kernel.astype(weights.dtype) ** self._settings[at][0] @ weights
        yield from scores + self._means


class SecondViewMembers(KernelMembers):
    """One more kernel ridge regression, on another scaling of the features."""

    takes_unit_rows = False

    def __init__(self) -> None:
        super().__init__([(1, 0.5)])
        self.names = ["kernel on the second view"]

    def fit(self, X: Matrix, Y: Bools, folds: Bools, seed: int) -> Iterator[Floats]:
        self._view = UnitRows().fit(X)
        return super().fit(self._view.transform(X), Y, folds, seed)

    def scores(self, X: Matrix) -> Iterator[Floats]:
        return super().scores(self._view.transform(X))


class NeighbourMembers:
    """The labels of the nearest rows by cosine, with the nearer ones weighing more."""

    gives_shares, takes_unit_rows, uses_folds = True, True, False

    def __init__(self, k: int = 30, sharpness: float = 8) -> None:
        self._k, self._sharpness, self.names = k, sharpness, [f"{k} neighbours"]

    def _vote(self, X: Matrix, nearest: Any) -> Floats:
        weights = np.empty(nearest.shape)
        for place, rows in enumerate(nearest.T):
            products = X.multiply(self._rows[rows]) if sparse.issparse(X) else X * self._rows[rows]
            weights[:, place] = np.exp(self._sharpness * np.ravel(products.sum(axis=1)))
        weights /= weights.sum(axis=1, keepdims=True)
        starts = np.arange(0, nearest.size + 1, nearest.shape[1])
        shape = (len(nearest), self._rows.shape[0])
        votes = sparse.csr_array((weights.ravel(), nearest.ravel(), starts), shape=shape)
        return (votes @ sparse.csr_array(self._labels, dtype=np.float64)).toarray()

    def fit(self, X: Matrix, Y: Bools, folds: Bools, seed: int) -> Iterator[Floats]:
        kept = np.random.default_rng(seed).permutation(len(Y)) < MAX_NEIGHBOUR_ROWS
        self._rows, self._labels = X[kept], Y[kept]
        self._k = min(self._k, int(kept.sum()) - 1)
        held_out = np.empty(Y.shape)
        held_out[kept] = self._vote(self._rows, nearest_rows(self._rows, self._k))
        if not kept.all():
            (held_out[~kept],) = self.scores(X[~kept])
        yield held_out

    def scores(self, X: Matrix) -> Iterator[Floats]:
        yield self._vote(X, nearest_rows(self._rows, self._k, X))


class OwnMember:
    """A user's estimator. New rows get the mean score of the folds' models."""

    gives_shares, takes_unit_rows, uses_folds = False, False, True

    def __init__(self, name: str, estimator: Any) -> None:
        self.names, self._estimator = [name], estimator

    def fit(self, X: Matrix, Y: Bools, folds: Bools, seed: int) -> Iterator[Floats]:
        self._models, held_out = [], np.zeros(Y.shape)
        for held in folds:
            model = seeded(clone(self._estimator, safe=False), seed)
            self._models.append(fit_any(model, X[~held], Y[~held].astype(int)))
            held_out[held] = scores_of(self._models[-1], X[held])
        self.gives_shares = bool(held_out.min() >= 0 and held_out.max() <= 1)
        yield held_out

    def scores(self, X: Matrix) -> Iterator[Floats]:
        yield np.mean([scores_of(model, X) for model in self._models], axis=0)

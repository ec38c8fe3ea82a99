"""Dual coordinate ascent for the label-wise term alone, as in Rank-SVM.

Each pair of a relevant and an irrelevant label in a row has a dual variable between 0 and the
row's weight. A pass over the rows costs half a step of the batch solver, and on sparse rows it
gains far more.
"""

from collections import defaultdict

import numpy as np
from scipy import sparse

from limo._arrays import Bools, Floats, Indices
from limo._compiled import compiled
from limo.solvers.batch import Solution
from limo.solvers.design import Design
from limo.solvers.pairwise import PairwiseHinge
from limo.solvers.products import csr_parts, squared_norms

#: Their dual variables take 160 MB.
MAX_PAIRS = 20_000_000
MAX_PASSES = 200
_PASSES_PER_CHECK = 5
# Non-zeros × labels.
_SLOW_WORK = 2**21


def _pairs_per_row(Y: Bools) -> Indices:
    positives = Y.sum(axis=1, dtype=np.int64)
    return positives * (Y.shape[1] - positives)


def suits_dual(design: Design, Y: Bools) -> bool:
    """Whether the rows are sparse, slow for the batch solver, and have not too many pairs."""
    is_large = sparse.issparse(design.X) and design.X.nnz * Y.shape[1] >= _SLOW_WORK
    return is_large and 0 < _pairs_per_row(Y).sum() <= MAX_PAIRS


@compiled(nogil=True, fastmath={"contract"})
def _ascend_row(
    labels: Bools, bound: float, norm: float, scores: Floats, alphas: Floats, moves: Floats
) -> None:
    """Update each pair of one row. `moves` gets what its features are to add to each label."""
    pair, inverse = np.uint64(0), 1 / norm
    for positive in range(len(labels)):
        if not labels[positive]:
            continue
        own = scores[positive]
        for negative in range(len(labels)):
            if labels[negative]:
                continue
            alpha, shortfall = alphas[pair], 1 + scores[negative] - own
            if (shortfall > 0 and alpha < bound) or (shortfall < 0 and alpha > 0):
                alphas[pair] = min(max(alpha + shortfall * inverse, 0.0), bound)
                move = (alphas[pair] - alpha) / 2
                own += move * norm
                scores[negative] -= move * norm
                moves[positive] += move
                moves[negative] -= move
            pair += np.uint64(1)
        scores[positive] = own


@compiled(nogil=True, fastmath={"contract"})
def _ascend(
    X: tuple[Indices, Indices, Floats],
    constant: float,
    Y: Bools,
    norms: Floats,
    bounds: Floats,
    first_pairs: Indices,
    rows: Indices,
    alphas: Floats,
    W: Floats,
) -> None:
    """One pass over `rows`, which keeps `W` the weights of `alphas`."""
    (starts, features, values), n_labels = X, Y.shape[1]
    scores, moves = np.empty(n_labels), np.empty(n_labels)
    moved = np.empty(n_labels, np.uint32)
    for row in rows:
        for label in range(n_labels):
            scores[label], moves[label] = constant * W[-1, label], 0.0
        # Two features at a time, which halves the passes over `scores`.
        for entry in range(starts[row], starts[row + 1], 2):
            other = min(entry + 1, starts[row + 1] - 1)
            first, second = W[features[entry]], W[features[other]]
            one, two = values[entry], values[other] * (other > entry)
            for label in range(n_labels):
                scores[label] = scores[label] + one * first[label] + two * second[label]
        _ascend_row(Y[row], bounds[row], norms[row], scores, alphas[first_pairs[row] :], moves)
        n_moved = 0
        for label in range(n_labels):
            moved[n_moved] = label
            n_moved += moves[label] != 0
            W[-1, label] += constant * moves[label]
        for entry in range(starts[row], starts[row + 1]):
            weights, value = W[features[entry]], values[entry]
            for place in range(n_moved):
                weights[moved[place]] += value * moves[moved[place]]


def _twin_labels(Y: Bools) -> list[list[int]]:
    """Groups of labels that have the same rows, such as those that have none."""
    groups = defaultdict(list)
    for label, rows in enumerate(Y.T):
        groups[rows.tobytes()].append(label)
    return [group for group in groups.values() if len(group) > 1]


def _averaged(W: Floats, twins: list[list[int]]) -> Floats:
    """Twins tie at the optimum. Left apart, the order of the columns would rank them."""
    W = W.copy()
    for group in twins:
        W[:, group] = W[:, group].mean(axis=1, keepdims=True)
    return W


def maximise_dual(
    design: Design, Y: Bools, C: float, *, tol: float, max_passes: int, counts: Floats | None = None
) -> Solution:
    """Minimise ‖W‖² + C times the normalised label-wise term, for a sparse `design`.

    `counts` says how much each row counts.
    """
    Y = np.ascontiguousarray(Y)
    n_pairs, loss = _pairs_per_row(Y), PairwiseHinge(Y, C, 0, "normalized", counts=counts)
    counts = np.ones(len(Y)) if counts is None else counts
    norms = squared_norms(design.X) + design.constant**2
    bounds = C * counts / np.maximum(n_pairs, 1)
    # A row of zeros moves no weight, so each of its pairs falls short by 1 whatever they are.
    rows = np.flatnonzero((n_pairs > 0) & (norms > 0))
    fixed_loss = C * counts[(n_pairs > 0) & (norms == 0)].sum()
    alphas, W = np.zeros(n_pairs.sum()), np.zeros((design.n_weights, Y.shape[1]))
    problem = (csr_parts(design.X), design.constant, Y, norms, bounds, n_pairs.cumsum() - n_pairs)
    # The order only steers the path to the one optimum, so it needs no user seed.
    rng = np.random.default_rng(0)
    twins = _twin_labels(Y)
    for n_passes in range(1, max_passes + 1):
        _ascend(*problem, rng.permutation(rows), alphas, W)
        if n_passes % _PASSES_PER_CHECK and n_passes < max_passes:
            continue
        bound, shared = alphas.sum() + fixed_loss - float(np.vdot(W, W)), _averaged(W, twins)
        objective = float(np.vdot(shared, shared)) + loss(design.scores(shared), 1.0).hinge
        if objective - bound <= tol * objective:
            return Solution(shared, objective, bound, n_passes, converged=True)
    return Solution(shared, objective, bound, max_passes, converged=False)

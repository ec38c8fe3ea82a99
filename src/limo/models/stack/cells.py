"""What the combiner knows of each (row, label) cell."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

from limo._arrays import Bools, Floats

Singles = NDArray[np.float32]
#: With more labels, predicting each from all the others would cost too much.
MAX_COLLABORATING = 2000
# Keeps the logarithm of a share finite, and its noise near 0 small.
_FLOOR = 0.01
_RIDGE = 30


def _collaboration(Y: Bools) -> Floats:
    """As in CAMEL, column j predicts label j from the others. Ridge does as well as its lasso."""
    signs = np.where(Y, 1.0, -1.0)
    inverse = np.linalg.inv(signs.T @ signs + _RIDGE * np.eye(Y.shape[1]))
    return np.eye(len(inverse)) - inverse / np.diag(inverse)


class CellFeatures:
    """Turns the members' scores of some rows into features × rows × labels."""

    _from_others: Floats | None = None

    def __init__(
        self, Y: Bools, names: list[str], gives_shares: list[bool], leads: list[bool]
    ) -> None:
        self._learn(Y, len(Y))
        self._members = list(zip(names, gives_shares, leads, strict=True))
        self.names = [name for name, _ in self._named(np.zeros((len(names), 1, Y.shape[1])))]

    def _learn(self, Y: Bools, n_rows: int) -> None:
        positives = Y.mean(axis=0) * n_rows
        self._prior = np.log((positives + 0.5) / (n_rows - positives + 0.5)).astype(np.float32)
        if Y.shape[1] <= MAX_COLLABORATING:
            self._from_others = _collaboration(Y)

    def without(self, Y: Bools, held: Bools) -> Self:
        """For the `held` rows. A rare label's frequency would else give their own labels away."""
        blind = copy(self)
        blind._learn(Y[~held], len(Y))
        return blind

    def _named(self, scores: Sequence[Singles] | NDArray) -> Iterator[tuple[str, NDArray]]:
        shares = []
        for (name, gives_shares, leads), own in zip(self._members, scores, strict=True):
            yield name, own
            if gives_shares:
                shares.append(own)
                yield f"{name}: logarithm", np.log(np.maximum(own, 0) + _FLOOR)
            elif leads:
                yield f"{name}: the row's log-sum-exp", logsumexp(own, axis=1, keepdims=True)
        yield "the label's prior log-odds", self._prior
        if shares:
            # These let a rare label trust the members otherwise than a common one does.
            mean, rarity = np.clip(np.mean(shares, axis=0), 0, 1), self._prior - self._prior.mean()
            yield "prior × mean share", rarity * mean
            yield "prior × mean share: logarithm", rarity * np.log(mean + _FLOOR)
            if self._from_others is not None:
                share = ((2 * mean - 1) @ self._from_others + 1) / 2
                yield "the other labels", share
                yield "the other labels: logarithm", np.log(np.maximum(share, 0) + _FLOOR)
            # New features come last, as a stored model reads only as many as it has names.
            yield "mean share", mean
            yield "mean share: logarithm", np.log(mean + _FLOOR)

    def _weights_of(self, *names: str) -> Floats:
        """A 0/1 row over the features, for each of `names` that is among them."""
        return np.eye(len(self.names))[[self.names.index(n) for n in names if n in self.names]]

    @property
    def of_members(self) -> Floats:
        """A 0/1 row for each feature that is one member's score, or its logarithm."""
        names = [name + end for name, _, _ in self._members for end in ("", ": logarithm")]
        return self._weights_of(*names)

    @property
    def rising(self) -> Floats:
        """If each row times the weights is at least 0, a cell rises with each of its scores."""
        rows = [self.of_members]
        for name, gives_shares, leads in self._members:
            if leads and not gives_shares:
                # The log-sum-exp rises at most as fast as the score itself.
                pair = self._weights_of(name, f"{name}: the row's log-sum-exp")
                rows.append(pair.sum(axis=0, keepdims=True))
        means = ["mean share", "mean share: logarithm"]
        by_prior = self._weights_of(*(f"prior × {name}" for name in means))
        for prior in (self._prior.min(), self._prior.max()):
            rows.append(self._weights_of(*means) + (prior - self._prior.mean()) * by_prior)
        return np.vstack(rows)

    def __call__(self, scores: Sequence[Singles] | NDArray) -> Singles:
        features = np.empty((len(self.names), *scores[0].shape), np.float32)
        for feature, (_, values) in zip(features, self._named(scores), strict=False):
            feature[:] = values
        return features

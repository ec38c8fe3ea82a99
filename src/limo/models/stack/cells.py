"""What the combiner knows of each (row, label) cell."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

from limo._arrays import Bools

Singles = NDArray[np.float32]
# Keeps the logarithm of a share finite, and its noise near 0 small.
_FLOOR = 0.01


class CellFeatures:
    """Turns the members' scores of some rows into features × rows × labels."""

    def __init__(
        self, Y: Bools, names: list[str], gives_shares: list[bool], leads: list[bool]
    ) -> None:
        positives = Y.sum(axis=0)
        self._prior = np.log((positives + 0.5) / (len(Y) - positives + 0.5)).astype(np.float32)
        self._members = list(zip(names, gives_shares, leads, strict=True))
        self.names = [name for name, _ in self._named(np.zeros((len(names), 1, Y.shape[1])))]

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

    def __call__(self, scores: Sequence[Singles] | NDArray) -> Singles:
        features = np.empty((len(self.names), *scores[0].shape), np.float32)
        for at, (_, values) in enumerate(self._named(scores)):
            features[at] = values
        return features

"""A neural network with one hidden layer and an output for each label."""

from copy import deepcopy
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.neural_network import MLPClassifier

from limo._arrays import Bools, Floats, Indices, Matrix
from limo._seeding import draw_seed
from limo.datasets.copies import copy_groups
from limo.datasets.splits import holdout
from limo.models.base import Count, NonNegative, Positive, ProbabilityClassifier
from limo.solvers.logistic import prior_log_odds

# Small datasets get smaller batches, so that an epoch still makes progress.
MIN_BATCHES = 10


def _log_loss(Y: Bools, probabilities: Floats) -> float:
    chances = np.where(Y, probabilities, 1 - probabilities).astype(np.float64)
    return float(-np.log(np.maximum(chances, 1e-12)).mean())


@dataclass(eq=False, repr=False)
class MLP(ProbabilityClassifier):
    """A neural network with one hidden layer, stopped early on the log loss of held-out rows.

    The network is scikit-learn's `MLPClassifier`. Its own early stopping watches subset accuracy,
    which stays at 0 on many datasets.

    Parameters
    ----------
    n_hidden : int, default=256
        The number of hidden ReLU units.
    alpha : float, default=0.01
        The L2 penalty.
    learning_rate : float, default=0.003
        The size of Adam's step.
    batch_size : int, default=128
        The most rows in a step.
    validation_fraction : float, default=0.1
        The share of the rows that is held out.
    patience : int, default=10
        It stops after this many epochs with no gain, and keeps the best epoch.
    max_epochs : int, default=200
        The most epochs.
    random_state : int, RandomState or None, default=None
        Seeds the held-out rows, the first weights and the batches.

    Attributes
    ----------
    network_ : MLPClassifier
        The fitted network.
    validation_losses_ : list of float
        The held-out loss after each epoch.

    Examples
    --------
    >>> from limo import MLP
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> MLP(random_state=0).fit(X, Y).predict([[1, 0]]).tolist()
    [[1, 0, 0]]
    """

    n_hidden: Count = 256
    _: KW_ONLY
    alpha: NonNegative = 0.01
    learning_rate: Positive = 0.003
    batch_size: Count = 128
    validation_fraction: Positive = 0.1
    patience: Count = 10
    max_epochs: Count = 200
    random_state: Any = None

    # It holds the optimiser's state, which is larger than the weights.
    not_stored = ("network_",)

    def _check_parameters(self) -> None:
        super()._check_parameters()
        if self.validation_fraction >= 1:
            raise ValueError(f"validation_fraction must be below 1, not {self.validation_fraction}")

    def _bytes_to_fit(self, n_rows: int, n_features: int, n_labels: int) -> float:
        return 30.0 * n_rows * n_labels + 64.0 * self.n_hidden * (n_features + n_labels)

    def _start(self, X: Matrix, Y: Bools, rng: np.random.RandomState) -> MLPClassifier:
        size = int(np.clip(len(Y) // MIN_BATCHES, 1, self.batch_size))
        network = MLPClassifier(
            (self.n_hidden,),
            alpha=self.alpha,
            batch_size=size,
            learning_rate_init=self.learning_rate,
            random_state=rng,
        )
        # One step makes the weights. Outputs that start at ½ would waste epochs on rare labels.
        network.partial_fit(X[:size], Y[:size], classes=np.arange(Y.shape[1]))
        network.intercepts_[-1][:] = prior_log_odds(Y)
        return network

    def _held_and_kept(self, X: Matrix, rng: np.random.RandomState) -> tuple[Indices, Indices]:
        n_held = max(int(self.validation_fraction * X.shape[0]), 1)
        order = rng.permutation(X.shape[0])
        if (groups := copy_groups(X)) is None:
            return order[:n_held], order[n_held:]
        (is_held,) = holdout(len(order), 1, n_held / len(order), draw_seed(rng), groups)
        return order[is_held[order]], order[~is_held[order]]

    def fit(self, X: Matrix, y: Matrix) -> Self:
        """Train until the held-out loss stops falling."""
        X, Y = self._check_training(X, y)
        if len(Y) < 2:
            raise ValueError("MLP holds rows out, but X has only 1 sample")
        if Y.shape[1] == 1:
            # scikit-learn would read one column as a vector of classes.
            Y = np.tile(Y, 2)
        rng = np.random.RandomState(draw_seed(self.random_state))
        held, kept = self._held_and_kept(X, rng)
        # Single precision halves the time of Adam's steps.
        X = X.astype(np.float32)
        X_fit, Y_fit, X_held, Y_held = X[kept], Y[kept], X[held], Y[held]
        network = self._start(X_fit, Y_fit, rng)
        self.validation_losses_: list[float] = []
        for epoch in range(self.max_epochs):
            network.partial_fit(X_fit, Y_fit)
            self.validation_losses_.append(_log_loss(Y_held, network.predict_proba(X_held)))
            best_epoch = np.argmin(self.validation_losses_)
            if best_epoch == epoch:
                best = deepcopy((network.coefs_, network.intercepts_))
            elif epoch - best_epoch >= self.patience:
                break
        network.coefs_, network.intercepts_ = self._layers = best
        self.network_ = network
        return self

    def _probabilities(self, X: Matrix) -> Floats:
        (W_hidden, W_output), (b_hidden, b_output) = self._layers
        hidden = np.maximum(X @ W_hidden + b_hidden, 0)
        return expit(hidden @ W_output + b_output)[:, : len(self.classes_)]

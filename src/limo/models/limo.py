"""LIMO: label-wise and instance-wise margins optimisation (Wu and Zhou 2017)."""

import warnings
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from limo._arrays import Bools, Floats, Matrix, check_truth
from limo._names import check_choice
from limo._seeding import draw_seed
from limo.measures.records import INSTANCE_WISE, LABEL_WISE, find_measure
from limo.models.advice import warn_of_short_sgd
from limo.models.base import Count, Flag, NonNegative, Positive
from limo.models.linear import LinearRanker, batch_bytes
from limo.models.weights import Rows, repeated, rows_that_count
from limo.solvers.design import Design
from limo.solvers.kernel_ridge import rbf_gamma
from limo.solvers.pairwise import PAIR_WEIGHTS, PairwiseHinge
from limo.solvers.products import squared_norms
from limo.solvers.sampling import SAMPLINGS, PairSampler, count_steps
from limo.solvers.sgd import averaged_sgd
from limo.thresholds.families import make_threshold

_SMALL_MEAN_SQUARE = 0.01
_SGD_PARAMETERS = ("epochs", "step_size", "sampling")
_BATCH_PARAMETERS = (
    "relative_lambdas",
    "pair_weights",
    "tol",
    "max_iter",
    "smoothing",
    "warm_start",
)
#: On rows of length 1, the best λ of most catalog datasets lies between 10 and 30.
_RELATIVE_LAMBDA = 15


def _spread(X: Matrix) -> float:
    """The rows' mean squared distance from their centre, which is half of that between rows."""
    return 1 / rbf_gamma(X, 2)


@dataclass(eq=False, repr=False)
class LIMO(LinearRanker):
    """A linear model that widens the label-wise margins, the instance-wise margins, or both.

    This is the method of Wu and Zhou (2017). The batch solver takes NaN in `y` for an unknown
    label, and then counts a pair only if both of its labels are known. A fit warns if you set a
    parameter of the solver that is not in use.

    Parameters
    ----------
    lambda_label : float, default=1.0
        The weight λ1 of the label-wise margins. One of the two weights may be 0.
    lambda_instance : float, default=1.0
        The weight λ2 of the instance-wise margins.
    solver : {"sgd", "batch"}, default="sgd"
        "sgd" is the authors' averaged SGD, which is fast but does not minimise the objective.
        "batch" minimises it, and proves how nearly.
    fit_intercept : bool, default=True
        Whether to add a constant feature. Its weights are regularised like the others.
    threshold : {"global", "per_label", "per_instance"}, default="global"
        The kind of threshold that `predict` uses.
    random_state : int, RandomState or None, default=None
        Seeds the SGD. The batch solver needs no seed.
    threshold_measure : str or None, default=None
        The measure that the thresholds are chosen for. By default it is micro-F1 for a global
        threshold, macro-F1 for one for each label, and Hamming loss for one for each row.
    intercept_scaling : float or None, default=None
        The value of the constant feature. By default it is 1. For the SGD it is less if the
        features are small or rare, as it would else outweigh them.
    epochs : int, default=10
        The length of the SGD.
    step_size : float, default=0.01
        The SGD's step η.
    sampling : {"rows", "pairs"}, default="rows"
        How the SGD draws its pairs. "rows" starts from a uniform row, as the authors' code does.
        "pairs" draws uniformly from all pairs, as Algorithm 1 of their paper does.
    relative_lambdas : bool, default=False
        Whether the batch solver takes λ relative to the spread of the rows, so that the fit does
        not depend on their units. 1 then means 15 divided by the mean squared distance from their
        centre, and the constant feature is by default that distance.
    pair_weights : {"normalized", "sum", "balanced"}, default="normalized"
        How the batch solver weighs the pairs. "normalized" gives each row the same weight, "sum"
        gives each pair the same weight, and "balanced" is "normalized" with more weight on rare
        labels.
    tol : float, default=0.001
        The batch solver stops at this relative duality gap.
    max_iter : int, default=5000
        The most steps of the batch solver.
    smoothing : float or None, default=None
        If it is set, the batch solver minimises a hinge that is smoothed over this width. A width
        of 1 is several times faster than the true hinge.
    warm_start : bool, default=False
        Whether the batch solver starts from the previous fit.

    Attributes
    ----------
    coef_ : ndarray of shape (n_labels, n_features)
        The weights.
    intercept_ : ndarray of shape (n_labels,)
        The intercepts.
    threshold_ : threshold rule
        The fitted rule that `predict` uses.
    n_iter_ : int
        The number of steps that the solver took.
    objective_ : float
        The value of the objective, with the true hinge. Only the batch solver sets it.
    duality_gap_ : float
        An upper bound on the share by which `objective_` is above its minimum.

    Examples
    --------
    >>> from limo import LIMO
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> LIMO(solver="batch").fit(X, Y).predict([[1, 0]]).tolist()
    [[1, 0, 0]]
    """

    lambda_label: NonNegative = 1.0
    lambda_instance: NonNegative = 1.0
    solver: str = "sgd"
    fit_intercept: Flag = True
    threshold: str = "global"
    random_state: Any = None
    _: KW_ONLY
    threshold_measure: str | None = None
    intercept_scaling: Positive | None = None
    epochs: Count = 10
    step_size: Positive = 0.01
    sampling: str = "rows"
    relative_lambdas: Flag = False
    pair_weights: str = "normalized"
    tol: Positive = 1e-3
    max_iter: Count = 5000
    smoothing: Positive | None = None
    warm_start: bool = False

    @property
    def takes_unknown_labels(self) -> bool:  # type: ignore[override]
        """Whether `fit` takes NaN in `y`, as only the batch solver does."""
        return self.solver == "batch"

    @classmethod
    def for_measure(cls, measure: str, **params: Any) -> Self:
        """LIMO with the margins and the kind of threshold that the theory names for a measure.

        It uses the batch solver, unless you give a parameter of the SGD. Its λ are relative to the
        spread of the rows, unless you give one of them.

        Parameters
        ----------
        measure : str
            The key of one of the paper's eleven measures.
        **params : dict
            Parameters of `LIMO`, which override the theory's advice.

        Returns
        -------
        LIMO
            An estimator that is not fitted yet.

        Examples
        --------
        >>> from limo import LIMO
        >>> model = LIMO.for_measure("macro_f1")
        >>> model.lambda_label, model.threshold
        (0.0, 'per_label')
        """
        record = find_measure(measure)
        if record.margin is None:
            raise ValueError(f"the theory names no margin for {record.title}; use LIMOCV")
        solver = params.get("solver", "sgd" if params.keys() & _SGD_PARAMETERS else "batch")
        gives_lambda = params.keys() & {"lambda_label", "lambda_instance"}
        advice: dict[str, Any] = {
            "solver": solver,
            "relative_lambdas": solver == "batch" and not gives_lambda,
            "lambda_label": 0.0 if record.margin == INSTANCE_WISE else 1.0,
            "lambda_instance": 0.0 if record.margin == LABEL_WISE else 1.0,
        }
        if record.thresholded:
            advice |= {"threshold": record.threshold_families[0], "threshold_measure": measure}
        return cls(**advice | params)

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_choice("solver", self.solver, ("sgd", "batch"))
        check_choice("sampling", self.sampling, SAMPLINGS)
        check_choice("pair_weights", self.pair_weights, PAIR_WEIGHTS)
        if self.lambda_label == self.lambda_instance == 0:
            raise ValueError("lambda_label and lambda_instance are both zero: nothing to learn")
        if self.step_size >= 1:
            raise ValueError(
                f"step_size={self.step_size!r} diverges: a step multiplies the weights by "
                "1 - step_size, so the step size must be below 1"
            )

    def _warn_of_unused_parameters(self) -> None:
        for name in _BATCH_PARAMETERS if self.solver == "sgd" else _SGD_PARAMETERS:
            if (value := getattr(self, name)) != getattr(LIMO, name):
                message = f"{name}={value!r} has no effect with solver={self.solver!r}"
                warnings.warn(message, stacklevel=3)

    def _bytes_to_fit(self, n_rows: int, n_features: int, n_labels: int) -> float:
        if self.solver == "batch":
            return batch_bytes(n_rows, n_features, n_labels)
        return n_labels * (9.0 * n_rows + 40.0 * n_features)

    def _run_sgd(self, X: Matrix, Y: Bools, constant: float) -> Floats:
        rng = np.random.default_rng(draw_seed(self.random_state))
        self.n_iter_ = count_steps(Y, self.epochs)
        warn_of_short_sgd(self.n_iter_, self.step_size, self.epochs)
        sampler = PairSampler(
            Y,
            self.sampling,
            label_wise=self.lambda_label > 0,
            instance_wise=self.lambda_instance > 0,
        )
        weights = averaged_sgd(
            X,
            rng.normal(scale=X.shape[1] ** -0.5, size=(Y.shape[1], X.shape[1])),
            sampler.blocks(rng, self.n_iter_),
            lambda_label=self.lambda_label,
            lambda_instance=self.lambda_instance,
            step_size=self.step_size,
            constant=constant,
        )
        # Past this size a score, which multiplies a weight by a feature like it, overflows.
        if not np.abs(weights).max() < 1e150:
            raise ValueError("the SGD diverged: lower the step size or λ, or scale the features")
        return weights.T

    def _constant(self, X: Matrix) -> float:
        if not self.fit_intercept:
            return 0.0
        if self.intercept_scaling is not None:
            return self.intercept_scaling
        if self.solver == "batch":
            return _spread(X) ** 0.5 if self.relative_lambdas else 1.0
        # The constant is in every step, so its weight learns far sooner than a rare feature's.
        with np.errstate(over="ignore"):
            mean_square = squared_norms(X).mean() / X.shape[1]
        return float(min(1, mean_square / _SMALL_MEAN_SQUARE)) or 1.0

    def _run_batch(self, rows: Rows, constant: float, scale: float) -> None:
        design, (_, Y, known, weights) = Design(rows.X, constant), rows
        lambdas = scale * self.lambda_label, scale * self.lambda_instance
        loss = PairwiseHinge(Y, *lambdas, self.pair_weights, known, weights)
        self._solve(design, loss, self._start(design, Y.shape[1], self.warm_start), self.smoothing)

    def fit(self, X: Matrix, y: Matrix, sample_weight: Matrix = None) -> Self:
        """Learn the weights, then the threshold from the training scores.

        Both use only the known cells. If none of these is negative, the unknown ones are.
        """
        rule = make_threshold(self.threshold, self.threshold_measure)
        rows = rows_that_count(*self._check_training(X, y), sample_weight, check_truth(y)[1])
        self._warn_of_unused_parameters()
        copies = repeated(rows)
        constant = self._constant(copies.X)
        if self.solver == "sgd":
            self._keep_weights(self._run_sgd(copies.X, copies.Y, constant), constant)
            for stale in ("objective_", "duality_gap_"):
                self.__dict__.pop(stale, None)
        else:
            scale = _RELATIVE_LAMBDA / _spread(copies.X) if self.relative_lambdas else 1
            self._run_batch(rows, constant, scale)
        self._fit_threshold(rule, copies)
        return self

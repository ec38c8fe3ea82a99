"""How an estimator can make its own tuning faster."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Protocol

from sklearn.base import clone

from limo._arrays import Matrix
from limo._scores import own_copy
from limo.models.varying import fit_any

#: The candidates of a search, each as the parameters to set.
Settings = Sequence[Mapping[str, Any]]


class Tunable(Protocol):
    """What tuning asks of an estimator beyond `fit`. Each of the two members is optional."""

    #: Whether candidates are compared on their `leave_one_out_scores()`, with no inner folds.
    validates_itself: bool

    def fits_along(self, X: Matrix, Y: Matrix, path: Settings) -> Iterator[Any]:
        """For each of `path`, what `clone(self).set_params(**params).fit(X, Y)` would give.

        The fits may share work, and each need only last until the next is asked for.
        """


def shares_work(estimator: Any) -> bool:
    """Whether `estimator` has `fits_along`, and no subclass has changed `fit` since."""
    kinds = type(estimator).__mro__
    latest = next(kind for kind in kinds if vars(kind).keys() & {"fit", "fits_along"})
    return "fits_along" in vars(latest)


def candidate(estimator: Any, params: Mapping[str, Any]) -> Any:
    """An unfitted copy of `estimator` with copies of `params`, which may be estimators too."""
    return clone(estimator).set_params(**clone(dict(params), safe=False))


def fits_along(estimator: Any, X: Matrix, Y: Matrix, path: Settings) -> Iterator[Any]:
    """`Tunable.fits_along`, for any estimator."""
    if shares_work(estimator):
        return estimator.fits_along(own_copy(X, estimator), own_copy(Y, estimator), path)
    return (fit_any(candidate(estimator, params), X, Y) for params in path)

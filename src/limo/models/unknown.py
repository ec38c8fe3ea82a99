"""Training labels in which NaN marks the unknown cells."""

import warnings

from limo._arrays import Bools, Matrix, check_truth


def known_cells(Y: Matrix) -> Bools | None:
    return check_truth(Y)[1]


def known_positives(Y: Matrix, known: Bools) -> Bools:
    return check_truth(Y)[0]


def labelled_rows(X: Matrix, Y: Bools, known: Bools | None) -> tuple[Matrix, Bools, Bools | None]:
    """All three without the rows that are wholly unknown. Without a known negative, none is."""
    if known is None:
        return X, Y, None
    if not (rows := known.any(axis=1)).all():
        X, Y, known = X[rows], Y[rows], known[rows]
    if (known & ~Y).any() or known.all():
        return X, Y, known
    warnings.warn(
        "No negative label is known, so the unknown ones count as negative.", stacklevel=3
    )
    return X, Y, None

"""How the solvers converge, and how the λ shape each measure, on one split's training rows."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.preprocessing import MaxAbsScaler, Normalizer

from limo._arrays import Bools, Matrix
from limo.datasets.copies import copy_groups
from limo.datasets.splits import stratified_kfold
from limo.measures.records import THRESHOLDED
from limo.models.limo import LIMO
from limo.models.validation import held_out_value, out_of_fold, validation_values
from limo.paper.solver.lambdas import MAP_SMOOTHING
from limo.preprocessing.pipeline import preprocess
from limo.solvers.batch import Solution, minimise_hinge
from limo.solvers.design import Design
from limo.solvers.pairwise import PairwiseHinge
from limo.store.data import SplitData
from limo.study.jobs.report_tasks import ComputeSection
from limo.thresholds.families import make_threshold
from limo.thresholds.policy import usual_family

_EPOCHS = (1, 2, 5, 10, 20, 50, 100, 200, 500)
_LAMBDAS = (0, 0.1, 0.3, 1, 3, 10, 30)
MAX_STEPS = 2000


def _convergence(X: Matrix, Y: Bools, kind: str, seed: int) -> pd.DataFrame:
    """Both solvers' weights at λ1 = λ2 = 1, judged by the objective with `kind` of weights."""
    design, loss = Design(X, 1.0), PairwiseHinge(Y, 1, 1, kind)
    zero, rows = np.zeros((design.n_weights, Y.shape[1])), []
    # Load the kernels before any clock starts.
    LIMO(epochs=1).fit(X, Y)
    minimise_hinge(design, loss, zero, tol=1, max_iter=1)
    for epochs in _EPOCHS:
        start = time.perf_counter()
        model = LIMO(epochs=epochs, random_state=seed).fit(X, Y)
        seconds, W = time.perf_counter() - start, np.vstack([model.coef_.T, model.intercept_])
        rows.append(("sgd", seconds, float(np.vdot(W, W)) + loss(design.scores(W), 1.0).hinge))

    def watch(solution: Solution) -> None:
        if solution.n_iter < 50 or solution.n_iter % 10 == 0 or solution.converged:
            rows.append(("batch", time.perf_counter() - start, solution.objective))

    start = time.perf_counter()
    solution = minimise_hinge(design, loss, zero, tol=1e-3, max_iter=MAX_STEPS, watch=watch)
    table = pd.DataFrame(rows, columns=["solver", "seconds", "objective"])
    table.insert(0, "objective_kind", kind)
    return table.assign(lower_bound=solution.lower_bound)


def _lambda_map(X: Matrix, Y: Bools, seed: int) -> Iterator[dict[str, Any]]:
    folds = stratified_kfold(Y, 3, seed, copy_groups(X, 3))
    model = LIMO(solver="batch", smoothing=MAP_SMOOTHING)
    for label in _LAMBDAS:
        path = [{"lambda_label": label, "lambda_instance": b} for b in _LAMBDAS if label or b]
        for params, output in zip(path, out_of_fold(model, path, X, Y, folds), strict=True):
            values = validation_values(Y, output.scores, folds)
            for measure in THRESHOLDED:
                rule = make_threshold(usual_family(measure), measure)
                values[measure] = held_out_value(measure, rule, X, Y, output.scores, folds)
            yield from (params | {"measure": key, "value": value} for key, value in values.items())


def compute(task: ComputeSection) -> dict[str, pd.DataFrame]:
    (dataset,) = task.data
    training = SplitData(task.data[dataset], task.splits[dataset]).training(0).labelled()
    X, _ = preprocess([MaxAbsScaler(), Normalizer()], training.X, None, training.X[:1])
    Y = training.Y
    traces = [_convergence(X, Y, kind, task.seed) for kind in ("normalized", "sum")]
    tables = {
        "convergence": pd.concat(traces),
        "lambda_map": pd.DataFrame(_lambda_map(X, Y, task.seed)),
    }
    for table in tables.values():
        table.insert(0, "dataset", dataset)
    return tables

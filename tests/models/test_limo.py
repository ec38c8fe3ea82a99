import numpy as np
import pytest
from problems import linear_problem
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid

from limo import LIMO, LIMOCV, measures
from limo._seeding import draw_seed
from limo.datasets.splits import stratified_kfold
from limo.models.validation import out_of_fold
from limo.thresholds import GlobalThreshold
from limo.training.builtin import METHODS


def test_a_seed_fixes_the_weights_and_only_the_label_term_trains_the_intercept():
    X, Y = linear_problem()
    first, again, other = (LIMO(random_state=seed).fit(X, Y) for seed in (0, 0, 1))
    assert (first.coef_ == again.coef_).all() and (first.coef_ != other.coef_).any()
    assert first.decision_function(X) == pytest.approx(X @ first.coef_.T + first.intercept_)
    assert first.intercept_.all()
    assert not LIMO(0, 1).fit(X, Y).intercept_.any()
    assert not LIMO(fit_intercept=False).fit(X, Y).intercept_.any()


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"lambda_label": 0, "lambda_instance": 0}, "both zero"),
        ({"lambda_label": -1}, "lambda_label must be"),
        ({"lambda_instance": np.nan}, "lambda_instance must be"),
        ({"step_size": 5}, "diverges"),
        ({"lambda_label": 1e300}, "diverged"),
        ({"solver": "bach"}, "did you mean 'batch'"),
        ({"threshold": "per-label"}, "did you mean 'per_label'"),
        ({"epochs": 0}, "epochs must be"),
    ],
)
def test_bad_parameters_are_named(params, cause):
    with pytest.raises(ValueError, match=cause):
        LIMO(**params).fit(*linear_problem())


@pytest.mark.parametrize(
    ("measure", "lambdas", "family"),
    [
        ("macro_f1", (0, 1), "PerLabelThreshold"),
        ("instance_f1", (1, 0), "PerInstanceThreshold"),
        ("hamming_loss", (1, 1), "PerInstanceThreshold"),
    ],
)
def test_for_measure_follows_the_theory(measure, lambdas, family):
    model = LIMO.for_measure(measure, epochs=1).fit(*linear_problem())
    assert (model.lambda_label, model.lambda_instance) == lambdas
    assert (type(model.threshold_).__name__, model.threshold_.measure) == (family, measure)


def test_cv_chooses_and_cuts_on_out_of_fold_scores():
    X, Y = linear_problem(noise=1.5)
    settings = {"smoothing": 1.0, "tol": 1e-10}
    grid = {"lambda_labels": (0, 0.01, 1), "lambda_instances": (0, 1)}
    model = LIMOCV("micro_f1", random_state=0, **grid, **settings).fit(X, Y)
    found = {}
    for lambdas in [(0, 1), (0.01, 0), (0.01, 1), (1, 0), (1, 1)]:
        plain, F = LIMO(*lambdas, "batch", **settings), np.empty(Y.shape)
        for held in stratified_kfold(Y, 3, draw_seed(0)):
            F[held] = clone(plain).fit(X[~held], Y[~held]).decision_function(X[held])
        rule = GlobalThreshold().fit(Y, F)
        found[lambdas] = (measures.micro_f1(Y, rule.predict(F)), rule.cut_, plain.fit(X, Y).coef_)
    value, cut, coef = found[model.lambda_label_, model.lambda_instance_]
    assert model.best_score_ == value == max(value for value, *_ in found.values())
    assert model.threshold_.cut_ == pytest.approx(cut, abs=1e-3)
    assert model.coef_ == pytest.approx(coef)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("measure", ["macro_f1", "macro_auc", "hamming_loss", "coverage"])
def test_cv_copes_with_labels_that_have_one_or_two_positives(measure):
    X, Y = linear_problem()
    Y[:, :3] = 0
    Y[0, 0] = Y[1, 1] = Y[2, 1] = 1
    model = LIMOCV(measure, lambda_labels=(1, 3), lambda_instances=(1,), random_state=0).fit(X, Y)
    assert np.isfinite(model.cv_results_["value"]).all()
    assert model.predict(X)[:, :3].mean() < 0.25


def test_for_measure_gives_the_same_scores_in_any_units():
    X, Y = linear_problem(noise=1)
    small, large = (
        LIMO.for_measure("micro_auc", tol=1e-5).fit(X * unit, Y).decision_function(X * unit)
        for unit in (0.01, 100)
    )
    np.testing.assert_allclose(small, large, atol=0.02)
    assert not LIMO.for_measure("micro_auc", lambda_label=3).relative_lambdas


@pytest.mark.parametrize(
    ("solver", "name", "value"),
    [
        ("sgd", "relative_lambdas", True),
        ("sgd", "pair_weights", "sum"),
        ("sgd", "tol", 0.1),
        ("sgd", "max_iter", 9),
        ("sgd", "smoothing", 1),
        ("sgd", "warm_start", True),
        ("batch", "epochs", 3),
        ("batch", "step_size", 0.1),
        ("batch", "sampling", "pairs"),
    ],
)
def test_a_parameter_of_the_other_solver_is_named(solver, name, value):
    with pytest.warns(UserWarning, match=f"{name}={value!r} has no effect with solver='{solver}'"):
        LIMO(solver=solver, **{name: value}).fit(*linear_problem())


def test_limos_own_settings_are_all_in_use(recwarn):
    X, Y = linear_problem()
    for params in ({}, {"epochs": 3}, {"solver": "sgd"}, {"smoothing": 1}):
        LIMO.for_measure("micro_f1", **params).fit(X, Y)
    for entry in (method.entry for method in METHODS.values()):
        if entry["estimator"] == "limo.LIMO":
            path = list(ParameterGrid(entry.get("grid", {})))
            out_of_fold(LIMO(**entry["params"]), path, X, Y, stratified_kfold(Y, 2, 0))
    assert not [warning for warning in recwarn if "no effect" in str(warning.message)]

"""What every estimator must do."""

import re
import traceback

import numpy as np
import pandas as pd
import pytest
from problems import linear_problem
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone
from sklearn.ensemble import StackingClassifier
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from sklearn.utils.validation import has_fit_parameter

from limo import (
    CAMEL,
    GFM,
    LIFT,
    LIMO,
    LIMOCV,
    LLSF,
    MLP,
    AutoStack,
    BinaryRelevance,
    Boosting,
    ChainEnsemble,
    ClassifierChain,
    KernelRidgeClassifier,
    LabelPowerset,
    LabelPrior,
    LogisticRelevance,
    MeanEnsemble,
    MLkNN,
    RAkEL,
    RandomForest,
    RankSVM,
    measures,
)

LEARNERS = [
    LIMO(random_state=0),
    LIMO(solver="batch", threshold="per_instance"),
    LIMOCV("macro_f1", lambda_labels=(1,), lambda_instances=(0, 1), random_state=0),
    BinaryRelevance(),
    MLkNN(),
    RankSVM(),
    GFM(),
    LogisticRelevance(),
    KernelRidgeClassifier(),
    ClassifierChain(),
    ChainEnsemble(n_chains=2, random_state=0),
    LabelPowerset(),
    RAkEL(random_state=0),
    LIFT(random_state=0),
    LLSF(),
    CAMEL(),
    AutoStack("micro_f1", 0, without=["trees"], cv=2),
    MeanEnsemble(random_state=0),
    RandomForest(10, random_state=0),
    Boosting(10, learning_rate=0.5, random_state=0),
    MLP(16, learning_rate=0.03, max_epochs=5, random_state=0),
]
ESTIMATORS = [*LEARNERS, LabelPrior()]
each_learner = pytest.mark.parametrize("estimator", LEARNERS, ids=lambda e: type(e).__name__)
each_estimator = pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda e: type(e).__name__)

# Why a check must fail: its first error, or the line of the check that raises it.
OTHER_CLASSES = r"ValueError: Y has 2 at row \d+, column 0; labels must be in"
VECTOR = r"ValueError: Y must be a 2-D matrix \(rows × labels\), not shape \(\d+,\)"
EXPECTED_FAILURES = {
    "check_estimators_dtypes": OTHER_CLASSES,
    "check_classifier_data_not_an_array": OTHER_CLASSES,
    "check_fit2d_1feature": OTHER_CLASSES,
    "check_classifiers_classes": "ValueError: Y must hold real numbers, not values of type <U",
    "check_classifiers_one_label": VECTOR,
    "check_classifiers_regression_target": VECTOR,
    "check_classifier_not_supporting_multiclass": VECTOR,
    "check_classifiers_train": r"assert y_pred.shape == \(n_samples,\)",
    # It expects one list of classes, and ours are by label.
    "check_classifier_multioutput": r"shapes \(42, 3, 2\), \(42, 3\) mismatch",
}
COLUMN_FOR_EACH_CLASS = "assert probs.shape == expected_probs_shape"
FAILURES_WITH_PROBABILITIES = {
    "check_estimator_sparse_array": COLUMN_FOR_EACH_CLASS,
    "check_estimator_sparse_matrix": COLUMN_FOR_EACH_CLASS,
    "check_decision_proba_consistency": VECTOR,
}
FAILURES_WITH_WEIGHTS = {
    "check_sample_weights_not_an_array": OTHER_CLASSES,
    "check_sample_weights_not_overwritten": OTHER_CLASSES,
    "check_sample_weights_pandas_series": OTHER_CLASSES,
    "check_sample_weights_shape": OTHER_CLASSES,
    "check_classifiers_one_label_sample_weights": VECTOR,
}


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    monkeypatch.setattr("limo.models.grids.LOGISTIC", {"C": [2]})
    monkeypatch.setattr("limo.models.grids.KERNEL_RIDGE", {"alpha": [1]})
    monkeypatch.setattr("limo.models.grids.FOREST", {"n_estimators": [10]})


def expected_failures(estimator):
    failures = dict(EXPECTED_FAILURES)
    if hasattr(estimator, "predict_proba"):
        failures |= FAILURES_WITH_PROBABILITIES
    if has_fit_parameter(estimator, "sample_weight"):
        failures |= FAILURES_WITH_WEIGHTS
    if isinstance(estimator, RandomForest | GFM):
        # Unanimous trees or neighbours give probabilities of 0 and 1.
        name = "check_classifiers_multilabel_output_format_predict_proba"
        failures[name] = "Arrays are not strictly ordered"
    return failures


def first_error(error):
    """The error that began a chain of them, with the line that raised it."""
    while error.__context__:
        error = error.__context__
    return "".join(traceback.format_exception(error, limit=-1))


@parametrize_with_checks(ESTIMATORS)
def test_scikit_learn_checks(estimator, check):
    name = check.func.__name__
    if isinstance(estimator, AutoStack) and name.endswith("subset_invariance"):
        pytest.skip("it asks for 1e-7, and the kernels are in single precision: see the next test")
    if isinstance(estimator, LIMO | BinaryRelevance | LogisticRelevance) and "equivalence" in name:
        pytest.skip("it asks for 1e-7, and these solvers stop sooner: see test_weights.py")
    cause = expected_failures(estimator).get(name)
    if cause is None:
        check(estimator)
        return
    # Not an xfail, for which pytest formats a traceback: those took most of this file's time.
    with pytest.raises((AssertionError, ValueError)) as caught:
        check(estimator)
    assert re.search(cause, first_error(caught.value))


def test_auto_stack_scores_a_row_alone_as_it_does_among_others():
    X, Y = linear_problem(40)
    model = AutoStack(random_state=0, cv=2).fit(X, Y)
    alone = np.vstack([model.decision_function(row[None]) for row in X[:8]])
    assert alone == pytest.approx(model.decision_function(X)[:8], abs=1e-4)


@each_learner
def test_learns_and_gives_the_same_for_sparse_input_and_signed_labels(estimator):
    X, Y = linear_problem(300)
    if isinstance(estimator, LLSF):
        X = np.column_stack([X, np.ones(len(X))])
    dense = clone(estimator).fit(X[:200], Y[:200])
    scores, predictions = dense.decision_function(X[200:]), dense.predict(X[200:])
    assert measures.macro_auc(Y[200:], scores) > 0.8
    assert measures.micro_f1(Y[200:], predictions) > 0.5
    other = clone(estimator).fit(sparse.csc_matrix(X[:200]), 2 * Y[:200] - 1)
    assert other.decision_function(sparse.coo_array(X[200:])) == pytest.approx(scores, abs=0.02)
    assert np.mean(other.predict(X[200:]) != predictions) < 0.01


@each_estimator
def test_takes_lists_frames_other_dtypes_and_one_feature(estimator):
    """What the checks that are expected to fail would have shown."""
    X, Y = linear_problem(30)
    X = (X * 4).round()
    expected = clone(estimator).fit(X, Y).predict(X)
    for convert in (np.ndarray.tolist, pd.DataFrame, np.float32, np.int32, np.asfortranarray):
        model = clone(estimator).fit(convert(X), convert(Y))
        assert (model.predict(convert(X)) == expected).all()
    assert clone(estimator).fit(X[:, :1], Y).predict(X[:, :1]).shape == Y.shape


@pytest.mark.parametrize("estimator", [*ESTIMATORS, AutoStack(random_state=0, cv=2)], ids=repr)
@pytest.mark.parametrize("n_features", [8, 120])
def test_scikit_learns_global_settings_change_nothing(estimator, n_features):
    X, Y = linear_problem(30, n_features)
    X = np.maximum(X, 0) if n_features > 100 else X
    model = clone(estimator).fit(X, Y)
    expected = model.decision_function(X)
    with config_context(transform_output="pandas", enable_metadata_routing=True):
        np.testing.assert_array_equal(model.decision_function(X), expected)
        np.testing.assert_array_equal(model.fit(X, Y).decision_function(X), expected)


@each_estimator
def test_every_sparse_format_gives_the_same_scores(estimator):
    X, Y = linear_problem(30)
    wide = sparse.csr_array(X)
    wide.indices, wide.indptr = wide.indices.astype(np.int64), wide.indptr.astype(np.int64)
    expected = clone(estimator).fit(wide, Y).decision_function(wide)
    for convert in (sparse.csr_matrix, sparse.lil_array, sparse.dok_matrix):
        model = clone(estimator).fit(convert(X), Y)
        assert model.decision_function(convert(X)) == pytest.approx(expected)


@each_estimator
def test_never_makes_sparse_input_dense(estimator, monkeypatch):
    X = sparse.random_array((60, 400), density=0.02, format="csr", rng=0)
    original = sparse.csr_array.toarray

    def guarded(matrix, *args, **kwargs):
        # k-means takes a few rows as its first centres.
        assert 400 not in matrix.shape or matrix.shape[0] < 5
        return original(matrix, *args, **kwargs)

    monkeypatch.setattr(sparse.csr_array, "toarray", guarded)
    assert clone(estimator).fit(X, linear_problem(60)[1]).predict(X).shape == (60, 5)


@each_estimator
@pytest.mark.parametrize("oddity", ["rows", "labels", "no positive", "no negative", "one label"])
def test_constant_rows_and_labels_are_ordinary(estimator, oddity):
    X, Y = linear_problem(40)
    X[5] = 0
    if oddity == "rows":
        Y[0], Y[1] = 0, 1
    elif oddity == "labels":
        Y[:, 0], Y[:, 1] = 0, 1
    elif oddity == "one label":
        Y = Y[:, :1]
    else:
        Y[:] = oddity == "no negative"
    model = clone(estimator).fit(X, Y)
    assert np.isfinite(model.decision_function(X)).all()
    assert model.predict(X).shape == Y.shape
    # LLSF has no intercept.
    if oddity.startswith("no ") and not isinstance(estimator, LLSF):
        assert np.mean(model.predict(X) == Y) > 0.3


@each_learner
def test_works_in_a_pipeline_and_a_grid_search(estimator):
    X, Y = linear_problem(60)
    pipeline = make_pipeline(MaxAbsScaler(), estimator)
    grid = {"maxabsscaler": [MaxAbsScaler(), "passthrough"]}
    for scoring in (measures.scorer("average_precision"), "roc_auc", None):
        search = GridSearchCV(pipeline, grid, cv=2, scoring=scoring, error_score="raise").fit(X, Y)
        assert search.best_score_ > (0.55 if scoring else 0)


@each_estimator
def test_gives_out_of_fold_scores_and_can_be_stacked(estimator):
    X, Y = linear_problem(40)
    second_half = clone(estimator).fit(X[:20], Y[:20])
    for method in ("decision_function", "predict_proba"):
        if hasattr(estimator, method):
            scores = cross_val_predict(estimator, X, Y, cv=2, method=method)
            assert scores[20:] == pytest.approx(getattr(second_half, method)(X[20:]))
    stack = StackingClassifier([("first", estimator)], MLkNN(), cv=2).fit(X, Y)
    assert stack.transform(X).shape == stack.predict(X).shape == Y.shape


@each_estimator
def test_keeps_the_label_names_of_its_last_fit(estimator):
    X, Y = linear_problem(30)
    model = clone(estimator).fit(X, y=pd.DataFrame(Y, columns=list("edcba")))
    assert list(model.label_names_) == list("edcba")
    predictions = model.predict(X)
    assert isinstance(predictions, np.ndarray)
    assert (model.fit(X, Y).predict(X) == predictions).all()
    assert not hasattr(model, "label_names_")


@each_estimator
def test_bad_input_names_its_cause(estimator):
    X, Y = linear_problem(20)
    for features, labels, cause in [
        (np.where(X > 1, np.nan, X), Y, "NaN"),
        (sparse.csr_array(np.where(X > 1, np.inf, X)), Y, "infinity"),
        (X, Y[1:], "X has 20 rows but Y has 19"),
        (X, Y * 2, "labels must be in"),
        (X[:0], Y[:0], "no rows"),
    ]:
        with pytest.raises(ValueError, match=cause):
            clone(estimator).fit(features, labels)


@each_estimator
def test_takes_unknown_labels_only_if_it_says_so(estimator):
    X, Y = linear_problem(20)
    Y = Y.astype(float)
    Y[3, 1] = np.nan
    takes = isinstance(estimator, LogisticRelevance) or getattr(estimator, "solver", "") == "batch"
    assert estimator.takes_unknown_labels is takes
    if takes:
        assert np.isfinite(clone(estimator).fit(X, Y).decision_function(X)).all()
        return
    with pytest.raises(ValueError, match=r"NaN at row 3, column 1, but .* takes no unknown labels"):
        clone(estimator).fit(X, Y)


@each_estimator
def test_a_problem_too_large_for_memory_is_refused_with_the_estimate(estimator):
    X, Y = sparse.csr_array((10**6, 10**6)), sparse.csr_array((10**6, 10**7))
    with pytest.raises(ValueError, match=r"needs about [\d,.]+ GB"):
        clone(estimator).fit(X, Y)

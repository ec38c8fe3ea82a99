from pathlib import Path

import numpy as np
import pytest
from problems import linear_problem
from scipy import sparse
from sklearn.preprocessing import MaxAbsScaler

from limo import LIMO, KernelRidgeClassifier, MLkNN, measures
from limo.datasets.splits import kfold
from limo.models.validation import out_of_fold
from limo.preprocessing.pipeline import preprocess
from limo.study.config import parse_config
from limo.thresholds import GlobalThreshold, PerInstanceThreshold, PerLabelThreshold
from limo.thresholds.policy import make_rule
from limo.training.entry import training_of
from limo.training.fitting import Split
from limo.training.thresholding import RowCutRegressor, Thresholder
from limo.training.training import train

LOGISTIC = {"estimator": "sklearn.linear_model.LogisticRegression", "params": {"C": "1e1"}}


def fit(entry, X, Y, X_test, **keys):
    config = parse_config({"methods": [{"name": "mine"} | entry], **keys})
    method = training_of(config.methods[0], config.measure_recipes)
    return train(method, Path(), Split(X, Y == 1, X_test, 1, 2))


@pytest.mark.parametrize(
    "entry",
    [
        {"estimator": "sklearn.ensemble.RandomForestClassifier", "params": {"n_estimators": 20}},
        {"estimator": "sklearn.multioutput.ClassifierChain", "params": {"estimator": LOGISTIC}},
        {"estimator": "limo.BinaryRelevance", "params": {"estimator": LOGISTIC}},
        {"estimator": "limo.BinaryRelevance", "grid": {"estimator": [LOGISTIC, None]}},
        {
            "estimator": "limo.LIMO.for_measure",
            "params": {"measure": "macro_f1"},
        },
        {"base": "ml-knn", "preprocessing": ["standardize", "unit_rows"], "out_of_fold": True},
    ],
)
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_own_methods_learn_and_repeat_exactly(entry, container):
    X, Y = linear_problem(200)
    first, again = (fit(entry, container(X[:150]), Y[:150], container(X[150:])) for _ in range(2))
    assert measures.macro_auc(Y[150:], first.models[0].test_scores) > 0.75
    assert (first.models[0].test_scores == again.models[0].test_scores).all()


@pytest.mark.parametrize("inner", [False, True])
def test_a_chain_that_refuses_a_constant_label_is_fitted_on_the_others(inner):
    X, Y = linear_problem()
    Y[:, 1] = 0
    entry = {"estimator": "sklearn.multioutput.ClassifierChain", "params": {"estimator": LOGISTIC}}
    with pytest.warns(UserWarning, match="ClassifierChain refuses labels that are constant"):
        stored = fit(entry | {"out_of_fold": inner}, X, Y, X).models[0]
    assert (stored.test_scores[:, 1] == stored.test_scores.min()).all()
    assert measures.macro_auc(Y, stored.test_scores) > 0.9


def test_tuning_runs_a_subclasss_own_fit():
    class Reversed(LIMO):
        def fit(self, X, Y):
            return super().fit(X, 1 - Y)

    X, Y = linear_problem()
    (output,) = out_of_fold(Reversed(), [{}], X, Y == 1, kfold(len(Y), 2, 0))
    assert measures.macro_auc(Y, output.scores) < 0.3


def test_a_neighbour_method_stores_leave_one_out_scores():
    X, Y = linear_problem()
    stored = fit({"base": "ml-knn", "preprocessing": []}, X, Y, X).models[0]
    assert (stored.train_scores == MLkNN().fit(X, Y).leave_one_out_scores()).all()
    assert (stored.train_scores != stored.test_scores).any()
    steps = [["knn", {"estimator": "limo.MLkNN"}]]
    piped = {"estimator": "sklearn.pipeline.Pipeline", "params": {"steps": steps}}
    in_pipeline = fit(piped | {"preprocessing": []}, X, Y, X).models[0]
    assert (in_pipeline.train_scores == stored.train_scores).all()


def test_with_copies_only_the_chosen_candidate_is_fitted_on_all_rows(monkeypatch):
    X, Y = linear_problem(100)
    groups, sizes, plain_fit = np.r_[:100, :20], [], KernelRidgeClassifier.fit
    entry = {
        "name": "mine",
        "base": "kernel-ridge",
        "preprocessing": [],
        "grid": {"alpha": [1, 1e4]},
    }
    config = parse_config({"methods": [entry], "measures": ["ranking_loss"]})
    monkeypatch.setattr(
        KernelRidgeClassifier,
        "fit",
        lambda self, X, y: sizes.append(len(X)) or plain_fit(self, X, y),
    )
    split = Split(X[groups], Y[groups] == 1, X, 1, 2, groups)
    (stored,) = train(training_of(config.methods[0], config.measure_recipes), Path(), split).models
    assert sizes == [100, 100, 120]
    distinct, whole = (KernelRidgeClassifier().fit(X[at], Y[at]) for at in (groups[:100], groups))
    assert stored.train_scores == pytest.approx(distinct.leave_one_out_scores()[groups])
    assert stored.test_scores == pytest.approx(whole.decision_function(X))


def test_changing_the_test_rows_changes_no_choice_and_no_threshold():
    X, Y = linear_problem(noise=1.5)
    X[3, 2] = np.nan
    entry = {
        "estimator": "limo.LIMO",
        "params": {"solver": "batch", "smoothing": 1},
        "grid": {"lambda_label": [0.01, 10], "lambda_instance": [0, 10]},
        "preprocessing_grid": [["max_abs"], ["standardize", "unit_rows", "nystroem"]],
        "threshold": "authors",
    }
    probe = linear_problem(10, seed=5)[0]
    tests = [np.vstack([probe, scale * linear_problem(20, seed=scale)[0]]) for scale in (1, 1000)]
    first, second = (fit(entry, X, Y, X_test) for X_test in tests)
    assert first.choices == second.choices and first.validation == second.validation
    assert len(first.validation) == 8 and len(first.models) > 1
    rules = [make_rule("authors", measure) for measure in ("hamming_loss", "macro_f1", "micro_f1")]
    for pair in zip(first.models, second.models, strict=True):
        assert (pair[0].train_scores == pair[1].train_scores).all()
        one, other = (
            Thresholder(o, Y == 1, RowCutRegressor(X, t)) for o, t in zip(pair, tests, strict=True)
        )
        for rule in rules:
            assert (one.predict(rule)[:10] == other.predict(rule)[:10]).all()
    for measure, choice in first.choices.items():
        best = max if measures.MEASURES[measure].higher_is_better else min
        values = [candidate["values"][measure] for candidate in first.validation]
        assert choice["validation_value"] == best(values)


def test_a_studys_rules_are_the_librarys():
    X, Y = linear_problem()
    outputs = fit({"base": "limo"}, X[:80], Y[:80], X[80:]).models[0]
    scaled = MaxAbsScaler().fit(X[:80]).transform(X)
    expected = {
        "hamming_loss": PerInstanceThreshold(),
        "macro_f1": PerLabelThreshold(),
        "instance_f1": GlobalThreshold("micro_f1"),
    }
    rules = [make_rule("authors", measure) for measure in expected]
    thresholder = Thresholder(outputs, Y[:80] == 1, RowCutRegressor(X[:80], X[80:]))
    for rule, threshold in zip(rules, expected.values(), strict=True):
        threshold.fit(Y[:80], outputs.train_scores, scaled[:80])
        assert (
            thresholder.predict(rule) == threshold.predict(outputs.test_scores, scaled[80:])
        ).all()


def test_missing_features_take_the_training_mean():
    train_rows, test_rows = np.array([[1, np.nan], [3, np.nan]]), np.array([[np.nan, 7], [100, 1]])
    assert preprocess([], train_rows, None, test_rows)[1].tolist() == [[2, 7], [100, 1]]


FOREST = {"estimator": "sklearn.ensemble.RandomForestClassifier", "params": {"n_estimators": 10}}


def test_a_model_that_memorises_gets_held_out_scores():
    X, Y = linear_problem(noise=3)
    held_out, memorised = fit(FOREST, X, Y, X), fit(FOREST | {"out_of_fold": False}, X, Y, X)
    assert (held_out.threshold_scores, memorised.threshold_scores) == ("held out", "training")
    assert measures.micro_auc(Y, held_out.models[0].train_scores) < 0.85
    assert measures.micro_auc(Y, memorised.models[0].train_scores) > 0.99
    assert (held_out.models[0].test_scores == memorised.models[0].test_scores).all()


def test_tuning_follows_the_studys_measures_and_notes_every_candidate():
    X, Y = linear_problem()
    keys = ["psp_at_2", "jaccard"]
    entry = {"base": "br", "grid": {"C": ["1e-4", 1]}, "threshold": "auto"}
    trained = fit(entry, X, Y, X, measures=keys)
    assert list(trained.choices) == keys
    assert [found["parameters"] for found in trained.validation] == [{"C": 1e-4}, {"C": 1}]
    assert trained.choices["jaccard"]["candidate"] == "max_abs; C=1"


@pytest.mark.parametrize("kind", ["micro", "macro"])
def test_precision_and_recall_take_the_candidate_of_their_f1(kind):
    X, Y = linear_problem()
    entry = {"base": "ml-knn", "grid": {"k": [1, 3, 10, 40, 80]}, "threshold": "auto"}
    keys = [f"{kind}_precision", f"{kind}_recall"]
    trained = fit(entry, X, Y, X, measures=keys)
    (for_f1,) = fit(entry, X, Y, X, measures=[f"{kind}_f1"]).choices.values()
    assert {choice["candidate"] for choice in trained.choices.values()} == {for_f1["candidate"]}
    alone = {max(trained.validation, key=lambda c: c["values"][key])["candidate"] for key in keys}
    assert alone != {for_f1["candidate"]}


def test_the_dense_step_serves_an_estimator_that_refuses_sparse_input():
    X, Y = linear_problem()
    bayes = {"estimator": {"estimator": "sklearn.naive_bayes.GaussianNB"}}
    entry = {"estimator": "limo.BinaryRelevance", "params": bayes, "preprocessing": ["dense"]}
    stored = fit(entry, sparse.csr_array(X), Y, sparse.csr_array(X)).models[0]
    assert measures.macro_auc(Y, stored.test_scores) > 0.8


@pytest.mark.filterwarnings("ignore:Label not")
def test_a_label_never_seen_ranks_last_under_any_wrapper():
    X, Y = linear_problem()
    Y[:, 1], svm = 0, {"estimator": {"estimator": "sklearn.svm.LinearSVC"}}
    ours, theirs = (
        fit({"estimator": name, "params": svm, "out_of_fold": False}, X, Y, X).models[0]
        for name in ("limo.BinaryRelevance", "sklearn.multiclass.OneVsRestClassifier")
    )
    assert theirs.test_scores == pytest.approx(ours.test_scores, abs=1e-3)
    assert (theirs.test_scores[:, 1] == theirs.test_scores.min()).all()


@pytest.mark.parametrize(
    "entry",
    [
        {"estimator": "skmultilearn.adapt.MLkNN"},
        {
            "estimator": "skmultilearn.problem_transform.LabelPowerset",
            "params": {"classifier": LOGISTIC},
        },
    ],
)
def test_scikit_multilearns_estimators_take_sparse_data(entry):
    X, Y = linear_problem()
    trained = fit(entry, sparse.csr_array(X), Y, sparse.csr_array(X))
    assert trained.threshold_scores == "held out"
    assert measures.macro_auc(Y, trained.models[0].test_scores) > 0.8

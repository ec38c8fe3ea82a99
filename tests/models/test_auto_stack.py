import numpy as np
import pytest
from problems import linear_problem
from scipy import sparse
from scipy.special import expit
from sklearn.base import BaseEstimator
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from limo import AutoStack, LogisticRelevance, measures
from limo.datasets.splits import kfold
from limo.models import auto_stack
from limo.models.stack import members
from limo.models.stack.combiner import CombinerProblem
from limo.models.stack.trees import TreeMembers
from limo.thresholds import GlobalThreshold

QUICK = {"random_state": 0, "without": ["trees"]}
GROUPS = [
    members.LogisticMembers,
    members.LimoMembers,
    members.KernelMembers,
    members.NeighbourMembers,
    lambda: TreeMembers(20),
    lambda: members.OwnMember("own", LogisticRelevance()),
]


def curved_problem(n_rows):
    """Two labels that a line separates, and two that none does."""
    X = np.random.default_rng(0).normal(size=(n_rows, 4))
    columns = (X[:, 0] > 0.5, X[:, 1] + X[:, 2] > 1, X[:, 0] * X[:, 1] > 0.3, abs(X[:, 3]) > 1)
    return X, np.column_stack(columns).astype(int)


def test_it_beats_a_linear_model_needs_no_scaling_and_is_calibrated():
    X, Y = curved_problem(1300)
    scaled = X * [1, 1e6, 1e-3, 1] + 50
    model = AutoStack(random_state=0).fit(scaled[:300], Y[:300])
    probabilities = model.predict_proba(scaled[300:])
    linear = LogisticRelevance().fit(X[:300], Y[:300]).decision_function(X[300:])
    assert measures.macro_auc(Y[300:], probabilities) > measures.macro_auc(Y[300:], linear) + 0.15
    for low, high in ((0, 0.1), (0.1, 0.9), (0.9, 1)):
        chosen = (probabilities >= low) & (probabilities <= high)
        assert Y[300:][chosen].mean() == pytest.approx(probabilities[chosen].mean(), abs=0.06)
    assert {"extra trees", "logistic C=2"} <= set(model.weights_)


def test_auto_takes_the_combiner_with_the_best_held_out_value():
    model = AutoStack(combiner="auto", **QUICK).fit(*curved_problem(80))
    assert len(model.validation_values_) == 3
    assert model.validation_values_[model.combiner_] == max(model.validation_values_.values())


@pytest.mark.parametrize("make", GROUPS)
def test_a_members_held_out_score_does_not_depend_on_that_rows_labels(make):
    X, Y = linear_problem(40)
    X, Y, folds = normalize(X), Y == 1, kfold(40, 3, 0)
    changed = Y.copy()
    changed[7] = ~Y[7]
    for first, second in zip(
        make().fit(X, Y, folds, 0), make().fit(X, changed, folds, 0), strict=True
    ):
        assert first[7] == pytest.approx(second[7], abs=1e-4)
        assert np.abs(first - second).max() > 0.01


class Memoriser(BaseEstimator):
    """Perfect on its training rows, and useless on any other."""

    def fit(self, X, Y):
        self.seen_ = {row.tobytes(): labels for row, labels in zip(X, Y, strict=True)}
        return self

    def decision_function(self, X):
        return np.array([self.seen_.get(row.tobytes(), np.zeros(4)) for row in X], dtype=float)


class Forgetter(Memoriser):
    """What a `Memoriser` is on rows that it has not seen."""

    def fit(self, X, Y):
        return super().fit(X[:0], Y[:0])


def test_the_combiner_and_the_threshold_never_see_a_memorised_score():
    X, Y = curved_problem(200)
    blank = AutoStack("micro_f1", members={"forgetter": Forgetter()}, **QUICK).fit(X, Y)
    model = AutoStack("micro_f1", members={"memoriser": Memoriser()}, **QUICK).fit(X, Y)
    assert model.weights_["memoriser"] == pytest.approx(0, abs=1e-6)
    assert model.threshold_.cut_ == blank.threshold_.cut_
    held_out = model.leave_one_out_scores()
    assert model.threshold_.cut_ == GlobalThreshold("micro_f1").fit(Y, held_out).cut_
    assert measures.micro_auc(Y, held_out) < 0.995


def test_no_test_row_changes_another_rows_score():
    X, Y = curved_problem(130)
    model = AutoStack(**QUICK).fit(X[:100], Y[:100])
    expected = model.decision_function(X[100:110])
    for others in (X[110:], 1000 * X[110:][::-1]):
        scores = model.decision_function(np.vstack([X[100:110], others]))
        assert scores[:10] == pytest.approx(expected, abs=1e-4)


def noisy_posts(n_rows, seed):
    """Short texts whose words only hint at their tags, as TF-IDF."""
    rng = np.random.default_rng(seed)
    Y = rng.random((n_rows, 6)) < [0.4, 0.3, 0.2, 0.1, 0.1, 0.05]
    chances = 1 + Y @ (8 * (rng.random((6, 300)) < 0.05))
    texts = [" ".join(f"w{w}" for w in rng.choice(300, 8, p=p / p.sum())) for p in chances]
    return TfidfVectorizer(ngram_range=(1, 2)).fit_transform(texts), Y.astype(int)


@pytest.mark.parametrize(
    ("seed", "params"),
    [(0, {"without": []}), (1, {"combiner": "margins"}), (2, {"limo_members": True})],
)
def test_a_higher_score_from_a_member_never_lowers_the_result(seed, params):
    X, Y = noisy_posts(400, seed)
    model = AutoStack("micro_f1", **QUICK | params).fit(X[:250], Y[:250])
    seen, new = (measures.micro_f1(Y[rows], model.predict(X[rows])) for rows in np.s_[:250, 250:])
    assert seen > new

    describe, combiner = model._cell_features, model._combiners[model.combiner_]
    rng = np.random.default_rng(seed)
    n_members = sum(len(group.names) for group in model._members)
    scores = rng.uniform(-0.2, 1.2, (n_members, 50, 6))
    for member, label in np.ndindex(n_members, 6):
        raised = scores.copy()
        raised[member, :, label] += rng.exponential(size=50)
        gains = combiner.scores(describe(raised)) - combiner.scores(describe(scores))
        assert gains[:, label].min() > -1e-5


def random_cells(n_rows, weights):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(3, n_rows, 5)).astype(np.float32)
    return features, rng.random((n_rows, 5)) < expit(np.tensordot(weights, features, 1) - 1)


def test_the_logistic_combiner_is_logistic_regression():
    features, Y = random_cells(200, [1, -1.5, 0])
    features *= np.float32([[[1]], [[5]], [[0.1]]])
    cells = features.reshape(3, -1).T
    cells = (cells - cells.mean(axis=0)) / cells.std(axis=0)
    expected = LogisticRegression(C=0.5, tol=1e-8).fit(cells, Y.ravel()).decision_function(cells)
    first = np.eye(3)[:1]
    combiner = CombinerProblem(features.copy(), Y, first, first).solve("logistic")
    assert combiner.scores(features).ravel() == pytest.approx(expected, abs=0.02)


def test_the_members_weights_are_nearer_to_equal_on_fewer_rows_and_never_negative():
    few, many = (
        CombinerProblem(*random_cells(n_rows, [2, 0.5, -1]), np.eye(3), np.eye(3)).solve("logistic")
        for n_rows in (6, 2000)
    )
    assert np.ptp(few.importances) < 0.5 < 1.5 < np.ptp(many.importances)
    assert many.importances[2] == pytest.approx(0, abs=1e-6)


def test_past_its_limits_it_approximates_and_still_learns(monkeypatch):
    for module, name, limit in (
        (members, "MAX_EXACT_ROWS", 100),
        (members, "N_LANDMARKS", 80),
        (members, "MAX_NEIGHBOUR_ROWS", 150),
        (auto_stack, "MAX_CELLS", 600),
        (auto_stack, "MAX_HELD_OUT_BYTES", 0),
    ):
        monkeypatch.setattr(module, name, limit)
    X, Y = curved_problem(1100)
    model = AutoStack("precision_at_1", **QUICK).fit(sparse.csr_array(X[:400]), Y[:400])
    assert model._members[1]._rows.shape[0] == 80
    assert measures.macro_auc(Y[400:], model.decision_function(X[400:])) > 0.93


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"measure": "f1"}, "unknown measure 'f1'"),
        ({"without": ["tree"]}, "did you mean 'trees'"),
        ({"members": [LogisticRelevance()]}, "must map a name"),
    ],
)
def test_a_wrong_parameter_is_named(params, message):
    with pytest.raises(ValueError, match=message):
        AutoStack(**params).fit(*linear_problem())


def test_held_out_scores_of_rare_labels_do_not_give_them_away():
    rng = np.random.default_rng(0)
    X, Y = rng.normal(size=(120, 8)), rng.random((120, 80)) < 0.02
    held_out = AutoStack(**QUICK).fit(X, Y).leave_one_out_scores()
    # With the labels' frequencies in all rows, it is 0.8.
    assert measures.micro_auc(Y, held_out) < 0.7

"""Time limo beside its peers on one split of each paper dataset, warm and on one thread.

python benchmarks/speed.py [DATASET ...]
"""

import contextlib
import io
import statistics
import sys
import time
import warnings
from importlib.util import find_spec

import numpy as np
from scipy import sparse
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MaxAbsScaler, normalize
from sklearn.svm import SVR, LinearSVC
from threadpoolctl import threadpool_limits

from limo import LIMO, BinaryRelevance, MLkNN, measures
from limo.datasets import load
from limo.datasets.splits import holdout
from limo.study.environment import hardware
from limo.thresholds import PerInstanceThreshold
from limo.training.builtin import DEFAULT_DATASETS

SECONDS_PER_SIDE = 2


def read_split(name):
    data = load(name)
    test = holdout(len(data.Y), 1, 0.3, seed=0)[0]
    X = MaxAbsScaler().fit(data.X[~test]).transform(data.X)
    return X[~test], data.Y[~test], X[test], data.Y[test]


def timed(work):
    """The median CPU time and the result, after a first run that may compile kernels."""
    result, times = work(), []
    while sum(times) < SECONDS_PER_SIDE:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return statistics.median(times), result


def same_task(Y_test, ours, theirs):
    """Different learners do the same work if both score every test cell better than chance."""
    losses = [measures.ranking_loss(Y_test, scores) for scores in (ours, theirs)]
    assert max(losses) < 0.45, losses
    return "ranking loss {:.3f}, peer's {:.3f}".format(*losses)


def sgd_rows(X, Y, X_test, Y_test):
    seconds, model = timed(lambda: LIMO(random_state=0).fit(X, Y))
    scores = model.decision_function(X_test)
    peer_seconds, peer = timed(lambda: OneVsRestClassifier(LinearSVC(loss="hinge")).fit(X, Y))
    check = same_task(Y_test, scores, peer.decision_function(X_test))
    yield "`LIMO().fit`", "one-vs-rest `LinearSVC`", seconds, peer_seconds, check
    pair_seconds, paired = timed(lambda: LIMO(sampling="pairs", random_state=0).fit(X, Y))
    check = same_task(Y_test, paired.decision_function(X_test), scores)
    yield '`LIMO(sampling="pairs").fit`', "`LIMO().fit`", pair_seconds, seconds, check
    if find_spec("libmultilabel"):
        import psutil
        from libmultilabel import linear

        features, labels = sparse.csr_matrix(X), sparse.csr_matrix(Y)
        with contextlib.redirect_stderr(io.StringIO()):
            peer_seconds, peer = timed(
                lambda: linear.train_1vsrest(labels, features, False, "-s 3 -B 1 -m 1", False)
            )
        # It starts a thread for each core whatever the limits; assume that they share perfectly.
        peer_seconds /= psutil.cpu_count(logical=False)
        check = same_task(Y_test, scores, peer.predict_values(sparse.csr_matrix(X_test)))
        yield "`LIMO().fit`", "LibMultiLabel", seconds, peer_seconds, check


def scikit_learn_measures(Y, F, H):
    varied = Y.any(axis=0) & ~Y.all(axis=0)
    return {
        "hamming_loss": metrics.hamming_loss(Y, H),
        "ranking_loss": metrics.label_ranking_loss(Y, F),
        "coverage": metrics.coverage_error(Y, F) - 1,
        "average_precision": metrics.label_ranking_average_precision_score(Y, F),
        "macro_f1": metrics.f1_score(Y, H, average="macro", zero_division=0),
        "instance_f1": metrics.f1_score(Y, H, average="samples", zero_division=0),
        "micro_f1": metrics.f1_score(Y, H, average="micro", zero_division=0),
        "macro_auc": metrics.roc_auc_score(Y[:, varied], F[:, varied]),
        "instance_auc": metrics.roc_auc_score(Y, F, average="samples"),
        "micro_auc": metrics.roc_auc_score(Y, F, average="micro"),
    }


def measure_rows(X, Y, X_test, Y_test):
    model = LIMO(random_state=0).fit(X, Y)
    F, H = model.decision_function(X_test), model.predict(X_test)
    seconds, ours = timed(lambda: measures.evaluate(Y_test, F, H))
    peer_seconds, theirs = timed(lambda: scikit_learn_measures(Y_test, F, H))
    assert max(abs(ours[key] - value) for key, value in theirs.items()) < 1e-10
    yield "eleven measures", "scikit-learn's ten", seconds, peer_seconds, "equal to 1e-10"


def neighbour_rows(X, Y, X_test, Y_test):
    if not find_spec("skmultilearn"):
        return
    from skmultilearn.adapt import MLkNN as Peer

    features, queries = map(sparse.csr_matrix, (X, X_test)) if sparse.issparse(X) else (X, X_test)
    seconds, ours = timed(lambda: MLkNN().fit(X, Y).predict(X_test))
    peer_seconds, theirs = timed(lambda: Peer(k=10).fit(features, Y).predict(queries).toarray())
    # Not all: the peer counts a training row among its own neighbours.
    share = np.mean(ours == theirs)
    assert share > 0.9
    yield "ML-kNN", "scikit-multilearn-ng", seconds, peer_seconds, f"{share:.1%} of cells agree"


def threshold_rows(X, Y, X_test, Y_test):
    model = LIMO(random_state=0).fit(X, Y)
    F, F_test = model.decision_function(X), model.decision_function(X_test)

    def predict(regressor):
        return PerInstanceThreshold(regressor=regressor).fit(Y, F, X).predict(F_test, X_test)

    seconds, ours = timed(lambda: predict(None))
    peer_seconds, theirs = timed(lambda: predict(SVR(gamma="auto")))
    differing = np.count_nonzero(ours != theirs)
    assert differing <= 1e-5 * ours.size
    yield "SVR threshold", "`SVR`", seconds, peer_seconds, f"{differing} predictions differ"


def batch_rows(X, Y, X_test, Y_test):
    X, X_test = normalize(X), normalize(X_test)
    peer_seconds, peer = timed(lambda: BinaryRelevance(LogisticRegression(C=10)).fit(X, Y))
    for work, smoothing in (("batch solver, h = 1", 1.0), ("batch solver, gap 1e-3", None)):
        seconds, model = timed(lambda h=smoothing: LIMO(10, 10, "batch", smoothing=h).fit(X, Y))
        assert smoothing or model.duality_gap_ <= 1e-3
        check = same_task(Y_test, model.decision_function(X_test), peer.decision_function(X_test))
        yield work, "logistic binary relevance", seconds, peer_seconds, check


def main(names):
    warnings.simplefilter("ignore")
    print(f"{hardware()}\n")
    print("| Dataset | Work | Peer | limo (s) | Peer (s) | Speed-up | Same work |")
    print("|---|---|---|--:|--:|--:|---|")
    for name in names:
        split = read_split(name)
        for rows in (sgd_rows, measure_rows, neighbour_rows, threshold_rows, batch_rows):
            with threadpool_limits(1):
                for work, peer, ours, theirs, check in rows(*split):
                    times = f"{ours:.3g} | {theirs:.3g} | {theirs / ours:.1f}×"
                    print(f"| {name} | {work} | {peer} | {times} | {check} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or DEFAULT_DATASETS)

"""Time `random-forest` beside scikit-learn's, in CPU seconds on one thread.

Both grow 20 trees on the same rows. The peer is the regression forest, which makes the same splits
on 0/1 labels as the classifier, and is faster.

python benchmarks/forest.py [DATASET ...]
"""

import sys
import time

from sklearn.ensemble import RandomForestRegressor
from speed import read_split
from threadpoolctl import threadpool_limits

from limo import measures
from limo.models.base import with_short_indices
from limo.models.forest import RandomForest
from limo.study.environment import hardware

N_TREES = 20


def seconds_to_fit(model, X, Y):
    start = time.process_time()
    model.fit(X, Y)
    return time.process_time() - start


def compare(name):
    X, Y, X_test, Y_test = read_split(name)
    X, X_test = with_short_indices(X), with_short_indices(X_test)
    # Loads the compiled kernels.
    RandomForest(1).fit(X[:50], Y[:50])
    for max_features in (0.1, "sqrt"):
        ours = RandomForest(N_TREES, max_features=max_features, random_state=0)
        peer = RandomForestRegressor(N_TREES, max_features=max_features, random_state=0)
        own_seconds, peer_seconds = seconds_to_fit(ours, X, Y), seconds_to_fit(peer, X, Y)
        print(
            f"{name}, max_features {max_features}: limo {own_seconds:.2f} s, scikit-learn "
            f"{peer_seconds:.2f} s ({peer_seconds / own_seconds:.1f}× limo's); average precision "
            f"{measures.average_precision(Y_test, ours.predict_proba(X_test)):.3f} and "
            f"{measures.average_precision(Y_test, peer.predict(X_test)):.3f}"
        )


if __name__ == "__main__":
    print(hardware())
    with threadpool_limits(1):
        for dataset in sys.argv[1:] or ("corel5k", "bibtex", "scene"):
            compare(dataset)

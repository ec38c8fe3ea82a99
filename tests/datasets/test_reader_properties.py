"""Every format gives back what was written, and damage never causes anything but a ValueError."""

import gzip
import io

import arff
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from scipy.io import savemat
from sklearn.datasets import dump_svmlight_file

from limo.datasets import load


def frame(X, Y):
    return pd.DataFrame(X).add_prefix("x").join(pd.DataFrame(Y).add_prefix("y"))


def as_arff(X, Y, is_sparse=False):
    attributes = [(f"y {at}", ["0", "1"]) for at in range(Y.shape[1])]
    attributes += [(f"x{at}", "REAL") for at in range(X.shape[1])]
    rows = [y + x for y, x in zip(Y.tolist(), X.tolist(), strict=True)]
    if is_sparse:
        rows = [{at: value for at, value in enumerate(row) if value} for row in rows]
    relation = f"toy: -C {Y.shape[1]}"
    return arff.dumps({"relation": relation, "attributes": attributes, "data": rows}).encode()


def written(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


def as_libsvm(X, Y):
    header = f"{len(X)} {X.shape[1]} {Y.shape[1]}\n".encode()
    return header + written(lambda file: dump_svmlight_file(X, Y, file, multilabel=True))


# The files are written by other libraries, so that a shared misunderstanding cannot pass.
WRITERS = {
    "dense.arff": as_arff,
    "sparse.arff": lambda X, Y: as_arff(X, Y, is_sparse=True),
    "plain.csv": lambda X, Y: frame(X, Y).to_csv(index=False).encode(),
    "german.csv": lambda X, Y: frame(X, Y == 1).to_csv(sep=";", decimal=",").encode("utf-16"),
    "zipped.tsv.gz": lambda X, Y: gzip.compress(frame(X, Y).to_csv(sep="\t").encode(), mtime=0),
    "data.svm": as_libsvm,
    "data.npz": lambda X, Y: written(lambda file: np.savez(file, X=X, Y=Y)),
    "plain.mat": lambda X, Y: written(lambda file: savemat(file, {"X": X, "Y": Y})),
    "data.mat": lambda X, Y: written(
        lambda file: savemat(file, {"X": X, "Y": 2 * Y - 1}, do_compression=True)
    ),
}
OPTIONS = {
    "plain.csv": {"labels": "y*"},
    "german.csv": {"labels": "y*", "decimal": ","},
    "zipped.tsv.gz": {"labels": "y*"},
    "plain.mat": {"orientation": "rows"},
    "data.mat": {"orientation": "rows"},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@st.composite
def datasets(draw):
    rows, features, labels = (draw(st.integers(1, 5)) for _ in range(3))
    values = st.floats(-1e30, 1e30) | st.sampled_from([0.0, 1.0, 1.234])
    X = draw(arrays(np.float64, (rows, features), elements=values))
    return X, draw(arrays(np.int64, (rows, labels), elements=st.integers(0, 1)))


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=30)
@given(datasets())
def test_round_trip(folder, name, dataset):
    X, Y = dataset
    (folder / name).write_bytes(WRITERS[name](X, Y))
    data = load(folder / name, **OPTIONS.get(name, {}))
    assert sparse.issparse(data.X) == (name in ("sparse.arff", "data.svm"))
    assert data.X.dtype == np.float64
    # scikit-learn writes 16 digits.
    rtol = 1e-15 if name == "data.svm" else 0
    np.testing.assert_allclose(sparse.csr_array(data.X).toarray(), X, rtol=rtol)
    assert np.array_equal(data.Y, Y)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", WRITERS)
def test_damage_gives_a_sound_dataset_or_an_error_that_names_the_file(folder, name):
    random = np.random.default_rng(0)
    whole = WRITERS[name](random.normal(size=(5, 3)).round(2), np.tri(5, 2, dtype=int))
    insertions = [b"", b"9" * 30, *(bytes([byte]) for byte in b",;:'\"{}%?@#\\\n \0\xff-e")]
    refusals = []
    for _ in range(150):
        at, lost = random.integers(len(whole)), random.choice([0, 1, 1, 7, len(whole)])
        inserted = insertions[random.integers(len(insertions))]
        (folder / name).write_bytes(whole[:at] + inserted + whole[at + lost :])
        try:
            data = load(folder / name, **OPTIONS.get(name, {}))
        except ValueError as error:
            refusals.append(str(error))
            continue
        assert data.X.shape == (len(data.Y), len(data.feature_names))
        assert np.isin(data.Y, (0, 1)).all()
        assert not np.isinf(sparse.csr_array(data.X).data).any()
    assert len(refusals) > 50
    assert [message for message in refusals if name not in message] == []

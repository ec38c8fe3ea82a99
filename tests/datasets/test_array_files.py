import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

from limo.datasets import load
from limo.datasets.loading import load_parts
from limo.datasets.readers import limits

X = np.arange(12.0).reshape(4, 3)
Y = np.array([[1, 0], [0, 1], [1, 1], [0, 0]])


@pytest.fixture(params=["mat", "npz"])
def save(request, tmp_path):
    def save_arrays(name="d", **arrays):
        path = tmp_path / f"{name}.{request.param}"
        if request.param == "mat":
            savemat(path, arrays, do_compression=True)
        else:
            np.savez_compressed(path, **arrays)
        return path

    return save_arrays


@pytest.mark.parametrize("features", [X, X.T])
@pytest.mark.parametrize("labels", [Y, Y.T, 2 * Y.T - 1, Y == 1])
def test_either_orientation_and_coding(save, features, labels):
    data = load(save(data=features, target=labels, label_names=["a", "bb"]))
    assert np.array_equal(data.X, X)
    assert np.array_equal(data.Y, Y)
    assert data.label_names == ["a", "bb"]


def test_sparse_matlab_features_stay_sparse(tmp_path):
    savemat(tmp_path / "d.mat", {"X": sparse.csc_array(X), "Y": sparse.csc_array(Y.T * 1.0)})
    data = load(tmp_path / "d.mat")
    assert (data.X.format, data.X.toarray().tolist()) == ("csr", X.tolist())
    assert np.array_equal(data.Y, Y)


def test_square_matlab_labels_need_an_orientation(tmp_path):
    savemat(tmp_path / "d.mat", {"X": X, "Y": np.tri(4)})
    with pytest.raises(ValueError, match="`orientation`"):
        load(tmp_path / "d.mat")
    assert np.array_equal(load(tmp_path / "d.mat", orientation="columns").Y, np.tri(4).T)


def test_unusual_names_must_be_given(save):
    path = save(inputs=X, outputs=Y)
    with pytest.raises(ValueError, match=r"'inputs', 'outputs'.*`features`"):
        load(path)
    assert np.array_equal(load(path, "outputs", features="inputs").Y, Y)


def test_parts_are_matched_by_their_stored_names(save):
    first = save("a", X=X, Y=Y, label_names=["a", "b"])
    data, sizes = load_parts([first, save("b", X=X + 1, Y=Y[:, ::-1], label_names=["b", "a"])])
    assert (sizes, data.Y.tolist()) == ([4, 4], Y.tolist() * 2)
    with pytest.raises(ValueError, match="lacks 'x2'"):
        load_parts([first, save("c", X=np.ones((4, 2)), Y=Y, label_names=["a", "b"])])


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"X": X, "Y": np.ones((5, 2))}, "numbers of instances differ"),
        ({"X": X, "Y": 2 * Y}, "has 2 at row 0, column 0"),
        ({"X": X, "Y": np.where(Y, np.nan, 0)}, "has NaN"),
        ({"X": np.where(X == 4, np.inf, X), "Y": Y}, "infinity at row 1, column 1"),
        ({"X": X * 1j, "Y": Y}, "real numbers"),
        ({"X": X.astype(object), "Y": Y}, "pickled|real numbers"),
        ({"X": X, "Y": Y, "label_names": ["a"]}, "2 names"),
    ],
)
def test_faults_are_named(save, arrays, cause):
    with pytest.raises(ValueError, match=cause):
        load(save(**arrays))


def test_unpacked_size_is_limited(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ARRAY_BYTES", 10**5)
    with pytest.raises(ValueError, match="past the limit"):
        load(save(X=np.zeros((4, 10**4)), Y=Y))


def test_a_damaged_type_code_does_not_crash_python(tmp_path):
    path = tmp_path / "d.mat"
    savemat(path, {"X": X, "Y": Y, "about": {"year": 2017}})
    assert np.array_equal(load(path).X, X)
    damaged = bytearray(path.read_bytes())
    damaged[damaged.index(X.tobytes(order="F")) - 8] = 255
    path.write_bytes(damaged)
    with pytest.raises(ValueError, match=r"d\.mat.*damaged"):
        load(path)


def test_another_label_matrix_is_named(save):
    path = save(data=X, target=Y.T, partial_labels=np.ones((2, 4)), weights=Y / 2)
    assert "'partial_labels' could also be the labels; choose with" in " ".join(load(path).notes)
    assert load(path, "partial_labels").Y.tolist() == [[1, 1]] * 4


def test_very_wide_files_have_no_list_of_names(tmp_path):
    for at in (0, 1):
        wide = sparse.csr_array(([1.0], ([at], [9_999_999])), shape=(4, 10**7))
        sparse.save_npz(tmp_path / f"x{at}.npz", wide)
        savemat(tmp_path / f"d{at}.mat", {"X": wide[:, -200_000:], "Y": Y})
    np.save(tmp_path / "y.npy", Y)
    names = load(tmp_path / "x0.npz", tmp_path / "y.npy").feature_names
    assert (isinstance(names, list), len(names), names[-1]) == (False, 10**7, "x9999999")
    data, _ = load_parts([tmp_path / "d0.mat", tmp_path / "d1.mat"], is_pair=False)
    assert not isinstance(data.feature_names, list)
    assert data.X.nonzero()[0].tolist() == [0, 5]

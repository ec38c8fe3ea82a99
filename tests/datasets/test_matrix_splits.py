import gzip
import sys

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

from limo.datasets import load
from limo.datasets.loading import load_parts
from limo.datasets.readers import limits
from limo.datasets.readers.registry import holds_split

X = np.arange(32.0).reshape(8, 4)
Y = (np.arange(24).reshape(8, 3) % 5 < 2) * 1.0
PARTS = (X[:5], Y[:5].T, X[5:], Y[5:].T)
HDF5_HEADER = b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM"
USUAL = dict(zip(("train_data", "train_target", "test_data", "test_target"), PARTS, strict=True))


def save_hdf5(path, variables):
    h5py = pytest.importorskip("h5py")

    def add(group, name, value):
        if isinstance(value, dict):
            node, kind = group.create_group(name), "struct"
            for field, inner in value.items():
                add(node, field, inner)
        elif sparse.issparse(value):
            node, kind = group.create_group(name), "double"
            node.update(data=value.data, ir=value.indices, jc=value.indptr)
            node.attrs["MATLAB_sparse"] = value.shape[0]
        elif isinstance(value, str):
            node, kind = group.create_dataset(name, data=[[ord(c)] for c in value]), "char"
        elif isinstance(value, list) or value.dtype == object:
            stored = file.require_group("#refs#")
            cells = [[add(stored, str(len(stored)), cell).ref] for cell in value]
            node, kind = group.create_dataset(name, data=cells, dtype=h5py.ref_dtype), "cell"
        else:
            node, kind = group.create_dataset(name, data=value.T, compression="gzip"), "double"
        node.attrs["MATLAB_class"] = np.bytes_(kind)
        return node

    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in variables.items():
            add(file, name, value)
    with path.open("r+b") as stream:
        stream.write(HDF5_HEADER)


@pytest.fixture(params=["v6", "v7", "v7.3"])
def save(request, tmp_path):
    def save_variables(variables, name="d.mat"):
        if request.param == "v7.3":
            save_hdf5(tmp_path / name, variables)
        else:
            savemat(tmp_path / name, variables, do_compression=request.param == "v7")
        return tmp_path / name

    return save_variables


@pytest.mark.parametrize(
    "variables",
    [
        USUAL,
        dict(zip(("X_train", "y_train", "X_test", "y_test"), PARTS, strict=True)),
        {"data": dict(zip(("X", "Y", "Xt", "Yt"), PARTS, strict=True))},
        {"train": {"X": PARTS[0], "Y": PARTS[1]}, "test": {"X": PARTS[2], "Y": PARTS[3]}},
    ],
)
def test_both_parts_load_whole(save, variables):
    path = save(variables)
    data, sizes = load_parts([path])
    assert (sizes, data.test_rows.tolist()) == ([5, 3], [False] * 5 + [True] * 3)
    assert (data.X.tolist(), data.Y.tolist()) == (X.tolist(), Y.tolist())
    assert holds_split(path, None, {})


def test_a_structure_with_sparse_features_and_names(save):
    path = save({"data": {"X": sparse.csc_array(X), "Y": Y, "label_names": ["a", "bb", "c"]}})
    for data in (load(path), load(path, "data.Y", features="data.X")):
        assert (data.X.toarray().tolist(), data.Y.tolist()) == (X.tolist(), Y.tolist())
        assert (data.label_names, data.test_rows) == (["a", "bb", "c"], None)
    assert not holds_split(path, None, {})


def test_several_matching_matrices_are_listed_and_can_be_named(save):
    names = ("label_data", "label_target", "test_data", "test_target")
    path = save(dict(zip(names, PARTS, strict=True)))
    with pytest.raises(ValueError, match="'label_data', 'label_target', 'test_data'"):
        load(path)
    assert len(load(path, "label_target", features="label_data").Y) == 5
    labels, options = "label_target,test_target", {"features": "label_data,test_data"}
    assert load_parts([path], labels, **options)[1] == [5, 3]
    assert holds_split(path, labels, options)
    assert not holds_split(path, None, {})


def test_a_test_file_may_not_hold_both_parts(save):
    path = save(USUAL)
    with pytest.raises(ValueError, match="both a training and a test part"):
        load_parts([path, path], "train_target", features="train_data")


def test_rows_in_both_parts(tmp_path):
    paths = [tmp_path / f"{name}.npz" for name in ("train", "same", "some")]
    for path, rows in zip(paths, ([0, 1, 2], [2, 0, 1], [2, 3]), strict=True):
        np.savez(path, X=X[rows], Y=Y[rows])
    with pytest.raises(ValueError, match=r"same\.npz: the test part has the same rows"):
        load_parts(paths[:2])
    with pytest.warns(UserWarning, match="also training rows: 1 of 2"):
        load_parts(paths[::2])
    assert load_parts(paths[:2], is_pair=False)[0].test_rows is None


def test_compressed_files_and_the_size_limit(save, tmp_path, monkeypatch):
    (tmp_path / "e.mat.gz").write_bytes(gzip.compress(save(USUAL).read_bytes()))
    assert load(tmp_path / "e.mat.gz").X.tolist() == X.tolist()
    monkeypatch.setattr(limits, "MAX_ARRAY_BYTES", 10**5)
    with pytest.raises(ValueError, match="past the limit"):
        load(save({"data": {"X": np.zeros((8, 10**4)), "Y": Y}}))


def test_a_lack_of_memory_is_not_taken_for_a_file_without_a_split(save, tmp_path, monkeypatch):
    (tmp_path / "e.mat.gz").write_bytes(gzip.compress(save(USUAL).read_bytes()))
    monkeypatch.setattr("limo._memory._ALWAYS_FITS", 0)
    monkeypatch.setattr("limo._memory.memory_limit", lambda: 1)
    with pytest.raises(ValueError, match=r"e\.mat\.gz: .* of memory"):
        holds_split(tmp_path / "e.mat.gz", None, {})


def test_an_unreadable_file_holds_no_split(save, tmp_path):
    path = save(USUAL)
    path.write_bytes(path.read_bytes()[:200])
    assert not holds_split(path, None, {})
    assert not holds_split(tmp_path / "absent.mat", None, {})


def test_an_absent_library_and_a_wrong_type_get_one_line(tmp_path, monkeypatch):
    (tmp_path / "d.mat").write_bytes(HDF5_HEADER)
    monkeypatch.setitem(sys.modules, "h5py", None)
    with pytest.raises(ValueError, match=r'needs h5py.*pip install "\.\[formats\]"'):
        load(tmp_path / "d.mat")
    with pytest.raises(ValueError, match=r"`labels` must be column names.*not 2"):
        load(tmp_path / "d.mat", labels=2)


def cell_array(*matrices):
    cells = np.empty(len(matrices), dtype=object)
    for at, matrix in enumerate(matrices):
        cells[at] = matrix
    return cells


@pytest.mark.parametrize(
    "views",
    [
        (X,),
        (X[:, :1], X[:, 1:]),
        (X[:, :2].T, X[:, 2:].T),
        (sparse.csc_array(X[:, :3]), X[:, 3:].T),
    ],
)
def test_views_are_joined_side_by_side(save, views):
    data = load(save({"data": cell_array(*views), "target": Y.T}))
    assert (sparse.csr_array(data.X).toarray().tolist(), data.Y.tolist()) == (
        X.tolist(),
        Y.tolist(),
    )
    assert "joined side by side" in data.notes[0]


def test_cells_of_different_instances_are_no_views(save):
    with pytest.raises(ValueError, match="not views of the same instances"):
        load(save({"data": cell_array(X[:6], X[6:]), "target": Y}))


def test_one_row_or_one_label_keeps_its_axes(save):
    data = load(save({"data": {"X": X[:1], "Y": Y[:1]}}))
    assert (data.X.tolist(), data.Y.tolist()) == (X[:1].tolist(), Y[:1].tolist())
    data = load(save({"X": X, "Y": Y[:, :1], "label_names": ["calm"]}))
    assert (data.Y.shape, data.label_names) == ((8, 1), ["calm"])


def test_a_link_to_another_file_is_refused(tmp_path):
    h5py = pytest.importorskip("h5py")
    save_hdf5(tmp_path / "other.mat", {"X": X})
    save_hdf5(tmp_path / "d.mat", {"Y": Y})
    with h5py.File(tmp_path / "d.mat", "r+") as file:
        file["X"] = h5py.ExternalLink(tmp_path / "other.mat", "X")
    with pytest.raises(ValueError, match="'X' is a link"):
        load(tmp_path / "d.mat")


def test_parts_that_are_cells_of_features_and_labels(save):
    path = save({"train": cell_array(X[:5].T, Y[:5].T), "test": cell_array(X[5:].T, Y[5:].T)})
    data, sizes = load_parts([path])
    assert (sizes, data.X.tolist(), data.Y.tolist()) == ([5, 3], X.tolist(), Y.tolist())
    assert holds_split(path, None, {})


def test_the_advice_for_other_cells_leads_to_the_data(tmp_path):
    savemat(path := tmp_path / "d.mat", {"data": cell_array(Y, X)})
    with pytest.raises(ValueError, match=r"'data\{1\}', 'data\{2\}'; name the matrix of labels"):
        load(path)
    with pytest.raises(ValueError, match="name other `features`"):
        load(path, "data{1}")
    data = load(path, "data{1}", features="data{2}")
    assert (data.X.tolist(), data.Y.tolist()) == (X.tolist(), Y.tolist())

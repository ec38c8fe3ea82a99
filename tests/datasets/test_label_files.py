from pathlib import Path

import numpy as np
import pytest
from scipy.io import savemat

from limo.datasets import load
from limo.datasets.companions import label_file
from limo.datasets.loading import load_parts

X, Y = [[0.5], [1.5], [2.5]], [[1, 0], [1, 1], [0, 1]]
ARFF = "@relation r\n@attribute id {}\n@attribute x numeric\n@data\nu,0.5\nv,1.5\nw,2.5\n"
FILES = {
    "x.csv": "id,x\nu,0.5\nv,1.5\nw,2.5\n",
    "x.jsonl": '{"id": "u", "x": 0.5}\n{"id": "v", "x": 1.5}\n{"id": "w", "x": 2.5}\n',
    "nominal.arff": ARFF.format("{w,v,u}"),
    "string.arff": ARFF.format("string"),
    "shuffled.csv": "ID,a,b\nw,0,1\nu,1,0\nv,1,1\n",
    "tags.csv": "id,tags\nv,a|b\nw,b\nu,a\n",
    "named.csv": "a,b\n1,0\n1,1\n0,1\n",
    "bare.csv": "1,0\n1,1\n0,1\n",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)
    np.save("x.npy", X)
    np.save("y.npy", Y)
    savemat("y.mat", {"target": 2 * np.transpose(Y) - 1})


@pytest.mark.parametrize("features", ["x.csv", "x.jsonl", "nominal.arff", "string.arff"])
@pytest.mark.parametrize("labels", ["shuffled.csv", "tags.csv"])
def test_rows_are_matched_by_identifier(features, labels):
    data = load(features, labels)
    assert (data.X.tolist(), data.Y.tolist(), data.label_names) == (X, Y, ["a", "b"])


@pytest.mark.parametrize("labels", ["named.csv", "bare.csv", "y.npy", "y.mat"])
def test_rows_are_matched_by_position(labels):
    data = load("x.npy", labels)
    assert (data.X.tolist(), data.Y.tolist()) == (X, Y)


def test_each_part_has_its_label_file():
    Path("test.csv").write_text("id,x\np,7.5\nq,8.5\n")
    Path("test_tags.csv").write_text("id,tags\nq,c\np,a|c\n")
    data, sizes = load_parts(["x.csv", "test.csv"], [Path("tags.csv"), Path("test_tags.csv")])
    assert (sizes, data.Y[3:].tolist()) == ([3, 2], [[1, 0, 1], [0, 0, 1]])
    with pytest.raises(ValueError, match="one label file for each"):
        load_parts(["x.csv", "test.csv"], "tags.csv")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,a\nu,1\nv,0\nz,1\n", "x.csv, line 4: 'id' is 'w', which names no row"),
        ("id,a\nu,1\nv,0\nw,1\nu,0\n", "more than one row"),
        ("id,a,b\nu,1,0\nv,0,2\nw,1,1\n", "bad.csv, line 3: 'b' is '2'"),
    ],
)
def test_faults_are_named(text, cause):
    Path("bad.csv").write_text(text)
    with pytest.raises(ValueError, match=cause):
        load("x.csv", "bad.csv")


def test_counts_must_be_equal_without_an_identifier():
    Path("short.csv").write_text("a,b\n1,0\n0,1\n")
    with pytest.raises(ValueError, match=r"labels for 2 rows, but x\.npy has 3"):
        load("x.npy", "short.csv")


def test_a_label_file_is_found():
    assert label_file(Path("x.csv"), "y.npy") == Path("y.npy")
    assert label_file(Path("x.csv"), "is.json") is None
    Path("toy.xml").touch()
    for name in ("toy_train_1.arff", "toy-test2.arff.xz", "toy-5-1tra.arff", "toy_fold3_test.arff"):
        assert label_file(Path(name), None) == Path("toy.xml")

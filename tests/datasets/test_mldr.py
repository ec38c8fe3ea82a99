import struct

import numpy as np
import pandas as pd
import pytest
import rdata

from limo.datasets import load
from limo.datasets.readers import limits
from limo.datasets.readers.registry import holds_split

COLUMNS = {
    "a": [1.0, 0.0, 1.0],
    "word": [0.0, 0.0, 2.5],
    "colour": pd.Categorical(["red", "green", "blue"]),
    "b": pd.Categorical(["1", "0", "0"], categories=["1", "0"]),
    ".labelcount": [2.0, 0.0, 1.0],
    ".SCUMBLE": [0.1, 0.0, 0.0],
}


def mldr(index=(1, 4), **changed):
    labels = pd.DataFrame({"index": np.array(index, dtype=np.int32)})
    return {"dataset": pd.DataFrame(COLUMNS | changed), "labels": labels}


@pytest.mark.parametrize("compression", ["gzip", "bzip2", "xz", None])
def test_the_computed_columns_are_no_features(tmp_path, compression):
    rdata.write_rda(tmp_path / "d.rda", {"toy": mldr()}, compression=compression)
    rdata.write_rds(tmp_path / "d.rds", mldr(), compression=compression)
    for data in (load(tmp_path / "d.rda"), load(tmp_path / "d.rds")):
        assert data.feature_names == ["word", "colour=blue", "colour=green", "colour=red"]
        assert data.X.toarray().tolist() == [[0, 0, 0, 1], [0, 0, 1, 0], [2.5, 1, 0, 0]]
        assert (data.label_names, data.Y.tolist()) == (["a", "b"], [[1, 1], [0, 0], [1, 0]])


def test_a_partition_is_a_split(tmp_path):
    rdata.write_rds(tmp_path / "d.rds", {"test": mldr(word=[4.0, 5.0, 6.0]), "train": mldr()})
    data = load(tmp_path / "d.rds", ignore="colour")
    assert data.X[data.test_rows].tolist() == [[4], [5], [6]]
    assert holds_split(tmp_path / "d.rds", None, {})


@pytest.mark.parametrize(
    ("objects", "cause"),
    [
        ({"one": mldr(), "two": mldr()}, "it holds 'one', 'two'"),
        ({"toy": mldr(index=(0, 1))}, "columns from 1 to 6"),
        (
            {"toy": mldr(a=[1.0, np.nan, 0.0])},
            "row 2: 'a' is empty, but a label may not be missing",
        ),
        ({"toy": pd.DataFrame(COLUMNS)}, "which columns are the labels"),
    ],
)
def test_faults_are_named(tmp_path, objects, cause):
    rdata.write_rda(tmp_path / "d.rda", objects)
    with pytest.raises(ValueError, match=cause):
        load(tmp_path / "d.rda")


def test_unpacked_size_is_limited(tmp_path, monkeypatch):
    rdata.write_rda(tmp_path / "d.rda", {"zeros": np.zeros(10**5)}, compression="xz")
    monkeypatch.setattr(limits, "MAX_TEXT_BYTES", 10**5)
    with pytest.raises(ValueError, match="past the limit"):
        load(tmp_path / "d.rda")


def test_categories_are_given_in_the_order_of_their_encoding(tmp_path):
    plan = pd.Categorical(["free", "paid", "free"], categories=["paid", "free"])
    rdata.write_rds(tmp_path / "d.rds", mldr(plan=plan, word=pd.Categorical(["0", "1", "0"])))
    expected = {"colour": ["blue", "green", "red"], "plan": ["paid", "free"]}
    assert load(tmp_path / "d.rds").categories == expected


@pytest.mark.parametrize("values", [np.arange(40.0), pd.Categorical(map(str, range(40)))])
def test_an_identifier_is_left_out_unless_it_is_kept(tmp_path, values):
    path = tmp_path / "d.rds"
    rdata.write_rds(path, pd.DataFrame({"case": values, "x": 0.5, "y": [0.0, 1.0] * 20}))
    data = load(path, ["y"])
    assert (data.feature_names, data.categories) == (["x"], {})
    assert data.notes == (
        "'case' looks like an identifier, and was left out; name it in `keep` to use it",
    )
    assert load(path, ["y"], keep="case").feature_names[0].startswith("case")
    with pytest.raises(ValueError, match=r"no feature is left: 'case'.*`keep`"):
        load(path, ["y"], ignore="x")


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("ASCII", "utf-8"), ("BYTES", "utf-8"), ("LATIN1", "latin-1"), ("ASCII", "cp1252")],
)
def test_strings_are_read_whatever_their_mark(tmp_path, mark, encoding):
    def stored(mark, text):
        return struct.pack(">II", rdata.parser.CharFlags[mark] << 12 | 9, len(text)) + text

    path = tmp_path / "d.rda"
    rdata.write_rda(path, {"toy": mldr()}, compression=None, format_version=2)
    marked = stored(mark, "café".encode(encoding))
    path.write_bytes(path.read_bytes().replace(stored("ASCII", b"word"), marked))
    assert load(path).feature_names[0] == "café"

import numpy as np
import pytest

from limo.cli import main

TABLE = "id;x;is_a;is_b;is_c\nu;0,5;1;1;0\nv;;1;0;0\nw;2;1;0;0\nz;3;0;0;0\n"


@pytest.mark.parametrize("labels", [["is_*"], ["is_a", "is_b", "is_c"]])
def test_statistics_and_what_was_inferred(tmp_path, capsys, labels):
    path = tmp_path / "d.csv"
    path.write_text(TABLE)
    assert main(["describe", str(path), "--labels", *labels, "--ignore", "id"]) == 0
    printed = capsys.readouterr()
    text = " ".join(printed.out.split())
    for fact in (
        "rows 4 features 1: 'x' labels 3:",
        "cardinality 1.000",
        "density 0.3333",
        "imbalance mean 2.000, largest 3.000",
        "label sets 3 distinct",
        "unlabelled rows 1",
        "constant labels 'is_c'",
        "semicolons",
        "decimal commas",
        "missing feature values: 1",
    ):
        assert fact in text
    assert printed.err == ""


def test_an_absent_file_is_named(tmp_path, capsys):
    assert main(["describe", str(tmp_path / "absent.arff")]) == 2
    assert "absent.arff" in capsys.readouterr().err


def test_texts_with_no_header_and_no_other_feature(tmp_path, capsys):
    (tmp_path / "d.tsv").write_text("1\ta fine day\t0\n0\tso much rain\t1\n")
    words = ["--no-header", "--labels", "0,2", "--text", "1"]
    assert main(["describe", str(tmp_path / "d.tsv"), *words]) == 0
    text = " ".join(capsys.readouterr().out.split())
    assert "rows 2 features 0 text columns 1: '1' labels 2: '0', '2'" in text


def test_a_training_and_a_test_part(tmp_path, capsys):
    X, Y = np.arange(20.0).reshape(5, 4), np.eye(5, 2)
    np.savez(tmp_path / "d.npz", X_train=X[:3], Y_train=Y[:3], X_test=X[3:], Y_test=Y[3:])
    assert main(["describe", str(tmp_path / "d.npz")]) == 0
    assert "rows 5 split 3 training rows, 2 test rows" in " ".join(capsys.readouterr().out.split())

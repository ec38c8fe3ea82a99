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

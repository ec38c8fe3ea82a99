"""The cells of a column that is left out as an identifier stay with the dataset."""

import pandas as pd
import pytest
import rdata

from limo.datasets import load
from limo.datasets.loading import load_parts

VISITS = pd.DataFrame({"patient_id": [17, 12, 17], "x": [0.5, 1.5, 2.5], "y": [1, 0, 1]})
EXPECTED = {"patient_id": ["17", "12", "17"]}
ARFF = "@relation r\n@attribute patient_id {}\n@attribute x real\n@attribute y {{0,1}}\n@data\n"
ROWS = VISITS.to_csv(index=False, header=False)
WRITERS = {
    "d.csv": lambda path: VISITS.to_csv(path),
    "totals.csv": lambda path: path.write_text(f"patient_id,x,y\n{ROWS}Total,4.5,2\n"),
    "d.json": lambda path: VISITS.to_json(path, orient="records"),
    "d.parquet": VISITS.to_parquet,
    "index.parquet": VISITS.set_index("patient_id").to_parquet,
    "numeric.arff": lambda path: path.write_text(ARFF.format("numeric") + ROWS),
    "string.arff": lambda path: path.write_text(ARFF.format("string") + ROWS),
    "d.rds": lambda path: rdata.write_rds(path, VISITS.astype(float)),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_reader_gives_the_cells_of_the_kept_rows(tmp_path, name):
    WRITERS[name](tmp_path / name)
    data = load(tmp_path / name, ["y"])
    assert (data.identifiers, data.feature_names) == (EXPECTED, ["x"])


@pytest.mark.parametrize("option", ["keep", "ignore"])
def test_a_column_that_an_option_names_is_no_identifier(tmp_path, option):
    VISITS.to_csv(tmp_path / "d.csv")
    assert load(tmp_path / "d.csv", "y", **{option: "patient_id"}).identifiers == {}


def test_the_cells_of_several_files_keep_their_spelling(write):
    paths = [
        write("a.csv", "user_id,x,y\n007,1,0\n12,2,1\n"),
        write("b.csv", "x,user_id,y\n3,007,1"),
    ]
    assert load_parts(paths, "y")[0].identifiers == {"user_id": ["007", "12", "007"]}


def test_the_column_that_matches_a_label_file(tmp_path):
    VISITS[["patient_id", "x"]].to_csv(tmp_path / "x.csv", index=False)
    VISITS[["patient_id", "y"]].to_csv(tmp_path / "y.csv", index=False)
    assert load(tmp_path / "x.csv", tmp_path / "y.csv").identifiers == EXPECTED

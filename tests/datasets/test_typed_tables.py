"""JSON, Parquet and Excel: the same tables as in CSV, with their types kept."""

import json
import zipfile

import numpy as np
import pandas as pd
import pytest

from limo.datasets import load
from limo.datasets.loading import load_parts
from limo.datasets.options import NO_LABELS, Options
from limo.datasets.outputs import read_truth
from limo.datasets.readers import limits
from limo.datasets.readers.registry import FORMATS, format_by_suffix
from limo.datasets.readers.table import read_table

pytest.importorskip("python_calamine")
openpyxl = pytest.importorskip("openpyxl")

WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "json": lambda frame, path: path.write_text(json.dumps(frame.to_dict("records"), indent=1)),
    "jsonl": lambda frame, path: path.write_text(
        "\n".join(map(json.dumps, frame.to_dict("records")))
    ),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
}
every_format = pytest.mark.parametrize("suffix", WRITERS)
with_lists = pytest.mark.parametrize("suffix", ["json", "jsonl", "parquet"])


@pytest.fixture
def save(tmp_path):
    def save_table(suffix, stem="d", index=None, **columns):
        path = tmp_path / f"{stem}.{suffix}"
        WRITERS[suffix](pd.DataFrame(columns, index=index), path)
        return path

    return save_table


@pytest.fixture
def workbook(tmp_path):
    def save_workbook(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "d.xlsx")
        return tmp_path / "d.xlsx"

    return save_workbook


@every_format
def test_every_format_gives_the_same_dataset(save, suffix):
    texts = ['say "hi" , now', "two\nlines", ""]
    path = save(
        suffix, x=[1.234, 1e-20, None], c=list("uvw"), t=texts, y1=[1, 0, 1], y2=[True, True, False]
    )
    with pytest.warns(UserWarning, match="missing feature values: 1"):
        data = load(path, "y*", text="t")
    assert (data.feature_names, data.texts) == (["x", "c=u", "c=v", "c=w"], {"t": texts})
    np.testing.assert_array_equal(data.X, [[1.234, 1, 0, 0], [1e-20, 0, 1, 0], [np.nan, 0, 0, 1]])
    assert data.Y.tolist() == [[1, 1], [0, 1], [1, 0]]


@every_format
def test_features_alone(save, suffix):
    path = save(suffix, x=[1.5, 2.5])
    data, sizes = FORMATS[format_by_suffix(path)].read([path], NO_LABELS, Options())
    assert (data.X.tolist(), data.Y.shape, sizes) == ([[1.5], [2.5]], (2, 0), [2])


@every_format
def test_one_reader_gives_the_same_columns(save, suffix):
    table = read_table(save(suffix, a=[0.25, 1], b=["u", "v"]), Options(), [], lambda _: True)
    assert [(c.name, c.cells[0]) for c in table.columns] == [("a", "0.25"), ("b", "u")]


@every_format
def test_an_integer_identifier_is_left_out(save, suffix):
    data = load(save(suffix, patient_id=[907, 12, 12], x=[1, 2, 1], y=[0, 1, 1]), "y")
    assert data.feature_names == ["x"] and "'patient_id' looks like an identifier" in data.notes[-1]


@pytest.mark.parametrize(
    ("suffix", "place"),
    [("json", "row 2"), ("jsonl", "line 2"), ("parquet", "row 2"), ("xlsx", "row 3")],
)
def test_an_error_names_the_row(save, suffix, place):
    with pytest.raises(ValueError, match=f"{place}: 'y1' is '2'"):
        load(save(suffix, x=[1, 2], y1=[0, 2]), "y*")


@with_lists
def test_lists_of_tags_and_of_numbers(save, suffix):
    train = save(suffix, v=[[0.1 + 0.2, 2], [3, 4]], tags=[["a, b", "c|d"], []])
    test = save(suffix, "test", tags=[["c|d"]], v=[[5, 6]])
    data, sizes = load_parts([train, test], "tags")
    assert (data.feature_names, data.label_names) == (["v[0]", "v[1]"], ["a, b", "c|d"])
    assert (data.X.tolist(), sizes) == ([[0.1 + 0.2, 2], [3, 4], [5, 6]], [2, 1])
    assert data.Y.tolist() == [[1, 1], [0, 0], [0, 1]]


@pytest.mark.parametrize("suffix", ["csv", "json", "parquet"])
def test_lists_of_zeros_and_ones_are_not_tags(save, suffix):
    rows = [[0, 1, 0], [1, 1, 0]]
    assert load(save(suffix, x=[1, 2], y=rows), "y").Y.tolist() == rows
    data = load(save(suffix, x=[1, 2], y=[[10, 2], [0, 2]]), "y")
    assert (data.label_names, data.Y.tolist()) == (["0", "2", "10"], [[0, 1, 1], [1, 1, 0]])


@with_lists
def test_a_stored_text_is_not_guessed_to_be_a_number_or_missing(save, suffix):
    path = save(suffix, code=["01", "1"], land=["NA", "DE"], y=[0, 1])
    with pytest.raises(ValueError, match=r"'01', which is stored as text.*`categorical`"):
        load(path, "y")
    assert load(path, "y", categorical="code").feature_names == ["code=1", "land=NA"]


@with_lists
@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ([[1, 2], [3]], [0, 1], "2: 'x' .* first list has 2 numbers"),
        ([["a"], ["b"]], [0, 1], "1: 'x' .* not a list of numbers"),
        ([[[1]], [[2]]], [0, 1], "1: 'x' .* nested"),
        ([1, np.inf], [0, 1], "2: 'x' .* finite"),
        ([1, 2], [["a"], None], "2: 'y' is empty"),
        ([1, 2], [[0, 0, 1], [0, 1]], "2: 'y' .* for 3 labels"),
    ],
)
def test_faults_in_lists_are_named(save, suffix, x, y, cause):
    with pytest.raises(ValueError, match=cause):
        load(save(suffix, x=x, y=y), "y")


@with_lists
def test_nested_objects_become_columns(save, suffix):
    data = load(save(suffix, x=[1, 2], y=[{"a": 1, "b": 0}, {"a": 0, "b": 0}]), "y.*")
    assert (data.label_names, data.Y.tolist()) == (["y.a", "y.b"], [[1, 0], [0, 0]])


def test_json_lines_with_lists_of_labels(write):
    text = '{"x": 1.5, "labels": ["a", "b"]}\n\n{"labels": ["b"], "x": 2.5}\n'
    data = load(write("rows.jsonl", text), "labels")
    assert (data.X.tolist(), data.Y.tolist()) == ([[1.5], [2.5]], [[1, 1], [0, 1]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"x": 1, "y": 0}\n{"x": 2, "y"', "line 2: this is not valid JSON"),
        ('{"x": 1, "y": 0}\n{"x": 2, "x": 3, "y": 1}', "line 2: .*'x' stands twice"),
        ('[{"x": 1, "y": 0}, 5]', "row 2: expected an array of objects"),
        ('{"x": {"0": 1}, "y": {"0": 1}}', 'orient="records"'),
        ("[]", "no row"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_faults_in_json_are_named(write, text, cause):
    with pytest.raises(ValueError, match=rf"d\.json.*{cause}"):
        load(write("d.json", text), "y")


@pytest.mark.parametrize("index", [[7, 3], pd.Index([7, 3], name="key"), range(1, -1, -1)])
def test_a_pandas_index_is_no_feature_but_names_the_rows(save, index):
    path = save("parquet", index=index, x=[1.5, 2.5], y=[0, 1])
    assert load(path, "y").feature_names == ["x"]
    assert list(read_truth(path, Options(), [], "y").ids.cells) == [str(at) for at in index]


@pytest.mark.parametrize("suffix", ["parquet", "xlsx"])
def test_a_file_that_is_cut_short(save, suffix):
    path = save(suffix, x=[1], y=[1])
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(ValueError, match=rf"d\.{suffix}: .*damaged"):
        load(path, "y")


def test_parquet_expansion_is_limited(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ARRAY_BYTES", 2**20)
    monkeypatch.setattr(limits, "MAX_TEXT_BYTES", 2**20)
    for x in (np.zeros(2**17), ["a" * 2**14] * 100, [["a" * 2**14]] * 100):
        with pytest.raises(ValueError, match="unpacked, it is past the limit of 1 MiB"):
            load(save("parquet", x=x, y=1), "y")


def test_workbook_expansion_is_limited(workbook, write, monkeypatch):
    with pytest.raises(ValueError, match="Cell limit exceeded"):
        path = workbook(a=[["x", "y"]])
        book = openpyxl.load_workbook(path)
        book["a"]["XFD1048576"] = 1
        book.save(path)
        load(path, "y")
    monkeypatch.setattr(limits, "MAX_TEXT_BYTES", 2**20)
    for rows in (
        [["a" * 2**14 + str(at)] for at in range(100)],
        [["x"], *[[]] * 300, [None] * 99 + [1]],
    ):
        with pytest.raises(ValueError, match="unpacked, it is past the limit of 1 MiB"):
            load(workbook(a=rows), "y")


def test_repeated_cells_of_an_ods_file_are_read_up_to_the_limit(tmp_path, monkeypatch):
    def repeated_rows(count):
        urn = "urn:oasis:names:tc:opendocument:xmlns"
        content = (
            f'<d xmlns:office="{urn}:office:1.0" xmlns:table="{urn}:table:1.0">'
            f'<table:table table:name="a"><table:table-row table:number-rows-repeated="{count}">'
            '<table:table-cell table:number-columns-repeated="2" office:value-type="float" '
            'office:value="1"/></table:table-row></table:table></d>'
        )
        with zipfile.ZipFile(tmp_path / "d.ods", "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<a/>")
            archive.writestr("content.xml", content)
        return tmp_path / "d.ods"

    monkeypatch.setattr(limits, "MAX_TEXT_BYTES", 2**20)
    assert load(repeated_rows(2), "1", header=False).X.tolist() == [[1], [1]]
    with pytest.raises(ValueError, match="past the limit"):
        load(repeated_rows(10**6), "1", header=False)


def test_one_of_several_sheets_must_be_named(workbook):
    path = workbook(train=[["x", "y"], [1, 0]], test=[["My title"], [], ["x", "y"], [2, 1]])
    with pytest.raises(ValueError, match="the sheets 'train', 'test' hold data; name one"):
        load(path, "y")
    with pytest.raises(ValueError, match="no sheet is named 'dev'"):
        load(path, "y", sheet="dev")
    assert load(path, "y", sheet="test").X.tolist() == [[2]]


def test_a_decimal_comma_in_a_text_cell_leaves_number_cells_alone(workbook):
    path = workbook(a=[["x", "y"], [1.234, 0], ["2,5", 1]])
    assert load(path, "y").X.tolist() == [[1.234], [2.5]]


def test_a_sheet_with_no_header(workbook):
    path = workbook(a=[[0.5, 1], [1.5, 0]])
    with pytest.raises(ValueError, match="row 1: there seems to be no header"):
        load(path, "1")
    assert load(path, "1", header=False).X.tolist() == [[0.5], [1.5]]

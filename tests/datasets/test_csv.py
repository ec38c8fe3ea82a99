import gzip

import numpy as np
import pytest

from limo.datasets import load
from limo.datasets.loading import load_parts
from limo.datasets.readers import limits

CLEAN = "größe,weight,is_a,is_b\n1.5,2,1,0\n-0.25,1300,0,1\n3,4,1,1\n"
LINES = CLEAN.splitlines()
SAVED_FORMS = {
    "bom": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "sep line": "sep=|\n" + CLEAN.replace(",", "|"),
    "title": "My songs\nExported on 3 May, by me\n\n" + CLEAN,
    "padded title": "My songs,,,\n,,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "spaces": CLEAN.replace(",", " , "),
    "quotes": "\n".join('"' + line.replace(",", '" , "') + '"' for line in LINES),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "index": "\n".join(f"{at or ''},{line}" for at, line in enumerate(LINES)),
    "index from R": "\n".join([LINES[0], *(f"{at},{LINES[at]}" for at in (1, 2, 3))]),
    "words": f"{LINES[0]}\n1.5,2,TRUE,no\n-0.25,1300,False,Yes\n3,4,1.0,y\n",
    "signs": CLEAN.replace(",0", ",-1"),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_files_as_people_save_them(write, form):
    data = load(write("d.csv", SAVED_FORMS[form]), "is_*")
    assert (data.feature_names, data.label_names) == (["größe", "weight"], ["is_a", "is_b"])
    assert data.X.tolist() == [[1.5, 2], [-0.25, 1300], [3, 4]]
    assert data.Y.tolist() == [[1, 0], [0, 1], [1, 1]]


def test_listed_labels_keep_their_order(write):
    data = load(write("d.txt", CLEAN), ["IS_B", "is_a"], ignore="weight")
    assert (data.label_names, data.feature_names) == (["is_b", "is_a"], ["größe"])
    assert data.Y[0].tolist() == [0, 1]


@pytest.mark.parametrize("both", ["b|a", "a; b", '"a,b"', "a b"])
def test_a_column_of_tags(write, both):
    data = load(write("d.csv", f"x,tags\n1,{both}\n2,\n3,a\n4,b\n"), "tags")
    assert (data.label_names, data.Y.tolist()) == (["a", "b"], [[1, 1], [0, 0], [1, 0], [0, 1]])


def test_tags_as_lists_and_as_numbers(write):
    data = load(write("d.csv", "x,tags\n1,\"['a, b', 'c']\"\n2,[]\n"), "tags")
    assert (data.label_names, data.Y.tolist()) == (["a, b", "c"], [[1, 1], [0, 0]])
    data = load(write("d.csv", "x;tags\n1;10,2\n2;1,0\n"), "tags")
    assert data.label_names == ["0", "1", "2", "10"]


def test_nominal_and_missing_features(write):
    path = write("d.csv", "c,sex,ok,x,y\nred,f,yes,NA,1\nblue,m,No,2,0\n,f,yes,3,1\ngrey,m,no,,1\n")
    with pytest.warns(UserWarning, match="missing feature values: 5"):
        data = load(path, "y")
    assert data.feature_names == ["c=blue", "c=grey", "c=red", "sex=m", "ok", "x"]
    nan = np.nan
    expected = [
        [0, 0, 1, 0, 1, nan],
        [1, 0, 0, 1, 0, 2],
        [nan] * 3 + [0, 1, 3],
        [0, 1, 0, 1, 0, nan],
    ]
    np.testing.assert_array_equal(data.X, expected)


@pytest.mark.parametrize(
    ("text", "option", "value", "expected"),
    [
        ("x;y\n1,234;1\n2;0\n", "decimal", ",", [[1.234], [2]]),
        ("x;y\n1.234;1\n2;0\n", "decimal", ",", [[1234], [2]]),
        ('x,y\n"1,234",1\n2,0\n', "decimal", ".", [[1234], [2]]),
        ("x,y\n1,1\nlow,0\n", "categorical", "x", [[0], [1]]),
        ("x,z,y\n5%,1,1\n7%,2,0\n", "ignore", ["x"], [[1], [2]]),
        ("x,y\n1,hip hop\n2,jazz\n", "tag_separator", "|", [[1], [2]]),
        ('x,y\n1,a|b\n2,"c,d"\n', "tag_separator", "|", [[1], [2]]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_an_ambiguous_file_names_the_option_that_settles_it(write, text, option, value, expected):
    path = write("d.csv", text)
    with pytest.raises(ValueError, match=rf"d\.csv, line \d: .*`{option}`"):
        load(path, "y")
    assert load(path, "y", **{option: value}).X.tolist() == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y1,y2\n1,0,1\n\n2,,1\n", "line 4: 'y1' is empty, but a label may not be missing"),
        ("x,y1,y2\n1,0,2\n", "line 2: 'y2' is '2'"),
        ("x,y1,y2\n1,0,1\n2,-1,1\n", "line 3: .*use 0/1 or -1/1"),
        ("x,y1,y2\n1,0,1\n2,1\n", "line 3: expected 3 cells as in line 1, not 2"),
        ("x,y1,y2\n1,0,1\n2,5,1,0\n", "line 3: expected 3 cells as in line 1, not 4"),
        ("x,y1\n1,5,2,5,1\n", "line 2: expected 2 cells"),
        ("x,y1,y1\n1,0,1\n", "line 1: two columns are named 'y1'"),
        ("x,,y1\n1,2,1\n", "line 1: column 2 has values but no name"),
        ("x,y1\ninf,1\n", "line 2: .*finite"),
        ("x,y1\n1,1\n1_0,1\n", "line 3: 'x' is '1_0'"),
        ("x;y1\n1,5;1\n2.5;1\n", "line 2: .*one decimal mark"),
        ('x,y1\n1,0\n"2,1\n3,1\n', "line 3: a quote"),
        ("x,y1\n1,0\n\x002,1\n", "line 3: a zero byte"),
        ("x,y1\n" + "".join(f"row{at},1\n" for at in range(30)), "identifier"),
        ("x,y1\n", "no rows"),
        ("y1,y2\n1,0\n", "no feature"),
        ("x,z\n1,0\n", "unknown column"),
        (" \n", "empty"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "cut short"),
        (b"PK\x03\x04\x00", "workbook"),
    ],
)
def test_faults_are_named(write, text, cause):
    with pytest.raises(ValueError, match=rf"d\.csv.*{cause}"):
        load(write("d.csv", text), "y*")


@pytest.mark.parametrize(
    ("text", "labels", "notice"),
    [
        ("x,y\n1,yes\n2,maybe\n", "y", "no row of 'y' has two tags"),
    ],
)
def test_a_likely_slip_gives_a_warning(write, text, labels, notice):
    with pytest.warns(UserWarning, match=notice):
        load(write("d.csv", text), labels)


def test_both_unicode_forms_of_a_tag_are_one(write):
    data = load(write("d.csv", "x,tags\n1,caf\u00e9|\n2,cafe\u0301\n"), "tags")
    assert data.label_names == ["café"]


def test_without_labels_the_binary_columns_are_suggested(write):
    with pytest.raises(ValueError, match=r"`labels`.*'is_a', 'is_b'"):
        load(write("d.csv", CLEAN))


def test_an_option_of_another_format_is_refused(write):
    with pytest.raises(ValueError, match="`orientation` does not apply"):
        load(write("d.csv", CLEAN), "is_*", orientation="rows")


def test_gzip_expansion_is_limited(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TEXT_BYTES", 2**20)
    with pytest.raises(ValueError, match="unpacked, it is past the limit of 1 MiB"):
        load(write("d.csv.gz", gzip.compress(b"0," * 2**21)), "y")


def test_parts_share_categories_and_tags(write):
    train = write("a.csv", "x,c,tags\n0.5,u,a|b\n1,v,a\n")
    data, sizes = load_parts([train, write("b.csv", "tags;c;x\nc;w;1,5\n")], "tags")
    assert (sizes, data.feature_names) == ([2, 1], ["x", "c=u", "c=v", "c=w"])
    assert data.X.tolist() == [[0.5, 1, 0, 0], [1, 0, 1, 0], [1.5, 0, 0, 1]]
    assert data.Y.tolist() == [[1, 1, 0], [1, 0, 0], [0, 0, 1]]
    with pytest.raises(ValueError, match=r"c\.csv: .*lacks 'c' and also has 'd'"):
        load_parts([train, write("c.csv", "x,d,tags\n1,u,a\n")], "tags")


def test_a_label_that_the_glob_misses_by_its_case_is_refused(write):
    with pytest.raises(ValueError, match="'Y2' would be features"):
        load(write("d.csv", "x,y1,Y2\n1,1,0\n2,1,1\n5,0,0\n"), "y*")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("7,1", "expected 3 cells"),
        ("7,1,1,1", "expected 3"),
        ("7,x,1", "not a finite"),
        ('7,"1,1', "quote"),
        ("7,1,2", "a label must be"),
    ],
)
def test_a_fault_far_below_the_first_rows_names_its_line(write, row, cause):
    rows = ["0.5,0.25,1", "", "1.5,NA,0"] * 500
    with pytest.raises(ValueError, match=f"line 1502: .*{cause}"):
        load(write("d.csv", "\n".join(["a,b,y1", *rows, row, *rows[:3]])), "y*")

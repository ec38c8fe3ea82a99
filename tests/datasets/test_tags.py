"""Labels as people's tools write them."""

import json
import re

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from limo.datasets import load

NAMES, ROWS = ["ant", "bee", "fly"], [[0, 0, 1], [1, 0, 0], [1, 1, 0], [0, 1, 0]]
TEXTS = ["buzz", "march", "crowd", "honey"]


def loaded(tmp_path, cells, **columns):
    pd.DataFrame({"text": TEXTS, **(columns or {"tag": cells})}).to_csv(
        tmp_path / "t.csv", index=False
    )
    return load(tmp_path / "t.csv", list(columns) or "tag", text="text")


@pytest.mark.parametrize(
    "cells",
    [
        ["0,0,1", "1,0,0", "1,1,0", "0,1,0"],
        ["001", "100", "110", "010"],
        [
            "[False False  True]",
            "[ True False False]",
            "[ True  True False]",
            "[False  True False]",
        ],
        ["fly", "ant", '{"choices": ["ant", "bee"]}', "bee"],
        [r'["\u0066ly"]', "['ant']", "['ant' 'bee']", "('bee',)"],
        ["fly", "ant", "ANT|bee.", "bee"],
        ["<fly>", "<ant>", "<ant><bee>", "<bee>"],
        ["fly", "ant", "ant#bee", "bee"],
        ["fly", "ant", "ant # bee", "bee"],
        ["#fly", "#ant", "#ant#bee", "#bee"],
        *(["fly", "ant", f"ant{mark}bee", "bee"] for mark in "，、；｜،"),
        ["{'fly': 9.5}", "{'ant': 100}", "{'ant': 50, 'bee': 15}", '{"bee": 1}'],
        [
            "{'fly': 1, 'ant': 0}",
            "{'ant': True}",
            "{'ant': 1, 'bee': 1}",
            "{'bee': 1, 'fly': False}",
        ],
    ],
)
def test_each_spelling_gives_the_same_labels(tmp_path, cells):
    assert loaded(tmp_path, cells).Y.tolist() == ROWS


def test_a_quote_in_a_tag_survives(tmp_path):
    tags = [["it's"], ['say "hi"'], ["it's", "a, b"], []]
    for spell in (json.dumps, repr):
        assert loaded(tmp_path, list(map(spell, tags))).label_names == ["a, b", "it's", 'say "hi"']


@pytest.mark.parametrize(
    "cell", ["tensor([0., 1.])", "[np.int64(0), np.int64(1)]", "['ant', 'bee'", "[{'uri': 'ant'}]"]
)
def test_other_code_is_refused(tmp_path, cell):
    with pytest.raises(ValueError, match=r"line 4: .* looks like code"):
        loaded(tmp_path, ["fly", "ant", cell, "bee"])


def test_columns_with_one_tag_each(tmp_path):
    data = loaded(tmp_path, None, first=["fly", "ant", "ant", "bee"], second=["", "", "bee", ""])
    assert (data.label_names, data.Y.tolist()) == (NAMES, ROWS)
    with pytest.raises(ValueError, match="a label must be"):
        loaded(tmp_path, None, ant=["low", "high", "mid", "low"], bee=["low", "low", "high", "mid"])


def test_a_separator_that_never_separates_is_warned_of(tmp_path):
    with pytest.warns(UserWarning, match="no row of 'tag' has two tags"):
        loaded(tmp_path, ["fly", "|", "ant/bee", "bee"])


def test_label_studios_json_and_lists_of_objects(write):
    tags = ["fly", "ant", {"choices": ["ant", "bee"]}, "bee"]
    rows = [{"text": text, "tag": tag} for text, tag in zip(TEXTS, tags, strict=True)]
    assert load(write("t.json", json.dumps(rows)), "tag", text="text").Y.tolist() == ROWS
    with pytest.raises(ValueError, match="labels must be a list of names"):
        load(write("t.jsonl", '{"text": "a", "tag": [{"uri": "ant"}]}'), "tag", text="text")


def test_hugging_faces_class_names(tmp_path):
    feature = {"feature": {"names": NAMES, "_type": "ClassLabel"}, "_type": "Sequence"}
    metadata = {"huggingface": json.dumps({"info": {"features": {"tag": feature}}})}
    table = pa.table({"text": TEXTS, "tag": [[2], [0], [0, 1], [1]]}, metadata=metadata)
    pq.write_table(table, tmp_path / "t.parquet")
    data = load(tmp_path / "t.parquet", "tag", text="text")
    assert (data.label_names, data.Y.tolist()) == (NAMES, ROWS)


def test_one_bad_byte_in_utf_8_is_named(write):
    content = (
        "text,tag\nun café très bon,café\nun thé vert,thé\nle café et le thé,café|thé\n".encode()
    )
    with pytest.raises(ValueError, match="line 5: this is not utf-8"):
        load(write("t.csv", content + b"it\x92s good,caf\xc3\xa9\n"), "tag", text="text")


@pytest.mark.parametrize(
    "cells",
    [
        ["c#", "java", "c##java", "java#c#"],
        ["c#", "java", "c# java", "java c#"],
        ["<c#>", "<java>", "<c#><java>", "<java> <c#>"],
        ["c#", "java", "c#，java", "java,c#"],
    ],
)
def test_a_tag_may_end_in_a_hash(tmp_path, cells):
    data = loaded(tmp_path, cells)
    assert (data.label_names, data.Y.tolist()) == (["c#", "java"], [[1, 0], [0, 1], [1, 1], [1, 1]])


@pytest.mark.parametrize("mark", ["#", " ", "/", " / ", " + ", " & "])
def test_the_advised_separator_gives_the_tags(write, mark):
    path = write("t.csv", f"x,tag\n1,ant{mark}bee\n2,ant\n3,fly{mark}bee\n")
    separator = mark.strip() or " "
    with pytest.raises(ValueError, match=re.escape(f"set `tag_separator` to {separator!r}")):
        load(path, "tag")
    assert load(path, "tag", tag_separator=separator).label_names == NAMES


@pytest.mark.parametrize("suffix", ["csv", "json", "parquet"])
def test_the_keys_of_objects_are_tags_whatever_their_weights(tmp_path, suffix):
    tags = [{"fly": 100.0}, {"ant": 50.0}, {"ant": 100.0, "bee": 0.0}, {"bee": 15.0}]
    path = tmp_path / f"t.{suffix}"
    getattr(pd.DataFrame({"text": TEXTS, "tag": tags}), f"to_{suffix}")(
        path, **({"orient": "records"} if suffix == "json" else {})
    )
    with pytest.warns(UserWarning, match="is a tag, whatever its value, even if that is 0"):
        data = load(path, "tag", text="text")
    assert (data.label_names, data.Y.tolist()) == (NAMES, ROWS)


def test_objects_that_rate_every_tag_are_refused(tmp_path):
    with pytest.raises(ValueError, match=r"line 2: .*all rows have these keys"):
        loaded(tmp_path, [f"{{'ant': 0.{at}, 'bee': 0.5}}" for at in range(4)])


@pytest.mark.parametrize("first", ["fly", "fly\tfly\tfly\tfly"])
def test_tags_that_run_on_past_the_last_column(write, first):
    rows = f"text\ttag\nbuzz\t{first}\nmarch\tant\ncrowd\tant\tbee\nhoney\tbee\nnone\n"
    with pytest.warns(UserWarning, match="read as more tags of 'tag'"):
        data = load(write("t.tsv", rows), "tag", text="text")
    assert (data.label_names, data.Y.tolist()) == (NAMES, [*ROWS, [0, 0, 0]])


def test_tags_run_on_after_commas_only_if_asked(write):
    path = write("t.csv", "x,tag\n1,fly\n2,ant\n3,ant,bee\n5,bee\n")
    with pytest.raises(ValueError, match=r"line 4: expected 2 cells.*`tag_separator` to ','"):
        load(path, "tag")
    assert load(path, "tag", tag_separator=",").Y.tolist() == ROWS


@pytest.mark.parametrize("rows", ["1\t1\n2\t0\n3\t0\t1\n", '1\t"a\tb"\n2\ta\n3\t4\ta\n'])
def test_a_long_row_is_a_fault_where_tags_cannot_run_on(write, rows):
    with pytest.raises(ValueError, match=r"line 4: expected 2 cells as in line 1, not 3$"):
        load(write("t.tsv", f"x\ttag\n{rows}"), "tag")


def test_fasttext(write):
    lines = "__label__fly buzz\n\nmarch __label__ant\n"
    lines += "__label__ant __label__bee\tcrowd\n__label__bee honey"
    path = write("t.train", lines)
    data = load(path)
    assert (data.label_names, data.Y.tolist(), data.texts) == (NAMES, ROWS, {"text": TEXTS})
    assert data.X.shape == (4, 0)
    with pytest.raises(ValueError, match="holds its own labels; leave `labels` out"):
        load(path, "tag")


def test_a_missing_value_among_numbers_is_no_tag(tmp_path):
    with pytest.raises(ValueError, match=r"line 3: .*a label may not be missing"):
        loaded(tmp_path, ["[0, 1]", "['n/a', 0]", "[1, 0]", "[1, 1]"])

"""`limo predict` reads new rows as `limo train` read its own."""

import os
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from limo.cli import main

PLANS = "plan,x,pays,group\n" + "free,0,0,0\npaid,1,1,0\nteam,2,1,1\nfree,2,0,0\nteam,1,1,1\n" * 8
TICKETS = "body,tags\n" + "paper jam,device\nrefund me,billing\nrefund the jam,billing|device\n" * 8
ARFF = """@relation 'r: -C -2'
@attribute plan {%s}
@attribute x real
@attribute a {0,1}
@attribute b {0,1}
@data
"""


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def train(name, content, options="", encoding="utf-8"):
    Path(name).write_bytes(content.encode(encoding))
    return main(["train", name, "--method", "kernel-ridge", "--output", "m.limo", *options.split()])


def predicted(name, content, encoding="utf-8"):
    Path(name).write_bytes(content.encode(encoding))
    assert main(["predict", "m.limo", name, "--output", "out.csv"]) == 0
    return pd.read_csv("out.csv").to_numpy().tolist()


def test_categories_match_in_any_case_and_new_ones_are_counted(capsys):
    assert train("t.csv", PLANS, "--labels pays --labels group") == 0
    rows = predicted("new.csv", "X,PLAN\n1,Free\n1, PAID\n1,Team\n1,gold\n1,gold\n")
    assert rows[:3] == [[0, 0], [1, 0], [1, 1]] and len(rows) == 5
    assert "never saw: 2 ('gold')" in capsys.readouterr().err


def test_a_category_matches_in_any_spelling_of_its_number():
    sizes = PLANS.replace("free", "1").replace("paid", "2").replace("team", "3")
    assert train("t.csv", sizes, "--labels pays group --categorical plan") == 0
    assert predicted("new.csv", "plan,x\n1.0,1\n,1\n3.0,1\n")[::2] == [[0, 0], [1, 1]]


@pytest.mark.parametrize("declared", ["paid,free", "free,paid", "Free,gold,Paid"])
def test_an_arff_file_may_declare_its_categories_in_any_order(declared):
    assert (
        train("t.arff", ARFF % "free,paid" + "paid,1,1,0\nfree,6,0,1\npaid,5,1,1\nfree,2,0,0\n" * 6)
        == 0
    )
    rows = "paid,1,0,0\nfree,6,0,0\n"
    rows = rows.title() if "gold" in declared else rows
    assert predicted("new.arff", ARFF % declared + rows) == [[1, 0], [0, 1]]


def test_a_lone_column_of_text_gives_one_row_for_each_row():
    assert train("t.csv", TICKETS, "--labels tags --text body") == 0
    rows = predicted("new.csv", 'body\npaper jam\n""\nrefund me; now\nrefund, me; please\n')
    assert [len(rows), rows[0], *rows[2:]] == [4, [0, 1], [1, 0], [1, 0]]


@pytest.mark.parametrize("encoding", ["shift_jis", "utf-8"])
def test_new_rows_may_have_the_training_files_encoding(encoding):
    content = "body,tags\n" + "野球の試合,sport\n寿司の料理,food\n野球と寿司,food|sport\n" * 8
    assert (
        train("t.csv", content, "--labels tags --text body --encoding shift_jis", "shift_jis") == 0
    )
    assert predicted("new.csv", "id,body\n7,試合\n8,料理\n", encoding) == [[7, 0, 1], [8, 1, 0]]


def test_a_model_has_only_the_features_that_are_used():
    rows = "0 5:1 999999:1\n1 5:9 999999:1\n" * 6
    assert train("t.svm", rows) == 0 and Path("m.limo").stat().st_size < 100_000
    assert predicted("new.svm", "0 5:9 77:3 999999:1\n") == [[0, 1]]


def test_labels_that_cannot_be_trained_on_are_refused_before_they_are_held(capsys):
    tracemalloc.start()
    status = train(
        "t.csv", "x,tags\n" + "".join(f"0.5,t{n}|u\n" for n in range(100_000)), "--labels tags"
    )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert status == 2 and peak < 3e8 and "training on 100,000 rows" in capsys.readouterr().err


def test_no_input_is_overwritten_and_no_csv_goes_under_another_name(capsys):
    table = pd.DataFrame(np.random.default_rng(0).random((20, 2)), columns=["a", "b"])
    table.to_csv("x.csv", index=False)
    (table > 0.5).to_csv("y.csv", index=False)
    os.link("y.csv", "link.limo")
    before = Path("y.csv").read_bytes()
    for output in ("x.csv", "y.csv", "link.limo"):
        assert main(["train", "x.csv", "--labels", "y.csv", "--output", output]) == 2
    assert Path("y.csv").read_bytes() == before
    assert main(["predict", "m.limo", "x.csv", "--output", "out.xlsx"]) == 2
    assert "limo writes .csv or .tsv" in capsys.readouterr().err


def test_evaluate_reads_the_training_file_and_what_predict_wrote(capsys):
    header, *rows = TICKETS.splitlines()
    content = "\n".join(
        [f"ticket_id,{header}", *(f"{100 + n},{row}" for n, row in enumerate(rows))]
    )
    assert train("t.csv", content, "--labels tags --text body") == 0
    assert main(["predict", "m.limo", "t.csv", "--scores", "--output", "scores.tsv"]) == 0
    capsys.readouterr()
    assert (
        main(["evaluate", "t.csv", "scores.tsv", "--labels", "tags", "--measures", "micro_f1"]) == 0
    )
    assert "1.000000" in capsys.readouterr().out


def test_words_that_differ_only_in_the_order_of_their_vowel_signs_are_told_apart():
    content = "body,tags\n" + "काली,black\nकीला,nail\nकाली कीला,black|nail\n" * 8
    assert train("t.csv", content, "--labels tags --text body") == 0
    assert predicted("new.csv", "body\nकाली\nकीला\n") == [[1, 0], [0, 1]]

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import savemat

from limo import measures
from limo.cli import main

Y = np.array([[1, 0, 1], [0, 1, 0], [1, 1, 0], [0, 0, 0]])
SCORES = np.array([[0.9, 0.2, 0.4], [0.35, 0.7, 0.1], [0.8, 0.5, 0.55], [0.6, 0.3, 0.75]])
NAMES = ["cat", "dog", "emu"]
EXPECTED = pytest.approx(measures.evaluate(Y, SCORES, SCORES > 0.5))
WRITERS = {
    "named.csv": lambda path, M: pd.DataFrame(M, columns=NAMES).to_csv(path, index=False),
    "default.csv": lambda path, M: pd.DataFrame(M).to_csv(path),
    "numbered.csv": lambda path, M: pd.DataFrame(M).to_csv(path, index=False),
    "bare.csv": lambda path, M: np.savetxt(path, M, delimiter=","),
    "spaces.txt": lambda path, M: np.savetxt(path, M, header=" ".join(NAMES)),
    "german.csv": lambda path, M: pd.DataFrame(M, columns=NAMES).to_csv(path, sep=";", decimal=","),
    "table.parquet": lambda path, M: pd.DataFrame(M, columns=NAMES).to_parquet(path),
    "rows.json": lambda path, M: pd.DataFrame(M, columns=NAMES).to_json(path, orient="records"),
    "matrix.json": lambda path, M: Path(path).write_text(json.dumps(M.tolist())),
    "matrix.jsonl": lambda path, M: Path(path).write_text("\n".join(map(json.dumps, M.tolist()))),
    "array.npy": np.save,
    "array.npz": np.savez,
    "sparse.npz": lambda path, M: sparse.save_npz(path, sparse.csr_array(M)),
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    WRITERS["named.csv"]("truth.csv", Y)
    WRITERS["named.csv"]("scores.csv", SCORES)


@pytest.fixture
def evaluate(capsys):
    def run(*words):
        assert main(["evaluate", *words, "--json"]) == 0
        return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)

    return run


@pytest.mark.parametrize("form", WRITERS)
def test_every_form_of_file_gives_the_librarys_values(evaluate, form):
    truth, scores = f"truth-{form}", f"scores-{form}"
    WRITERS[form](truth, Y)
    WRITERS[form](scores, SCORES)
    for pair in ((truth, scores), ("truth.csv", scores), (truth, "scores.csv")):
        assert evaluate(*pair)["measures"] == EXPECTED


@pytest.mark.parametrize("names", [NAMES, ["401", "786.2", "593"]])
def test_columns_are_matched_by_name_and_rows_by_id(evaluate, names):
    pd.DataFrame(Y, columns=names).to_csv("a.csv", index=False)
    pd.DataFrame(SCORES, columns=names).iloc[:, ::-1].to_csv("b.csv", index=False)
    assert evaluate("a.csv", "b.csv")["measures"] == EXPECTED
    pd.DataFrame(Y, columns=names).to_csv("a.csv", index_label="id")
    pd.DataFrame(SCORES, columns=names).iloc[::-1, ::-1].to_csv("b.csv", index_label="id")
    assert evaluate("a.csv", "b.csv")["measures"] == EXPECTED


def test_the_sources_of_predictions(evaluate):
    np.savez("all.npz", Y=Y, scores=SCORES - 0.5, predictions=Y)
    centred = evaluate("all.npz", "all.npz")
    assert (centred["threshold"], centred["measures"]) == (0, EXPECTED)
    given = evaluate("all.npz", "all.npz", "--predictions", "all.npz")
    assert (given["threshold"], given["measures"]["hamming_loss"]) == (None, 0)
    everything = evaluate("truth.csv", "scores.csv", "--threshold", "0")
    assert everything["measures"]["hamming_loss"] == pytest.approx(7 / 12)


@pytest.mark.filterwarnings("ignore")
def test_undefined_values_are_null(evaluate):
    np.save("none.npy", 0 * Y)
    result = evaluate("none.npy", "scores.csv")
    assert result["measures"]["macro_auc"] is result["margins"]["label_wise"] is None
    assert result["left_out"]["coverage"] == 4
    assert main(["evaluate", "none.npy", "scores.csv"]) == 0


def test_the_table_has_the_measures_the_margins_and_the_threshold(capsys):
    assert main(["evaluate", "truth.csv", "scores.csv"]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert {line.partition(" ")[0] for line in lines} >= set(measures.MEASURES)
    assert "ranking_loss 0.166667 lower 1 of 4 rows" in lines
    assert "label-wise -0.05 no 66.6% of rows" in lines
    assert "the threshold is 0.5" in lines[-1]


@pytest.mark.parametrize(
    ("truth", "scores", "cause"),
    [
        ("a,b\n1,0\n", "a,c\n.1,.2\n", "lacks 'b' and also has 'c'"),
        ("a,b\n1,0\n0,1\n", "a,b\n.1,.2\n", "1 rows × 2 labels, but a.csv has 2 rows"),
        ("a,b\n1,0\n", "a,b\n.1,nan\n", "b.csv, line 2: 'b' is 'nan'"),
        ("a,b\n.1,.2\n", "a,b\n1,0\n", "a.csv, line 2: 'a' is '.1'"),
        ("a,b\n1,0\n", "#DIV/0!,0.2\n", "line 1: '0' is '#DIV/0!'"),
        ("0,1\n1,0\n", "0,1\n.1,.2\n", "may be a header"),
        (",a\n0,1\n1,0\n", ",a\n1,.1\n0,.2\n", "another order"),
        ("a\n1\n0\n0\n", ",a\n2,.1\n0,.9\n1,.2\n", "its index (2, 0, 1, ...)"),
        (",a\n7,1\n3,0\n", ",a\n3,.1\n8,.2\n", "line 3: 'the index' is '8'"),
        ("id,a\nu,1\nv,0\n", "id,a\nu,.1\nw,.2\n", "line 3: 'id' is 'w'"),
    ],
)
def test_a_mismatch_is_one_line_and_status_2(tmp_path, capsys, truth, scores, cause):
    (tmp_path / "a.csv").write_text(truth)
    (tmp_path / "b.csv").write_text(scores)
    assert main(["evaluate", "a.csv", "b.csv"]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


def test_pickles_are_refused(capsys):
    np.save("objects.npy", SCORES.astype(object))
    assert main(["evaluate", "truth.csv", "objects.npy"]) == 2
    assert "pickled" in capsys.readouterr().err


def test_further_measures_are_chosen_by_key(tmp_path, capsys):
    Y, scores = np.array([[1, 0, 0], [0, 0, 0], [0, 1, 1]]), np.eye(3)
    for name, matrix in (("Y", Y), ("scores", scores)):
        np.save(tmp_path / name, matrix)
    words = ["evaluate", str(tmp_path / "Y.npy"), str(tmp_path / "scores.npy"), "--json"]
    words += ["--measures", "precision_at_1,jaccard", "psp_at_1"]
    assert main(words) == 2 and "give --train-labels" in capsys.readouterr().err
    assert main([*words, "--train-labels", str(tmp_path / "Y.npy")]) == 0
    values = json.loads(capsys.readouterr().out)["measures"]
    assert values == pytest.approx({"precision_at_1": 2 / 3, "jaccard": 0.5, "psp_at_1": 1})


@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_rows_are_aligned_by_a_data_frames_index(evaluate, form):
    index = 7 * np.arange(len(Y)) + 3
    getattr(pd.DataFrame(Y, index, NAMES), f"to_{form}")(f"a.{form}")
    getattr(pd.DataFrame(SCORES, index, NAMES).iloc[[2, 0, 3, 1]], f"to_{form}")(f"b.{form}")
    assert evaluate(f"a.{form}", f"b.{form}")["measures"] == EXPECTED


@pytest.mark.filterwarnings("default::UserWarning")
@pytest.mark.parametrize("shift", [-2, 2])
def test_scores_that_no_default_threshold_fits_get_none(capsys, shift):
    np.save("shifted.npy", SCORES + shift)
    found = measured(capsys, "truth.csv", "shifted.npy")
    assert found["micro_f1"] is None and found["coverage"] == measures.coverage(Y, SCORES)
    assert main(["evaluate", "truth.csv", "shifted.npy", "--threshold", "0"]) == 0
    assert capsys.readouterr().err == ""


def test_matlabs_outputs_are_labels_by_rows(evaluate):
    savemat("scores.mat", {"Outputs": SCORES.T})
    savemat("truth.mat", {"test_data": np.ones((len(Y), 9)), "test_target": 2 * Y.T - 1})
    assert evaluate("truth.csv", "scores.mat")["measures"] == EXPECTED
    assert evaluate("truth.mat", "scores.mat")["measures"] == EXPECTED


def measured(capsys, *words):
    assert main(["evaluate", *words, "--json"]) == 0
    return json.loads(capsys.readouterr().out)["measures"]


@pytest.mark.parametrize(
    "truth",
    [
        pd.DataFrame(Y, columns=NAMES).assign(text=["a b", "c", "d e", "f"]),
        pd.DataFrame({"tags": ["cat|emu", "dog", "cat|dog", ""]}),
    ],
)
def test_the_truth_may_have_tags_texts_and_any_identifier(capsys, truth):
    ids = pd.Index(range(100, 104), name="ticket_id")
    truth.set_index(ids).to_csv("truth.csv")
    pd.DataFrame(SCORES, columns=NAMES, index=ids)[::-1].to_csv("scores.csv")
    assert measured(capsys, "truth.csv", "scores.csv") == EXPECTED


def test_a_score_just_over_one_keeps_the_threshold(capsys):
    WRITERS["named.csv"]("scores.csv", np.where(SCORES == 0.9, 1.00001, SCORES))
    assert measured(capsys, "truth.csv", "scores.csv") == EXPECTED


@pytest.mark.parametrize("name", ["sparse.npz", "array.npy", "named.csv", "rows.json"])
def test_labels_outside_the_top_k_rank_last(capsys, name):
    is_top = np.sort(SCORES, axis=1)[:, [1]] <= SCORES
    omitted = {"sparse.npz": 0, "rows.json": np.nan}.get(name, -np.inf)
    WRITERS[name](name, np.where(is_top, np.log(SCORES), omitted))
    keys = ["precision_at_1", "precision_at_2"]
    found = measured(capsys, "truth.csv", name, "--measures", keys[0], "--measures", keys[1])
    assert found == pytest.approx(measures.evaluate(Y, SCORES, measures=keys))


def test_matlabs_results_need_their_orientation(capsys):
    savemat(
        "r.mat", {"test_target": 2 * Y.T - 1, "Outputs": SCORES.T, "Pre_Labels": SCORES.T > 0.5}
    )
    files = ["r.mat", "r.mat", "--predictions", "r.mat"]
    assert main(["evaluate", *files]) == 2 and "--orientation" in capsys.readouterr().err
    assert measured(capsys, *files, "--orientation", "columns") == EXPECTED


RANKED = [sorted(zip(NAMES, row, strict=True), key=lambda p: -p[1]) for row in SCORES.tolist()]
OBJECTS = [[{"label": name, "score": score} for name, score in row] for row in RANKED]
NAMED_SCORES = {
    "two lists": {
        "sequence": ["a text", "another", "a third", "the last"],
        "labels": [[name for name, _ in row] for row in RANKED],
        "scores": [[score for _, score in row] for row in RANKED],
        "n_words": [2, 1, 2, 2],
    },
    "objects": {"output": OBJECTS},
}
TABLE_WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "parquet": lambda frame, path: frame.to_parquet(path, index=False),
}


@pytest.mark.parametrize("suffix", TABLE_WRITERS)
@pytest.mark.parametrize("layout", NAMED_SCORES)
def test_each_rows_scores_follow_its_own_labels(evaluate, layout, suffix):
    frame, path = pd.DataFrame(NAMED_SCORES[layout]), f"named.{suffix}"
    TABLE_WRITERS[suffix](frame, path)
    assert evaluate("truth.csv", path)["measures"] == EXPECTED
    pd.DataFrame(Y, columns=NAMES).to_csv("truth.csv", index_label="id")
    TABLE_WRITERS[suffix](frame.assign(id=range(4))[::-1], path)
    assert evaluate("truth.csv", path)["measures"] == EXPECTED


def test_a_pipelines_lists_may_hold_only_the_top_labels(evaluate):
    Path("all.json").write_text(json.dumps(OBJECTS))
    assert evaluate("truth.csv", "all.json")["measures"] == EXPECTED
    Path("top.json").write_text(json.dumps([row[:1] for row in OBJECTS]))
    assert evaluate("truth.csv", "top.json")["measures"]["micro_f1"] == pytest.approx(6 / 9)


def test_true_tags_beside_the_scores_do_not_name_them(evaluate):
    tags = [["cat", "emu"], ["dog"], ["cat", "dog"], []]
    TABLE_WRITERS["jsonl"](pd.DataFrame({"scores": SCORES.tolist(), "labels": tags}), "s.jsonl")
    assert evaluate("truth.csv", "s.jsonl")["measures"] == EXPECTED


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"labels": [NAMES, NAMES[:2], NAMES, NAMES]}, "line 2: 'scores' is"),
        ({"labels": [NAMES, NAMES, ["cat"] * 3, NAMES]}, "line 3: 'scores' is"),
        ({"scores": [[0.5, 0.4, None]] * 4}, "line 1: 'scores' is"),
        ({"candidates": [NAMES] * 4}, "in several ways"),
    ],
)
def test_unclear_named_scores_are_refused(capsys, changed, cause):
    TABLE_WRITERS["jsonl"](pd.DataFrame(NAMED_SCORES["two lists"] | changed), "s.jsonl")
    assert main(["evaluate", "truth.csv", "s.jsonl"]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("names", ["a b c", "0 1 2", "786.2 593.7 401.1"])
def test_predicted_tags_give_the_measures_of_predictions(evaluate, capsys, names):
    a, b, c = names.split()
    Path("a.csv").write_text(f"id,tags\n11,{a}\n12,{a} {b}\n13,{b}\n14,{c}\n")
    Path("b.csv").write_text(f"id,tags\n14,\n12,{a} {b}\n11,{a}\n13,{b}\n")
    result = evaluate("a.csv", "b.csv")
    assert result["measures"]["micro_f1"] == pytest.approx(8 / 9)
    assert result["measures"]["macro_auc"] is result["margins"]["label_wise"] is None
    assert main(["evaluate", "a.csv", "b.csv"]) == 0
    assert "4 rows, 3 labels; predictions: b.csv" in capsys.readouterr().out
    assert main(["evaluate", "a.csv", "b.csv", "--threshold", "0.3"]) == 2


@pytest.mark.parametrize("base", [0, 1])
@pytest.mark.parametrize("form", ["array.npy", "bare.csv", "matrix.json"])
def test_a_numbered_class_that_is_in_no_row_keeps_its_column(evaluate, form, base):
    rows = [[0], [0, 3], [1], [1, 3]]
    Path("a.jsonl").write_text(
        "\n".join(json.dumps({"labels": [n + base for n in row]}) for row in rows)
    )
    WRITERS[form](form, np.array([[0.9 if at in row else 0.1 for at in range(4)] for row in rows]))
    result = evaluate("a.jsonl", form, "--train-labels", "a.jsonl")
    assert (result["labels"], result["measures"]["micro_f1"]) == (4, 1)


@pytest.mark.parametrize(
    ("truth", "cause"),
    [
        ("[[1], [1, 2], [2], [1]]", "from 0 or from 1"),
        ("[[1, 0], [0, 1], [1, 1], [0, 0]]", "2 labels"),
    ],
)
def test_columns_are_not_guessed_for_numbered_classes(capsys, truth, cause):
    Path("a.json").write_text(truth)
    np.save("b.npy", SCORES)
    assert main(["evaluate", "a.json", "b.npy"]) == 2
    assert cause in capsys.readouterr().err


def test_unnamed_predictions_line_up_with_a_label_that_the_truth_lacks(evaluate):
    Path("a.txt").write_text("__label__cat a\n__label__emu b\n__label__cat c\n__label__emu d\n")
    np.save("b.npy", [[1, 0, 0], [0, 0, 1]] * 2)
    assert evaluate("a.txt", "scores.csv", "--predictions", "b.npy")["measures"]["micro_f1"] == 1


@pytest.mark.parametrize(
    "row", ["[NaN, 0.1, 0.2]", "[null, 0.1, 0.2]", '[{"label": "cat", "score": NaN}]']
)
def test_a_missing_score_in_a_list_is_refused(capsys, row):
    Path("s.jsonl").write_text(f"{row}\n" * 4)
    assert main(["evaluate", "truth.csv", "s.jsonl"]) == 2
    assert "s.jsonl, line 1" in capsys.readouterr().err


@pytest.mark.filterwarnings("default::UserWarning")
def test_a_predicted_tag_that_the_truth_lacks_is_wrong_and_is_named(evaluate):
    Path("a.csv").write_text("tags\na|b\nb\n")
    Path("b.csv").write_text("tags\na|b\nb|c\n")
    result = evaluate("a.csv", "b.csv")
    assert result["measures"]["micro_f1"] == pytest.approx(6 / 7)
    assert "predicted tags that no row of the truth has: 'c'" in result["notes"]


@pytest.mark.parametrize("name", ["named.csv", "table.parquet", "array.npy", "matrix.json"])
@pytest.mark.parametrize(("code", "unknown"), [(np.nan, "missing"), (-1, "-1")])
def test_unknown_true_labels_are_left_out(capsys, name, code, unknown):
    known = Y.astype(float)
    known[[0, 3], [2, 0]] = np.nan
    WRITERS[name](name, np.nan_to_num(known, nan=code))
    assert main(["evaluate", name, "scores.csv", f"--unknown={unknown}", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["measures"] == pytest.approx(measures.evaluate(known, SCORES, SCORES > 0.5))
    assert result["measures"]["hamming_loss"] == pytest.approx(3 / 10)
    assert any("unknown: 2" in note for note in result["notes"])


def micro_f1(capsys, *words):
    assert main(["evaluate", *words, "--measures", "micro_f1", "--json"]) == 0
    return json.loads(capsys.readouterr().out)["measures"]["micro_f1"]


def test_objects_of_tags_may_hold_unknown_labels(capsys):
    coded = np.where((SCORES > 0.5) != Y, -1, Y)
    rows = [{"tags": dict(zip(NAMES, row, strict=True))} for row in coded.tolist()]
    Path("truth.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert micro_f1(capsys, "truth.jsonl", "scores.csv", "--labels=tags", "--unknown=-1") == 1
    assert main(["evaluate", "truth.jsonl", "scores.csv", "--labels=tags"]) != 0
    assert "say which is `unknown`" in capsys.readouterr().err


def test_true_tags_beside_the_predicted_ones_are_not_taken_for_them(capsys):
    rows = "1,a,b\n2,b,a\n3,a|c,b\n4,b|c,a\n"
    Path("both.csv").write_text(f"id,tags,predicted\n{rows}")
    assert micro_f1(capsys, "both.csv", "both.csv") == 0
    Path("unclear.csv").write_text(f"id,tags,output\n{rows}")
    assert main(["evaluate", "both.csv", "unclear.csv"]) != 0
    assert "'tags', 'output' may each hold the model's output" in capsys.readouterr().err


@pytest.mark.parametrize("as_cell", [np.array, list, lambda row: list(row.astype(np.float32))])
def test_named_scores_that_numpy_wrote_into_a_table(capsys, as_cell):
    cells = [as_cell(row[::-1]) for row in 0.8 * Y + 0.1]
    table = pd.DataFrame({"labels": [np.array(NAMES[::-1])] * len(Y), "scores": cells})
    table.to_csv("scores.csv", index=False)
    assert micro_f1(capsys, "truth.csv", "scores.csv") == 1


@pytest.mark.parametrize("name", ["scores.json", "scores.csv"])
def test_a_pipelines_numbered_labels_are_matched_by_number(capsys, name):
    np.save("truth.npy", np.eye(12))
    rows = [
        [{"label": f"LABEL_{at}", "score": 0.1 + 0.8 * row[at]} for at in np.argsort(-row)]
        for row in np.eye(12)
    ]
    rows = json.loads(json.dumps(rows))
    Path("scores.json").write_text(json.dumps(rows))
    pd.DataFrame(rows).to_csv("scores.csv")
    assert micro_f1(capsys, "truth.npy", name) == 1


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([[1, 0, 1], [0, 2, 0], [1, 1, 0], [0, 0, 0]], "is '2', but a label must be"),
        ([[0, 2], ["n/a"], [0, 1], []], "may not be missing"),
    ],
)
def test_a_stray_value_in_lists_of_labels_is_no_tag(capsys, rows, cause):
    Path("truth.jsonl").write_text("\n".join(json.dumps({"labels": row}) for row in rows))
    assert main(["evaluate", "truth.jsonl", "scores.csv"]) != 0
    assert cause in capsys.readouterr().err

"""`limo train` and `limo predict`."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from studies import LIMO

from limo.cli import main
from limo.datasets.copies import copy_groups
from limo.datasets.dataset import with_texts
from limo.measures import macro_auc
from limo.predictor.training import fit_and_score
from limo.store.data import Part

TAGS = ["cat", "red", "tall"]
TRAINING = ["--labels", "tags", "--text", "body", "--ignore", "key"]
pytestmark = pytest.mark.xdist_group("train")


def posts(n_rows, seed):
    """Each tag follows one column: a text, a category or a number."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "key": [f"p{row}" for row in range(n_rows)],
            "body": rng.choice(["a cat, asleep", "the dog barks"], n_rows),
            "colour": rng.choice(["red", "blue", "green"], n_rows),
            "member": rng.choice(["y", "n"], n_rows),
            "height": rng.choice([1.5, 20.5], n_rows),
        }
    )
    columns = (table["body"].str.contains("cat"), table["colour"] == "red", table["height"] > 9)
    Y = np.column_stack(columns)
    return table.assign(tags=["|".join(np.array(TAGS)[row]) for row in Y]), Y


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    posts(80, 0)[0].assign(post_id=range(80, 0, -1)).to_csv(folder / "posts.csv", index=False)
    command = [*LIMO, "train", "posts.csv", *TRAINING, "--output", "model.limo"]
    command += ["--held-out-scores", "held-out.csv"]
    printed = subprocess.check_output(command, cwd=folder, text=True)
    assert "auto-stack, tuned for micro_f1, on 16 held-out rows" in printed
    assert "label  support  precision  recall" in printed
    return folder / "model.limo"


def predict(model, table, folder, *options):
    table.to_csv(folder / "new.csv", index=False)
    words = ["predict", model, folder / "new.csv", "--output", folder / "out.csv", *options]
    return main(list(map(str, words))) or pd.read_csv(folder / "out.csv")


def test_new_rows_get_their_labels_after_their_identifier(model, tmp_path):
    table, Y = posts(20, 1)
    table = table.drop(columns="tags").iloc[:, ::-1].assign(note="unused")
    table["body"] += " zebra"
    labelled = predict(model, table, tmp_path)
    assert list(labelled) == ["key", *TAGS] and (labelled[TAGS] == Y).all(axis=None)
    one = table[:1].assign(colour="violet", height=None)
    scores = predict(model, one, tmp_path, "--scores")[TAGS]
    assert ((scores > 0) & (scores < 1)).all(axis=None)


def test_top_k_and_tags_follow_the_scores(model, tmp_path, capsys):
    table, Y = posts(20, 1)
    scores = predict(model, table, tmp_path, "--scores")[TAGS]
    best_first = [list(row.sort_values(ascending=False).index) for _, row in scores.iterrows()]
    tags = predict(model, table, tmp_path, "--tags").fillna("")
    assert list(tags) == ["key", "tags"]
    assert list(tags["tags"]) == [
        "|".join(order[:count]) for order, count in zip(best_first, Y.sum(axis=1), strict=True)
    ]
    top = predict(model, table, tmp_path, "--tags", "--top-k", "2")["tags"]
    assert list(top) == ["|".join(order[:2]) for order in best_first]
    columns = predict(model, table, tmp_path, "--top-k", "1")[TAGS]
    assert (columns == scores.eq(scores.max(axis=1), axis=0)).all(axis=None)
    for options in (["--top-k", "0"], ["--scores", "--tags"]):
        assert predict(model, table, tmp_path, *options) == 2
        assert options[0] in capsys.readouterr().err


def test_held_out_scores_name_their_rows_and_are_probabilities(model):
    Y, scores = posts(80, 0)[1], pd.read_csv(model.with_name("held-out.csv"))
    assert list(scores) == ["post_id", *TAGS] and list(scores["post_id"]) == [*range(80, 0, -1)]
    assert abs(scores[TAGS] - Y).max(axis=None) < 0.5


@pytest.mark.parametrize("method", ["auto-stack", "kernel-ridge", "br", "ml-knn"])
@pytest.mark.parametrize("kept_together_as", ["copies", "groups"])
def test_held_out_scores_know_nothing_of_their_rows(method, kept_together_as):
    rng = np.random.default_rng(0)
    X, Y = (np.tile(part, (2, 1)) for part in (rng.normal(size=(50, 9)), rng.random((50, 4)) < 0.4))
    rows = Part(np.arange(100), X, Y)
    if kept_together_as == "groups":
        rows = Part(rows.rows, X + rng.normal(0, 0.01, X.shape), Y, groups=rows.rows % 50)
    _, scores = fit_and_score(method, "ranking_loss", rows, 0)
    assert 0 <= scores.min() <= scores.max() <= 1
    assert macro_auc(Y, scores) < 0.65


def test_held_out_probabilities_stay_right_beside_rare_labels_and_unknown_cells():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(150, 3))
    Y = np.hstack([X > 0.3, np.eye(150, 5, dtype=bool)])
    _, scores = fit_and_score("lift", "ranking_loss", Part(np.arange(150), X, Y), 0)
    assert scores[:, :3][Y[:, :3]].mean() > 0.7
    unknown = rng.random(Y.shape) < 0.4
    rows = Part(np.arange(150), X, Y & ~unknown, unknown)
    _, scores = fit_and_score("ml-knn", "ranking_loss", rows, 0)
    assert scores.mean() == pytest.approx(Y.mean(), abs=0.02)


def test_texts_in_another_letter_case_are_copies():
    texts = [f"post number {row}" for row in range(30)]
    X = with_texts(np.empty((60, 0)), [texts + [f" {text.title()}" for text in texts]])
    assert list(copy_groups(X)) == [*range(30)] * 2


def test_predicted_tags_with_spaces_are_evaluated_whole(tmp_path, capsys):
    (tmp_path / "truth.csv").write_text("rock,pop,pop rock\n1,0,0\n0,1,0\n0,0,1\n")
    (tmp_path / "tags.csv").write_text("tags\nrock\npop\npop rock\n")
    main(["evaluate", str(tmp_path / "truth.csv"), str(tmp_path / "tags.csv"), "--json"])
    assert json.loads(capsys.readouterr().out)["measures"]["micro_f1"] == 1


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (
            lambda table: table.drop(columns=["colour", "body"]),
            "needs the columns 'colour', 'body'",
        ),
        (lambda table: table.assign(height="high"), "trained on numbers"),
        (lambda table: table[:2].assign(height=["1.5", "2 m"]), "trained on numbers"),
    ],
)
def test_a_missing_or_wrong_column_is_named(model, tmp_path, capsys, spoil, message):
    assert predict(model, spoil(posts(5, 1)[0]), tmp_path) == 2
    assert message in capsys.readouterr().err and not (tmp_path / "out.csv").exists()


def test_a_model_of_format_1_gives_its_scores_again(tmp_path):
    # Written by the release that introduced the format. It must open for ever; never rewrite it.
    folder = Path(__file__).with_name("model-format-1")
    scores = predict(folder / "model.limo", posts(6, 1)[0], tmp_path, "--scores")
    pd.testing.assert_frame_equal(scores, pd.read_csv(folder / "scores.csv"), atol=1e-4)


@pytest.mark.parametrize("method", ["logistic", "kernel-ridge"])
def test_a_file_with_unknown_labels_is_described_and_trained_on(tmp_path, capsys, method):
    table, Y = posts(200, 0)
    labels = pd.DataFrame(Y * 1.0, columns=TAGS).mask(
        np.random.default_rng(0).random(Y.shape) < 0.1
    )
    table = table[["colour", "height"]].join(labels[["red", "tall"]])
    table.to_csv(tmp_path / "gaps.csv", index=False)
    reading = [str(tmp_path / "gaps.csv"), "--labels", "red", "tall"]
    assert main(["describe", *reading]) == 0
    n_unknown = table.isna().sum(axis=None).sum()
    assert f"label cells that are unknown: {n_unknown}" in capsys.readouterr().out
    model = tmp_path / "model.limo"
    assert main(["train", *reading, "--method", method, "--output", str(model)]) == 0
    assert (predict(model, table[["colour", "height"]], tmp_path) == Y[:, 1:]).all(axis=None)


@pytest.mark.parametrize(("column", "options"), [("patient_id", []), ("who", ["--groups", "who"])])
def test_the_visits_of_a_patient_are_held_out_together(tmp_path, capsys, column, options):
    rng, patient = np.random.default_rng(0), np.arange(500) // 5
    X = rng.normal(size=(100, 30))[patient] + 0.05 * rng.normal(size=(500, 30))
    coin_flips = pd.DataFrame(rng.integers(0, 2, (100, 3))[patient]).add_prefix("y_")
    table = pd.DataFrame(X).add_prefix("x").join(coin_flips).assign(**{column: 1000 + patient})
    table.insert(0, "doctor_id", rng.integers(100, 112, 500))
    table.to_csv(tmp_path / "visits.csv", index=False)
    model = tmp_path / "model.limo"
    words = [tmp_path / "visits.csv", "--labels", "y_*", "--method", "ml-knn", "--output", model]
    assert main(["train", *map(str, words), *options]) == 0
    printed = dict(line.split() for line in capsys.readouterr().out.splitlines() if "_auc" in line)
    assert float(printed["macro_auc"]) == pytest.approx(0.5, abs=0.15)
    assert len(predict(model, table.filter(regex="^x")[:2], tmp_path)) == 2

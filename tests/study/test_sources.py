"""Datasets with text, with their labels apart, or with their own test part, in a study."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from problems import linear_problem
from scipy import sparse
from scipy.io import savemat
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import MaxAbsScaler, Normalizer

from limo import measures
from limo.cli import main
from limo.datasets.dataset import with_texts
from limo.preprocessing.pipeline import preprocess
from limo.preprocessing.tfidf import Tfidf
from limo.store.data import read_data, read_splits
from limo.study.outside.preview import data_and_splits
from limo.study.study import load_study
from limo.training.fitting import Split
from limo.training.training import train


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def prepared(entry, **keys):
    config = {"datasets": [{"name": "d", **entry}], "methods": ["br"], **keys}
    Path("study.yaml").write_text(yaml.safe_dump(config))
    study = load_study(config, [Path("study.yaml")], check=False)
    with data_and_splits(study, "d") as (data, splits):
        return study, *read_data(data), read_splits(splits)


def test_a_matlab_file_with_both_parts_is_a_given_split_and_never_its_own_test_file():
    X, Y = linear_problem(50)
    parts = {"train_data": X[:30], "train_target": Y[:30].T, "test_data": X[30:]}
    savemat("pair.mat", parts | {"test_target": Y[30:].T})
    _, read, _, tests = prepared({"path": "pair.mat"})
    assert (read == X).all() and tests.tolist() == [[False] * 30 + [True] * 20]
    assert len(prepared({"path": "pair.mat", "splits": {"repeats": 3}})[3]) == 3
    with pytest.raises(ValueError, match="it would test on the training rows"):
        prepared(
            {"path": "pair.mat", "test_path": "pair.mat", "options": {"features": "train_data"}}
        )


def test_labels_in_files_of_their_own():
    X, Y = linear_problem(50)
    for name, matrix in {"X": X[:30], "Y": Y[:30], "Xt": X[30:], "Yt": Y[30:]}.items():
        pd.DataFrame(matrix).add_prefix("c").to_csv(f"{name}.csv", index=False)
    entry = {"path": "X.csv", "labels": "Y.csv", "test_path": "Xt.csv"}
    _, read, labels, tests = prepared(entry | {"test_labels": "Yt.csv"})
    assert (read == X).all() and (labels == Y).all() and tests.sum() == 20
    with pytest.raises(ValueError, match="give `test_labels` too"):
        prepared(entry)


@pytest.mark.parametrize(
    "method",
    [
        "br",
        {"name": "rank-svm", "grid": {"C": [1, 10]}, "threshold": "per_instance"},
        {
            "name": "br",
            "preprocessing": [{"estimator": "tfidf", "params": {"char_ngrams": [2, 4]}}],
        },
        {"name": "br", "preprocessing": ["sklearn.feature_extraction.text.CountVectorizer"]},
    ],
)
def test_a_method_learns_from_texts_with_tags(method):
    Y = linear_problem(90)[1] == 1
    words = np.array(["apple", "brücke", "cloud", "drum", "ember"])
    texts = [f'A "note", on\n{" ".join(words[row])}' for row in Y]
    tags = ["|".join(np.char.add("t", np.flatnonzero(row).astype(str))) for row in Y]
    pd.DataFrame({"body": texts, "tags": tags}).to_csv("posts.csv", index=False)
    entry = {"path": "posts.csv", "labels": "tags", "options": {"text": "body"}}
    study, X, read, (test, *_) = prepared(entry, methods=[method], splits={"repeats": 1})
    assert (read == Y).all() and X.texts[:, 0].tolist() == [text.strip() for text in texts]
    (training,) = study.trainings.values()
    trained = train(training, Path(), Split(X[~test], Y[~test], X[test], 0, 0))
    assert measures.macro_auc(Y[test], trained.models[0].test_scores) > 0.95
    assert main(["splits", "study.yaml", "--output", "out"]) == 0
    assert pd.read_csv("out/d/0/test_features.csv")["body"].tolist() == X.texts[test, 0].tolist()


def test_text_features_come_from_the_training_rows_and_stand_beside_the_others():
    train_rows = with_texts(np.array([[2.0], [4.0]]), [["red fox", "red hen"], ["", ""]])
    test_rows = with_texts(np.array([[8.0]]), [["red owl"], ["new"]])
    X, X_test = preprocess([MaxAbsScaler()], train_rows, None, test_rows)
    rare = np.log(3 / 2) + 1
    assert X.toarray()[0] == pytest.approx([0.5, *np.array([rare, 0, 1]) / np.hypot(rare, 1), 0])
    assert X_test.toarray().tolist() == [[2, 0, 0, 1, 0]]
    X_test = preprocess([Tfidf(word_ngrams=2), Normalizer()], train_rows, None, test_rows)[1]
    assert X_test.shape[1] == 7 and sparse.linalg.norm(X_test) == pytest.approx(1)
    assert preprocess([CountVectorizer()], np.eye(2), None, np.eye(2))[0].tolist() == [
        [1, 0],
        [0, 1],
    ]

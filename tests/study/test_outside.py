"""Splits that leave a study as files, and splits and scores that come into it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.io import loadmat, savemat
from studies import change, write_study

from limo.cli import main
from limo.store.data import read_data, read_splits
from limo.study.config.yaml_file import read_yaml
from limo.study.jobs.graph import JobGraph
from limo.study.jobs.plan import JobKey
from limo.study.jobs.runner import run_task
from limo.study.outside.check import check_outside_files
from limo.study.outside.preview import data_and_splits
from limo.study.stages.import_scores import read_outputs
from limo.study.study import load_study


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A study whose splits are written out. Its outside method has no files yet."""
    monkeypatch.chdir(tmp_path)
    write_study(tmp_path, methods=[{"name": "theirs", "scores": "{dataset}-{split}.csv"}])
    assert main(["splits", "study.yaml", "--output", "splits"]) == 0
    assert not (tmp_path / "results").exists()
    return tmp_path


def study(folder):
    return load_study(read_yaml(folder / "study.yaml"), [folder / "study.yaml"], check=False)


def data_and_masks(folder):
    with data_and_splits(study(folder), "toy") as (data, splits):
        return *read_data(data), read_splits(splits)


def labels_of(folder, split):
    return pd.read_csv(folder / f"splits/toy/{split}/test_labels.csv", index_col="row")


def imported(folder):
    graph = JobGraph(study(folder))
    check_outside_files(graph)
    task = graph.tasks[JobKey("import_scores", ("toy", "theirs", "0-1"))]
    with data_and_splits(graph.study, "toy") as (data, splits):
        return dict(read_outputs(replace(task, data=data, splits=splits)))


def test_each_format_holds_the_rows_exactly_and_comes_back_as_splits(folder):
    X, Y, masks = data_and_masks(folder)
    table = pd.read_csv("splits/toy/1/train_features.csv")
    assert table.columns[0] == "row" and (table["row"] == np.flatnonzero(~masks[1])).all()
    assert (table.iloc[:, 1:] == X[~masks[1]]).all(axis=None)
    for format, read in (("mat", loadmat), ("npz", np.load)):
        assert main(["splits", "study.yaml", "--output", format, "--format", format]) == 0
        stored = read(f"{format}/toy/0/test_labels.{format}")
        assert (stored["Y"] == Y[stored["row"].ravel().astype(int)]).all()
    pd.DataFrame(np.argwhere(masks), columns=["split", "row"]).to_csv("toy-rows.csv", index=False)
    np.savez("masks.npz", test=masks)
    for path in ("splits", "mat", "npz/toy", "{dataset}-rows.csv", "masks.npz"):
        change(folder, seed=5, splits={"path": path})
        assert (data_and_masks(folder)[2] == masks).all()


def test_splits_of_other_data_or_with_a_shared_row_are_refused(folder):
    change(folder, splits={"path": "splits"})
    labels_of(folder, 1).to_csv("splits/toy/0/test_labels.csv")
    with pytest.raises(ValueError, match=r"toy/0: row \d+ is in (both parts|neither part)"):
        data_and_masks(folder)
    (1 - labels_of(folder, 1)).to_csv("splits/toy/0/test_labels.csv")
    with pytest.raises(ValueError, match="the dataset has other labels on these rows"):
        data_and_masks(folder)


def test_no_file_of_the_users_is_replaced(folder, capsys):
    (folder / "splits/toy/0/scores.csv").write_text("mine")
    assert main(["splits", "study.yaml", "--output", "splits"]) == 0
    assert (folder / "splits/toy/0/scores.csv").read_text() == "mine"
    (folder / "splits/toy/0/test_labels.csv").write_text("edited")
    assert main(["splits", "study.yaml", "--output", "splits"]) == 2
    assert "test_labels.csv (edited)" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("suffix", "write"),
    [
        ("csv", lambda scores, path: scores.iloc[::-1, ::-1].to_csv(path)),
        ("csv", lambda scores, path: scores.iloc[::-1].rename_axis(None).to_csv(path)),
        ("csv", lambda scores, path: scores.iloc[::-1].to_csv(path, header=False)),
        ("csv", lambda scores, path: scores.reset_index(drop=True).to_csv(path)),
        ("csv", lambda scores, path: np.savetxt(path, scores.reset_index()[::-1], delimiter=",")),
        ("npy", lambda scores, path: np.save(path, scores)),
        ("npz", lambda scores, path: np.savez(path, row=scores.index[::-1], scores=scores[::-1])),
        ("mat", lambda scores, path: savemat(path, {"Outputs": scores.to_numpy().T})),
    ],
)
def test_scores_are_matched_by_number_where_the_file_has_them(folder, suffix, write):
    change(folder, methods=[{"name": "theirs", "scores": "{split}." + suffix}])
    for split in (0, 1):
        write(labels_of(folder, split) + 0.5, f"{split}.{suffix}")
    for split, outputs in imported(folder).items():
        assert (outputs.test_scores == labels_of(folder, split) + 0.5).all(axis=None)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (None, "'theirs': missing: toy-1.csv"),
        (lambda own, other: own[1:], "17 rows × 3 labels, but the test part of split 1 has 18"),
        (lambda own, other: other, "toy-1.csv, line .*not in the test part of split 1"),
        (lambda own, other: own.iloc[[0, *range(17)]], "a row's number stands twice"),
    ],
)
def test_a_wrong_file_is_named_before_any_job(folder, spoil, message):
    first, second = (labels_of(folder, split) + 0.5 for split in (0, 1))
    first.to_csv("toy-0.csv")
    if spoil:
        spoil(second, first).to_csv("toy-1.csv")
    with pytest.raises(ValueError, match=message):
        imported(folder)


def import_all(folder):
    for key, task in JobGraph(study(folder)).tasks.items():
        if key.rule in ("prepare", "split", "import_scores"):
            run_task(task)


@pytest.mark.parametrize(
    "keys",
    [
        {"training_labels": {"kind": "flipped", "rate": 0.45}},
        {
            "training_labels": {"kind": "flipped", "rate": 0.45},
            "splits": {"repeats": 2, "per_job": 1},
        },
        {"seed": 1},
        {"seed": 1, "methods": [{"name": "renamed", "scores": "{dataset}-{split}.csv"}]},
    ],
)
def test_scores_from_before_a_change_to_their_split_are_refused_until_they_are_new(folder, keys):
    def write_scores(seed, n_splits=2):
        for split in range(n_splits):
            scores = np.random.default_rng([seed, split]).random((18, 3))
            np.savetxt(f"toy-{split}.csv", scores, delimiter=",")

    write_scores(0)
    import_all(folder)
    # More splits leave the first ones as they were.
    write_scores(0, n_splits=3)
    change(folder, splits={"repeats": 3})
    import_all(folder)
    change(folder, **{"splits": {"repeats": 2}} | keys)
    with pytest.raises(ValueError, match=r"toy-0.csv is older than a change to .* split 0"):
        check_outside_files(JobGraph(study(folder)))
    write_scores(1)
    import_all(folder)
    check_outside_files(JobGraph(study(folder)))

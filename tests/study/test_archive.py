import zipfile
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

from limo._csv import read_csv
from limo.measures.records import MEASURES, THRESHOLDED
from limo.store import archive
from limo.store.data import read_data, read_splits
from limo.store.scores import StoredScores, add_outputs
from limo.study.jobs.tasks import Evaluate, ScoredMethod
from limo.study.stages import evaluate
from limo.training.outputs import Outputs
from limo.training.recipe import Measures, Thresholds

# Written by the release that introduced each format. They must open for ever; never rewrite them.
VERSION_1 = Path(__file__).with_name("format-1")


def write(path):
    with archive.writing(path, "splits") as writer:
        writer.add("test", np.eye(4, dtype=bool))


def test_any_damage_is_named_or_harmless(tmp_path):
    path = tmp_path / "splits.npz"
    write(path)
    whole = path.read_bytes()
    cuts = [whole[:length] for length in range(0, len(whole), 7)]
    flips = [whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :] for at in range(len(whole))]
    for content in cuts + flips:
        path.write_bytes(content)
        try:
            assert (read_splits(path) == np.eye(4)).all()
        except ValueError as error:
            assert f"{path} is damaged" in str(error)


def test_a_failed_write_keeps_the_old_file(tmp_path):
    write(tmp_path / "splits.npz")
    with pytest.raises(ValueError, match="pickle"):  # noqa: SIM117
        with archive.writing(tmp_path / "splits.npz", "splits") as writer:
            writer.add("test", [object()])
    assert read_splits(tmp_path / "splits.npz").shape == (4, 4)
    assert len(list(tmp_path.iterdir())) == 1


def test_a_newer_format_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(archive.FORMAT_VERSIONS, "splits", 99)
        write(tmp_path / "splits.npz")
    with pytest.raises(ValueError, match="version 99; upgrade limo"):
        read_splits(tmp_path / "splits.npz")


def test_version_1_files_open_and_give_their_results_again(tmp_path):
    inputs = [VERSION_1 / f"{kind}.npz" for kind in ("data", "splits", "scores")]
    assert read_data(inputs[0])[0].shape == (60, 4)
    assert list(StoredScores(inputs[2]).fits) == [0, 1]
    thresholds = Thresholds(dict.fromkeys(THRESHOLDED, "authors"), 0)
    task = Evaluate(
        data=inputs[0],
        splits=inputs[1],
        scores={"limo/0-1": inputs[2]},
        evaluation=tmp_path / "new.npz",
        dataset="toy",
        methods={"limo": ScoredMethod("limo", thresholds, False)},
        true_labels=[],
        measures=Measures(list(MEASURES), {}, 0),
    )
    evaluate.run(task)
    expected = read_csv(VERSION_1 / "results.csv").set_index(["split", "measure"]).value.to_dict()
    for path in (VERSION_1 / "evaluation.npz", tmp_path / "new.npz"):
        rows = archive.Reader(path, "evaluation").meta["tables"]["results"]
        assert {(row["split"], row["measure"]): row["value"] for row in rows} == pytest.approx(
            expected
        )


@pytest.mark.parametrize(
    ("shaped", "stored_type"),
    [
        (lambda scores: scores, np.float32),
        (lambda scores: scores[:50], np.float64),
        (lambda scores: 1 - 1e-9 * np.exp(scores), np.float64),
        (lambda scores: 1e300 * scores, np.float64),
        (lambda scores: scores.round(), np.float64),
    ],
)
def test_only_large_training_scores_that_keep_their_order_are_rounded(
    tmp_path, shaped, stored_type
):
    scores = shaped(np.random.default_rng(0).normal(size=(2000, 70)))
    with archive.writing(tmp_path / "scores.npz", "scores") as writer:
        add_outputs(writer, 0, 0, Outputs(scores, scores, scores > 0))
    stored = np.load(tmp_path / "scores.npz")
    assert (stored["0/0/train_scores"] == scores.astype(stored_type)).all()
    assert stored["0/0/train_scores"].dtype == stored_type
    assert (stored["0/0/test_scores"] == scores).all()


def test_reading_many_splits_does_not_open_the_file_for_each(tmp_path, monkeypatch):
    with archive.writing(tmp_path / "scores.npz", "scores") as writer:
        for split in range(50):
            writer.add(f"{split}/0/test_scores", [[split]])
        writer.meta["runs"] = []
    opened = Mock(wraps=zipfile.ZipFile)
    monkeypatch.setattr(zipfile, "ZipFile", opened)
    stored = StoredScores(tmp_path / "scores.npz")
    assert [stored.outputs(split, 0).test_scores.item() for split in range(50)] == [*range(50)]
    assert opened.call_count == 2

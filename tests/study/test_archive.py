from pathlib import Path

import numpy as np
import pytest

from limo._csv import read_csv
from limo.study import archive
from limo.study.job import Job
from limo.study.stages import evaluate
from limo.study.stored import read_data, read_outputs, read_splits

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
    assert [run["split"] for run, *_ in read_outputs(inputs[2])] == [0, 1]
    threshold = dict.fromkeys(["hamming_loss", "macro_f1", "instance_f1", "micro_f1"], "authors")
    spec = {"dataset": "toy", "method": "limo", "threshold": threshold, "shrinkage": 0}
    evaluate.run(Job(inputs, [tmp_path / "new.npz"], spec | {"all_families": False}))
    expected = read_csv(VERSION_1 / "results.csv").set_index(["split", "measure"]).value.to_dict()
    for path in (VERSION_1 / "evaluation.npz", tmp_path / "new.npz"):
        rows = archive.Reader(path, "evaluation").meta["tables"]["results"]
        assert {(row["split"], row["measure"]): row["value"] for row in rows} == pytest.approx(
            expected
        )

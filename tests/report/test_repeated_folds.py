import numpy as np
import pytest
from report.made_up_study import write_study

from limo._csv import read_csv, write_csv
from limo.analysis.resampled import against_control
from limo.paper.verdicts.text import study_claims
from limo.report.blocks import tables_in
from limo.report.results.folder import StudyFolder
from limo.report.sections.setup import datasets_and_methods
from limo.report.text.paragraph import paragraph_and_bibtex
from limo.store.split_table import split_table


@pytest.mark.parametrize(
    ("kind", "splits", "folds", "phrase", "cell"),
    [
        ("kfold", 15, 5, "3 times repeated 5-fold cross-validation", "3 × 5-fold"),
        ("stratified", 6, 3, "2 times repeated 3-fold stratified cross", "2 × 3-fold, stratified"),
        ("kfold", 5, 5, "5-fold cross-validation", "5-fold"),
        ("holdout", 15, 5, "15 random splits, testing on 20", "random"),
    ],
)
def test_the_set_up_names_repeats_and_folds(tmp_path, kind, splits, folds, phrase, cell):
    write_study(tmp_path, ["d"], ["a", "b"], splits, measures=["coverage"])
    facts = tmp_path / "data/datasets.csv"
    write_csv(facts, read_csv(facts).assign(split_kind=kind, test_share=1 / folds))
    study = StudyFolder(tmp_path)
    paragraph, bibtex = paragraph_and_bibtex(study)
    assert f"On d we use {phrase}" in paragraph
    assert ("Bouckaert" in bibtex) == ("repeated" in phrase)
    table = tables_in(datasets_and_methods(study).blocks)[0]
    assert table.rows[0][table.header.index("Split kind")].text == cell


def test_a_split_counts_once_in_a_test_and_the_report_says_what_was_left_out(tmp_path):
    write_study(tmp_path, ["d"], ["a", "b"], 30, measures=["coverage"])
    facts = tmp_path / "data/datasets.csv"
    write_csv(facts, read_csv(facts).assign(test_share=1 / 3, unknown_test_cells=1234))
    for folds in (np.eye(30) > 0, np.eye(3)[np.arange(30) % 3] > 0):
        write_csv(tmp_path / "data/splits.csv", split_table("d", folds))
        study = StudyFolder(tmp_path)
        tests = against_control(study.on_distinct_splits(study.results), "a", study.test_shares)
        assert tests["splits"].item() == len(folds.T)
    texts = " ".join(finding.text for finding in datasets_and_methods(study).findings)
    assert "27 repeat an earlier one" in texts and "1,234 unknown label cells" in texts


def test_a_verdict_counts_a_repeated_split_once(tmp_path):
    write_study(tmp_path, ["d"], ["limo", "limo-label", "limo-inst"], 30, measures=["coverage"])
    write_csv(tmp_path / "data/splits.csv", split_table("d", np.eye(3)[np.arange(30) % 3] > 0))
    assert study_claims(StudyFolder(tmp_path))["splits"].item() == 3

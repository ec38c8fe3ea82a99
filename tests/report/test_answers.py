"""The top of a report, its statements on thresholds and its account of what was run."""

import pytest
from published import PUBLISHED
from report.made_up_study import BUILT_IN, edit_provenance, write_study
from report.test_mixed_study import Report

from limo._csv import read_csv, write_csv
from limo.datasets.catalog import CATALOG
from limo.report.results.folder import StudyFolder
from limo.report.text.bibliography import entries, key_of
from limo.report.text.paragraph import paragraph_and_bibtex
from limo.report.text.settings import STEP_PHRASES
from limo.report.writing import build_document
from limo.training import builtin


def study_of_two(folder, protocol, like_for_like, threshold="own"):
    """Macro-F1 alone, with each method's value on every dataset and split."""
    write_study(
        folder,
        list("defg"),
        ["a", "b"],
        measures=["macro_f1"],
        edit=lambda runs: runs.assign(value=runs["method"].map(protocol), threshold=threshold),
    )
    path = folder / "data" / "calibrated.csv"
    runs = read_csv(path)
    write_csv(path, runs.assign(value=runs["method"].map(like_for_like), threshold="per_label"))
    return Report(folder)


def test_a_winner_that_depends_on_thresholds_is_said_beside_each_table(tmp_path):
    report = study_of_two(tmp_path, {"a": 0.6, "b": 0.2}, {"a": 0.6, "b": 0.7})
    said = "On macro-F1 it is a with each method's own thresholds, and b with shared thresholds."
    for name in ("measure_macro_f1", "shared_measure_macro_f1", "dataset_d", "average_ranks"):
        assert report.tables[name].caveat.endswith(said)
    headline = report.chapters[0].blocks[0]
    assert headline.text.startswith("a ranks best on macro-F1")
    assert "With shared thresholds, the best mean rank goes to b" in headline.caveat
    assert "every method predicts by a rule of its own" in report.text


def test_the_same_winner_needs_no_caveat_and_no_own_rule_is_claimed(tmp_path):
    report = study_of_two(tmp_path, {"a": 0.6, "b": 0.2}, {"a": 0.6, "b": 0.5}, "global")
    assert not any(table.caveat for table in report.tables.values())
    assert "rule of its own" not in report.text
    assert "own predictions" not in report.tables["settings_a"].data["value"].sum()


def test_a_tie_names_no_single_winner(tmp_path):
    report = study_of_two(tmp_path, {"a": 0.5, "b": 0.5}, {"a": 0.5, "b": 0.5})
    assert report.chapters[0].blocks[0].text == "a and b share the best mean rank, 1.50."


def test_the_config_can_lead_with_like_for_like(tmp_path):
    study_of_two(tmp_path, {"a": 0.6, "b": 0.2}, {"a": 0.6, "b": 0.7})
    edit_provenance(tmp_path, config={"ranking": "like_for_like"})
    headline, _, board = Report(tmp_path).chapters[0].blocks[:3]
    assert headline.text.startswith("b ranks best")
    assert "own thresholds, the best mean rank goes to a" in headline.caveat
    assert board.data[["method", "mean_rank"]].to_numpy().tolist() == [["b", 1], ["a", 2]]


@pytest.mark.parametrize(("ranking", "ahead"), [("protocol", 1), ("like_for_like", -1)])
def test_ranks_and_tests_follow_the_ranking_and_say_which_it_is(tmp_path, ranking, ahead):
    study_of_two(tmp_path, {"a": 0.6, "b": 0.2}, {"a": 0.6, "b": 0.7})
    edit_provenance(tmp_path, config={"ranking": ranking})
    tables = Report(tmp_path).tables
    assert tables["average_ranks"].data["average_rank"].tolist() == [1, 2][::ahead]
    assert tables["leaderboard"].data["method"].tolist() == ["a", "b"][::ahead]
    assert ahead * tables["wilcoxon_holm"].data["signed_rank_sum"].item() > 0
    assert tables["win_tie_loss"].data[["wins", "losses"]].sum().tolist() == [4, 0][::ahead]
    for name in ("average_ranks", "leaderboard", "wilcoxon_holm", "win_tie_loss"):
        assert tables[name].title.endswith("shared thresholds" if ahead < 0 else "own thresholds")
    assert tables["win_tie_loss"].rows[0][1].mark == "†"
    assert [cell.text for cell in tables["threshold_tests"].rows[0]] == [
        *("t-test", "macro-F1", "b", "4 / 0 / 0", "0 / 0 / 4")
    ]


@pytest.mark.parametrize("held_out", ["fgh", "fg"])
def test_ranks_on_held_out_datasets_are_given_if_there_are_three(tmp_path, held_out):
    def edit(runs):
        is_best = (runs["method"] == "a") != runs["dataset"].isin(list(held_out))
        return runs.assign(value=1.0 * is_best)

    write_study(tmp_path, [*"bcde", *held_out], ["a", "b"], measures=["macro_auc"], edit=edit)
    plain = {"builtin": False, "description": ""}
    edit_provenance(tmp_path, methods={"a": plain | {"designed_on": list("bcdex")}, "b": plain})
    report = Report(tmp_path)
    assert "We used b, c, d and e to design a" in report.text
    if len(held_out) < 3:
        assert "held-out datasets" not in report.text and "Held-out is" not in report.text
    else:
        assert (
            "On the 3 held-out datasets, which were not used to design a, b ranks best"
            in report.text
        )
        assert report.tables["held_out_ranks"].data["average_rank"].tolist() == [2, 1]


def test_the_headline_counts_the_first_places_on_held_out_datasets_apart(tmp_path):
    def edit(runs):
        loses = runs["dataset"].isin(list("fgh")) & (runs["measure"] == "micro_auc")
        return runs.assign(value=1.0 * ((runs["method"] == "a") != loses))

    measures = ["macro_auc", "micro_auc", "instance_auc"]
    write_study(tmp_path, list("bcdefgh"), ["a", "b"], measures=measures, edit=edit)
    plain = {"builtin": False, "description": ""}
    edit_provenance(tmp_path, methods={"a": plain | {"designed_on": list("bcde")}, "b": plain})
    text = Report(tmp_path).text
    assert "a ranks best overall, and is first on 3 of the 3 measures" in text
    assert "were not used to design a, a ranks best, and is first on 2 of the 3 measures" in text


def test_the_headline_gives_the_place_of_a_control_that_is_behind(tmp_path):
    write_study(tmp_path, ["d"], list("abcde"), edit=lambda runs: runs[runs["split"] == 0])
    edit_provenance(tmp_path, control="e")
    assert Report(tmp_path).chapters[0].blocks[0].text.endswith("e is in place 5 of 5.")


def test_the_set_up_text_has_what_a_reader_needs_to_repeat_the_study():
    text, bibtex = paragraph_and_bibtex(StudyFolder(PUBLISHED / "paper"))
    for fact in (
        r"which are those of Wu and Zhou~\cite{wu2017unified}",
        r"from Mulan~\cite{tsoumakas2011mulan}",
        "Predictions of BR: the labels with a score above 0.",
        "0/0 counts as 0.",
        "In macro-AUC, we leave out test labels of one class.",
    ):
        assert fact in " ".join(text.split())
    assert "pages = {2411--2414}" in bibtex
    text = " ".join(paragraph_and_bibtex(StudyFolder(PUBLISHED / "field"))[0].split())
    assert r"mldr.datasets~\cite{charte2018}" in text and "have shared thresholds" in text


def test_the_headline_counts_only_the_datasets_that_are_ranked(tmp_path):
    def edit(runs):
        return runs[~runs.eval("method == 'b' & split == 0 & dataset != 'd'")]

    write_study(tmp_path, ["d", "e", "f"], ["a", "b"], measures=["macro_auc"], edit=edit)
    assert "rest on only 1 of 3 datasets" in Report(tmp_path).chapters[0].blocks[0].caveat


def test_title_and_summary_come_from_the_config(tmp_path):
    write_study(tmp_path, ["d"], ["a"])
    assert build_document(Report(tmp_path).study).title == "Multi-label study: made-up"
    edit_provenance(tmp_path, config={"title": "Ours", "summary": "What we did.\n"})
    document = build_document(Report(tmp_path).study)
    assert (document.title, document.summary) == ("Ours", "What we did.")


def test_each_plot_names_its_data(full_report):
    report = Report(full_report)
    assert "on cal500 and enron" in report.plots["lambda_map"].caption
    (legend,) = report.draw("margin_shares_test").legends
    assert "limo-tuned" in [text.get_text() for text in legend.get_texts()]
    assert "A tuned method's are those of the model that it chose" in report.text


def test_tuned_choices_are_counted(full_report):
    table = Report(full_report).tables["tuning_limo_tuned"]
    made = read_csv(full_report / "data" / "tuning.csv")
    shares = made["candidate"].str.removeprefix("unit_rows; ").value_counts(normalize=True)
    assert {row[0].text: row[-1].value for row in table.rows} == pytest.approx(shares.to_dict())


def test_labels_that_look_like_numbers_or_gaps_stay_names(tmp_path):
    write_study(tmp_path, ["d"], BUILT_IN[:1])
    assert Report(tmp_path).study.label_counts[0]["label"].tolist()[1:3] == ["007", "NA"]


def test_every_built_in_step_and_public_dataset_can_be_described_and_cited():
    assert set(STEP_PHRASES) == set(builtin.STEPS)
    assert all(key_of(entry.citation) for entry in CATALOG.values())
    assert {key for keys in builtin.CITES.values() for key in keys} <= set(entries())

"""What a report says of reused results."""

from limo.report.results.folder import StudyFolder
from limo.report.text.reused import reuse_marks, reuse_sentences, time_caveat, versions_sentence
from limo.study.paths import shipped_report


def test_one_study_from_two_machines_is_named_once_and_its_times_twice():
    study = StudyFolder(shipped_report("field"))
    first, *others = study.datasets
    study.provenance["reused"] = [
        {"study": "old", "version": "0.1", "hardware": hardware, "runs": {"br": datasets}}
        for hardware, datasets in (("a laptop", [first]), ("a server", others))
    ]
    assert reuse_marks(study) == {"br": "reused"}
    assert versions_sentence(study) == "Reused results were made by limo 0.1."
    assert reuse_sentences(study) == [
        "The results of br are reused from the study old, and were made by limo 0.1."
    ]
    caveat = time_caveat(study)
    assert f"br on {first} are from another run, on a laptop" in caveat
    assert f"br on all datasets except {first} are from another run, on a server" in caveat

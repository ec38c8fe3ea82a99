"""What a report says of results that were taken from another study."""

from collections.abc import Iterator
from typing import Any

from limo.report.results.folder import StudyFolder
from limo.report.text.wording import listed


def _origins(study: StudyFolder) -> Iterator[tuple[dict[str, Any], dict[str, list[str]]]]:
    """Each study that made some of the results shown, and its methods' datasets."""
    for origin in study.provenance["reused"]:
        runs = {
            study.shown.method(method): [
                name for name in map(study.shown.dataset, datasets) if name in study.datasets
            ]
            for method, datasets in origin["runs"].items()
        }
        if runs := {method: on for method, on in runs.items() if on and method in study.methods}:
            yield origin, runs


def _foreign(study: StudyFolder) -> Iterator[tuple[dict[str, Any], dict[str, list[str]]]]:
    """Without an earlier part of this same study, from the same version and hardware."""
    record = study.provenance
    own = (record["study"], record["versions"]["limo"], record["hardware"])
    for origin, runs in _origins(study):
        if (origin["study"], origin["version"], origin["hardware"]) != own:
            yield origin, runs


def _named(study: StudyFolder, runs: dict[str, list[str]]) -> str:
    datasets = list(dict.fromkeys(name for on in runs.values() for name in on))
    methods = "all methods" if len(runs) == len(study.methods) > 1 else listed(runs)
    return methods if len(datasets) == len(study.datasets) else f"{methods} on {listed(datasets)}"


def reuse_marks(study: StudyFolder) -> dict[str, str]:
    """For each method with reused results, a few words that name the versions that made them."""
    versions: dict[str, list[str]] = {}
    n_reused = dict.fromkeys(study.methods, 0)
    for origin, runs in _foreign(study):
        for method, datasets in runs.items():
            versions.setdefault(method, []).append(origin["version"])
            n_reused[method] += len(datasets)
    return {
        method: f"{'reused' if n_reused[method] == len(study.datasets) else 'partly reused'}, "
        f"limo {listed(dict.fromkeys(made_by))}"
        for method, made_by in versions.items()
    }


def reuse_sentences(study: StudyFolder) -> list[str]:
    return [
        f"The results of {_named(study, runs)} are reused from the study {origin['study']}, and "
        f"were made by limo {origin['version']}."
        for origin, runs in _origins(study)
    ]


def time_caveat(study: StudyFolder) -> str:
    """Empty if all fit times are this study's own."""
    return " ".join(
        f"The times of {_named(study, runs)} are from another run, on {origin['hardware']}, so "
        "compare them with the others only roughly."
        for origin, runs in _foreign(study)
    )

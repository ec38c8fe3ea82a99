"""What a report says of results that were taken from another study."""

from collections import Counter
from collections.abc import Collection

from limo.report.results.folder import StudyFolder
from limo.report.text.wording import listed

#: The datasets of each method.
Runs = dict[str, list[str]]


def _origins(study: StudyFolder, *keys: str) -> dict[tuple[str, ...], Runs]:
    """The reused results that are shown, grouped by the `keys` of the run that made them."""
    origins: dict[tuple[str, ...], Runs] = {}
    for origin in study.provenance["reused"]:
        for stored_name, datasets in origin["runs"].items():
            method = study.shown.method(stored_name)
            shown = [name for name in map(study.shown.dataset, datasets) if name in study.datasets]
            if shown and method in study.methods:
                runs = origins.setdefault(tuple(origin[key] for key in keys), {})
                runs.setdefault(method, []).extend(shown)
    return origins


def _foreign(study: StudyFolder, *keys: str) -> dict[tuple[str, ...], Runs]:
    """Without the earlier parts of this study, which agree with it in all `keys`."""
    own = study.provenance | {"version": study.provenance["versions"]["limo"]}
    origins = _origins(study, *keys)
    origins.pop(tuple(own[key] for key in keys), None)
    return origins


def _all_or_listed(names: Collection[str], every: list[str], kind: str) -> str:
    others = [name for name in every if name not in names]
    if len(names) > max(2 * len(others), 1):
        return f"all {kind} except {listed(others)}" if others else f"all {kind}"
    return listed(names)


def _named(study: StudyFolder, runs: Runs) -> str:
    methods = _all_or_listed(runs, study.methods, "methods")
    datasets = dict.fromkeys(name for on in runs.values() for name in on)
    if len(datasets) == len(study.datasets):
        return methods
    return f"{methods} on {_all_or_listed(datasets, study.datasets, 'datasets')}"


def reuse_marks(study: StudyFolder) -> dict[str, str]:
    """For each method with results of another study or version: whether all of them are."""
    n_reused = Counter[str]()
    for runs in _foreign(study, "study", "version").values():
        n_reused.update({method: len(datasets) for method, datasets in runs.items()})
    return {
        method: "reused" if count == len(study.datasets) else "partly reused"
        for method, count in n_reused.items()
    }


def versions_sentence(study: StudyFolder) -> str:
    versions = dict.fromkeys(version for _, version in _foreign(study, "study", "version"))
    return f"Reused results were made by limo {listed(versions)}."


def reuse_sentences(study: StudyFolder) -> list[str]:
    return [
        f"The results of {_named(study, runs)} are reused from the study {name}, and were made by "
        f"limo {version}."
        for (name, version), runs in _origins(study, "study", "version").items()
    ]


def time_caveat(study: StudyFolder) -> str:
    """Empty if all fit times are this study's own."""
    return " ".join(
        f"The times of {_named(study, runs)} are from another run, on {hardware}, so compare them "
        "with the others only roughly."
        for (*_, hardware), runs in _foreign(study, "study", "version", "hardware").items()
    )

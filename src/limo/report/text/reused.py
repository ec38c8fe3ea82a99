"""What a report says of results that were taken from another study."""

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


def _named(study: StudyFolder, runs: Runs) -> str:
    methods = "all methods" if len(runs) == len(study.methods) > 1 else listed(runs)
    datasets = list(dict.fromkeys(name for on in runs.values() for name in on))
    others = [name for name in study.datasets if name not in datasets]
    if not others:
        return methods
    if len(datasets) > 2 * len(others):
        return f"{methods} on all datasets except {listed(others)}"
    return f"{methods} on {listed(datasets)}"


def reuse_marks(study: StudyFolder) -> dict[str, str]:
    """For each method with reused results, a few words that name the versions that made them."""
    versions: dict[str, list[str]] = {}
    n_reused = dict.fromkeys(study.methods, 0)
    for (_, version), runs in _foreign(study, "study", "version").items():
        for method, datasets in runs.items():
            versions.setdefault(method, []).append(version)
            n_reused[method] += len(datasets)
    return {
        method: f"{'reused' if n_reused[method] == len(study.datasets) else 'partly reused'}, "
        f"limo {listed(dict.fromkeys(made_by))}"
        for method, made_by in versions.items()
    }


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

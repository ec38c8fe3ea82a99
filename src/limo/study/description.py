"""What a report's provenance takes from the config."""

from typing import Any

from limo.datasets.catalog import CATALOG
from limo.study import methods
from limo.study.config import DatasetEntry
from limo.study.reuse.recipes import dataset_recipe, measure_recipe, method_recipe
from limo.study.study import Study
from limo.training.builtin import RIVER_YEAST
from limo.training.entry import MethodEntry, is_builtin


def dataset_credit(entry: DatasetEntry) -> dict[str, Any]:
    known = None
    if entry.path == RIVER_YEAST:
        known = CATALOG["yeast"]
    elif entry.path is None:
        known = CATALOG[entry.name]
    citation = entry.citation or (known.citation if known else "")
    return {"in_catalog": known is not None and known.name == entry.name, "citation": citation}


def _method_credit(entry: MethodEntry, study: Study) -> dict[str, Any]:
    parameters, reuse = None, study.reuse
    if reuse and entry.name in reuse.methods:
        parameters = reuse.finished.provenance["methods"][entry.name]["parameters"]
    return {
        "builtin": is_builtin(entry),
        "description": methods.describe(entry),
        "outside": entry.scores is not None,
        "entry": method_recipe(entry, study.config),
        "told_rate": bool(entry.told_rates),
        "designed_on": entry.designed_on,
        # `collect` notes those of a method that is trained.
        "parameters": parameters,
    }


def describe_study(study: Study) -> dict[str, Any]:
    config, reuse = study.config, study.reuse
    # Where the files were fetched from changes no number, and is nobody else's business.
    given = config.model_dump(exclude_defaults=True, exclude={"mirror", "cache"})
    given["measures"] = [entry if len(entry) > 1 else entry["name"] for entry in given["measures"]]
    return {
        "study": config.study,
        "seed": config.seed,
        "control": str(config.control),
        "sections": config.sections,
        "methods": {entry.name: _method_credit(entry, study) for entry in config.methods},
        "measures": [measure_recipe(entry) for entry in config.measures],
        "zero_division": config.zero_division,
        "labels": {
            "methods": {entry.name: entry.label for entry in config.methods if entry.label},
            "datasets": {entry.name: entry.label for entry in config.datasets if entry.label},
        },
        "config": given,
        "datasets": {
            entry.name: dataset_recipe(entry, study.sources[key], study.config)
            for key, entry in study.datasets.items()
        },
        "reused": reuse.origins() if reuse else [],
        "not_reused": reuse.refusals if reuse else [],
    }

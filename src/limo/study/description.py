"""What a report's provenance takes from the config."""

from typing import Any

from limo.datasets.catalog import CATALOG
from limo.measures.records import built_in_measure
from limo.study import methods
from limo.study.builtin import RIVER_YEAST
from limo.study.config import DatasetEntry, MeasureEntry, StudyConfig
from limo.study.config.inheritance import COSMETIC_KEYS
from limo.study.tasks import DatasetCredit, MethodCredit, StudyDescription


def dataset_credit(entry: DatasetEntry) -> DatasetCredit:
    known = None
    if entry.path == RIVER_YEAST:
        known = CATALOG["yeast"]
    elif entry.path is None:
        known = CATALOG[entry.name]
    citation = entry.citation or (known.citation if known else "")
    return DatasetCredit(entry.name, known is not None and known.name == entry.name, citation)


def _describe_measure(entry: MeasureEntry) -> dict[str, Any]:
    known = built_in_measure(entry.name)
    return {
        "key": entry.name,
        "title": known.title if known else entry.label or entry.name,
        "higher_is_better": known.higher_is_better if known else entry.higher_is_better,
        "input": known.input if known else entry.input,
    }


def describe_study(config: StudyConfig) -> StudyDescription:
    # Where the files were fetched from changes no number, and is nobody else's business.
    given = config.model_dump(exclude_defaults=True, exclude={"mirror", "cache"})
    given["measures"] = [entry if len(entry) > 1 else entry["name"] for entry in given["measures"]]
    return StudyDescription(
        study=config.study,
        seed=config.seed,
        control=str(config.control),
        sections=config.sections,
        methods={
            entry.name: MethodCredit(
                methods.is_builtin(entry),
                methods.describe(entry),
                entry.scores is not None,
                entry.model_dump(exclude=COSMETIC_KEYS),
            )
            for entry in config.methods
        },
        measures=[_describe_measure(entry) for entry in config.measures],
        zero_division=config.zero_division,
        labels={
            "methods": {entry.name: entry.label for entry in config.methods if entry.label},
            "datasets": {entry.name: entry.label for entry in config.datasets if entry.label},
        },
        config=given,
    )

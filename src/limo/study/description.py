"""What a report's provenance takes from the config."""

from limo.datasets.catalog import CATALOG
from limo.study import methods
from limo.study.builtin import RIVER_YEAST
from limo.study.config import DatasetEntry, StudyConfig
from limo.study.tasks import DatasetCredit, MethodCredit, StudyDescription


def dataset_credit(entry: DatasetEntry) -> DatasetCredit:
    known = None
    if entry.path == RIVER_YEAST:
        known = CATALOG["yeast"]
    elif entry.path is None:
        known = CATALOG[entry.name]
    citation = entry.citation or (known.citation if known else "")
    return DatasetCredit(entry.name, known is not None and known.name == entry.name, citation)


def describe_study(config: StudyConfig) -> StudyDescription:
    credits = {
        method.name: MethodCredit(methods.is_builtin(method), methods.describe(method))
        for method in config.methods
    }
    # Where the files were fetched from changes no number, and is nobody else's business.
    given = config.model_dump(exclude_defaults=True, exclude={"mirror", "cache"})
    control = str(config.control)
    return StudyDescription(config.study, config.seed, control, config.sections, credits, given)

"""What makes a dataset, a method or a measure the same in two studies."""

from typing import Any

from limo._config_keys import as_list
from limo.measures.records import built_in_measure
from limo.study.config import DatasetEntry, MeasureEntry, StudyConfig
from limo.study.config.datasets import keys_of_kind
from limo.study.sources import Source
from limo.training.entry import COMMAND_KEYS, MethodEntry, out_of_fold_of
from limo.training.inheritance import COSMETIC_KEYS


def other_weak_labels(entry: DatasetEntry, config: StudyConfig) -> list[str]:
    """The columns that the study, or another entry for the same file, takes as weak labels."""
    others = [other for other in config.datasets if other.path == entry.path]
    weak = [config.training_labels, *(other.training_labels for other in others)]
    named = {name for keys in weak for name in as_list(keys.labels or [])}
    return sorted(named - {*as_list(entry.training_labels.labels or [])}) if entry.path else []


def dataset_recipe(entry: DatasetEntry, source: Source, config: StudyConfig) -> dict[str, Any]:
    """What decides a dataset's rows and splits, besides its files and the seed."""
    kind = "given" if source.split_kind == "given" else entry.splits.kind
    splits = {"kind": kind} | entry.splits.model_dump(
        include={"group_duplicates", *keys_of_kind(kind)}
    )
    splits.pop("repeats", None)
    if kind == "holdout" or (kind != "given" and entry.splits.n_repeats > 1):
        splits["repeats"] = entry.splits.n_repeats
    if entry.splits.one_inner_fold:
        splits["one_inner_fold"] = True
    reading: dict[str, Any] = {"labels": source.labels, "options": entry.options}
    # Only where they are used, as older studies' recipes do not have these keys.
    if weak := entry.training_labels.model_dump(exclude_none=True):
        reading["training_labels"] = weak
    # Before 0.4.0, thresholds and tuning took unknown cells as 0. Those results cannot be reused.
    is_from_files = weak.keys() - {"kind", "rate", "count", "clean_share"}
    if is_from_files or weak.get("kind") in ("unknown", "single_positive"):
        weak["unknown_cells"] = "left out"
    if no_features := other_weak_labels(entry, config):
        reading["other_weak_labels"] = no_features
    if entry.splits.groups:
        reading["groups"] = entry.splits.groups
    return {
        "in_catalog": entry.path is None,
        "reading": reading,
        # Someone else's splits have no recipe.
        "splits": None if entry.splits.path else splits,
    }


def method_recipe(entry: MethodEntry, config: StudyConfig) -> dict[str, Any]:
    """The keys of a method's entry that can change a number."""
    out_of_fold = out_of_fold_of(entry, config.out_of_fold)
    recipe = entry.model_dump(exclude=COSMETIC_KEYS | COMMAND_KEYS | {"true_labels"})
    # Only where they are used, as older studies' recipes do not have these keys.
    recipe |= entry.model_dump(
        include={"seeds", "true_labels", "takes_unknown_labels"}, exclude_defaults=True
    )
    recipe |= entry.command_params["command"] if entry.command else {}
    return recipe | {"out_of_fold": out_of_fold}


def measure_recipe(entry: MeasureEntry) -> dict[str, Any]:
    known = built_in_measure(entry.name)
    return {
        "key": entry.name,
        "title": known.title if known else entry.label or entry.name,
        "higher_is_better": known.higher_is_better if known else entry.higher_is_better,
        "input": known.input if known else entry.input,
        "revision": known.revision if known else None,
    }

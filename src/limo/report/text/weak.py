"""What captions say of weak training labels."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from limo.report.blocks import Block, Choice, Plot, Table
from limo.report.results.folder import TOLD_RATE, StudyFolder
from limo.report.text.wording import listed, names_by_value


def are_given(training_labels: dict[str, Any]) -> bool:
    """Whether the weak labels come with the data."""
    return bool(training_labels.keys() & {"labels", "unknown", "from_splits"})


def _phrase(given: dict[str, Any], *, with_kind: bool) -> str:
    """From one dataset's `training_labels`."""
    parts = ["the data's own weak ones"] if are_given(given) else []
    if with_kind and "kind" in given and given.get("rate") != 0:
        amount = f" at a rate of {given['rate']:g}" if "rate" in given else ""
        amount = f", {given['count']} in each row" if "count" in given else amount
        parts.append(given["kind"].replace("_", " ") + amount)
    if "clean_share" in given:
        parts.append(f"a clean share of {given['clean_share']:g} for tuning and thresholds")
    return listed(parts) if parts else ""


def labels_phrase(study: StudyFolder, *, with_kind: bool = True) -> str:
    """Such as "training labels: hidden positives at a rate of 0.7". Empty for the true ones."""
    by_dataset = {}
    for name in study.datasets:
        given = study.recipe(name).get("reading", {}).get("training_labels", {})
        by_dataset[name] = _phrase(given, with_kind=with_kind)
    phrases = [
        phrase if names == study.datasets else f"{phrase} on {listed(names)}"
        for phrase, names in names_by_value(by_dataset).items()
    ]
    return f"training labels: {'; '.join(phrases)}" if phrases else ""


def marks_sentence(study: StudyFolder) -> str:
    is_told = any(study.described(name).get("told_rate") for name in study.methods)
    return f" {TOLD_RATE} marks a method that was told the true rate of the weak labels." * is_told


def with_labels_named(
    study: StudyFolder, blocks: Sequence[Block], *, with_kind: bool = True
) -> Sequence[Block]:
    """`blocks` whose captions name the weak labels, and explain the mark of a told method."""
    phrase, marks = labels_phrase(study, with_kind=with_kind), marks_sentence(study)
    aside = f" ({phrase})" if phrase else ""

    def named(block: Block) -> Block:
        match block:
            case Table():
                return replace(block, title=block.title + aside, note=block.note + marks)
            case Plot():
                first, stop, rest = block.caption.removesuffix(".").partition(". ")
                return replace(block, caption=f"{first}{aside}{stop}{rest}.{marks}")
            case Choice(label, options):
                return Choice(label, {name: list(map(named, own)) for name, own in options.items()})
        return block

    return list(map(named, blocks)) if phrase or marks else blocks

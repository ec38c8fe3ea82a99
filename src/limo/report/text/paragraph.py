"""A study's set-up as a paragraph of LaTeX, with the BibTeX entries that it cites."""

import re
import textwrap
from collections.abc import Iterable, Iterator

from limo.analysis.significance import MIN_DATASETS
from limo.datasets.catalog import CATALOG, remote_file
from limo.datasets.weak import Weakening
from limo.measures.records import find_measure
from limo.report.results.folder import StudyFolder
from limo.report.text.bibliography import entries, key_of
from limo.report.text.latex import escape
from limo.report.text.latex_names import LatexNames, latex_names
from limo.report.text.reused import reuse_sentences
from limo.report.text.settings import (
    assignments,
    grid_phrases,
    preprocessing_choices,
    seed_sentences,
    shared_phrase,
    threshold_phrase,
    tuned_parameters,
)
from limo.report.text.splits import any_repeated_folds, split_phrase
from limo.report.text.weak import are_given, marks_sentence
from limo.report.text.wording import counted, listed, names_by_value, title
from limo.training.builtin import CITES

# Defaults that a reader of the paper would ask for.
_SGD_DEFAULTS = ("epochs", "step_size")
_LINE_LENGTH = 100
#: The name and the citation of each collection of datasets, by its repository.
_COLLECTIONS = {
    "tsoumakas/mulan": ("Mulan", "tsoumakas2011mulan"),
    "fcharte/mldr.datasets": ("mldr.datasets", "charte2018"),
}


def _cite(keys: Iterable[str | None]) -> str:
    known = [key for key in keys if key]
    return rf"~\cite{{{','.join(known)}}}" if known else ""


def _grouped(phrases: dict[str, str], everyone: str, total: int) -> Iterator[tuple[str, str]]:
    """Each different phrase, and the names that have it."""
    for phrase, alike in names_by_value(phrases).items():
        yield phrase, everyone if len(alike) == total > 2 else listed(alike)


def _collection(dataset: str) -> str:
    """The collection that limo takes a public dataset from, with its citation."""
    url = remote_file(dataset, CATALOG[dataset].parts[0]).url if dataset in CATALOG else ""
    found = (name + _cite([key]) for part, (name, key) in _COLLECTIONS.items() if part in url)
    return next(found, "")


def _whose_splits(study: StudyFolder, dataset: str) -> str:
    """LaTeX to follow the phrase for a dataset's splits."""
    facts = study.facts.loc[dataset]
    if facts["split_kind"] == "authors":
        return f", which are those of Wu and Zhou{_cite(['wu2017unified'])}"
    if facts["split_kind"] == "given":
        return ", which is the data's own division into training and test rows"
    if facts["split_kind"] == "file":
        return ", which were made elsewhere and read from files"
    is_grouped = (study.recipe(dataset).get("splits") or {}).get("group_duplicates")
    is_grouped = is_grouped and not facts.get("test_copies", 0) > 0
    return ", drawn" + (" with copies of a row kept together" if is_grouped else " by us")


def _data_sentences(study: StudyFolder, latex: LatexNames) -> Iterator[str]:
    named, splits, sources = [], {}, {}
    for name, facts in study.facts.iterrows():
        key = key_of(str(facts["citation"])) if facts["in_catalog"] else None
        named.append(latex.name(name) + _cite([key]))
        splits[name] = escape(split_phrase(facts)) + _whose_splits(study, name)
        sources[name] = _collection(study.stored.dataset(name)) if key else ""
    yield f"We use {counted(len(named), 'dataset')}: {listed(named)}."
    for phrase, names in _grouped(sources, "them", len(named)):
        yield f"We take {latex.phrase(names)} from {phrase}."
    for phrase, names in _grouped(splits, "each dataset", len(splits)):
        yield f"On {latex.phrase(names)} we use {phrase}."
    yield from _label_sentences(study, latex)


def _label_sentences(study: StudyFolder, latex: LatexNames) -> Iterator[str]:
    weak, groups = {}, {}
    splits = {name: study.recipe(name).get("splits") for name in study.datasets}
    if large := [name for name, own in splits.items() if own and own.get("one_inner_fold")]:
        yield f"On {latex.phrase(listed(large))}, tuning and thresholds use one inner fold only."
    for name in study.datasets:
        reading = study.recipe(name).get("reading", {})
        given = reading.get("training_labels", {})
        phrases = ["the training labels are the data's own weak ones"] if are_given(given) else []
        if "kind" in given:
            phrases.append(str(Weakening(given["kind"], given.get("rate"), given.get("count"))))
        if share := given.get("clean_share"):
            phrases.append(
                f"tuning and thresholds use the true labels of a share of {share:g} of the "
                "training rows"
            )
        weak[name], groups[name] = ", and ".join(phrases), reading.get("groups", "")
    for column, names in _grouped(groups, "each dataset", len(groups)):
        together = f"rows with the same {escape(column)} stay on one side of every split"
        yield f"On {latex.phrase(names)}, {together}."
    for phrase, names in _grouped(weak, "each dataset", len(weak)):
        yield f"On {latex.phrase(names)}, {escape(phrase)}; the test rows keep their true labels."
    if sweep := study.provenance["config"].get("sweep"):
        kinds = [kind.replace("_", " ") for kind in sweep.get("kinds", [])]
        of_kinds = f" of weak training labels ({listed(kinds)})" if kinds else ""
        quantity, values = sweep["parameter"] + of_kinds, listed(map(str, sweep["values"]))
        yield escape(f"For the curves, we set the {quantity} to {values}.")


def _described(study: StudyFolder, latex: LatexNames, method: str) -> str:
    entry, description = study.entry(method), study.described(method)["description"]
    parts = [description] if description else []
    tuned = tuned_parameters(entry)
    fixed = {name: value for name, value in entry.get("params", {}).items() if name not in tuned}
    recorded = study.parameters(method).get("model", {})
    if recorded.get("solver") == "sgd":
        fixed |= {name: recorded[name] for name in _SGD_DEFAULTS if name in recorded.keys() - tuned}
    # A method with no description of its own is described by these very parameters.
    if fixed and not description.startswith(f"{entry['estimator']}("):
        parts.append(assignments(fixed))
    if grids := grid_phrases(entry):
        parts.append("tuned over " + " or ".join(f"[{grid}]" for grid in grids))
    sources = _cite(CITES.get(entry.get("estimator", ""), ()))
    return latex.name(method) + sources + (f" ({escape('; '.join(parts))})" if parts else "")


def _threshold_sentences(study: StudyFolder, latex: LatexNames) -> Iterator[str]:
    if study.view.is_shared:
        yield f"All methods have shared thresholds: {escape(shared_phrase(study))}."
        return
    rules = {method: threshold_phrase(study, method) for method in study.methods}
    for phrase, names in _grouped(rules, "all methods", len(study.methods)):
        yield f"Predictions of {latex.phrase(names)}: {escape(phrase)}."


def _convention_sentences(study: StudyFolder, latex: LatexNames) -> Iterator[str]:
    records = list(map(find_measure, study.measures))
    if titles := [record.title for record in records if "zero_division" in record.takes]:
        yield latex.phrase(f"In {listed(titles)}, 0/0 counts as {study.zero_division}.")
    left_out = {record.title: str(record.leaves_out or "") for record in records}
    for what, names in _grouped(left_out, "all measures", len(records)):
        yield latex.phrase(f"In {names}, we leave out test {what}.")


def _method_sentences(study: StudyFolder, latex: LatexNames) -> Iterator[str]:
    methods = listed(_described(study, latex, method) for method in study.methods)
    yield f"We evaluate {counted(len(study.methods), 'method')}: {methods}."
    trained = [method for method in study.methods if not study.is_outside(method)]
    if outside := [method for method in study.methods if method not in trained]:
        yield f"The scores of {latex.phrase(listed(outside))} were made by other software."
    preprocessing = {
        method: "; or, as tuning chooses, ".join(preprocessing_choices(study, method))
        for method in trained
        if study.entry(method)
    }
    for phrase, names in _grouped(preprocessing, "all methods", len(study.methods)):
        yield f"Preprocessing for {latex.phrase(names)}: {escape(phrase)}."
    yield from filter(None, [escape(marks_sentence(study))])
    for name in study.references["method"].unique():
        reference = _described(study, latex, name)
        yield f"As a reference, which we do not rank, we also show {reference}."
    yield from _threshold_sentences(study, latex)
    yield from map(latex.phrase, seed_sentences(study))
    if trained:
        whose = f" of {latex.phrase(listed(trained))}" if outside else ""
        yield f"All preprocessing, tuning and thresholds{whose} use training rows only."
        yield "Parameters that are not named have their defaults."


def _evaluation_sentences(study: StudyFolder, latex: LatexNames) -> Iterator[str]:
    measures = [
        latex.name(title(key)) + _cite(["jain2016"] if key.startswith("psp_at_") else [])
        for key in study.measures
    ]
    yield f"We report {listed(measures)}."
    yield from _convention_sentences(study, latex)
    if study.rivals and len(study.datasets) >= MIN_DATASETS:
        tests = "Friedman's and Nemenyi's tests, and by " if len(study.methods) > 2 else ""
        yield (
            f"Over datasets, we compare the methods by {tests}Wilcoxon's signed-rank "
            f"test{_cite(['demsar2006'])}."
        )
    if study.rivals and study.facts["splits"].max() > 1:
        test = f"the corrected resampled t-test{_cite(['nadeau2003'])}"
        if any_repeated_folds(study.facts):
            test += f", in its form for repeated cross-validation{_cite(['bouckaert2004'])}"
        yield f"Within a dataset, we use {test}."
    version = escape(study.provenance["versions"].get("limo", ""))
    yield (
        f"We used the limo library {version}, which builds on scikit-learn"
        f"{_cite(['pedregosa2011'])}, with the seed {study.provenance['seed']}."
    )
    yield from map(escape, reuse_sentences(study))


def paragraph_and_bibtex(study: StudyFolder) -> tuple[str, str]:
    latex, parts = latex_names(study), (_data_sentences, _method_sentences, _evaluation_sentences)
    sentences = [sentence for part in parts for sentence in part(study, latex)]
    paragraph = "\n".join(
        textwrap.fill(sentence, _LINE_LENGTH, break_long_words=False, break_on_hyphens=False)
        for sentence in sentences
    )
    cited = ",".join(re.findall(r"\\cite\{(.*?)\}", paragraph)).split(",")
    # A `latex_label` may cite from the user's own bibliography.
    ours = [key for key in dict.fromkeys(cited) if key in entries()]
    return paragraph, "\n\n".join(entries()[key].strip() for key in ours)

"""What was run on what."""

from collections import defaultdict

import pandas as pd

from limo.report.blocks import Bullets, Chapter, Choice, Finding, Heading, Listing, Table, Weight
from limo.report.results.dataset_groups import domains, held_out_datasets
from limo.report.results.folder import StudyFolder
from limo.report.tables.cells import count, numbers
from limo.report.text.paragraph import paragraph_and_bibtex
from limo.report.text.settings import (
    grid_phrases,
    preprocessing_choices,
    shown,
    threshold_phrase,
    tuned_parameters,
    tuning_phrase,
)
from limo.report.text.splits import repeats_and_folds
from limo.report.text.weak import labels_phrase
from limo.report.text.wording import counted, listed
from limo.thresholds.policy import OWN

#: Shares of the test rows: worth a mention, and worth a warning.
_FEW_COPIES, _MANY_COPIES = 0.01, 0.2
_SPLIT_TITLES = {"holdout": "random", "authors": "published"}


def scope(study: StudyFolder) -> str:
    """The study's size, in one line."""
    fewest, most = study.facts["splits"].min(), study.facts["splits"].max()
    splits = counted(most, "split") if fewest == most else f"{fewest} to {most} splits"
    weak = f" ({phrase})" if (phrase := labels_phrase(study)) else ""
    excerpt = "An excerpt of the study: " if study.is_excerpt else ""
    return (
        f"{excerpt}{counted(len(study.methods), 'method')} on "
        f"{counted(len(study.datasets), 'dataset')}, with "
        f"{counted(len(study.measures), 'measure')} and {splits} per dataset{weak}."
    )


def _split_title(facts: pd.Series) -> str:
    kind = facts["split_kind"]
    if not (shape := repeats_and_folds(facts)):
        return _SPLIT_TITLES.get(kind, kind)
    repeats, folds = shape
    times = f"{repeats} × " if repeats > 1 else ""
    return f"{times}{folds}-fold" + (", stratified" if kind == "stratified" else "")


def _dataset_table(study: StudyFolder) -> Table:
    is_held_out = study.facts.index.isin(held_out_datasets(study))
    facts = study.facts.assign(domain=domains(study), held_out=is_held_out).reset_index()
    columns = {
        "Dataset": facts["dataset"],
        "Rows": map(count, facts["rows"]),
        "Features": map(count, facts["features"]),
        "Labels": map(count, facts["labels"]),
        "Cardinality": numbers(facts["cardinality"], ".2f"),
        "Density": numbers(facts["density"]),
        "Splits": map(count, facts["splits"]),
        "Split kind": facts.apply(_split_title, axis=1),
        "Test": numbers(facts["test_share"], ".0%"),
        "Copies": map(count, facts["copies"]),
        "Domain": facts["domain"],
        "Held out": facts["held_out"].map({True: "yes", False: "no"}),
    }
    note = (
        "Cardinality is the mean number of labels per row, and density is that over the number of "
        "labels. Test is the mean share of rows in the test part. "
        "Copies are rows whose features repeat an earlier row's. "
        "A held-out dataset was not used to design any of the built-in methods here."
    )
    return Table.from_columns("datasets", "Datasets", note, columns, facts)


def _method_table(study: StudyFolder) -> Table:
    names = [*study.methods, *study.references["method"].unique()]
    methods = pd.DataFrame([{"method": name, **study.described(name)} for name in names])
    methods = methods.drop(
        columns=["entry", "parameters", "designed_on", "told_rate"], errors="ignore"
    )
    columns = {"Method": names, "Description": methods["description"].fillna("")}
    note = f"The control, against which the others are tested, is {study.control}."
    return Table.from_columns("methods", "Methods", note, columns, methods)


def _parameter_rows(study: StudyFolder, method: str) -> list[tuple[str, str]]:
    entry, recorded = study.entry(method), study.parameters(method)
    tuned = tuned_parameters(entry)
    in_every_part = {name for name in tuned if all(name in grid for grid in entry["grid"])}
    rules = study.own.runs.loc[study.own.runs["method"] == method, "threshold"]
    rows, uses_own_rule = [], (rules == OWN).any() or not entry["estimator"].startswith("limo.")
    for name, value in recorded.get("model", entry.get("params", {})).items():
        if name in in_every_part:
            rows.append((name, "tuned"))
        elif name == "random_state" and value is None:
            rows.append((name, "drawn from the study's seed"))
        elif name in ("threshold", "threshold_measure") and not uses_own_rule:
            rows.append((name, f"{shown(value)} (for its own rule, which is not used)"))
        else:
            rows.append((name, shown(value) + (", unless tuned" if name in tuned else "")))
    return rows


def _numbered(heading: str, phrases: list[str]) -> list[tuple[str, str]]:
    if len(phrases) == 1:
        return [(heading, phrases[0])]
    return [(f"{heading} {place + 1}", phrase) for place, phrase in enumerate(phrases)]


def _settings_table(study: StudyFolder, method: str) -> Table:
    entry, rows = study.entry(method), []
    if study.is_outside(method):
        note = "The method was trained elsewhere, so its settings are not known."
    elif not entry.get("estimator"):
        note = "The version that made these results did not record the method's settings."
    else:
        rows = [
            *_numbered("Preprocessing", preprocessing_choices(study, method)),
            *_numbered("Grid", grid_phrases(entry)),
        ]
        if entry.get("grid") or entry.get("preprocessing_grid"):
            rows.append(("Tuning", tuning_phrase(entry)))
        note = "Every parameter is listed, also one that the other settings leave unused."
        if not study.parameters(method):
            note = "The version that made these scores did not record the parameters' defaults."
        note += " Preprocessing and thresholds are fitted on training rows."
    rows.append(("Its own thresholds", threshold_phrase(study, method) or "none needed"))
    if entry.get("estimator"):
        rows += [("Estimator", entry["estimator"]), *_parameter_rows(study, method)]
    settings = pd.DataFrame(rows, columns=["setting", "value"])
    columns = {"Setting": settings["setting"], "Value": settings["value"]}
    name = f"settings_{study.method_stems[method]}"
    return Table.from_columns(name, f"Settings of {method}", note, columns, settings)


def _copies(study: StudyFolder) -> list[Finding]:
    """Where test rows have a copy among the training rows, and why."""
    names: dict[str, dict[str, float]] = defaultdict(dict)
    for name, facts in study.facts[study.facts["test_copies"] >= _FEW_COPIES].iterrows():
        why = "equal rows are too common there to be copies of one example"
        if facts["split_kind"] in ("authors", "given", "file"):
            why = "the splits are given or published ones"
        elif not study.recipe(name)["splits"]["group_duplicates"]:
            why = "group_duplicates is false"
        names[why][f"{name} ({facts['test_copies']:.0%})"] = facts["test_copies"]
    return [
        Finding(
            f"Some test rows of {listed(own)} have a copy among the training rows, as {why}. "
            "This favours methods that memorise.",
            weight=Weight.WARNING if max(own.values()) >= _MANY_COPIES else Weight.DETAIL,
        )
        for why, own in names.items()
    ]


def _limits_of_tests(study: StudyFolder) -> list[Finding]:
    repeated = study.repeated_splits.groupby("dataset", sort=False).size()
    texts = [
        f"Of the splits of {name}, {count} repeat an earlier one. The significance tests omit them."
        for name, count in repeated.items()
    ]
    texts += [
        f"The test rows of {name} have {count:,} unknown label cells. The measures use the others."
        for name, count in study.facts.get("unknown_test_cells", {}).items()
        if count
    ]
    return [Finding(text, weight=Weight.WARNING) for text in texts]


def _sources(study: StudyFolder) -> list[Heading | Bullets]:
    credits = [
        f"{dataset}: {' '.join(said)}"
        for dataset, row in study.facts[["citation", "notes"]].iterrows()
        if (said := [f"{str(part).rstrip('.')}." for part in row.dropna()])
    ]
    return [Heading("Sources of the data"), Bullets(credits)] if credits else []


def datasets_and_methods(study: StudyFolder) -> Chapter:
    paragraph, bibtex = paragraph_and_bibtex(study)
    blocks = [
        _dataset_table(study),
        _method_table(study),
        Heading("Each method's settings"),
        Choice("Method", {method: [_settings_table(study, method)] for method in study.methods}),
        Heading("For your write-up"),
        Listing("The set-up as a LaTeX paragraph", paragraph, "setup.tex"),
        Listing("Its BibTeX entries", bibtex, "references.bib"),
        *_sources(study),
    ]
    return Chapter("Datasets and methods", blocks, _copies(study) + _limits_of_tests(study))

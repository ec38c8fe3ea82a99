"""The data inside the HTML page, from which its script makes downloads and comparisons."""

import base64
import gzip
import json
import math
import string
import unicodedata
from collections import defaultdict
from typing import Any

from limo.analysis.ranks import TIE_DECIMALS, absent_methods, direction
from limo.analysis.resampled import critical_t
from limo.analysis.significance import MIN_DATASETS
from limo.measures.records import MEASURES, find_measure
from limo.report.blocks import Document, tables_in
from limo.report.figures.cost import median_seconds
from limo.report.formats.latex import FIT
from limo.report.results.choices import tuned_choices, tuned_mark
from limo.report.results.dataset_groups import MIN_HELD_OUT, design_datasets, domains, sizes
from limo.report.results.folder import StudyFolder
from limo.report.results.views import View
from limo.report.text.latex import escape
from limo.report.text.latex_names import latex_names
from limo.report.text.reused import time_caveat
from limo.report.text.weak import labels_phrase, marks_sentence
from limo.report.text.wording import title

# For standard deviations and intervals, which are shown with at most six.
_SPREAD_DECIMALS = 8
# Those that the script's own texts use.
_SIGNS = "%±−×↑↓–†" + string.punctuation


def _strongest_rival(study: StudyFolder) -> str:
    ranks = study.view.mean_ranks.reindex(study.rivals).fillna(math.inf)
    return str(ranks.idxmin()) if study.rivals else study.control


def _dataset(study: StudyFolder, name: str, domain: str, size: str) -> dict[str, Any]:
    key, facts = study.stored.dataset(name), study.facts.loc[name]
    return {
        "key": key,
        "name": name,
        "stem": study.dataset_stems[name],
        "domain": domain,
        "size": size,
        "testShare": facts["test_share"],
        "repeatedSplits": study.repeated_splits.query("dataset == @name")["split"].tolist(),
    }


def _methods(study: StudyFolder) -> list[dict[str, Any]]:
    designed, absent = design_datasets(study), absent_methods(study.summary, study.methods)
    return [
        {
            "key": study.stored.method(name),
            "name": name,
            "stem": study.method_stems[name],
            "tuned": tuned_mark(study, name),
            "designedOn": list(map(study.datasets.index, designed.get(name, []))),
            "lacks": list(map(study.ordered_measures.index, absent.get(name, []))),
        }
        for name in study.methods
    ]


def _measure(study: StudyFolder, key: str) -> dict[str, Any]:
    return {
        "key": key,
        "name": title(key),
        "stem": study.measure_stems[key],
        "better": direction(key),
        "thresholded": find_measure(key).thresholded,
        "isMain": key in (study.view.rank_by or study.measures),
        "isPapers": key in MEASURES,
    }


def names_of(study: StudyFolder) -> dict[str, Any]:
    """What a reader can choose. A `key` stands in the page's address, and a `name` is shown."""
    return {
        "methods": _methods(study),
        "datasets": [
            _dataset(study, name, domain, size)
            for name, domain, size in zip(study.datasets, domains(study), sizes(study), strict=True)
        ],
        "measures": [_measure(study, key) for key in study.ordered_measures],
        "control": study.methods.index(study.control),
        "rival": study.methods.index(_strongest_rival(study)),
        "view": study.view.name,
        "otherView": study.other_view and study.other_view.name,
        "labelView": study.label_counts[1].name,
        "minHeldOut": MIN_HELD_OUT,
        "labels": labels_phrase(study),
        "marks": marks_sentence(study),
        "minDatasets": MIN_DATASETS,
        "timeCaveat": time_caveat(study),
    }


def _rounded(value: float, decimals: int) -> float | None:
    return round(value, decimals) if math.isfinite(value) else None


def _place(study: StudyFolder, dataset: str, measure: str, method: str) -> str:
    """Their numbers, such as "0/3/1"."""
    return (
        f"{study.datasets.index(dataset)}/{study.ordered_measures.index(measure)}/"
        f"{study.methods.index(method)}"
    )


def _choices(study: StudyFolder) -> dict[str, dict[str, int]]:
    """By `_place`: on how many splits each candidate was chosen."""
    made = tuned_choices(study)
    made = made[made["measure"].isin(study.measures)]
    choices: dict[str, dict[str, int]] = defaultdict(dict)
    counts = made.value_counts(["dataset", "measure", "method", "candidate"])
    for (dataset, measure, method, candidate), n_splits in counts.items():
        choices[_place(study, dataset, measure, method)][candidate] = n_splits
    return choices


def _cells(study: StudyFolder, view: View) -> dict[str, Any]:
    """By `_place`: the mean, its standard deviation, each split's value."""
    summary, runs = view.summary, view.runs
    cell = ["dataset", "measure", "method"]
    by_split = runs.pivot(index=cell, columns="split", values="value").astype(float)
    values = dict(zip(by_split.index, by_split.to_numpy().tolist(), strict=True))
    cells = {}
    for row in summary[summary["measure"].isin(study.measures)].dropna(subset="mean").itertuples():
        # A method with a mean lacks only those splits that all methods lack.
        splits = filter(math.isfinite, values[row.dataset, row.measure, row.method])
        spread = [_rounded(value, _SPREAD_DECIMALS) for value in (row.std, *splits)]
        place = _place(study, row.dataset, row.measure, row.method)
        cells[place] = [_rounded(row.mean, TIE_DECIMALS), *spread]
    return cells


def _labels(study: StudyFolder) -> dict[int, Any]:
    """For each dataset's number: its labels, and each method's counts."""
    found = {}
    for dataset, counts in study.label_counts[0].groupby("dataset", sort=False):
        by_method = dict(iter(counts.groupby("method", sort=False)))
        first = next(iter(by_method.values()))
        found[study.datasets.index(dataset)] = {
            "names": first["label"].fillna("").tolist(),
            "frequencies": (first["training_positives"] / first["training_rows"]).tolist(),
            "positives": first["positives"].tolist(),
            "methods": {
                study.methods.index(method): own[["predicted", "correct"]].to_dict("list")
                for method, own in by_method.items()
            },
        }
    return found


def _seconds(study: StudyFolder) -> dict[str, float]:
    """By the numbers of a dataset and a method, such as "0/3"."""
    return {
        f"{study.datasets.index(dataset)}/{study.methods.index(method)}": seconds
        for (dataset, method), seconds in median_seconds(study.data("fits")).items()
    }


def _latex(document: Document, study: StudyFolder) -> dict[str, Any]:
    """What the script needs to write text as LaTeX."""
    texts = [_SIGNS, *study.data("tuning")["candidate"].dropna().unique()]
    texts += list(study.data("labels")["label"].dropna().unique())
    for table in (table for chapter in document.chapters for table in tables_in(chapter.blocks)):
        texts += [table.title, table.whole_note, *table.header]
        for row in table.rows + table.footer:
            texts += [cell.text + (cell.mark or "") for cell in row]
    characters = sorted(set(unicodedata.normalize("NFC", "".join("".join(texts).split()))))
    names = latex_names(study)
    return {
        "commands": {one: escape(one) for one in characters if escape(one) != one != "-"},
        "labels": list(names.labels.items()),
        "wholeNames": names.whole_names.pattern,
        "fit": FIT,
    }


def packed_data(document: Document, study: StudyFolder, figures: dict[str, str]) -> str:
    """JSON, compressed and in base 64."""
    other, most_splits = study.other_view, study.results["split"].nunique()
    data = {
        "results": _cells(study, study.view),
        "otherResults": _cells(study, other.thresholded()) if other else {},
        "criticalT": {n: critical_t(n) for n in range(2, most_splits + 1)},
        "seconds": _seconds(study),
        "labels": _labels(study),
        "choices": _choices(study),
        "figures": figures,
        "latex": _latex(document, study),
    }
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()

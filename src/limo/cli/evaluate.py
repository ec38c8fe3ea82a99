"""`limo evaluate`: the measures and margins of any model's output."""

import argparse
import json
import math
import warnings
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from limo.cli.reading import add_reading_options, labels_of, options_of
from limo.measures.records import MEASURES, find_measure

if TYPE_CHECKING:
    from limo._arrays import Floats, Matrix

HELP = "print the eleven measures and the margins of a model's scores"
DESCRIPTION = """\
Print the eleven measures, or those of --measures, and
the two margins for the output of any model.

Each file is a rows-by-labels matrix as CSV, TSV, JSON, Parquet, Excel, NPY, NPZ or
MAT. Columns are matched by name if both files have names, and else by position."""
EPILOG = """\
examples:
  limo evaluate truth.csv scores.csv
  limo evaluate truth.npy scores.npy --threshold 0.3 --json
  limo evaluate truth.csv scores.csv --predictions predicted.csv"""
_MARGINS = {"label_wise": ("label_share", "rows"), "instance_wise": ("instance_share", "labels")}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument(
        "truth", metavar="TRUTH", type=Path, help="the true labels: 0/1, -1/1, true/false or yes/no"
    )
    parser.add_argument(
        "scores",
        metavar="SCORES",
        type=Path,
        help="the model's scores, in which higher means relevant, or a column of predicted tags",
    )
    decision = parser.add_mutually_exclusive_group()
    decision.add_argument(
        "--predictions", metavar="FILE", type=Path, help="the labels that the model predicts"
    )
    decision.add_argument(
        "--threshold",
        metavar="T",
        type=float,
        help="predict the labels scored above T (default: 0.5 for probabilities, else 0)",
    )
    parser.add_argument(
        "--measures",
        metavar="KEY",
        nargs="+",
        action="extend",
        help="such as micro_f1 jaccard precision_at_5 (default: the eleven)",
    )
    parser.add_argument(
        "--zero-division",
        type=int,
        choices=(0, 1),
        default=0,
        help="what 0/0 counts as (default: 0)",
    )
    parser.add_argument(
        "--train-labels", metavar="FILE", type=Path, help="the training labels, for psp_at_K"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_reading_options(parser)


def _default_threshold(scores: "Floats", notes: list[str]) -> float | None:
    """0.5 for estimates of the 0/1 labels, and 0 for margins. None if the scores are neither."""
    given = scores[scores > -math.inf]
    lowest, highest = (given.min(), given.max()) if given.size else (0, 0)
    # Rounding, or a regression on the labels, leaves some scores just outside.
    is_near = lowest > -0.25 and 0.5 < highest < 1.25
    advice = "choose with --threshold or --predictions"
    if is_near or (lowest >= -1e-3 and highest <= 1):
        notes.append(f"the threshold is 0.5, as the scores lie in or near [0, 1]; {advice}")
        return 0.5
    if lowest < 0 < highest:
        notes.append(f"the threshold is 0, as not all scores lie in [0, 1]; {advice}")
        return 0.0
    notes.append(
        f"the scores lie between {lowest:.3g} and {highest:.3g}, so no default threshold fits, "
        f"and the measures of predictions are undefined; {advice}"
    )
    return None


def _margins(Y: "Matrix", scores: "Floats | None") -> dict[str, Any]:
    from limo import measures

    if scores is None:
        return {"margins": dict.fromkeys(_MARGINS), "effective": None}
    return {
        "margins": {
            "label_wise": float(measures.label_margins(Y, scores).min()),
            "instance_wise": float(measures.instance_margins(Y, scores).min()),
        },
        "effective": asdict(measures.effectiveness(Y, scores)),
    }


def _evaluation(arguments: argparse.Namespace) -> dict[str, Any]:
    from limo import measures
    from limo.datasets import alignment, outputs
    from limo.datasets.dataset import UNKNOWN
    from limo.datasets.readers.text import Notice, listed

    threshold = arguments.threshold
    if threshold is not None and not math.isfinite(threshold):
        raise ValueError(f"--threshold must be a finite number, not {threshold}")
    notes: list[str] = []
    keys = [key for word in arguments.measures or MEASURES for key in word.split(",") if key]
    for key in keys:
        if "Y_train" in find_measure(key).takes and not arguments.train_labels:
            raise ValueError(f"{key} needs the training labels: give --train-labels")
    options, labels = options_of(arguments), labels_of(arguments)
    truth = outputs.read_truth(arguments.truth, options, notes, labels)
    scored = outputs.read_output(
        replace(truth, takes_tags=True), arguments.scores, "scores", options, notes
    )
    true_names, truth = set(truth.names or ()), alignment.with_labels_of(truth, scored)
    Y, given = outputs.with_nan(truth.values), alignment.lined_up(truth, scored, notes)
    scores = None if given.dtype == bool else outputs.finite_scores(given)
    if scores is None:
        cause = f"{arguments.scores} holds predicted tags and no scores"
        if threshold is not None or arguments.predictions:
            raise ValueError(f"{cause}, so leave out --threshold and --predictions")
        notes.append(f"{cause}, so the measures of scores and the margins are undefined")
        if unseen := [name for name in truth.names or () if name not in true_names]:
            notes.append(Notice(f"predicted tags that no row of the truth has: {listed(unseen)}"))
        predictions = given
    elif arguments.predictions:
        predicted = outputs.read_output(truth, arguments.predictions, "predictions", options, notes)
        predictions = alignment.lined_up(truth, predicted, notes)
    else:
        threshold = _default_threshold(given, notes) if threshold is None else threshold
        predictions = None if threshold is None else given > threshold
    Y_train = arguments.train_labels and outputs.with_nan(
        alignment.read_same_labels(truth, arguments.train_labels, labels, options, notes)
    )
    if n_unknown := (truth.values == UNKNOWN).sum():
        notes.append(f"label cells that are unknown: {n_unknown:,}; each measure uses the others")
    for note in dict.fromkeys(notes):
        if isinstance(note, Notice):
            warnings.warn(note, stacklevel=1)
    defined = [
        key
        for key in keys
        if (predictions if find_measure(key).thresholded else scores) is not None
    ]
    values = dict.fromkeys((find_measure(key).key for key in keys), math.nan) | measures.evaluate(
        Y,
        scores,
        predictions,
        measures=defined,
        zero_division=arguments.zero_division,
        Y_train=Y_train,
    )
    return {
        "rows": Y.shape[0],
        "labels": Y.shape[1],
        "threshold": threshold,
        "measures": values,
        "left_out": measures.left_out(Y, measures=keys),
        **_margins(Y, scores),
        "notes": list(dict.fromkeys(notes)),
    }


def _measure_lines(result: dict[str, Any]) -> list[str]:
    width = max(18, *map(len, result["measures"]))
    lines = [f"{'measure':<{width}} {'value':>9}  better  left out"]
    for key, value in result["measures"].items():
        better = "higher" if find_measure(key).higher_is_better else "lower"
        unit = (find_measure(key).leaves_out or "rows").split()[0]
        count = result["left_out"][key]
        left_out = f"{count} of {result[unit]} {unit}" if count else ""
        figure = "undefined" if math.isnan(value) else f"{value:.6f}"
        lines.append(f"{key:<{width}} {figure:>9}  {better:<6}  {left_out}".rstrip())
    return lines


def _margin_lines(result: dict[str, Any]) -> list[str]:
    effective = result["effective"]
    lines = [f"{'margin':<18} {'smallest':>9}  effective  positive in"]
    for key, (share_key, unit) in _MARGINS.items():
        share = effective[share_key]
        # Rounded down, so that 100.0% means all.
        percent = None if math.isnan(share) else math.floor(round(1000 * share, 9)) / 10
        positive = f"(no {unit} with both classes)" if percent is None else f"{percent}% of {unit}"
        verdict = "yes" if effective[key] else "no"
        name = key.replace("_", "-")
        lines.append(f"{name:<18} {result['margins'][key]:>9.4g}  {verdict:<9}  {positive}")
    return [*lines, f"{'double':<18} {'':>9}  {'yes' if effective['double'] else 'no'}"]


def run(arguments: argparse.Namespace) -> int:
    """Print the evaluation."""
    from limo.datasets.readers.text import printable

    result = _evaluation(arguments)
    if arguments.json:
        # JSON has no NaN and no infinity, so these become null.
        strict = json.loads(json.dumps(result), parse_constant=lambda _: None)
        print(json.dumps(strict, indent=2))
        return 0
    threshold = result["threshold"]
    decision = arguments.predictions or (
        "none" if threshold is None else f"scores above {threshold:g}"
    )
    if not result["effective"]:
        decision = arguments.scores
    blocks = [
        [f"{result['rows']} rows, {result['labels']} labels; predictions: {decision}"],
        _measure_lines(result),
        _margin_lines(result) if result["effective"] else [],
        [f"note: {note}" for note in result["notes"]],
    ]
    print(printable("\n\n".join("\n".join(block) for block in blocks if block)))
    return 0

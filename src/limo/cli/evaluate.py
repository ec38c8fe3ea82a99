"""`limo evaluate`: the measures and margins of any model's output."""

import argparse
import json
import math
import warnings
from dataclasses import asdict
from pathlib import Path
from typing import Any

from limo.measures.records import find_measure

_DESCRIPTION = """\
Print the eleven measures, or those of --measures, and
the two margins for the output of any model.

Each file is a rows-by-labels matrix as CSV, TSV, JSON, Parquet, Excel, NPY, NPZ or
MAT. Columns are matched by name if both files have names, and else by position."""
_EXAMPLES = """\
examples:
  limo evaluate truth.csv scores.csv
  limo evaluate truth.npy scores.npy --threshold 0.3 --json
  limo evaluate truth.csv scores.csv --predictions predicted.csv"""
_MARGINS = {"label_wise": ("label_share", "rows"), "instance_wise": ("instance_share", "labels")}


def _finite_number(text: str) -> float:
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a finite number")


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    """Add the command to `limo`."""
    parser = subparsers.add_parser(
        "evaluate",
        help="print the eleven measures and the margins of a model's scores",
        description=_DESCRIPTION,
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "truth", metavar="TRUTH", type=Path, help="the true labels: 0/1, -1/1, true/false or yes/no"
    )
    parser.add_argument(
        "scores", metavar="SCORES", type=Path, help="the model's scores; higher means relevant"
    )
    decision = parser.add_mutually_exclusive_group()
    decision.add_argument(
        "--predictions", metavar="FILE", type=Path, help="the labels that the model predicts"
    )
    decision.add_argument(
        "--threshold",
        metavar="T",
        type=_finite_number,
        help="predict the labels scored above T (default: 0.5 if all scores are in [0, 1], else 0)",
    )
    parser.add_argument(
        "--measures",
        metavar="KEY",
        nargs="+",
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
    parser.add_argument("--encoding", help="of text that is not UTF-8, UTF-16 or Windows-1252")
    parser.add_argument(
        "--decimal", metavar="MARK", choices=(".", ","), help="'.' or ',', where 1,234 is unclear"
    )
    parser.set_defaults(run=run)


def _evaluation(arguments: argparse.Namespace) -> dict[str, Any]:
    from limo import measures
    from limo.datasets.options import Options
    from limo.datasets.outputs import read_matching, read_same_labels, read_truth
    from limo.datasets.readers.text import Notice

    notes: list[str] = []
    keys = arguments.measures and [
        key for word in arguments.measures for key in word.split(",") if key
    ]
    for key in keys or ():
        if "Y_train" in find_measure(key).takes and not arguments.train_labels:
            raise ValueError(f"{key} needs the training labels: give --train-labels")
    options = Options(encoding=arguments.encoding, decimal=arguments.decimal)
    truth = read_truth(arguments.truth, options, notes)
    Y, scores = truth.values, read_matching(truth, arguments.scores, "scores", options, notes)
    threshold = arguments.threshold
    if arguments.predictions:
        predictions = read_matching(truth, arguments.predictions, "predictions", options, notes)
    else:
        if threshold is None:
            probabilities = scores.min() >= 0 and scores.max() <= 1
            threshold = 0.5 if probabilities else 0.0
            notes.append(
                f"the threshold is {threshold:g}, as {'all' if probabilities else 'not all'} "
                "scores lie in [0, 1]; choose with --threshold or --predictions"
            )
        predictions = scores > threshold
        if arguments.threshold is None and predictions.all() == predictions.any():
            notes.append(
                Notice(
                    f"the default threshold of {threshold:g} predicts "
                    f"{'every' if predictions.any() else 'no'} label, as the scores lie between "
                    f"{scores.min():.3g} and {scores.max():.3g}. The measures of predictions, "
                    "such as F1, then say little; give --threshold or --predictions"
                )
            )
    Y_train = arguments.train_labels and read_same_labels(
        truth, arguments.train_labels, options, notes
    )
    for note in dict.fromkeys(notes):
        if isinstance(note, Notice):
            warnings.warn(note, stacklevel=1)
    values = measures.evaluate(
        Y,
        scores,
        predictions,
        measures=keys,
        zero_division=arguments.zero_division,
        Y_train=Y_train,
    )
    return {
        "rows": Y.shape[0],
        "labels": Y.shape[1],
        "threshold": threshold,
        "measures": values,
        "left_out": measures.left_out(Y, measures=keys),
        "margins": {
            "label_wise": float(measures.label_margins(Y, scores).min()),
            "instance_wise": float(measures.instance_margins(Y, scores).min()),
        },
        "effective": asdict(measures.effectiveness(Y, scores)),
        "notes": list(dict.fromkeys(notes)),
    }


def _strict(value: Any) -> Any:
    """The same with None for NaN and infinity, which JSON lacks."""
    if isinstance(value, dict):
        return {key: _strict(inner) for key, inner in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value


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
        print(json.dumps(_strict(result), indent=2, allow_nan=False))
        return 0
    decision = arguments.predictions or f"scores above {result['threshold']:g}"
    blocks = [
        [f"{result['rows']} rows, {result['labels']} labels; predictions: {decision}"],
        _measure_lines(result),
        _margin_lines(result),
        [f"note: {note}" for note in result["notes"]],
    ]
    print(printable("\n\n".join("\n".join(block) for block in blocks if block)))
    return 0

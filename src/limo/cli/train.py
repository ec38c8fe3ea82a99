"""`limo train`: fit a built-in method on a dataset, and store it."""

import argparse
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from limo._names import check_choice
from limo.cli.reading import add_data_arguments, check_output, labels_of, load_data, options_of
from limo.measures.records import MEASURES, find_measure

if TYPE_CHECKING:
    from limo._arrays import Bools, Indices
    from limo.datasets.dataset import Dataset
    from limo.store.data import Part

HELD_OUT_SHARE = 0.2
MIN_ROWS = 10
HELP = "fit a method on your data, and store the model"
DESCRIPTION = """\
Fit a built-in method on 80% of the rows, and print how it does on the rest. Then fit it on all
rows, and store it for `limo predict`."""
EPILOG = "Example: limo train posts.csv --labels tags --text body --output model.limo"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output", metavar="MODEL", type=Path, required=True)
    parser.add_argument(
        "--method", metavar="NAME", default="auto-stack", help="default: auto-stack"
    )
    parser.add_argument(
        "--measure",
        metavar="KEY",
        default="micro_f1",
        help="what to tune and threshold for (default: micro_f1)",
    )
    parser.add_argument("--seed", metavar="N", type=int, default=0)
    parser.add_argument(
        "--groups",
        metavar="COLUMN",
        help="rows with the same value in it are held out together (default: those that share an "
        "identifier, such as patient_id)",
    )
    parser.add_argument(
        "--held-out-scores",
        metavar="FILE",
        type=Path,
        help="also write each row's probabilities from models that did not train on it",
    )
    add_data_arguments(parser)


def _label_lines(Y: "Bools", predictions: "Bools", names: list[str]) -> list[str]:
    """Worst first, by F1. Labels that no held-out row has or gets come last."""
    hits, true, predicted = (part.sum(axis=0) for part in (Y & predictions, Y, predictions))
    f1 = [2 * h / (t + p) if t + p else 2 for h, t, p in zip(hits, true, predicted, strict=True)]
    width = max(5, *map(len, names))
    lines = [f"{'label':<{width}}  support  precision  recall"]
    for at in sorted(range(len(names)), key=lambda at: (f1[at], -true[at])):
        precision, recall = (f"{hits[at] / n:.3f}" if n else "-" for n in (predicted[at], true[at]))
        lines.append(f"{names[at]:<{width}}  {true[at]:>7}  {precision:>9}  {recall:>6}")
    return lines


def _data_and_groups(arguments: argparse.Namespace) -> tuple["Dataset", "Indices | None"]:
    """The data without the column `--groups`, and the rows that belong together."""
    from limo.datasets.groups import identifier_groups, option_for_groups, without_groups

    if arguments.groups:
        # The reader must keep that column, however it looks.
        option = option_for_groups(arguments.data, options_of(arguments))
        columns = [*(getattr(arguments, option) or []), arguments.groups]
        data = load_data(argparse.Namespace(**vars(arguments) | {option: columns}))
        return without_groups(data, arguments.groups, arguments.data)
    data = load_data(arguments)
    groups, notes = identifier_groups(data)
    for note in notes:
        warnings.warn(note, stacklevel=1)
    return data, groups


def _held_out_lines(arguments: argparse.Namespace, rows: "Part", names: list[str]) -> list[str]:
    from limo._arrays import check_predicted, with_gaps
    from limo.datasets.copies import groups_for
    from limo.datasets.splits import holdout
    from limo.measures import evaluate
    from limo.predictor.training import fit_predictor

    groups = groups_for(rows.X, rows.groups, 2, of_copies=True, test_share=HELD_OUT_SHARE)
    (is_held,) = holdout(len(rows.Y), 1, HELD_OUT_SHARE, arguments.seed, groups)
    rest, held = rows[~is_held], rows[is_held].labelled()
    if rows.unknown is not None and (len(held.Y) < MIN_ROWS or (rows.Y | rows.unknown).all()):
        return ["Nothing is measured, as too few held-out labels are known."]
    predictor = fit_predictor(arguments.method, arguments.measure, rest, arguments.seed)
    scores, predictions = predictor.scores_and_predictions(held.X)
    keys = list(dict.fromkeys([arguments.measure, *MEASURES]))
    truth = with_gaps(held.Y, held.unknown)
    values = evaluate(truth, scores, predictions, measures=keys, Y_train=rest.Y)
    return [
        f"{arguments.method}, tuned for {arguments.measure}, on {len(truth):,} held-out rows:",
        "",
        *(f"{key:<24} {value:.4f}" for key, value in values.items()),
        "",
        *_label_lines(*check_predicted(truth, predictions)[:2], names),
    ]


def run(arguments: argparse.Namespace) -> int:
    import numpy as np
    from rich.console import Console
    from scipy import sparse

    from limo.datasets.companions import label_file
    from limo.datasets.dataset import with_texts, without_unused_features
    from limo.datasets.readers import limits
    from limo.datasets.readers.text import printable
    from limo.predictor.output import check_table_name, write_columns
    from limo.predictor.training import fit_and_score, fit_predictor
    from limo.store.data import Part
    from limo.store.models import Schema, write_model
    from limo.training.builtin import METHODS

    check_choice("method", arguments.method, METHODS)
    find_measure(arguments.measure)
    if arguments.seed < 0:
        raise ValueError(f"--seed must be at least 0, not {arguments.seed}")
    labels = label_file(arguments.data, labels_of(arguments))
    inputs = [arguments.data, labels] if labels else [arguments.data]
    check_output(arguments.output, inputs)
    if scores_file := arguments.held_out_scores:
        check_output(scores_file, inputs, "--held-out-scores")
        check_table_name("--held-out-scores", scores_file)
        if scores_file.resolve() == arguments.output.resolve():
            raise ValueError("--held-out-scores and --output name the same file")
    with limits.for_training():
        whole, groups = _data_and_groups(arguments)
    data = without_unused_features(whole)
    for note in data.notes:
        if "left out" in note or "unknown" in note:
            warnings.warn(note, stacklevel=1)
    X, Y = with_texts(data.X, list(data.texts.values())), data.Y == 1
    rows = Part(np.arange(len(Y)), X, Y, data.unknown, groups)
    if len(Y) < MIN_ROWS:
        raise ValueError(f"{arguments.data} has {len(Y)} rows, but training needs {MIN_ROWS}")
    with Console(stderr=True).status("fitting on 80% of the rows") as status:
        lines = _held_out_lines(arguments, rows, data.label_names)
        status.update("fitting on all rows")
        task = arguments.method, arguments.measure, rows, arguments.seed
        predictor, held_out = fit_and_score(*task) if scores_file else (fit_predictor(*task), None)
    schema = Schema(
        feature_names=list(data.feature_names),
        text_names=list(data.texts),
        label_names=data.label_names,
        is_sparse=sparse.issparse(data.X),
        ignored=[*(arguments.ignore or []), *filter(None, [arguments.groups])],
        has_header=arguments.header is not False,
        categories=data.categories,
        encoding=arguments.encoding,
        width=whole.X.shape[1],
    )
    about = {"method": arguments.method, "measure": arguments.measure}
    write_model(arguments.output, vars(predictor), schema, **about)
    lines += ["", f"Wrote {arguments.output}, fitted on all {len(Y):,} rows."]
    if held_out is not None:
        columns = dict(zip(data.label_names, held_out.T, strict=True))
        write_columns(scores_file, data.identifiers | columns)
        lines.append(f"Wrote {scores_file}, with each row's held-out probabilities.")
    print(printable("\n".join(lines)))
    return 0

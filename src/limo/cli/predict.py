"""`limo predict`: label new rows with a stored model."""

import argparse
import warnings
from pathlib import Path

from limo.cli.reading import add_reading_options, check_output, options_of

HELP = "label new rows with a model from `limo train`"
DESCRIPTION = """\
Write a CSV file with a 0/1 column for each label, after any identifier columns. NEW needs the
model's feature columns, in any order, and no labels."""
EPILOG = "Example: limo predict model.limo new.csv --output labels.csv"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", type=Path)
    add("new", metavar="NEW", type=Path, help="a data file")
    add("--output", metavar="FILE", type=Path, required=True)
    add("--scores", action="store_true", help="write scores: probabilities, if the method has them")
    add("--tags", action="store_true", help="write one column of tags, such as news|sport")
    add("--top-k", metavar="K", type=int, help="give each row its K best labels, and no others")
    add_reading_options(parser, of_columns=False)


def run(arguments: argparse.Namespace) -> int:
    from limo.predictor.new_rows import read_new_rows
    from limo.predictor.output import check_table_name, tag_cells, top_labels, write_columns
    from limo.predictor.training import Predictor
    from limo.store.models import read_model

    check_output(arguments.output, [arguments.new, arguments.model])
    check_table_name("--output", arguments.output)
    if arguments.top_k is not None and arguments.top_k < 1:
        raise ValueError(f"--top-k must be at least 1, not {arguments.top_k}")
    if arguments.scores and (arguments.tags or arguments.top_k):
        raise ValueError("--scores writes the score of every label: leave out --tags and --top-k")
    parts, schema = read_model(arguments.model)
    predictor = Predictor(**parts)
    rows = read_new_rows(arguments.new, schema, options_of(arguments))
    if arguments.scores:
        values = predictor.scores(rows.X)
    else:
        scores, predictions = predictor.scores_and_predictions(rows.X)
        predictions = top_labels(scores, arguments.top_k) if arguments.top_k else predictions
        values = predictions.astype(int)
    columns = dict(zip(schema.label_names, values.T, strict=True))
    if arguments.tags:
        columns = {"tags": tag_cells(scores, predictions, schema.label_names)}
    write_columns(arguments.output, rows.identifiers | columns)
    for note in rows.notes + predictor.unseen_words(rows.X):
        warnings.warn(note, stacklevel=1)
    print(f"Wrote {arguments.output}: {len(values):,} rows, {values.shape[1]:,} labels.")
    return 0

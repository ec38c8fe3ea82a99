"""What was run on what."""

import pandas as pd

from limo.report.blocks import Block, Bullets, Cell, Chapter, Heading, Table
from limo.report.cells import count, number, text
from limo.report.folder import StudyFolder
from limo.report.wording import counted

_SPLIT_TITLES = {
    "holdout": "random",
    "authors": "published",
    "kfold": "k-fold",
}


def scope(study: StudyFolder) -> str:
    """The study's size, in one line."""
    fewest, most = study.facts["splits"].min(), study.facts["splits"].max()
    splits = counted(most, "split") if fewest == most else f"{fewest} to {most} splits"
    return (
        f"{counted(len(study.methods), 'method')} on {counted(len(study.datasets), 'dataset')}, "
        f"with {counted(len(study.measures), 'measure')} and {splits} per dataset."
    )


def _dataset_table(study: StudyFolder) -> Table:
    facts = study.facts.reset_index()
    return Table(
        "datasets",
        "Datasets",
        "Cardinality is the mean number of labels per row, and density is that over the number of "
        "labels. Test is the mean share of rows held out.",
        [
            *("Dataset", "Rows", "Features", "Labels", "Cardinality", "Density"),
            *("Splits", "Split kind", "Test"),
        ],
        [
            [
                Cell(row.dataset),
                *map(count, (row.rows, row.features, row.labels)),
                number(row.cardinality, ".2f"),
                number(row.density),
                count(row.splits),
                Cell(_SPLIT_TITLES.get(row.split_kind, row.split_kind)),
                number(row.test_share, ".0%"),
            ]
            for row in facts.itertuples()
        ],
        facts,
    )


def _method_table(study: StudyFolder) -> Table:
    methods = pd.DataFrame([{"method": name, **study.described(name)} for name in study.methods])
    return Table(
        "methods",
        "Methods",
        f"The control, against which the others are tested, is {study.control}.",
        ["Method", "Description"],
        [[Cell(row.method), text(row.description)] for row in methods.itertuples()],
        methods,
    )


def datasets_and_methods(study: StudyFolder) -> Chapter:
    blocks: list[Block] = [_dataset_table(study), _method_table(study)]
    credits = [
        f"{dataset}: {' '.join(said)}"
        for dataset, row in study.facts[["citation", "notes"]].iterrows()
        if (said := [f"{str(part).rstrip('.')}." for part in row.dropna()])
    ]
    if credits:
        blocks += [Heading("Sources of the data"), Bullets(credits)]
    return Chapter("Datasets and methods", blocks)

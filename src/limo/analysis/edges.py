"""Where tuning chose the lowest or the highest value that a grid offers."""

import json

import pandas as pd

from limo.analysis.sensitivity import tuned_settings

_COLUMNS = ["method", "parameter", "edge", "value", "dataset", "at_edge", "choices"]


def _edges(candidates: pd.DataFrame) -> list[tuple[str, str, float]]:
    """Each (parameter, "lowest" or "highest", value) past which a better value may lie."""
    edges = []
    for parameter, settings in tuned_settings(candidates).items():
        numbers = [setting for setting in settings if not isinstance(setting, str)]
        # Of two values, either is an edge. A setting such as None may stand for "no limit".
        if len(numbers) == len(settings) > 2:
            edges += [(parameter, "lowest", numbers[0]), (parameter, "highest", numbers[-1])]
    # Zero turns a term off, and nothing lies beyond it.
    return [edge for edge in edges if edge[2] != 0]


def edge_choices(choices: pd.DataFrame, validation: pd.DataFrame) -> pd.DataFrame:
    """The datasets on which more than half of a method's `choices` are at one edge of its grid."""
    rows = []
    known = validation[["method", "candidate", "parameters"]].drop_duplicates()
    for method, candidates in known.groupby("method", sort=False):
        settings = candidates.set_index("candidate")["parameters"].map(json.loads)
        made = choices[choices["method"] == method]
        for parameter, edge, value in _edges(candidates):
            outermost = [name for name, own in settings.items() if own.get(parameter) == value]
            is_outermost = made["candidate"].isin(outermost)
            for dataset, hits in is_outermost.groupby(made["dataset"], sort=False):
                if hits.mean() > 0.5:
                    rows.append((method, parameter, edge, value, dataset, hits.sum(), len(hits)))
    return pd.DataFrame(rows, columns=_COLUMNS)

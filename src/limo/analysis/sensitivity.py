"""How a method's validation values depend on each of its tuned parameters."""

import json
import math

import pandas as pd

from limo.analysis.ranks import direction

Setting = float | str


def _setting(value: object) -> Setting:
    if isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value):
        return value
    return value if isinstance(value, str) else json.dumps(value)


def tuned_settings(validation: pd.DataFrame) -> dict[str, list[Setting]]:
    """The settings of each parameter that has several: numbers in order, and then text."""
    found: dict[str, dict[Setting, None]] = {}
    for text in validation["parameters"].unique():
        for parameter, value in json.loads(text).items():
            found.setdefault(parameter, {})[_setting(value)] = None
    return {
        parameter: sorted(settings, key=lambda x: math.inf if isinstance(x, str) else x)
        for parameter, settings in found.items()
        if len(settings) > 1
    }


def profile(validation: pd.DataFrame, parameter: str, settings: list[Setting]) -> pd.DataFrame:
    """For each measure, dataset and `place` in `settings`, one method's mean `value` over splits.

    On a split, a setting has the value of its best candidate. `gap` is the value minus that of the
    dataset's best setting.
    """
    places = {}
    for text in validation["parameters"].unique():
        parameters = json.loads(text)
        if parameter in parameters:
            places[text] = settings.index(_setting(parameters[parameter]))
    signs = {key: direction(key) for key in validation["measure"].unique()}
    runs = validation.assign(
        place=validation["parameters"].map(places),
        merit=validation["value"] * validation["measure"].map(signs),
    ).dropna(subset="place")
    cell = ["measure", "dataset", "place"]
    best = runs.groupby([*cell, "split"], sort=False)["merit"].max()
    means = best.groupby(cell, sort=False).mean().reset_index().astype({"place": int})
    top = means.groupby(["measure", "dataset"])["merit"].transform("max")
    merit, sign = means.pop("merit"), means["measure"].map(signs)
    return means.assign(value=sign * merit, gap=sign * (merit - top) + 0.0)

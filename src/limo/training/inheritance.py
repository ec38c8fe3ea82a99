"""A method entry that starts from a built-in method, or from another of the study's."""

from collections.abc import Iterator, Mapping
from typing import Any

from limo._config_keys import as_list
from limo._names import check_choice
from limo.thresholds.policy import GLOBAL, OWN, PER_INSTANCE, PER_LABEL
from limo.training import builtin
from limo.training.estimators import is_entry

Entry = dict[str, Any]
_NOT_INHERITED = ("name", "label", "latex_label", "base", "variant_of")
#: These change no fit, so an entry that gives only these is still the method that it names.
COSMETIC_KEYS = {*_NOT_INHERITED, "threads", "seeds", "description", "designed_on"}


def _stands_alone(entry: Mapping[str, Any]) -> bool:
    return (
        "estimator" in entry
        or (bool({"scores", "command"} & set(entry)) and "base" not in entry)
        or "name" not in entry
    )


def _parameter_names(params: Mapping[str, Any]) -> Iterator[str]:
    """As a grid names them, so also those of a nested estimator."""
    for name, value in params.items():
        yield name
        if is_entry(value) and isinstance(value.get("params"), Mapping):
            yield from (f"{name}__{inner}" for inner in _parameter_names(value["params"]))


def without_fixed(grids: Any, fixed: Mapping[str, Any]) -> Any:
    """The grids without the parameters that now have one value."""
    grids = as_list(grids)
    if not isinstance(grids, list) or not all(isinstance(grid, Mapping) for grid in grids):
        return grids
    names = set(_parameter_names(fixed))
    left = [{name: values for name, values in grid.items() if name not in names} for grid in grids]
    return [grid for at, grid in enumerate(left) if grid not in left[:at]]


def _merged(base: Entry, given: Mapping[str, Any]) -> Entry:
    """`given` on top of `base`, less whatever of `base` would undo a key of `given`."""
    base = {key: value for key, value in base.items() if key not in _NOT_INHERITED}
    if set(given) - COSMETIC_KEYS:
        base.pop("description", None)
    if given.get("grid") in ({}, []) and base.get("preprocessing_grid"):
        base["preprocessing"] = base.pop("preprocessing_grid")[0]
    for key, rival in (
        ("preprocessing", "preprocessing_grid"),
        ("preprocessing_grid", "preprocessing"),
        ("scores", "predictions"),
        ("scores", "train_scores"),
    ):
        if key in given:
            base.pop(rival, None)
    if given.get("threshold") in (OWN, GLOBAL, PER_INSTANCE):
        base.pop("shrinkage", None)
    if isinstance(given.get("threshold"), Mapping) and PER_LABEL not in given["threshold"].values():
        base.pop("shrinkage", None)
    merged = base | dict(given)
    if isinstance(given.get("params"), Mapping) and isinstance(base.get("params", {}), Mapping):
        merged["params"] = {**base.get("params", {}), **given["params"]}
        if "grid" in base and "grid" not in given:
            merged["grid"] = without_fixed(base["grid"], given["params"])
    return merged


def _without_empty_grid(entry: Entry) -> Entry:
    """A grid with nothing in it tunes nothing, but its thresholds still get held-out scores."""
    if entry.get("grid") not in ({}, [{}]):
        return entry
    return {"out_of_fold": True} | entry | {"grid": []}


def inherit(given: Mapping[str, Any]) -> Entry:
    """The whole entry. One with its own `estimator` inherits nothing, whatever its name."""
    if "estimator" in given and "base" in given:
        raise ValueError("give `estimator` or `base`, not both")
    if _stands_alone(given):
        return _without_empty_grid(dict(given))
    base = given.get("base", given["name"])
    check_choice("method", base, builtin.METHODS)
    start = builtin.METHODS[base]
    return _without_empty_grid(_merged(start.entry | {"description": start.description}, given))


def inherit_within_study(entries: list[Entry]) -> list[Entry]:
    """Complete each entry whose `base` is another of `entries`."""
    by_name = {entry["name"]: entry for entry in entries if isinstance(entry.get("name"), str)}

    def complete(entry: Entry, trail: list[str]) -> Entry:
        base = entry.get("base")
        if not isinstance(base, str) or "estimator" in entry:
            return entry
        if base == entry.get("name") and base in builtin.METHODS:
            return entry
        if base not in by_name:
            check_choice("method", base, dict.fromkeys([*by_name, *builtin.METHODS]))
            return entry
        if base in trail:
            raise ValueError(f"`base` goes in a circle: {', '.join([*trail, base])}")
        parent = inherit(complete(by_name[base], [*trail, base]))
        own = {key: value for key, value in entry.items() if key != "base"}
        return _merged(parent, {"variant_of": base} | own)

    return [complete(entry, [str(entry.get("name"))]) for entry in entries]

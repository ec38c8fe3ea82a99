"""The placeholders by which a method is told how weak its training labels are."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from limo.training.estimators import nested_values
from limo.training.recipe import Training

#: The config's rate, and the shares of a split's true ones and true zeros that were flipped.
RATES = ("rate", "hidden_rate", "false_rate")


def _rate_named(value: Any) -> str | None:
    # Without quotes, YAML reads {rate} as a mapping.
    return next((name for name in RATES if value in (f"{{{name}}}", {name: None})), None)


def rates_in(value: Any) -> Iterator[str]:
    """The name of each placeholder within `value`, however deep."""
    return filter(None, map(_rate_named, nested_values(value)))


def _filled(value: Any, rates: Mapping[str, float]) -> Any:
    if name := _rate_named(value):
        return rates[name]
    if isinstance(value, Mapping):
        return {key: _filled(item, rates) for key, item in value.items()}
    return [_filled(item, rates) for item in value] if isinstance(value, list) else value


def with_rates(method: Training, rates: Mapping[str, float]) -> Training:
    """`method` with numbers in place of the placeholders of its model and its steps."""
    return replace(
        method, model=_filled(method.model, rates), pipelines=_filled(method.pipelines, rates)
    )

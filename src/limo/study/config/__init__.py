"""A study's config: the one source of its keys, their defaults and their descriptions."""

from limo.study.config.datasets import DatasetEntry, Splits
from limo.study.config.measures import MeasureEntry
from limo.study.config.study import StudyConfig, parse_config, read_config

__all__ = [
    "DatasetEntry",
    "MeasureEntry",
    "Splits",
    "StudyConfig",
    "parse_config",
    "read_config",
]

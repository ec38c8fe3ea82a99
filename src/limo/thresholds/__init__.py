"""The three threshold families. Each turns any model's scores into predicted label sets."""

from limo.thresholds.families import GlobalThreshold, PerInstanceThreshold, PerLabelThreshold

__all__ = ["GlobalThreshold", "PerInstanceThreshold", "PerLabelThreshold"]

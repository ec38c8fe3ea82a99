"""Which threshold rule a study applies for a measure, and applying it to stored scores."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.preprocessing import MaxAbsScaler

from limo._arrays import Bools, Floats, Matrix
from limo.measures.records import MEASURES
from limo.study.preprocessing import preprocess
from limo.study.stored import Outputs
from limo.thresholds.cuts import best_row_cuts
from limo.thresholds.families import GlobalThreshold, PerLabelThreshold


@dataclass(frozen=True)
class Rule:
    """A family ("own" for the method's own predictions), and what its cuts are chosen for."""

    family: str
    objective: str
    shrinkage: float = 0.0


def make_rule(name: str, measure: str, shrinkage: float = 0.0) -> Rule:
    """The rule that a config's `threshold` names for `measure`."""
    if name == "authors":
        name = str(MEASURES[measure].authors_threshold)
        # They reuse the micro-F1 cut for instance-F1.
        measure = "micro_f1" if name == "global" else measure
    if name == "per_instance" and measure != "hamming_loss":
        measure = "instance_f1"
    return Rule(name, measure, shrinkage if name == "per_label" else 0.0)


def method_rule(spec: dict[str, Any], measure: str) -> Rule:
    """The rule of a method, given as its `threshold` and `shrinkage`, for `measure`."""
    return make_rule(spec["threshold"][measure], measure, spec["shrinkage"])


class Thresholder:
    """Fits rules on the training side of `outputs`, each once, and predicts the test side."""

    def __init__(
        self, outputs: Outputs, Y_train: Bools, X_train: Matrix, X_test: Matrix, rules: list[Rule]
    ) -> None:
        self._outputs, self._Y, self._features = outputs, Y_train, (X_train, X_test)
        self._row_objectives = sorted({r.objective for r in rules if r.family == "per_instance"})
        self._predictions: dict[Rule, Bools] = {}

    @cached_property
    def _row_cuts(self) -> dict[str, Floats]:
        """`PerInstanceThreshold` for all objectives at once, as they share the kernel."""
        from limo.thresholds.svr import KernelSVR

        # The regressor sees the protocol's scaling, whatever the method's own preprocessing.
        X_train, X_test = preprocess([MaxAbsScaler()], self._features[0], None, self._features[1])
        scores = self._outputs.train_scores
        cuts = [best_row_cuts(self._Y, scores, objective) for objective in self._row_objectives]
        predicted = KernelSVR().fit(X_train, np.column_stack(cuts)).predict(X_test)
        return dict(zip(self._row_objectives, predicted.T, strict=True))

    def _cuts(self, rule: Rule) -> Floats | float:
        if rule.family == "per_instance":
            return self._row_cuts[rule.objective][:, None]
        threshold = (
            GlobalThreshold(rule.objective)
            if rule.family == "global"
            else PerLabelThreshold(rule.objective, rule.shrinkage)
        )
        return threshold.fit(self._Y, self._outputs.train_scores).cut_

    def predict(self, rule: Rule) -> Bools:
        """The test rows' predictions under `rule`, one of those given at the start."""
        if rule.family == "own":
            return self._outputs.predictions
        if rule not in self._predictions:
            self._predictions[rule] = self._outputs.test_scores > self._cuts(rule)
        return self._predictions[rule]

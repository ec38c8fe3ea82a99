"""Applies threshold rules to a model's stored scores."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from limo._arrays import Bools, Floats, Matrix, check_scored, scored_rows
from limo.measures.records import Cut, Measure, find_cut, find_measure
from limo.thresholds.cuts import BestCuts
from limo.thresholds.policy import GLOBAL, OWN, PER_INSTANCE, Rule, make_rule
from limo.thresholds.search import global_cut
from limo.training.outputs import Outputs
from limo.training.recipe import Thresholds

if TYPE_CHECKING:
    from limo.thresholds.svr import SharedKernel


def method_rule(thresholds: Thresholds, measure: Measure) -> Rule:
    """The rule that a method has for `measure`."""
    return make_rule(thresholds.choices[measure.key], measure, thresholds.shrinkage)


class RowCutRegressor:
    """`PerInstanceThreshold`'s SVR on one split, with one kernel matrix for all methods."""

    def __init__(self, X_train: Matrix, X_test: Matrix) -> None:
        self._X_train, self._X_test = X_train, X_test

    @cached_property
    def _kernel(self) -> "SharedKernel":
        from sklearn.preprocessing import MaxAbsScaler

        from limo.preprocessing.pipeline import preprocess
        from limo.thresholds.svr import SharedKernel

        # The regressor sees one scaling, whatever the method's own preprocessing.
        return SharedKernel(*preprocess([MaxAbsScaler()], self._X_train, None, self._X_test))

    def test_cuts(self, training_cuts: Floats) -> Floats:
        return self._kernel.fit_predict(training_cuts)


class Thresholder:
    """Fits rules on the training side of `outputs`, each once, and predicts the test side."""

    def __init__(self, outputs: Outputs, Y_train: Matrix, regressor: RowCutRegressor) -> None:
        self._outputs, self._Y, self._regressor = outputs, Y_train, regressor
        self._predictions: dict[tuple[str, Cut | str, float], Bools] = {}

    @cached_property
    def _best(self) -> BestCuts:
        scores: Any = self._outputs.train_scores
        rows = slice(None) if scored_rows(scores).all() else scored_rows(scores)
        return BestCuts(*check_scored(self._Y[rows], scores[rows])[:2])

    def _cuts(self, rule: Rule, measure: Measure) -> Floats | float:
        if rule.family == PER_INSTANCE:
            return self._regressor.test_cuts(self._best.of_rows(find_cut(measure)))[:, None]
        if rule.family == GLOBAL:
            return global_cut(self._best, measure)
        return self._best.of_labels(find_cut(measure), rule.shrinkage)

    def predict(self, rule: Rule, measure: Measure | None = None) -> Bools | None:
        """The test rows' predictions, or None if the method lacks what the rule needs.

        `measure` is the study's record of the measure that is being reported.
        """
        if rule.family == OWN:
            return self._outputs.predictions
        if self._outputs.train_scores is None:
            return None
        if measure is None or measure.key != rule.measure:
            measure = find_measure(rule.measure)
        cut = find_cut(measure)
        if rule.family != GLOBAL and not rule.shrinkage:
            # Within one row or label, measures with the same gain have the same best cut.
            cut = Cut(cut.gain)
        search = (rule.family, measure.key if cut.gain == "value" else cut, rule.shrinkage)
        if search not in self._predictions:
            cuts = self._cuts(rule, measure)
            self._predictions[search] = self._outputs.test_scores > cuts
        return self._predictions[search]

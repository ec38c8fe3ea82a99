"""Applies threshold rules to a model's stored scores."""

from functools import cached_property
from typing import TYPE_CHECKING

from limo._arrays import Bools, Floats, Matrix
from limo.measures.records import Cut, find_cut
from limo.study.stored import Outputs
from limo.study.tasks import Thresholds
from limo.thresholds.cuts import best_global_cut, best_label_cuts, best_row_cuts
from limo.thresholds.policy import GLOBAL, OWN, PER_INSTANCE, Rule, make_rule

if TYPE_CHECKING:
    from limo.thresholds.svr import SharedKernel


def method_rule(thresholds: Thresholds, measure: str) -> Rule:
    """The rule that a method has for `measure`."""
    return make_rule(thresholds.choices[measure], measure, thresholds.shrinkage)


class RowCutRegressor:
    """`PerInstanceThreshold`'s SVR on one split, with one kernel matrix for all methods."""

    def __init__(self, X_train: Matrix, X_test: Matrix) -> None:
        self._X_train, self._X_test = X_train, X_test

    @cached_property
    def _kernel(self) -> "SharedKernel":
        from sklearn.preprocessing import MaxAbsScaler

        from limo.study.preprocessing import preprocess
        from limo.thresholds.svr import SharedKernel

        # The regressor sees one scaling, whatever the method's own preprocessing.
        return SharedKernel(*preprocess([MaxAbsScaler()], self._X_train, None, self._X_test))

    def test_cuts(self, training_cuts: Floats) -> Floats:
        return self._kernel.fit_predict(training_cuts)


class Thresholder:
    """Fits rules on the training side of `outputs`, each once, and predicts the test side."""

    def __init__(self, outputs: Outputs, Y_train: Bools, regressor: RowCutRegressor) -> None:
        self._outputs, self._Y, self._regressor = outputs, Y_train, regressor
        self._predictions: dict[tuple[str, Cut, float], Bools] = {}

    def _cuts(self, family: str, cut: Cut, shrinkage: float) -> Floats | float:
        Y, scores = self._Y, self._outputs.train_scores
        if family == PER_INSTANCE:
            return self._regressor.test_cuts(best_row_cuts(Y, scores, cut))[:, None]
        if family == GLOBAL:
            return best_global_cut(Y, scores, cut)
        return best_label_cuts(Y, scores, cut, shrinkage)

    def predict(self, rule: Rule) -> Bools:
        """The test rows' predictions under `rule`."""
        if rule.family == OWN:
            return self._outputs.predictions
        cut = find_cut(rule.measure)
        if rule.family != GLOBAL and not rule.shrinkage:
            # Within one row or label, measures with the same gain have the same best cut.
            cut = Cut(cut.gain)
        search = (rule.family, cut, rule.shrinkage)
        if search not in self._predictions:
            self._predictions[search] = self._outputs.test_scores > self._cuts(*search)
        return self._predictions[search]

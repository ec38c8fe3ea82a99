"""The values by which tuning chooses among candidates."""

from pathlib import Path
from typing import Any

import numpy as np

from limo._arrays import Bools, Matrix, scored_rows, to_judge_by
from limo.measures.evaluation import for_training
from limo.measures.records import Measure, configured
from limo.models.validation import OutOfFold, merit, quiet_value, validation_values
from limo.thresholds.policy import OWN
from limo.training.fitting import Split
from limo.training.measuring import records_of
from limo.training.outputs import Outputs
from limo.training.recipe import Tuning
from limo.training.thresholding import RowCutRegressor, Thresholder, method_rule


def _corrected_merit(
    measure: Measure, Y: Matrix, predictions: Bools, rates: dict[str, float]
) -> float:
    """Minus the wrong cells, or else micro-F1, on the true labels, estimated from flipped ones.

    On the flipped labels themselves, the candidate that corrects them least would win.
    """
    hidden, false = rates.get("hidden_rate", 0), rates.get("false_rate", 0)
    is_known = ~np.isnan(Y)
    # The mean of each of these over the flips is the cell's true label.
    truth, predicted = (Y[is_known] - false) / (1 - hidden - false or 1), predictions[is_known]
    hits, total = truth[predicted].sum(), truth.sum() + predicted.sum()
    return 2 * hits - total if measure.key == "hamming_loss" else 2 * hits / max(total, 1)


class Judge:
    """Takes each of the study's measures of a candidate's held-out outputs."""

    def __init__(self, tuning: Tuning, folder: Path, split: Split, folds: Bools) -> None:
        self._folds, self._thresholds = folds, tuning.thresholds
        self._rows, self._Y = to_judge_by(split.Y_train, split.unknown, split.clean)
        records = records_of(tuning.measures, folder, split.Y_train[split.is_labelled])
        self.measures = {key: for_training(record) for key, record in records.items()}
        knows_flips = split.clean is None and any(
            map(split.rates.get, ("hidden_rate", "false_rate"))
        )
        self._rates = split.rates if knows_flips else {}
        self._zero_division = tuning.measures.zero_division
        X = split.X_train if self._rows.all() else split.X_train[self._rows]
        self._regressor = RowCutRegressor(X, X)

    def assess(self, output: OutOfFold) -> tuple[dict[str, float], dict[str, float]]:
        """For each measure, its value, and the merit by which it chooses: higher is better."""
        rows = self._rows & scored_rows(output.scores)
        Y, folds = self._Y[rows[self._rows]], self._folds[:, rows]
        if not rows.all():
            own = None if output.predictions is None else output.predictions[rows]
            output = OutOfFold(output.scores[rows], own)
        of_scores = [record for record in self.measures.values() if not record.thresholded]
        values = validation_values(Y, output.scores, folds[folds.any(axis=1)], of_scores)
        merits = {record.key: merit(record, values[record.key]) for record in of_scores}
        both_sides = Outputs(output.scores, output.scores, output.predictions)
        thresholder = Thresholder(both_sides, Y, self._regressor)
        for key, record in self.measures.items():
            if record.thresholded:
                rule = method_rule(self._thresholds, record)
                predictions: Any = thresholder.predict(rule, record)
                values[key] = quiet_value(record, Y, predictions)
                merits[key] = merit(record, values[key])
                if self._rates and rule.family == OWN:
                    merits[key] = _corrected_merit(record, Y, predictions, self._rates)
                elif record.tuned_by:
                    chooser = configured(record.tuned_by, self._zero_division)
                    merits[key] = merit(chooser, quiet_value(chooser, Y, predictions))
        return values, merits

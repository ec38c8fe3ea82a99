"""The values by which tuning chooses among candidates."""

from pathlib import Path

from limo._arrays import Bools, scored_rows, to_judge_by
from limo.measures.evaluation import for_training
from limo.measures.records import configured
from limo.models.validation import OutOfFold, merit, quiet_value, validation_values
from limo.training.fitting import Split
from limo.training.measuring import records_of
from limo.training.outputs import Outputs
from limo.training.recipe import Tuning
from limo.training.thresholding import RowCutRegressor, Thresholder, method_rule


class Judge:
    """Takes each of the study's measures of a candidate's held-out outputs."""

    def __init__(self, tuning: Tuning, folder: Path, split: Split, folds: Bools) -> None:
        self._split, self._folds, self._thresholds = split, folds, tuning.thresholds
        Y = split.Y_train[split.is_labelled]
        self._Y = to_judge_by(
            Y, None if split.unknown is None else split.unknown[split.is_labelled]
        )
        records = records_of(tuning.measures, folder, Y)
        self.measures = {key: for_training(record) for key, record in records.items()}
        self._zero_division = tuning.measures.zero_division
        X = split.X_train if split.is_labelled.all() else split.X_train[split.is_labelled]
        self._regressor = RowCutRegressor(X, X)

    def assess(self, output: OutOfFold) -> tuple[dict[str, float], dict[str, float]]:
        """For each measure, its value, and the merit by which it chooses: higher is better."""
        rows = self._split.is_labelled & scored_rows(output.scores)
        Y, folds = self._Y[rows[self._split.is_labelled]], self._folds[:, rows]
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
                predictions = thresholder.predict(method_rule(self._thresholds, record), record)
                values[key] = quiet_value(record, Y, predictions)
                merits[key] = merit(record, values[key])
                if record.tuned_by:
                    chooser = configured(record.tuned_by, self._zero_division)
                    merits[key] = merit(chooser, quiet_value(chooser, Y, predictions))
        return values, merits

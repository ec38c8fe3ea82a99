"""A config's `training_labels`."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from limo._config_keys import Count, Keys, one_of
from limo.datasets.weak import KINDS, Weakening

Kind = Annotated[str, one_of("kind of training labels", KINDS)]


class TrainingLabels(Keys):
    """Weak training labels. The test rows always keep their true labels."""

    kind: Kind | None = None
    """How limo weakens the labels: `unknown`, `hidden_positives`, `single_positive`,
    `false_positives`, `flipped`, `unlabelled_rows` or `dropped_rows`."""
    rate: float | None = Field(default=None, ge=0, le=1)
    """The chance that a label, or a row, is changed. `single_positive` takes no rate."""
    count: Count | None = None
    """For `false_positives`, the number of false labels in each row, in place of `rate`."""
    clean_share: float | None = Field(default=None, gt=0, le=1)
    """The share of the training rows whose true labels tuning and thresholds may use. No model is
    fitted on them."""
    labels: str | list[str] | None = None
    """The columns, the matrix or the file with weak labels that the data comes with."""
    from_splits: Literal[True] | None = None
    """Take the training labels from the folder that `splits.path` names."""
    unknown: Literal["missing", 0, -1] | None = None
    """Allows unknown labels in your file. `missing` takes empty cells, `?` and NaN as unknown. 0 or
    -1 also takes that code."""

    @model_validator(mode="after")
    def _no_key_is_idle(self) -> Self:
        if self.labels and self.from_splits:
            raise ValueError("give `labels` or `from_splits`, not both")
        if self.count and self.kind != "false_positives":
            raise ValueError("`count` goes with `kind: false_positives`")
        needs_amount = self.kind not in (None, "single_positive")
        if (self.rate is not None) + (self.count is not None) != needs_amount:
            raise ValueError(
                f"{self.kind} needs one `rate`" if needs_amount else "it takes no `rate`"
            )
        if self.rate == 1 and self.kind in ("unknown", "unlabelled_rows", "dropped_rows"):
            raise ValueError("a `rate` of 1 leaves nothing to train on")
        return self

    @property
    def steps(self) -> list[Weakening]:
        """What is done to the labels of the file."""
        return [Weakening(self.kind, self.rate, self.count)] if self.kind and self.rate != 0 else []

    @property
    def file_unknown(self) -> int | str | None:
        """The option `unknown` for the dataset's files."""
        if self.from_splits:
            return None
        return "missing" if self.unknown is None and self.labels else self.unknown

    @property
    def splits_unknown(self) -> int | str | None:
        """The same for the training labels in someone else's splits."""
        if not self.from_splits:
            return None
        return "missing" if self.unknown is None else self.unknown

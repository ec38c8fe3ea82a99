"""A config's `training_labels`."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from limo._config_keys import Count, Keys, one_of
from limo.datasets.weak import KINDS, Weakening

Kind = Annotated[str, one_of("kind of training labels", KINDS)]


class TrainingLabels(Keys):
    kind: Kind | None = None
    rate: float | None = Field(default=None, ge=0, le=1)
    count: Count | None = None
    clean_share: float | None = Field(default=None, gt=0, le=1)
    labels: str | list[str] | None = None
    from_splits: Literal[True] | None = None
    unknown: Literal["missing", 0, -1] | None = None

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

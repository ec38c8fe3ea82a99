"""A config's datasets, and how they are split."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Annotated, Any, Self

from pydantic import Field, PrivateAttr, model_validator

from limo._config_keys import Count, Folds, Keys, LatexName, Name, one_of
from limo._names import check_choice
from limo.datasets.catalog import CATALOG
from limo.datasets.options import Options
from limo.study.config.weak import TrainingLabels

#: These keys of `splits` do not say how to split.
KEYS_OF_ANY_KIND = {"per_job", "group_duplicates", "groups", "one_inner_fold"}


def keys_of_kind(kind: str) -> set[str]:
    """The keys of `splits` that this kind of split uses."""
    return {"holdout": {"repeats", "test_share", "authors"}, "given": set()}.get(
        kind, {"folds", "repeats"}
    )


class Splits(Keys):
    """How a dataset is divided into training and test rows."""

    kind: Annotated[str, one_of("kind of split", ("holdout", "kfold", "stratified", "given"))] = (
        "holdout"
    )
    """`holdout` draws random test rows. `kfold` is cross-validation, and `stratified` is
    cross-validation with iterative stratification. `given` takes the dataset's own test part."""
    repeats: Count | None = None
    """How many holdout splits to draw, or how many times to repeat the cross-validation. The
    default is 10 for holdout, and else 1."""
    test_share: float = Field(default=0.3, gt=0, lt=1)
    """The share of test rows in a holdout split. Half a row rounds up."""
    folds: Folds = 10
    """The number of folds, for `kfold` and `stratified`."""
    authors: bool = True
    """Use Wu and Zhou's own splits of cal500, enron and emotions. They exist for up to ten holdout
    splits with a test share of 0.3."""
    group_duplicates: bool = True
    """Keep the copies of a row on one side of every split and inner fold."""
    groups: str | None = None
    """A column of your file, such as a patient's number. Rows with the same value stay on one side
    of every split and inner fold, and the column is no feature. By default, an identifier that
    several rows share has this effect."""
    one_inner_fold: bool = False
    """Tune and fit thresholds on the first inner fold alone, which halves the time on large data. A
    model that has held-out scores of its own, or a threshold for each row, still uses all rows."""
    per_job: Count | None = None
    """How many splits one job trains. By default, fewer on larger datasets. Use 1 to spread them
    over a cluster. It changes no result."""
    path: str | None = None
    """A file or a folder with splits that were made elsewhere. Beside it, you can set only
    `group_duplicates`, `groups`, `one_inner_fold` and `per_job`."""

    @property
    def n_repeats(self) -> int:
        return self.repeats or (10 if self.kind == "holdout" else 1)

    def check_keys_apply(self, given: Iterable[str]) -> None:
        """Refuse any of the keys `given` that this kind of split would pass over."""
        if self.path:
            for key in set(given) - {"path", *KEYS_OF_ANY_KIND}:
                raise ValueError(f"splits: `{key}` does not go with `path`")
            return
        for key in set(given) - {"kind", "path", *KEYS_OF_ANY_KIND, *keys_of_kind(self.kind)}:
            hint = "kfold or stratified" if key == "folds" else "holdout"
            raise ValueError(f"splits: `{key}` goes with `kind: {hint}`, not with {self.kind}")


class DatasetEntry(Keys):
    """One dataset: a name from the catalog, or a file of your own."""

    name: Name
    """Any text, which is put in lower case. Without `path`, it is a name from the catalog."""
    label: Name | None = None
    """The name that the report shows. Changing it trains nothing again."""
    latex_label: LatexName | None = None
    """The name in LaTeX tables. Write it in single quotes."""
    path: str | None = None
    """A data file. `river:yeast` is the copy of yeast in the package `river`."""
    test_path: str | None = None
    """A file of test rows. The kind of split is then `given`. One `path` that holds both parts has
    the same effect, unless the entry has its own `splits`."""
    labels: str | list[str] | None = None
    """Where the labels are: a list of columns, a glob, the column of tags, a Mulan XML file, or a
    file that holds the labels."""
    test_labels: str | None = None
    """The file with the labels of the test rows, if the labels are in a file of their own."""
    options: dict[Annotated[str, one_of("option", [f.name for f in fields(Options)])], Any] = Field(
        {}
    )
    """Keywords of `limo.datasets.load`, such as `{ignore: id, text: [title, body]}`."""
    citation: str | None = None
    """Credit for the data, which the report shows."""
    splits: Splits = Splits()
    """Keys that replace those of the study's `splits`, for this dataset."""
    training_labels: TrainingLabels = TrainingLabels()
    """Replaces the study's `training_labels`, for this dataset."""
    _chooses_splits: bool = PrivateAttr(False)

    @property
    def chooses_splits(self) -> bool:
        """Whether the entry itself, and not just the study, says how to split."""
        return self._chooses_splits

    @model_validator(mode="after")
    def _in_catalog_or_on_disk(self) -> Self:
        self.name = self.name.lower()
        self._chooses_splits = bool(self.splits.model_fields_set - KEYS_OF_ANY_KIND)
        Options(**self.options)
        if self.test_labels and not self.test_path:
            raise ValueError("`test_labels` goes with `test_path`")
        if self.path is None:
            check_choice("dataset", self.name, CATALOG)
            if self.test_path or self.labels or self.options:
                raise ValueError("`test_path`, `labels` and `options` go with a `path`")
        return self

"""Where the workflow writes a study's files, and where the workflow itself is installed."""

import hashlib
import os
import re
from pathlib import Path

import limo

#: No slug has it, so a name in paths shows what a sweep has made it a variant of.
VARIANT_MARK = "@"
#: What `collect` writes to a report's `data/`.
DETAIL_TABLES = (
    *("calibrated", "families", "margins", "fits"),
    *("tuning", "validation", "labels", "splits", "datasets", "sweep"),
)


def slug(name: str) -> str:
    """A file name for any name. Unusual ones get a hash, so two never share a file."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", name):
        return name
    plain = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:40]
    return f"{plain or 'x'}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def original(key: str) -> str:
    """The dataset or method that `key` is, or is a variant of."""
    return key.partition(VARIANT_MARK)[0]


def local_path(path: str | Path, folder: Path) -> Path:
    """`path` read from the config's `folder`; relative if it can be, so that a study can move."""
    full = Path(os.path.normpath(folder.absolute() / Path(path).expanduser()))
    return full.relative_to(Path.cwd()) if full.is_relative_to(Path.cwd()) else full


def check_no_braces(path: str | Path) -> None:
    """Raise a ValueError for a path that Snakemake would read as a pattern."""
    if re.search("[{}]", str(path)):
        raise ValueError(f"Snakemake cannot use a path with braces; rename {path}")


def filled(pattern: str, folder: Path, dataset: str, split: int | None = None) -> Path:
    """The file that a config's `pattern` names for a dataset, and for a split if one is given."""
    text = pattern.replace("{dataset}", dataset)
    text = text if split is None else text.replace("{split}", str(split))
    if unknown := re.search(r"\{[^{}]*\}|[{}]", text):
        valid = "{dataset}" if split is None else "{dataset} and {split}"
        raise ValueError(f"{pattern} has {unknown[0]}, but only {valid} can stand there")
    return local_path(text, folder)


class Paths:
    """The files of one study, as the rules in workflow/rules name them too."""

    def __init__(self, study: str, root: Path = Path()) -> None:
        self.root, self.work, self.report = root, root / "results" / study, root / "reports" / study
        self.reused = self.work / "evaluation" / "reused.npz"
        self.published = root / "reports" / "published" / study
        self.provenance = self.report / "provenance.json"
        self.results = self.report / "results.csv"
        self.summary, self.ranks = self.report / "summary.csv", self.report / "ranks.csv"
        self.figures = self.report / "figures"
        self.page, self.readme = self.report / "report.html", self.report / "README.md"
        #: The tables that `collect` writes, by name.
        self.collected = {"results": self.results} | {
            name: self.report / "data" / f"{name}.csv" for name in DETAIL_TABLES
        }

    def raw(self, dataset: str, file: str) -> Path:
        return self.work / "raw" / dataset / file

    def data(self, dataset: str) -> Path:
        return self.work / "data" / f"{dataset}.npz"

    def splits(self, dataset: str) -> Path:
        return self.work / "splits" / f"{dataset}.npz"

    def scores(self, dataset: str, method: str, splits: str) -> Path:
        return self.work / "scores" / dataset / method / f"{splits}.npz"

    def evaluation(self, dataset: str) -> Path:
        return self.work / "evaluation" / dataset / "methods.npz"

    def settings(self, rule: str, *wildcards: str) -> Path:
        return self.work / "settings" / f"{'/'.join([rule, *wildcards])}.yaml"

    def benchmark(self, rule: str, *wildcards: str) -> Path:
        return self.work / "benchmarks" / f"{'/'.join([rule, *wildcards])}.tsv"

    def origin(self, rule: str) -> Path:
        return self.work / "origins" / f"{rule}.json"


#: The published studies whose results a wheel holds. pyproject.toml lists their files.
SHIPPED_STUDIES = ("field", "weak")


def workflow_folder() -> Path:
    """The folder of the Snakefile: inside an installed wheel, or above an editable install."""
    package = Path(limo.__file__).parent
    return package / "_workflow" if (package / "_workflow").is_dir() else package.parents[1]


def snakefile() -> str:
    """The path of limo's Snakefile.

    Returns
    -------
    str
        A path for the `snakefile` of a `module` in your own workflow.

    Examples
    --------
    >>> import limo
    >>> limo.snakefile().endswith("Snakefile")
    True
    """
    return str(workflow_folder() / "Snakefile")


def shipped_report(study: str) -> Path:
    return workflow_folder() / "reports" / "published" / study

"""A validated study, as the rules ask about it: files, settings, code hashes and resources."""

import shlex
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from limo._files import write_text
from limo.datasets.catalog import CATALOG
from limo.study import methods, resources
from limo.study.archive import Reader
from limo.study.builtin import RIVER_YEAST
from limo.study.config import StudyConfig, parse_config, read_yaml
from limo.study.files import content_mark, find_source, local_path, slug
from limo.study.fingerprint import assets_fingerprint, fingerprint
from limo.study.job import encode_spec
from limo.study.signatures import outdate_changed

# A Snakemake wildcards object, with some of `dataset`, `method` and `splits`.
Wildcards = Any

_COLLECTED = ("calibrated", "families", "margins", "fits", "tuning", "datasets")
_SECTION_TABLES = {
    "theory": ("theory", "data/counterexamples", "data/micro_auc_curve", "data/threshold_shifts"),
    "synthetic": ("data/synthetic_points", "data/synthetic_results", "data/synthetic_margins"),
    "solver": ("data/convergence", "data/lambda_map"),
}
_DRAWING = ("tables", "figures", "pages")
# Splits share a job, and so its start-up, up to this many million fitted score cells.
_WORK_PER_JOB = 25


@cache
def stage_code(stage: str) -> str:
    """The hash that reruns a stage after an edit to its code."""
    module = [f"limo.study.stages.{stage}"]
    if stage in ("prepare", "split"):
        # `load` finds its readers by name, where no import statement shows them.
        readers = [f"limo.datasets.{kind}_reader" for kind in ("arff", "array", "csv", "libsvm")]
        return fingerprint(module + (readers if stage == "prepare" else []))
    assets = assets_fingerprint("analysis", "report") if stage in _DRAWING else ""
    return fingerprint(module, without=("limo._files", "limo._memory", "limo._names")) + assets


class Plan:
    """The jobs of the study `config`, whose relative paths start at `folder`."""

    def __init__(self, config: StudyConfig, folder: Path) -> None:
        self.config, self.folder = config, folder
        self.work, self.report = f"results/{config.study}", f"reports/{config.study}"
        self.logs, self.notes = f"{self.work}/logs", f"{self.work}/checksums"
        #: Rewritten to make the result tables out of date.
        self.stamp = f"{self.notes}/stamp"
        self.datasets = {slug(entry.name): entry for entry in config.datasets}
        self.methods = {slug(entry.name): entry for entry in config.methods}
        self.sources = {
            key: find_source(entry, folder, f"{self.work}/raw")
            for key, entry in self.datasets.items()
        }
        self._training_code = {
            key: methods.training_fingerprint(entry, folder) for key, entry in self.methods.items()
        }

    @classmethod
    def load(cls, config: Mapping[str, Any], files: Sequence[Path], check: bool) -> "Plan":
        """Validate the merged `config` of `files`, and with `check` also build each own method."""
        source = Path(files[-1]) if files else None
        for file in files:
            read_yaml(Path(file))
        parsed, folder = parse_config(config, source), source.parent if source else Path()
        place = ""
        try:
            for method in parsed.methods if check else ():
                place = f"methods: {method.name!r}: "
                if not methods.is_builtin(method):
                    from limo.study.check import check_method

                    check_method(method, folder)
            place = ""
            plan = cls(parsed, folder)
        except (ValueError, OSError) as error:
            raise ValueError(f"{source or 'config'}: {place}{error}") from None
        return plan

    def command(self) -> str:
        """The start of each rule's shell command."""
        return shlex.join([sys.executable, "-P", "-m", "limo.study", "--checksums", self.notes])

    # Files

    def data(self, dataset: str = "{dataset}") -> str:
        return f"{self.work}/data/{dataset}.npz"

    def splits(self, dataset: str = "{dataset}") -> str:
        return f"{self.work}/splits/{dataset}.npz"

    def scores(
        self, dataset: str = "{dataset}", method: str = "{method}", splits: str = "{splits}"
    ) -> str:
        return f"{self.work}/scores/{dataset}/{method}/{splits}.npz"

    def evaluation(
        self, dataset: str = "{dataset}", method: str = "{method}", splits: str = "{splits}"
    ) -> str:
        return f"{self.work}/evaluation/{dataset}/{method}/{splits}.npz"

    def _batches(self, dataset: str, method: str) -> list[str]:
        entry, count = self.datasets[dataset], self.sources[dataset].n_splits
        step = entry.splits.per_job or count
        if not entry.splits.per_job and not entry.path:
            one_split = resources.work(self._size(dataset), self.methods[method], 1)
            step = max(1, int(_WORK_PER_JOB / one_split))
        return [f"{first}-{min(first + step, count) - 1}" for first in range(0, count, step)]

    def runs(self) -> list[dict[str, str]]:
        """The wildcards of every training job."""
        return [
            {"dataset": dataset, "method": method, "splits": batch}
            for dataset in self.datasets
            for method in self.methods
            for batch in self._batches(dataset, method)
        ]

    def stored(self) -> list[str]:
        """Every stored file that the result tables rest on."""
        paths = [path(key) for key in self.datasets for path in (self.data, self.splits)]
        return paths + [
            path(**run) for run in self.runs() for path in (self.scores, self.evaluation)
        ]

    def collected(self) -> list[str]:
        tables = [f"{self.report}/data/{name}.csv" for name in _COLLECTED]
        return [f"{self.report}/results.csv", *tables, f"{self.report}/provenance.json"]

    def section(self, name: str) -> list[str]:
        return [f"{self.report}/{table}.csv" for table in _SECTION_TABLES.get(name, ())]

    def report_inputs(self) -> list[str]:
        sections = [path for name in self.config.sections for path in self.section(name)]
        ranked = [f"{self.report}/summary.csv", f"{self.report}/ranks.csv"]
        return [*self.collected(), *ranked, *dict.fromkeys(sections)]

    # Settings

    def download_spec(self) -> str:
        mirror = self.config.mirror
        if mirror and "://" not in mirror:
            # Given on the command line, it is meant from the working folder.
            beside = local_path(mirror, self.folder)
            mirror = beside if Path(beside).is_dir() else mirror
        return encode_spec({"mirror": mirror, "cache": str(Path(self.config.cache).expanduser())})

    def prepare_spec(self, wildcards: Wildcards) -> str:
        source, options = self.sources[wildcards.dataset], self.datasets[wildcards.dataset].options
        spec = {"parts": source.parts, "labels": source.labels, "options": options}
        # Dates alone would miss a file that is replaced by an older one.
        own = source.inputs if self.datasets[wildcards.dataset].path else []
        return encode_spec(spec | {"content": [content_mark(Path(path)) for path in own]})

    def _seeding(self, dataset: str) -> dict[str, Any]:
        return {"seed": self.config.seed, "dataset": self.datasets[dataset].name}

    def split_spec(self, wildcards: Wildcards) -> str:
        source, entry = self.sources[wildcards.dataset], self.datasets[wildcards.dataset]
        spec = {"kind": source.split_kind, "count": source.n_splits}
        return encode_spec(
            spec | {"test_share": entry.splits.test_share} | self._seeding(wildcards.dataset)
        )

    @staticmethod
    def _split_numbers(wildcards: Wildcards) -> list[int]:
        first, last = map(int, getattr(wildcards, "splits", "0-0").split("-"))
        return list(range(first, last + 1))

    def train_spec(self, wildcards: Wildcards) -> str:
        spec = methods.training_spec(self.methods[wildcards.method], self.folder)
        numbers = {"splits": self._split_numbers(wildcards)}
        return encode_spec(spec | self._seeding(wildcards.dataset) | numbers)

    def train_code(self, wildcards: Wildcards) -> str:
        return self._training_code[wildcards.method]

    def evaluate_spec(self, wildcards: Wildcards) -> str:
        method = self.methods[wildcards.method]
        names = {"dataset": self.datasets[wildcards.dataset].name, "method": method.name}
        variant = method.name.startswith("limo") and methods.is_builtin(method)
        return encode_spec(names | methods.threshold_spec(method) | {"all_families": variant})

    def collect_spec(self, _wildcards: Wildcards) -> str:
        datasets = []
        for key, entry in self.datasets.items():
            known = CATALOG["yeast"] if entry.path == RIVER_YEAST else None
            known = known if entry.path else CATALOG[entry.name]
            datasets.append(
                {
                    "name": entry.name,
                    "data": self.data(key),
                    "splits": self.splits(key),
                    "in_catalog": known is not None and known.name == entry.name,
                    "citation": entry.citation or (known.citation if known else ""),
                }
            )
        study = self.config.model_dump(include={"study", "seed", "control", "sections"})
        study["methods"] = {
            method.name: {
                "builtin": methods.is_builtin(method),
                "description": methods.describe(method),
            }
            for method in self.config.methods
        }
        # Where the files were fetched from changes no number, and is nobody else's business.
        study["config"] = self.config.model_dump(exclude_defaults=True, exclude={"mirror", "cache"})
        return encode_spec({"datasets": datasets, "study": study})

    def seed_spec(self, _wildcards: Wildcards) -> str:
        return encode_spec({"seed": self.config.seed})

    @property
    def solver_dataset(self) -> str:
        return slug(str(self.config.solver_dataset))

    def solver_spec(self, _wildcards: Wildcards) -> str:
        return encode_spec(self._seeding(self.solver_dataset))

    def publish_spec(self, _wildcards: Wildcards) -> str:
        return encode_spec(
            {"report": self.report, "target": f"reports/published/{self.config.study}"}
        )

    def _signed_outputs(self) -> Iterator[tuple[str, str, str]]:
        for dataset in self.datasets:
            wildcards = SimpleNamespace(dataset=dataset)
            yield self.data(dataset), self.prepare_spec(wildcards), stage_code("prepare")
            yield self.splits(dataset), self.split_spec(wildcards), stage_code("split")
        for run in self.runs():
            wildcards = SimpleNamespace(**run)
            yield self.scores(**run), self.train_spec(wildcards), self.train_code(wildcards)
            yield self.evaluation(**run), self.evaluate_spec(wildcards), stage_code("evaluate")
        for name in _SECTION_TABLES:
            spec = self.solver_spec(None) if name == "solver" else self.seed_spec(None)
            yield from ((table, spec, stage_code(name)) for table in self.section(name))

    def reconcile(self) -> None:
        """Make Snakemake see what is out of date in the two cases where it would not."""
        known = Path(".snakemake", "limo", self.config.study)
        # It has no record of this study, as after a copy.
        if adopted := not known.exists():
            outdate_changed(self._signed_outputs(), Path(self.notes))
            known.mkdir(parents=True, exist_ok=True)
        # It overlooks a missing intermediate, so after a failed rerun the old tables would stand.
        if adopted or not all(Path(path).exists() for path in [self.stamp, *self.stored()]):
            write_text(self.stamp, f"{time.time_ns()}\n")

    # Resources

    def _size(self, dataset: str) -> resources.Size:
        entry = self.datasets[dataset]
        if not entry.path:
            known = CATALOG[entry.name]
            dense = 8 * known.n_rows * known.n_features
            return resources.Size(known.n_rows, known.n_features, known.n_labels, dense)
        try:
            prepared = Path(self.data(dataset))
            rows, features, labels = Reader(prepared, "data").meta["shape"]
            return resources.Size(rows, features, labels, prepared.stat().st_size)
        except (OSError, ValueError):
            # Not parsed yet. A text file grows several times over while it is read.
            n_bytes = sum(Path(part).stat().st_size for part in self.sources[dataset].parts)
            return resources.Size(1, 1, 1, 10 * n_bytes)

    def _job(self, wildcards: Wildcards) -> tuple[resources.Size, Any]:
        size = self._size(getattr(wildcards, "dataset", self.solver_dataset))
        return size, self.methods.get(getattr(wildcards, "method", ""))

    def memory(self, wildcards: Wildcards, attempt: int) -> int:
        return resources.memory_mb(*self._job(wildcards), attempt)

    def runtime(self, wildcards: Wildcards, attempt: int) -> int:
        n_splits = len(self._split_numbers(wildcards))
        return resources.runtime_minutes(*self._job(wildcards), n_splits, attempt)

    def priority(self, wildcards: Wildcards) -> float:
        """Long jobs first, so that no core waits for one at the end."""
        return resources.work(*self._job(wildcards), len(self._split_numbers(wildcards)))

    def threads(self, wildcards: Wildcards) -> int:
        return self.methods[wildcards.method].threads

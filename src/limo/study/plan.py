"""A validated study, as the rules ask about it: files, settings, code hashes and resources."""

import json
import shlex
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from limo.datasets.catalog import CATALOG
from limo.study import methods, resources
from limo.study.archive import Reader
from limo.study.builtin import RIVER_YEAST
from limo.study.config import StudyConfig, parse_config, read_yaml
from limo.study.files import find_source, local_path, slug
from limo.study.fingerprint import assets_fingerprint, fingerprint

# A Snakemake wildcards object, with some of `dataset`, `method` and `splits`.
Wildcards = Any

_COLLECTED = ("calibrated", "families", "margins", "fits", "tuning", "datasets")
_SECTION_TABLES = {
    "theory": ("theory", "data/counterexamples", "data/micro_auc_curve", "data/threshold_shifts"),
    "synthetic": ("data/synthetic_points", "data/synthetic_results", "data/synthetic_margins"),
    "solver": ("data/convergence", "data/lambda_map"),
}
# Splits share a job, and so its start-up, up to this many million fitted score cells.
_WORK_PER_JOB = 25


def _json(spec: Mapping[str, Any]) -> str:
    return json.dumps(spec, default=str)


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


_DRAWING = ("tables", "figures", "pages")


class Plan:
    """The jobs of the study `config`, whose relative paths start at `folder`."""

    def __init__(self, config: StudyConfig, folder: Path) -> None:
        self.config, self.folder = config, folder
        self.work, self.report = f"results/{config.study}", f"reports/{config.study}"
        self.logs = f"{self.work}/logs"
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
                    methods.check_method(method, folder)
            place = ""
            return cls(parsed, folder)
        except (ValueError, OSError) as error:
            raise ValueError(f"{source or 'config'}: {place}{error}") from None

    def command(self) -> str:
        """The start of each rule's shell command."""
        checksums = f"{self.work}/checksums"
        return shlex.join([sys.executable, "-P", "-m", "limo.study", "--checksums", checksums])

    # Files

    def data(self, dataset: str = "{dataset}") -> str:
        return f"{self.work}/data/{dataset}.npz"

    def splits(self, dataset: str = "{dataset}") -> str:
        return f"{self.work}/splits/{dataset}.npz"

    def _batches(self, dataset: str, method: str) -> list[str]:
        entry, count = self.datasets[dataset], self.sources[dataset].n_splits
        step = entry.splits.per_job or count
        if not entry.splits.per_job and not entry.path:
            one_split = resources.work(self._size(dataset), self.methods[method], 1)
            step = max(1, int(_WORK_PER_JOB / one_split))
        return [f"{first}-{min(first + step, count) - 1}" for first in range(0, count, step)]

    def evaluations(self) -> list[str]:
        return [
            f"{self.work}/evaluation/{dataset}/{method}/{batch}.npz"
            for dataset in self.datasets
            for method in self.methods
            for batch in self._batches(dataset, method)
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
        return _json({"mirror": mirror, "cache": str(Path(self.config.cache).expanduser())})

    def prepare_spec(self, wildcards: Wildcards) -> str:
        source, options = self.sources[wildcards.dataset], self.datasets[wildcards.dataset].options
        return _json({"parts": source.parts, "labels": source.labels, "options": options})

    def _seeding(self, dataset: str) -> dict[str, Any]:
        return {"seed": self.config.seed, "dataset": self.datasets[dataset].name}

    def split_spec(self, wildcards: Wildcards) -> str:
        source, entry = self.sources[wildcards.dataset], self.datasets[wildcards.dataset]
        spec = {"kind": source.split_kind, "count": source.n_splits}
        return _json(
            spec | {"test_share": entry.splits.test_share} | self._seeding(wildcards.dataset)
        )

    @staticmethod
    def _split_numbers(wildcards: Wildcards) -> list[int]:
        first, last = map(int, wildcards.get("splits", "0-0").split("-"))
        return list(range(first, last + 1))

    def train_spec(self, wildcards: Wildcards) -> str:
        spec = methods.training_spec(self.methods[wildcards.method], self.folder)
        numbers = {"splits": self._split_numbers(wildcards)}
        return _json(spec | self._seeding(wildcards.dataset) | numbers)

    def train_code(self, wildcards: Wildcards) -> str:
        return self._training_code[wildcards.method]

    def evaluate_spec(self, wildcards: Wildcards) -> str:
        method = self.methods[wildcards.method]
        names = {"dataset": self.datasets[wildcards.dataset].name, "method": method.name}
        variant = method.name.startswith("limo") and methods.is_builtin(method)
        return _json(names | methods.threshold_spec(method) | {"all_families": variant})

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
        return _json({"datasets": datasets, "study": study})

    def seed_spec(self, _wildcards: Wildcards) -> str:
        return _json({"seed": self.config.seed})

    @property
    def solver_dataset(self) -> str:
        return slug(str(self.config.solver_dataset))

    def solver_spec(self, _wildcards: Wildcards) -> str:
        return _json(self._seeding(self.solver_dataset))

    def publish_spec(self, _wildcards: Wildcards) -> str:
        return _json({"report": self.report, "target": f"reports/published/{self.config.study}"})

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
        size = self._size(wildcards.get("dataset", self.solver_dataset))
        return size, self.methods.get(wildcards.get("method", ""))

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

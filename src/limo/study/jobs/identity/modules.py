"""Where a module is imported from, and whether it is the user's or a library's."""

import json
import re
import subprocess
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from importlib.machinery import all_suffixes
from importlib.metadata import Distribution, PackageNotFoundError, distributions, version
from pathlib import Path

from limo.study.jobs.report_tasks import ReportPart
from limo.study.jobs.tasks import ImportScores, Prepare, Task, UserCode
from limo.training.estimators import locate

_INSTALL_FOLDERS = ("site-packages", "dist-packages")
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()
_TOP_LEVEL_NAME = re.compile(r"\n(\w+)")
# The packages that limo's own code computes, reads and reports with.
_COMPUTING = "numpy|scipy|scikit.learn|numba|lightgbm"
_READING = "pandas|pyarrow|liac.arff|rdata|h5py|pymatreader|python.calamine|charset.normalizer"
_REPORTING = "pandas|matplotlib|seaborn|pillow|jinja2|scikit.posthocs|statsmodels"
# The user's code may compute with any package but these.
_PLUMBING = (
    "rich|pygments|markdown.it.py|mdurl|tqdm|colorama|psutil|pyyaml|pydantic.*|annotated.types|"
    "typing.*|charset.normalizer|cloudpickle|joblib|threadpoolctl|packaging|setuptools|six|"
    "lazy.loader|python.dateutil|narwhals|snakemake.*"
)


@cache
def _plain_search_path() -> list[Path]:
    """`sys.path` as a job starts with it. Snakemake and users' code both add to their own."""
    command = [sys.executable, "-P", "-c", "import json, sys; print(json.dumps(sys.path))"]
    return list(map(Path, json.loads(subprocess.check_output(command).splitlines()[-1])))


def search_path(code: UserCode) -> list[Path]:
    """The folders in which a job looks for the modules of `code`, in order."""
    files = [locate(reference, code.folder)[0] for reference in code.references]
    return [*_plain_search_path(), *(file.parent if file else code.folder for file in files)]


def find_module(name: str, folders: list[Path]) -> Path | None:
    """The file that `import name` would load. Nothing is imported."""
    for folder in folders:
        stem = folder.joinpath(*name.split("."))
        for candidate in (stem / "__init__", stem):
            for suffix in all_suffixes():
                if (file := Path(f"{candidate}{suffix}")).is_file():
                    return file.resolve()
    return None


@cache
def _released_packages(folder: Path) -> dict[str, list[Distribution]]:
    """What came into `folder` from a package index, not a local project, by top-level name."""
    packages = defaultdict(list)
    for package in distributions(path=[str(folder)]):
        by_conda = (package.read_text("INSTALLER") or "").strip() == "conda"
        if by_conda or package.read_text("direct_url.json") is None:
            listing = package.read_text("RECORD") or package.read_text("top_level.txt") or ""
            for name in set(_TOP_LEVEL_NAME.findall(f"\n{listing}")):
                packages[name].append(package)
    return dict(packages)


@cache
def _install_place(file: Path) -> tuple[Path, str] | None:
    """For an installed file, the folder of packages and the top-level name in it."""
    for depth, part in enumerate(file.parts[:-1], start=1):
        if part in _INSTALL_FOLDERS:
            return Path(*file.parts[:depth]), file.parts[depth].partition(".")[0]
    return None


def is_users(file: Path, named_packages: Collection[str]) -> bool:
    """Whether `file` is neither Python's nor a released library's, or the config names it."""
    place = _install_place(file)
    if place is None:
        return not file.is_relative_to(_STANDARD_LIBRARY)
    folder, name = place
    if file.parent.suffix in (".dist-info", ".egg-info"):
        return False
    return name in named_packages or name not in _released_packages(folder)


def package_versions(files: Iterable[Path]) -> dict[str, str]:
    """The released packages that these files belong to."""
    places = set(filter(None, map(_install_place, files)))
    packages = [
        item for folder, name in places for item in _released_packages(folder).get(name, [])
    ]
    return dict(
        sorted((about["Name"], about["Version"]) for about in (p.metadata for p in packages))
    )


def can_change_result(package: str, task: Task) -> bool:
    if task.user_code:
        return not re.fullmatch(_PLUMBING, package, re.I)
    used = [_COMPUTING]
    used += [_READING] if isinstance(task, Prepare | ImportScores) else []
    used += [_REPORTING] if isinstance(task, ReportPart) else []
    return bool(re.fullmatch("|".join(used), package, re.I))


def installed_version(package: str) -> str | None:
    try:
        return version(package)
    except PackageNotFoundError:
        return None

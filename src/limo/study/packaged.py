"""The files that are installed with limo, and are not Python modules."""

from pathlib import Path

import limo

#: The published studies whose results a wheel holds. pyproject.toml lists their files.
SHIPPED_STUDIES = ("field",)


def workflow_folder() -> Path:
    """The folder of the Snakefile: inside an installed wheel, or above an editable install."""
    package = Path(limo.__file__).parent
    return package / "_workflow" if (package / "_workflow").is_dir() else package.parents[1]


def shipped_report(study: str) -> Path:
    return workflow_folder() / "reports" / "published" / study

"""Writes the parts of the reference that follow from the code, before Sphinx reads the pages."""

from importlib import import_module
from pathlib import Path

from limo.cli import COMMANDS

_GENERATED = Path(__file__).parents[1] / "reference/generated"
_MODULES = ("limo", "limo.measures", "limo.thresholds", "limo.datasets")


def public_names(module_name):
    module = import_module(module_name)
    names = [name for name in module.__all__ if callable(getattr(module, name))]
    lines = "".join(f"   {name}\n" for name in sorted(names, key=str.lower))
    return (
        f".. currentmodule:: {module_name}\n\n"
        f".. autosummary::\n   :toctree: .\n   :nosignatures:\n\n{lines}"
    )


def commands():
    directive = ".. argparse::\n   :module: limo.cli\n   :func: build_parser\n   :prog: limo\n"
    return "".join(
        f"## limo {name}\n\n```{{eval-rst}}\n{directive}   :path: {name}\n   :nodefault:\n```\n\n"
        for name in COMMANDS
    )


def _write_parts(app, config):
    _GENERATED.mkdir(exist_ok=True)
    parts = {
        f"{name}.rst": f"{name}\n{'=' * len(name)}\n\n{public_names(name)}" for name in _MODULES
    }
    parts["commands.txt"] = commands()
    for name, text in parts.items():
        (_GENERATED / name).write_text(text, encoding="utf-8")


def setup(app):
    app.connect("config-inited", _write_parts)

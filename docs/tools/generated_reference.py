"""Writes the parts of the reference that follow from the code, before Sphinx reads the pages."""

import json
from importlib import import_module
from pathlib import Path

from limo.cli import COMMANDS
from limo.study.config import StudyConfig

_GENERATED = Path(__file__).parents[1] / "reference/generated"
_MODULES = ("limo", "limo.measures", "limo.thresholds", "limo.datasets")
_HEADINGS = {
    "StudyConfig": "Top level",
    "DatasetEntry": "A dataset entry",
    "Splits": "`splits`",
    "MethodEntry": "A method entry",
    "Step": "A preprocessing step",
    "MeasureEntry": "A measure entry",
    "TrainingLabels": "`training_labels`",
    "Sweep": "`sweep`",
}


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


def _key_row(key, schema):
    description, default = " ".join(schema["description"].split()), schema.get("default")
    # Lists and mappings are long, so their descriptions give their defaults in words.
    is_shown = isinstance(default, int | float | str) and "default" not in description.lower()
    shown = json.dumps(default).strip('"') if is_shown else ""
    return f"| `{key}` | {f'`{shown}`' if shown else ''} | {description} |"


def config_keys():
    schema = StudyConfig.model_json_schema()
    models, lines = schema["$defs"] | {"StudyConfig": schema}, []
    if models.keys() != _HEADINGS.keys():
        raise ValueError(f"give a heading to {models.keys() - _HEADINGS.keys()}")
    for name, heading in _HEADINGS.items():
        lines += [f"## {heading}", "", models[name]["description"], ""]
        lines += ["| Key | Default | Meaning |", "|---|---|---|"]
        lines += [_key_row(*item) for item in models[name]["properties"].items()]
        lines.append("")
    return "\n".join(lines)


def _write_parts(app, config):
    _GENERATED.mkdir(exist_ok=True)
    parts = {
        f"{name}.rst": f"{name}\n{'=' * len(name)}\n\n{public_names(name)}" for name in _MODULES
    }
    parts |= {"commands.txt": commands(), "config-keys.txt": config_keys()}
    for name, text in parts.items():
        (_GENERATED / name).write_text(text, encoding="utf-8")


def setup(app):
    app.connect("config-inited", _write_parts)

"""Writes the config's keys as a JSON schema for editors, and as a page of the manual."""

import json
from pathlib import Path

from limo.study.config import StudyConfig

FILE = Path(__file__).parents[2] / "src/limo/cli/templates/study.schema.json"
PAGE = Path(__file__).parents[1] / "reference/config-keys.md"
_OPENING = """\
# The config's keys

These are all the keys of [a config](config.md). `make schema` writes this page from the code
that checks them.
"""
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
#: A config may give one of these by its name alone.
_ENTRIES = ("DatasetEntry", "MethodEntry", "MeasureEntry", "Step")


def _as_written(schema):
    """The models describe a config after parsing. In a file, one item may stand for a list."""
    if isinstance(schema, list):
        return list(map(_as_written, schema))
    if not isinstance(schema, dict):
        return schema
    result = {key: _as_written(value) for key, value in schema.items()}
    if isinstance(result.get("description"), str):
        result["description"] = " ".join(result["description"].split())
    if "properties" in result:
        result["additionalProperties"] = False
    if result.get("type") == "array":
        items = result.pop("items")
        result["anyOf"] = [{"type": result.pop("type"), "items": items}, items]
    return result


def config_schema():
    schema = _as_written(StudyConfig.model_json_schema())
    for name in _ENTRIES:
        schema["$defs"][name]["type"] = ["object", "string"]
    # A measure may be named after its function.
    del schema["$defs"]["MeasureEntry"]["required"]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema


def _key_row(key, schema):
    description, default = " ".join(schema["description"].split()), schema.get("default")
    # Lists and mappings are long, so their descriptions give their defaults in words.
    is_shown = isinstance(default, int | float | str) and "default" not in description.lower()
    shown = json.dumps(default).strip('"') if is_shown else ""
    return f"| `{key}` | {f'`{shown}`' if shown else ''} | {description} |"


def config_keys():
    schema = StudyConfig.model_json_schema()
    models, lines = schema["$defs"] | {"StudyConfig": schema}, [_OPENING]
    if models.keys() != _HEADINGS.keys():
        raise ValueError(f"give a heading to {models.keys() - _HEADINGS.keys()}")
    for name, heading in _HEADINGS.items():
        lines += [f"## {heading}", "", models[name]["description"], ""]
        lines += ["| Key | Default | Meaning |", "|---|---|---|"]
        lines += [_key_row(*item) for item in models[name]["properties"].items()]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    FILE.write_text(json.dumps(config_schema(), indent=1, ensure_ascii=False) + "\n", "utf-8")
    PAGE.write_text(config_keys(), "utf-8")

"""Writes the JSON schema of a config, which editors use to complete and explain its keys."""

import json
from pathlib import Path

from limo.study.config import StudyConfig

FILE = Path(__file__).parents[2] / "src/limo/cli/templates/study.schema.json"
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


if __name__ == "__main__":
    FILE.write_text(json.dumps(config_schema(), indent=1, ensure_ascii=False) + "\n", "utf-8")

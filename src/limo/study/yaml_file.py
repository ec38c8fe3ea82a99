"""Reads a config file's YAML, with errors that name the line."""

from pathlib import Path
from typing import Any

import yaml


class _Loader(yaml.SafeLoader):
    """YAML that refuses a key given twice, where the later one would silently win."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"the key {key.value!r} is given twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> dict[str, Any]:
    """The keys of a config file, or a ValueError that names the line at fault."""
    try:
        given = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ValueError(f"{path}{line}: not valid YAML: {error.problem}") from None
    except yaml.YAMLError:
        raise ValueError(f"{path}: not text in UTF-8; save it as UTF-8") from None
    if not isinstance(given, dict):
        raise ValueError(f"{path}: must hold keys such as `datasets:` and `methods:`")
    return given

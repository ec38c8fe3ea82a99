"""The JSON schema that editors read must follow the config's models."""

import json
import re
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator
from schema import FILE, PAGE, config_keys, config_schema

from limo.cli import main

CHECKOUT = Path(__file__).parents[2]
SCHEMA = json.loads(FILE.read_text(encoding="utf-8"))
VALIDATOR = Draft202012Validator(SCHEMA)


def test_the_shipped_schema_is_up_to_date():
    assert config_schema() == SCHEMA, "run `make schema`"
    assert config_keys() == PAGE.read_text(encoding="utf-8"), "run `make schema`"


def test_every_key_is_described():
    for model in (SCHEMA, *SCHEMA["$defs"].values()):
        assert [key for key, own in model["properties"].items() if "description" not in own] == []


def test_it_accepts_our_configs_and_those_of_the_guide():
    files = [*CHECKOUT.glob("config/*.yaml"), *FILE.parent.glob("*/study.yaml")]
    texts = [file.read_text() for file in files]
    for page in CHECKOUT.glob("docs/*/*.md"):
        texts += re.findall(r"```yaml\n(\w.*?)```", page.read_text(), re.S)
    assert len(texts) > 20
    for text in texts:
        VALIDATOR.validate(yaml.safe_load(text))


@pytest.mark.parametrize(
    "config", [{"seeed": 1}, {"splits": {"folds": 1}}, {"methods": [{"name": "br", "gird": {}}]}]
)
def test_it_shows_a_slip(config):
    assert not VALIDATOR.is_valid(config)


def test_init_names_it_for_editors(tmp_path):
    main(["init", str(tmp_path)])
    name = re.match(r"# yaml-language-server: \$schema=(.*)", (tmp_path / "study.yaml").read_text())
    assert json.loads((tmp_path / name[1]).read_text(encoding="utf-8")) == SCHEMA

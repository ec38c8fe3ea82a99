"""The guide's page on measures must say what the records say, and its examples must run."""

import re
from pathlib import Path

from limo.measures import MEASURES

PAGE = (Path(__file__).parents[2] / "docs/guide/measures.md").read_text(encoding="utf-8")


def test_the_table_matches_the_records():
    lines = PAGE.split("## Which margin serves which measure")[1].splitlines()
    rows = [line.strip("| ").split(" | ") for line in lines if line.startswith("| `")]
    documented = {key.strip("`"): advice for key, _, *advice in rows}
    assert documented == {
        key: [
            "high" if record.higher_is_better else "low",
            record.margin,
            " or ".join(f"`{family}`" for family in record.threshold_families) or "none",
        ]
        for key, record in MEASURES.items()
    }


def test_the_examples_print_what_the_page_shows(capsys):
    examples = re.findall(r"```python\n(.*?)```\s+```text\n(.*?)```", PAGE, re.DOTALL)
    assert len(examples) == PAGE.count("```python") > 0
    names = {}
    for code, shown in examples:
        exec(code, names)
        assert capsys.readouterr().out == shown

"""The names that a config gives in LaTeX of its own, as `latex_label`."""

import re
from collections.abc import Mapping

from limo.report.results.folder import StudyFolder, mark_of
from limo.report.text.latex import escape
from limo.report.text.wording import capitalised, title


class LatexNames:
    """Sets plain text as LaTeX, with these labels in place of the display names that have one."""

    def __init__(self, labels: Mapping[str, str], all_names: list[str]) -> None:
        self.labels = labels
        # Longest first, and also those with no label: "Ours" must not be found in "Ours (small)".
        ordered = sorted({*labels, *all_names}, key=lambda name: (-len(name), name))
        names = "|".join(map(re.escape, ordered))
        self.whole_names = re.compile(rf"(?<![^\s(])({names})(?=(?:'s)?[.,;:)]*(?:\s|$))")

    def name(self, text: str, room: int | None = None) -> str:
        """Text that is either one name or none."""
        # The braces keep a label's declarations to itself, and a [ or * from the line break.
        return f"{{{self.labels[text]}}}" if text in self.labels else escape(text, room)

    def phrase(self, text: str, room: int | None = None) -> str:
        """Text with names among its words."""
        parts, start = [], 0
        for found in self.whole_names.finditer(text) if self.labels else ():
            if found[0] in self.labels:
                parts += [_with_spaces(text[start : found.start()], room), self.name(found[0])]
                start = found.end()
        return "".join([*parts, _with_spaces(text[start:], room)]).strip()


def _with_spaces(text: str, room: int | None) -> str:
    """`escape` drops the spaces at the ends."""
    before, after = (" " if end.isspace() else "" for end in (text[:1], text[-1:]))
    return before + escape(text, room) + after if text.strip() else before


def latex_names(study: StudyFolder) -> LatexNames:
    labels = {}
    for key, shown in (
        ("measures", title),
        ("measures", lambda name: capitalised(title(name))),
        ("datasets", study.shown.dataset),
        ("methods", study.shown.method),
    ):
        for entry in study.provenance["config"].get(key, []):
            if isinstance(entry, dict) and entry.get("latex_label"):
                described = (
                    study.provenance["methods"].get(entry["name"]) if key == "methods" else None
                )
                mark = _with_spaces(mark_of(described), None) if described else ""
                labels[shown(entry["name"])] = entry["latex_label"] + mark
    return LatexNames(labels, [*study.methods, *study.datasets, *map(title, study.measures)])

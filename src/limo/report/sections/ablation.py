"""Each method beside its variants, on every dataset and measure."""

from limo.analysis.ranks import absent_methods, average_ranks, measures_in
from limo.report.blocks import Cell, Chapter, Paragraph, Table
from limo.report.results.folder import StudyFolder
from limo.report.tables.cells import ABSENT_NOTE, MEANS_NOTE, method_means, rank_cells
from limo.report.tables.methods import marks_note, with_marks
from limo.report.text.wording import DIRECTIONS, directed


def _ancestry(name: str, parents: dict[str, str | None]) -> list[str]:
    """`name`, the method that it is a variant of, and so on."""
    line = [name]
    while (parent := parents.get(line[-1])) and parent not in line:
        line.append(parent)
    return line


def _families(study: StudyFolder) -> list[list[str]]:
    """The methods that come from one `base`, each family with the one to test against first."""
    parents = {
        entry["name"]: entry.get("variant_of") or entry.get("base")
        for entry in study.provenance["config"].get("methods", [])
    }
    names, control = list(map(study.stored.method, study.methods)), study.provenance["control"]
    families: dict[str, list[str]] = {}
    for name in names:
        line = _ancestry(name, parents)
        # Baselines that start from one built-in method are no ablation, unless the control does.
        is_controls = line[-1] in _ancestry(control, parents)
        first = control if is_controls else [other for other in line if other in names][-1]
        family = families.setdefault(first, [first])
        if name != first:
            family.append(name)
    return [list(map(study.shown.method, own)) for own in families.values() if len(own) > 1]


def _rows(label: str, methods: list[str], columns: list[list[Cell]]) -> list[list[Cell]]:
    return [
        [Cell(label), Cell(name), *cells] for name, *cells in zip(methods, *columns, strict=True)
    ]


def _table(study: StudyFolder, methods: list[str]) -> Table:
    summary, runs = (t[t["method"].isin(methods)] for t in (study.summary, study.results))
    ranks, keys = average_ranks(summary), study.grouping.ordered(measures_in(summary))
    notes = [DIRECTIONS, MEANS_NOTE]
    if study.facts["splits"].max() > 1:
        summary = with_marks(study, summary, runs, methods[0])
        notes.append(marks_note(methods[0]))
    if absent_methods(summary, methods):
        notes.append(ABSENT_NOTE)
    rows, footer = [], []
    for dataset, cells in summary.groupby("dataset", sort=False):
        columns = [method_means(cells, key, methods, study.layout.digits) for key in keys]
        rows += _rows(dataset, methods, columns)
    if len(study.datasets) > 1:
        footer = _rows("average rank", methods, [rank_cells(ranks, key, methods) for key in keys])
        notes.append("The ranks are among these methods only.")
    return Table(
        f"ablation_{study.method_stems[methods[0]]}",
        study.view.heading(f"Ablation: {methods[0]} and its variants"),
        " ".join(notes),
        ["Dataset", "Method", *map(directed, keys)],
        rows,
        summary,
        label_columns=2,
        footer=footer,
    )


def ablation(study: StudyFolder) -> Chapter | None:
    tables = [_table(study, methods) for methods in _families(study)]
    lead = Paragraph("Each method stands above its variants.")
    return Chapter("Ablation", [lead, *tables]) if tables else None

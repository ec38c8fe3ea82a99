"""What a report is made of. All text is plain: each output format does its own escaping."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import groupby
from typing import Any, Literal, Self

import pandas as pd
from matplotlib.figure import Figure


@dataclass(frozen=True)
class Cell:
    text: str
    #: What a numeric cell sorts by, NaN if it is missing; None for text.
    value: float | None = None
    #: A standard deviation, shown after a ± sign.
    spread: str = ""
    bold: bool = False
    #: "good" or "bad". The text must say the same, as only the HTML page has colour.
    tone: str = ""
    #: From 0 to 1, how strongly the HTML page tints the cell.
    shade: float = 0.0
    #: A sign after the number. An empty one keeps its room, so that the digits stay in line.
    mark: str | None = None
    #: 1 if a higher value is better, -1 if a lower one is, and 0 if neither.
    direction: int = 0
    #: Only a mean has it: the unrounded `spread`, or NaN. The HTML page can show more digits.
    std: float | None = None
    #: LaTeX mathematics, which is set under the text. It is never a user's text.
    formula: str = ""
    #: What the HTML page says when the pointer rests on the cell.
    hint: str = ""


#: A table's cells under their headings. A cell of plain text may be given as a string.
Columns = Mapping[str, Iterable[Cell | str]]


@dataclass(frozen=True)
class Table:
    """A table as it is shown, and in `data` the unrounded numbers behind it."""

    name: str
    title: str
    note: str
    header: list[str]
    rows: list[list[Cell]]
    data: pd.DataFrame
    #: How many leading columns say what a row is about.
    label_columns: int = 1
    footer: list[list[Cell]] = field(default_factory=list)
    #: Whether the pages show it only on request.
    folded: bool = False
    #: Whether methods have a column each. Else a label column "Method" may give them rows.
    methods_across: bool = False
    #: What a reader must know before they trust the table.
    caveat: str = ""

    @classmethod
    def from_columns(
        cls, name: str, title: str, note: str, columns: Columns, data: pd.DataFrame, **fields: Any
    ) -> Self:
        rows = [
            [cell if isinstance(cell, Cell) else Cell(cell) for cell in row]
            for row in zip(*columns.values(), strict=True)
        ]
        return cls(name, title, note, list(columns), rows, data, **fields)

    @property
    def whole_note(self) -> str:
        return f"{self.note} {self.caveat}".strip()

    @cached_property
    def numeric(self) -> list[bool]:
        """Which columns hold numbers."""
        columns = range(len(self.header))
        return [any(row[column].value is not None for row in self.rows) for column in columns]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    #: The words and the address of a link that follows. It is never a user's.
    link: tuple[str, str] | None = None


@dataclass(frozen=True)
class Caution:
    """A limit of the evidence, or the reason why something is left out."""

    text: str


@dataclass(frozen=True)
class Bullets:
    items: list[str]


@dataclass(frozen=True)
class Listing:
    title: str
    text: str
    #: What it is called when it is downloaded.
    file_name: str


@dataclass(frozen=True)
class Plot:
    """A figure: the stem of its files, its caption, and the function that draws it.

    Plots that follow each other stand side by side where there is room.
    """

    name: str
    caption: str
    draw: Callable[[], Figure]
    #: As `View.thresholds` gives it. It is written on the figure, which may stand alone.
    thresholds: str = ""

    @property
    def alt(self) -> str:
        """The caption's first sentence, which says what the figure shows."""
        return self.caption.partition(". ")[0].removesuffix(".")


@dataclass(frozen=True)
class Choice:
    """Alternatives by their display names. The HTML page shows those that the reader chose."""

    label: Literal["Measure", "Dataset", "Method"]
    options: Mapping[str, Sequence["Block"]]


@dataclass(frozen=True)
class Explorer:
    """A place where the HTML page's script answers the reader's choices. Markdown has none."""

    name: Literal["answer", "leaderboard", "order", "head-to-head", "labels", "tuning"]


@dataclass(frozen=True)
class Headline:
    text: str
    caveat: str = ""


@dataclass(frozen=True)
class Claim:
    """Someone's claim, with our verdict on it."""

    text: str
    verdict: str
    evidence: str
    #: As in `Cell`.
    tone: str
    #: The figure or table that shows it, such as `table-leaderboard`.
    target: str


@dataclass(frozen=True)
class Claims:
    items: list[Claim]


class Weight(IntEnum):
    """Which findings get the few places at the top of the report."""

    DETAIL = 0
    RESULT = 1
    #: It changes how the results must be read.
    WARNING = 2


@dataclass(frozen=True)
class Finding:
    text: str
    #: The name of the table that shows it. By default, its chapter does.
    table: str = ""
    weight: Weight = Weight.RESULT


@dataclass(frozen=True)
class Findings:
    """Findings, each with the chapter that holds its evidence."""

    items: list[tuple[Finding, "Chapter"]]


Block = (
    Table | Heading | Paragraph | Caution | Bullets | Listing | Plot | Choice
    | Explorer | Headline | Findings | Claims
)  # fmt: skip


@dataclass(frozen=True)
class Chapter:
    """What one section shows."""

    title: str
    blocks: Sequence[Block]
    #: They open the chapter, and the weightiest are repeated at the top of the report.
    findings: list[Finding] = field(default_factory=list)
    #: The HTML page shows chapters of the same tab together.
    tab: str = ""

    @property
    def anchor(self) -> str:
        return self.title.lower().replace(" ", "-")


@dataclass(frozen=True)
class Document:
    title: str
    #: What the study is, in its author's words.
    summary: str
    #: Its size, in one line.
    scope: str
    chapters: list[Chapter]

    @property
    def tabs(self) -> dict[str, list[Chapter]]:
        return {tab: list(own) for tab, own in groupby(self.chapters, lambda chapter: chapter.tab)}


def _flattened(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Choice):
            for option in block.options.values():
                yield from _flattened(option)
        else:
            yield block


def tables_in(blocks: Iterable[Block]) -> list[Table]:
    """Every table, those inside a choice included."""
    return [block for block in _flattened(blocks) if isinstance(block, Table)]


def plots_in(blocks: Iterable[Block]) -> list[Plot]:
    """Every figure, those inside a choice included."""
    return [block for block in _flattened(blocks) if isinstance(block, Plot)]

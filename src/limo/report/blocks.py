"""What a report is made of. All text is plain: each output format does its own escaping."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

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

    @property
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


@dataclass(frozen=True)
class Plot:
    """A figure: the stem of its files, its caption, and the function that draws it."""

    name: str
    caption: str
    draw: Callable[[], Figure]


@dataclass(frozen=True)
class Figures:
    """Figures, side by side where there is room."""

    plots: list[Plot]


@dataclass(frozen=True)
class Choice:
    """Alternatives of which the HTML page shows one at a time."""

    label: str
    options: dict[str, list["Block"]]


Block = Table | Heading | Paragraph | Caution | Bullets | Listing | Figures | Choice


@dataclass(frozen=True)
class Chapter:
    """What one section shows."""

    title: str
    blocks: list[Block]
    #: Sentences for the top of the report.
    findings: list[str] = field(default_factory=list)

    @property
    def anchor(self) -> str:
        return self.title.lower().replace(" ", "-")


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
    groups = [block for block in _flattened(blocks) if isinstance(block, Figures)]
    return [plot for group in groups for plot in group.plots]

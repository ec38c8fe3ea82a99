"""What LIMO is, with its two margins in a picture of one small score matrix."""

import numpy as np
from matplotlib.figure import Figure

from limo.measures.margins import instance_margins, label_margins
from limo.report.blocks import Block, Heading, Paragraph, Plot
from limo.report.figures.style import INK, new_figure

_PAPER = ("Read the paper.", "https://proceedings.mlr.press/v70/wu17a.html")
_LABELS = ("beach", "dog", "sunset", "snow")
_Y = np.array([[1, 0, 1, 0], [0, 1, 0, 1], [1, 1, 0, 0]], dtype=bool)
_SCORES = np.array([[0.9, 0.5, 0.8, 0.1], [0.1, 0.4, 0.2, 0.7], [0.6, 0.8, 0.3, 0.2]])


def _margins() -> Figure:
    figure, (n_rows, n_labels) = new_figure(1.9), _Y.shape
    axes = figure.subplots()
    axes.pcolormesh(_Y, cmap="Blues", vmin=-0.15, vmax=2.5, edgecolors="white", linewidth=1.5)

    def write(row: float, column: float, text: str, color: str = INK, bold: bool = False) -> None:
        weight = "bold" if bold else "normal"
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", c=color, weight=weight)

    for (row, label), score in np.ndenumerate(_SCORES):
        write(row, label, f"{score:.1f}", bold=bool(_Y[row, label]))
    margins = {(row, n_labels + 0.15): x for row, x in enumerate(label_margins(_Y, _SCORES))}
    margins |= {(n_rows, label): x for label, x in enumerate(instance_margins(_Y, _SCORES))}
    for place, margin in margins.items():
        write(
            *place, f"{margin:+.1f}".replace("-", "−"), "#00664b" if margin > 0 else "#a33c00", True
        )
    columns, rows = [*_LABELS, "label-wise\nmargin"], [f"photo {row + 1}" for row in range(n_rows)]
    axes.set_xticks([*np.arange(n_labels) + 0.5, n_labels + 0.65], columns)
    axes.set_yticks(np.arange(n_rows + 1) + 0.5, [*rows, "instance-wise\nmargin"])
    axes.set(xlim=(0, n_labels + 1.3), ylim=(n_rows + 1, 0), frame_on=False)
    axes.tick_params(length=0, labelsize=7, labeltop=True, labelbottom=False)
    return figure


def idea() -> list[Block]:
    caption = (
        "The scores of three photos for four labels, with the two margins. Blue marks the labels "
        "that a photo has. The label-wise margin of a photo is the lowest score among the labels "
        "that it has, minus the highest among the others: for photo 1, 0.8 − 0.5. The "
        "instance-wise margin of a label is the lowest score among the photos that have it, minus "
        "the highest among the others: for dog, 0.4 − 0.5. So each photo ranks its labels "
        "correctly, but dog does not rank the photos correctly."
    )
    return [
        Heading("What LIMO is"),
        Paragraph(
            "In multi-label learning, an example can have several labels, and a model gives each "
            "label a score. Eleven measures of these scores are in common use. Wu and Zhou explain "
            "them by two margins: one for the order of the labels of each example, and one for the "
            "order of the examples of each label. LIMO is their linear model, which is trained to "
            "make both margins large. LIMO-label uses only the first, and LIMO-inst only the "
            "second. A threshold turns scores into labels: -t names a fixed one, and -t(x) one for "
            "each example.",
            _PAPER,
        ),
        Plot("two_margins", caption, _margins),
    ]

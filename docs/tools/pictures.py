"""Draws the pictures of the guide's page on measures. `make pictures` runs it."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from limo import measures
from limo.thresholds import GlobalThreshold, PerLabelThreshold

IMAGES = Path(__file__).parents[1] / "images"
Y = np.array([[1, 1, 0], [1, 0, 0], [0, 0, 1], [0, 1, 1]], dtype=bool)
SCORES = np.array([[0.9, 0.7, 0.2], [0.4, 0.1, 0.3], [0.5, 0.2, 0.8], [0.2, 0.6, 0.9]])
ROWS, LABELS = [f"photo {row}" for row in range(1, 5)], ["beach", "sunset", "dog"]
BLUE, PALE, RED = "#0b5c95", "#cfe3f3", "#b3261e"


def draw_margins():
    figure, axes = plt.subplots(figsize=(6.4, 3.3), layout="constrained")
    for (row, label), score in np.ndenumerate(SCORES):
        fill = PALE if Y[row, label] else "white"
        axes.add_patch(plt.Rectangle((label - 0.5, row - 0.5), 1, 1, fc=fill, ec="grey"))
        axes.text(label, row, score, ha="center", va="center", size=12)

    def write_margin(x, y, margin):
        text, colour = f"{margin:+.1f}".replace("-", "−"), BLUE if margin > 0 else RED
        axes.text(x, y, text, ha="center", va="center", size=12, weight="bold", color=colour)

    for row, margin in enumerate(measures.label_margins(Y, SCORES)):
        write_margin(3.1, row, margin)
    for label, margin in enumerate(measures.instance_margins(Y, SCORES)):
        write_margin(label, 4.1, margin)
    axes.set_xticks([0, 1, 2, 3.1], [*LABELS, "label-wise\nmargin"])
    axes.set_yticks([0, 1, 2, 3, 4.1], [*ROWS, "instance-wise\nmargin"])
    axes.set(xlim=(-0.55, 3.7), ylim=(4.6, -0.55), xlabel="A shaded score is of a relevant label.")
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    return figure


def draw_groups(axes, names, truth, scores, thresholds):
    """One column of dots for each row of `scores`, and a line for its threshold."""
    for place, (relevant, own) in enumerate(zip(truth, scores, strict=True)):
        x = place + np.linspace(-0.2, 0.2, len(own))
        is_wrong = (own > thresholds[place]) != relevant
        axes.scatter(x, own, c=np.where(relevant, BLUE, "white"), edgecolors=BLUE, s=45)
        axes.scatter(x[is_wrong], own[is_wrong], c="none", edgecolors=RED, s=220, linewidths=1.5)
        axes.hlines(thresholds[place], place - 0.4, place + 0.4, color="black")
    axes.set_xticks(range(len(names)), names)
    axes.spines[["top", "right"]].set_visible(False)


def draw_thresholds():
    figure, panels = plt.subplots(
        1, 3, figsize=(7.5, 3.1), sharey=True, width_ratios=[2, 3, 4], layout="constrained"
    )
    overall = GlobalThreshold("hamming_loss").fit(Y, SCORES).cut_
    by_label = PerLabelThreshold("hamming_loss").fit(Y, SCORES).cut_
    by_row = PerLabelThreshold("hamming_loss").fit(Y.T, SCORES.T).cut_
    draw_groups(panels[0], ["all"], [Y.ravel()], [SCORES.ravel()], [overall])
    draw_groups(panels[1], LABELS, Y.T, SCORES.T, by_label)
    draw_groups(panels[2], ROWS, Y, SCORES, by_row)
    for axes, kind in zip(panels, ("global", "per_label", "per_instance"), strict=True):
        axes.set_title(kind, family="monospace")
    panels[0].set_ylabel("score")
    note = "A filled dot is a relevant label. A line is a threshold. A red ring is an error."
    figure.supxlabel(note, size=10)
    return figure


if __name__ == "__main__":
    plt.rcParams["svg.hashsalt"] = "limo"
    for name, draw in (("margins", draw_margins), ("thresholds", draw_thresholds)):
        draw().savefig(IMAGES / f"{name}.svg", metadata={"Date": None, "Creator": None})

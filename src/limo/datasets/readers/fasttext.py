"""fastText's training files: one text a line, in which each word `__label__name` is a label."""

import re
import unicodedata
from pathlib import Path

import numpy as np

from limo.datasets.dataset import Dataset
from limo.datasets.options import NO_LABELS, Labels, Options
from limo.datasets.readers.tags import tag_matrix
from limo.datasets.readers.text import read_text

_LABEL = re.compile(r"__label__(\S+?),?(?=\s|__label__|$)\s*", re.I)


def read(paths: list[Path], labels: Labels, options: Options) -> tuple[Dataset, list[int]]:
    """Stack fastText files. Their one column of text is named "text"."""
    if labels is not None and labels is not NO_LABELS:
        raise ValueError(f"{paths[0]}: a fastText file holds its own labels; leave `labels` out")
    notes = ["each line is a text with fastText's labels"]
    texts = (unicodedata.normalize("NFC", read_text(p, options.encoding, notes)) for p in paths)
    parts = [[line for line in text.split("\n") if line.strip()] for text in texts]
    lines = [line for part in parts for line in part]
    tags = [_LABEL.findall(line) if labels is None else [] for line in lines]
    if labels is None and not any(tags):
        raise ValueError(f"{paths[0]}: no word starts with __label__, so no line has a label")
    names, Y = tag_matrix(paths[0], tags, notes)
    text_of = {"text": [_LABEL.sub("", line).strip() for line in lines]}
    dataset = Dataset(np.empty((len(Y), 0)), Y.view(np.int8), [], names, tuple(notes), text_of)
    return dataset, list(map(len, parts))

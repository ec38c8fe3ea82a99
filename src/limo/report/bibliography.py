"""The papers that a study rests on. Their BibTeX entries are in `references.bib`."""

import re
import unicodedata
from functools import cache
from importlib.resources import files

#: The keys to cite for each estimator.
METHOD_SOURCES = {
    "limo.LIMO": ("wu2017unified",),
    "limo.BinaryRelevance": ("boutell2004",),
    "limo.MLkNN": ("zhang2007",),
    "limo.RankSVM": ("elisseeff2001",),
    "limo.GFM": ("waegeman2014",),
    "limo.AutoStack": ("wolpert1992",),
    "limo.ClassifierChain": ("read2011",),
    "limo.ChainEnsemble": ("read2011",),
    "limo.LabelPowerset": ("tsoumakas2011",),
    "limo.RAkEL": ("tsoumakas2011",),
    "limo.models.forest.RandomForest": ("breiman2001",),
    "limo.models.boosting.Boosting": ("ke2017",),
    "limo.models.mlp.MLP": ("pedregosa2011",),
}


@cache
def entries() -> dict[str, str]:
    """Each entry by its key."""
    text = files("limo.report").joinpath("references.bib").read_text(encoding="utf-8")
    return {entry[entry.index("{") + 1 : entry.index(",")]: entry for entry in text.split("\n\n")}


def key_of(citation: str) -> str | None:
    """The key of a catalog's citation, such as "Klimt and Yang (2004)"."""
    plain = unicodedata.normalize("NFD", citation).encode("ascii", "ignore").decode()
    found = re.match(r"(\w+).*?\((\d{4})\)", plain)
    key = f"{found[1].lower()}{found[2]}" if found else None
    return key if key in entries() else None

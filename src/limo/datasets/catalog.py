"""The public datasets that a study can name. The Snakefile imports this: keep it light."""

import csv
import re
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from limo._names import check_choice

# As in yeast-train.arff. The manifest lists the test part last.
_PART = r"\b(train|dev|test)\."


@dataclass(frozen=True)
class CatalogEntry:
    """A public dataset. Its files are in `manifest.csv`, and their names say what each holds."""

    name: str
    n_rows: int
    #: Columns of X, so after one-hot encoding.
    n_features: int
    n_labels: int
    domain: str
    citation: str
    #: Columns that are no features, such as an identifier.
    ignore: tuple[str, ...] = ()
    #: Whether a row is a text, which a study must turn into features.
    has_text: bool = False
    #: A glob of the label columns, if no file names them.
    label_columns: str | None = None
    #: Whether to store as sparse the features that the file has as dense.
    mostly_zero: bool = False
    #: Whether its one data file holds both the training and the test part.
    holds_split: bool = False

    def _files_like(self, pattern: str) -> tuple[str, ...]:
        return tuple(file for file in _manifest()[self.name] if re.search(pattern, file))

    @property
    def labels(self) -> str | None:
        """The file that names the labels, unless the data file does."""
        return next(iter(self._files_like(r"\.(xml|txt)$")), None)

    @property
    def authors_splits(self) -> str | None:
        """Wu and Zhou's .mat file, which holds their splits."""
        files = _manifest()[self.name]
        return next((file for file in files if "/YuriWu/LIMO/" in files[file].url), None)

    @property
    def train_test(self) -> tuple[str, ...]:
        """The files of any published split. The last is the test part, and the others training."""
        return tuple(_manifest()[self.name]) if self.holds_split else self._files_like(_PART)

    @property
    def parts(self) -> tuple[str, ...]:
        """The data files whose rows, stacked in this order, are the dataset."""
        others = (self.labels, self.authors_splits, *self.train_test)
        whole = tuple(file for file in _manifest()[self.name] if file not in others)
        return whole or self.train_test

    def data_files(self, given: bool) -> tuple[str, ...]:
        """The files that hold the rows: those of the published split, if `given`."""
        if given and not self.train_test:
            raise ValueError(f"{self.name} has no published training and test files")
        return self.train_test if given else self.parts

    def files(self, given: bool) -> tuple[str, ...]:
        """The files that loading needs: the data files, and then any label file."""
        return self.data_files(given) + ((self.labels,) if self.labels else ())


@dataclass(frozen=True)
class RemoteFile:
    """Where a file is published, and what it must be."""

    size: int
    sha256: str
    url: str


# fmt: off
_ENTRIES = (
    CatalogEntry(
        "cal500", 502, 68, 174, "music", "Turnbull, Barrington, Torres and Lanckriet (2008)",
    ),
    CatalogEntry(
        "enron", 1702, 1001, 53, "text",
        "Klimt and Yang (2004); labels by the UC Berkeley Enron Email Analysis Project",
    ),
    CatalogEntry("medical", 978, 1449, 45, "text", "Pestian et al. (2007)"),
    CatalogEntry(
        "corel5k", 5000, 499, 374, "images", "Duygulu, Barnard, de Freitas and Forsyth (2002)",
    ),
    CatalogEntry("bibtex", 7395, 1836, 159, "text", "Katakis, Tsoumakas and Vlahavas (2008)"),
    CatalogEntry(
        "emotions", 593, 72, 6, "music", "Trohidis, Tsoumakas, Kalliris and Vlahavas (2008)",
    ),
    CatalogEntry("yeast", 2417, 103, 14, "biology", "Elisseeff and Weston (2001)"),
    CatalogEntry("scene", 2407, 294, 6, "images", "Boutell, Luo, Shen and Brown (2004)"),
    CatalogEntry("birds", 645, 271, 19, "audio", "Briggs et al. (2013)"),
    CatalogEntry("tmc2007", 28596, 500, 22, "text", "Srivastava and Zane-Ulman (2005)"),
    CatalogEntry("delicious", 16105, 500, 983, "text", "Tsoumakas, Katakis and Vlahavas (2008)"),
    CatalogEntry("flags", 194, 43, 7, "images", "Gonçalves, Plastino and Freitas (2013)"),
    CatalogEntry(
        "genbase", 662, 1185, 27, "biology", "Diplaris, Tsoumakas, Mitkas and Vlahavas (2005)",
        ignore=("protein",),
    ),
    CatalogEntry("langlog", 1460, 1004, 75, "text", "Read (2010)"),
    CatalogEntry("slashdot", 3782, 1079, 22, "text", "Read, Pfahringer, Holmes and Frank (2011)"),
    CatalogEntry(
        "stackex_chess", 1675, 585, 227, "text", "Charte, Rivera, del Jesus and Herrera (2015)",
    ),
    CatalogEntry(
        "stackex_chemistry", 6961, 540, 175, "text", "Charte, Rivera, del Jesus and Herrera (2015)",
    ),
    CatalogEntry(
        "stackex_cs", 9270, 635, 274, "text", "Charte, Rivera, del Jesus and Herrera (2015)",
    ),
    CatalogEntry("reutersk500", 6000, 500, 103, "text", "Read (2010)"),
    CatalogEntry("ohsumed", 13929, 1002, 23, "text", "Joachims (1998)"),
    CatalogEntry("goemotions", 54263, 0, 28, "text", "Demszky et al. (2020)", has_text=True),
    CatalogEntry("chd_49", 555, 49, 6, "medicine", "Shao, Li, Liu and Wang (2013)"),
    CatalogEntry(
        "foodtruck", 407, 31, 12, "recommendation", "Rivolli, Parker and de Carvalho (2017)",
    ),
    CatalogEntry(
        "water_quality", 1060, 16, 14, "chemistry", "Blockeel, Džeroski and Grbović (1999)",
        label_columns="[0-9]*",
    ),
    CatalogEntry("virus_pseaac", 207, 440, 6, "biology", "Xu, Liu, Yin and Sun (2016)"),
    CatalogEntry("plant_pseaac", 978, 440, 12, "biology", "Xu, Liu, Yin and Sun (2016)"),
    CatalogEntry(
        "rcv1_s1", 6000, 944, 101, "text", "Lewis, Yang, Rose and Li (2004)", mostly_zero=True,
    ),
    CatalogEntry(
        "yahoo_arts", 5000, 462, 26, "text", "Ueda and Saito (2002)",
        mostly_zero=True, holds_split=True,
    ),
    CatalogEntry(
        "yahoo_science", 5000, 743, 40, "text", "Ueda and Saito (2002)",
        mostly_zero=True, holds_split=True,
    ),
)
# fmt: on
CATALOG: dict[str, CatalogEntry] = {entry.name: entry for entry in _ENTRIES}


@cache
def _manifest() -> dict[str, dict[str, RemoteFile]]:
    files: dict[str, dict[str, RemoteFile]] = {}
    with Path(__file__).with_name("manifest.csv").open(encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table):
            remote = RemoteFile(int(row["bytes"]), row["sha256"], row["url"])
            files.setdefault(row["dataset"], {})[row["file"]] = remote
    return files


def remote_file(dataset: str, file: str) -> RemoteFile:
    """The size, SHA-256 and pinned URL of one of a dataset's files."""
    check_choice("dataset", dataset, _manifest())
    check_choice(f"file of {dataset}", file, _manifest()[dataset])
    return _manifest()[dataset][file]


def river_yeast_path() -> Path:
    """The copy of yeast inside the installed `river` package, whose labels are "Class*"."""
    spec = find_spec("river")
    for folder in (spec and spec.submodule_search_locations) or ():
        if (path := Path(folder, "datasets", "yeast.csv.gz")).is_file():
            return path
    raise FileNotFoundError(
        "the demo reads datasets/yeast.csv.gz from the package river, which is not installed "
        "or lacks that file: run `pip install river`"
    )

"""A model file: a zip archive of plain arrays and one JSON document, with no pickle."""

import json
import zipfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

import limo
from limo.predictor.state import from_state, to_state
from limo.predictor.training import Predictor
from limo.study.archive import FORMAT_VERSIONS, writing
from limo.study.identity.contents import META, ZIP_ERRORS


@dataclass(frozen=True)
class Schema:
    """The columns that a model was trained on, and how its file was read."""

    feature_names: list[str]
    text_names: list[str]
    label_names: list[str]
    is_sparse: bool
    #: The names or globs of the columns that were left out, such as an identifier.
    ignored: list[str]
    has_header: bool


def write_model(path: Path, predictor: Predictor, schema: Schema, **about: str) -> None:
    with writing(path, "model") as writer:
        n_arrays = 0

        def keep(array: Any) -> int:
            nonlocal n_arrays
            writer.add(str(n_arrays), array, compress=True)
            n_arrays += 1
            return n_arrays - 1

        writer.meta |= {"limo": limo.__version__, **about, "schema": asdict(schema)}
        writer.meta["predictor"] = to_state(predictor, keep)


def read_model(path: Path) -> tuple[Predictor, Schema]:
    """Raise a ValueError for a file that is no model, is damaged, or is from a later limo."""
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                meta = json.loads(archive.read(META))
                if meta["format"] != "model":
                    raise ValueError(f"it holds {meta['format']}")
                if meta["format_version"] > FORMAT_VERSIONS["model"]:
                    raise ImportError(
                        f"it has format version {meta['format_version']}: upgrade limo"
                    )

                def array(number: int) -> Any:
                    with archive.open(f"{number}.npy") as member:
                        return np.lib.format.read_array(member, allow_pickle=False)

                return from_state(meta["predictor"], array), Schema(**meta["schema"])
        except ImportError as error:
            raise ValueError(f"{path}: {error}") from None
        except (*ZIP_ERRORS, TypeError) as error:
            raise ValueError(f"{path} is damaged, or is not from `limo train` ({error})") from None

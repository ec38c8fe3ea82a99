import bz2
import gzip
import io
import lzma
import zipfile

import pytest

from limo.datasets import load
from limo.datasets.readers import limits

TABLE = b"x,y\n1.5,0\n2.5,1\n"


def zipped(content, names=("d.csv", "__MACOSX/._d.csv")):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, content)
    return packed.getvalue()


PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zip": zipped}


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_packed_file_is_read_unless_it_is_cut_short(write, suffix):
    packed = PACKERS[suffix](TABLE)
    for name in (f"d.csv.{suffix}", "d.csv"):
        assert load(write(name, packed), "y").X.tolist() == [[1.5], [2.5]]
    with pytest.raises(ValueError, match="cut short"):
        load(write(f"d.csv.{suffix}", packed[:-12]), "y")


@pytest.mark.parametrize("suffix", PACKERS)
def test_expansion_is_limited(write, monkeypatch, suffix):
    monkeypatch.setattr(limits, "MAX_TEXT_BYTES", 2**20)
    with pytest.raises(ValueError, match="unpacked, it is past the limit of 1 MiB"):
        load(write(f"d.csv.{suffix}", PACKERS[suffix](b"0" * 2**21)), "y")


def test_a_zip_archive_of_several_files_is_refused(write):
    with pytest.raises(ValueError, match=r"one file, not 2 \('a.csv', 'b.csv'\)"):
        load(write("d.zip", zipped(TABLE, ["a.csv", "b.csv"])), "y")

"""Checked downloads of the catalog's files."""

import logging
import math
import os
import re
import shutil
import time
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pooch
import requests
from urllib3.exceptions import InvalidHeader, ProtocolError, ReadTimeoutError, SSLError
from urllib3.util import Retry

from limo._files import atomic_path
from limo.datasets.catalog import RemoteFile, remote_file

# The seconds before each retry. `_download` retries itself, as urllib3 does not for a cut body.
_PAUSES, _PAUSES_WHEN_BUSY = (0, 1), (0, 4, 8, 16)
_BUSY_STATUSES = (429, 503)
_MAX_WAIT_SECONDS, _COUNTDOWN_STEP_SECONDS = 15 * 60, 10
_CONNECT_SECONDS, _READ_SECONDS = 3, 20
# A silent server gets no retry after this, so a network that drops packets is given up quickly.
_RETRY_WITHIN_SECONDS = 5
_log = logging.getLogger(__name__)


class _SourceError(Exception):
    """A source did not give the file."""


class _NoAnswerError(_SourceError):
    """Nothing shows that there is a server."""


class _BusyError(_SourceError):
    """The server asks to be tried later."""

    def __init__(self, response: requests.Response) -> None:
        try:
            self.seconds = Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
        except InvalidHeader:
            self.seconds = 0
        then = time.strftime("%H:%M on %d %B", time.localtime(time.time() + self.seconds + 59))
        wait = f", and it asks for a wait of {self.seconds:,.0f} s; try again after {then}"
        busy = f"HTTP status {response.status_code}: the server is busy"
        super().__init__(busy + (wait if self.seconds else ""))


def _is_intact(path: Path, remote: RemoteFile) -> bool:
    return path.is_file() and pooch.file_hash(str(path)) == remote.sha256


def _verify(path: Path, remote: RemoteFile) -> None:
    if not _is_intact(path, remote):
        raise _SourceError(f"wrong SHA-256 ({path.stat().st_size:,} of {remote.size:,} bytes)")


def _copy(source: str, remote: RemoteFile, target: Path) -> None:
    if not (Path(source).is_file() and os.access(source, os.R_OK)):
        raise _SourceError("no such readable file")
    _verify(Path(source), remote)
    shutil.copyfile(source, target)


def _download_once(url: str, remote: RemoteFile, target: Path) -> None:
    try:
        response = requests.get(url, stream=True, timeout=(_CONNECT_SECONDS, _READ_SECONDS))
        with response, target.open("wb") as file:
            if response.status_code in _BUSY_STATUSES:
                raise _BusyError(response)
            if not response.ok:
                raise _SourceError(f"HTTP status {response.status_code}")
            for chunk in response.iter_content(2**16):
                # No server may fill the disk.
                if file.tell() + len(chunk) > remote.size:
                    raise _SourceError("more bytes than the file has, so its SHA-256 cannot match")
                file.write(chunk)
    except requests.Timeout:
        raise _NoAnswerError("timed out") from None
    except requests.RequestException as error:
        # requests wraps urllib3's error, and these come only from a connection that was made.
        if error.args and isinstance(error.args[0], ProtocolError | ReadTimeoutError | SSLError):
            raise _SourceError("the transfer was cut") from None
        raise _NoAnswerError(f"no connection ({type(error).__name__})") from None
    _verify(target, remote)


def _count_down(seconds: float, file: str) -> None:
    while seconds > 0:
        left = divmod(math.ceil(seconds), 60)
        _log.warning("%s: the server is busy; trying again in %d:%02d", file, *left)
        time.sleep(min(seconds, _COUNTDOWN_STEP_SECONDS))
        seconds -= _COUNTDOWN_STEP_SECONDS


def _download(url: str, remote: RemoteFile, target: Path) -> None:
    deadline = time.monotonic() + _RETRY_WITHIN_SECONDS
    pauses, busy_pauses, waited = list(_PAUSES), list(_PAUSES_WHEN_BUSY), 0.0
    while True:
        try:
            return _download_once(url, remote, target)
        except _BusyError as error:
            may_wait = waited + error.seconds <= _MAX_WAIT_SECONDS if error.seconds else busy_pauses
            if not may_wait:
                raise
            seconds = error.seconds or busy_pauses.pop(0)
            _count_down(seconds, url.rpartition("/")[2])
            waited += seconds
        except _SourceError as error:
            if not pauses or (isinstance(error, _NoAnswerError) and time.monotonic() > deadline):
                raise
            time.sleep(pauses.pop(0))


def _is_url(source: str) -> bool:
    return urlsplit(source).scheme in ("http", "https")


def _mirrored(mirror: str, dataset: str, file: str) -> str:
    if _is_url(mirror):
        return f"{mirror.rstrip('/')}/{dataset}/{file}"
    address = urlsplit(mirror)
    folder = url2pathname(address.path) if address.scheme == "file" else mirror
    return str(Path(folder, dataset, file).expanduser())


def fetch(dataset: str, file: str, cache: Path, mirror: str | None = None) -> Path:
    """Return `cache/dataset/file`, fetching it unless it is there with the right SHA-256.

    `mirror`, or else the variable LIMO_MIRROR, is a folder or base URL laid out as
    <dataset>/<file>. It is tried before the pinned public URL.
    """
    remote, target = remote_file(dataset, file), Path(cache, dataset, file)
    if _is_intact(target, remote):
        return target
    sources = [remote.url]
    if mirror := mirror or os.environ.get("LIMO_MIRROR"):
        sources.insert(0, _mirrored(str(mirror), dataset, file))
    failures = []
    for source in sources:
        get = _download if _is_url(source) else _copy
        try:
            with atomic_path(target) as scratch:
                get(source, remote, scratch)
            return target
        except _SourceError as error:
            without_password = re.sub(r"(?<=://)[^/]*@", "", source)
            failures.append(f"{without_password}: {error}")
    raise OSError(
        f"could not fetch {dataset}/{file}. Tried {'; '.join(failures)}. Set the config key "
        "`mirror` or the variable LIMO_MIRROR to a folder or base URL laid out as "
        "<dataset>/<file>, or run `make demo`, which needs no network."
    )

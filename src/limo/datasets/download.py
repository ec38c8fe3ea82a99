"""Checked downloads of the catalog's files."""

import logging
import math
import os
import shutil
import time
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pooch
import requests
from urllib3.exceptions import InvalidHeader, ProtocolError, ReadTimeoutError, SSLError
from urllib3.util import Retry

from limo._files import atomic_path
from limo.datasets.catalog import RemoteFile, remote_file

# `_download` applies these itself, as urllib3 does not retry a body that is cut.
_RETRY = Retry(total=2, backoff_factor=0.5)
_RETRY_WHEN_BUSY = Retry(total=4, backoff_factor=2)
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
            self.seconds = _RETRY.parse_retry_after(response.headers.get("Retry-After", "0"))
        except InvalidHeader:
            self.seconds = 0
        then = time.strftime("%H:%M on %d %B", time.localtime(time.time() + self.seconds + 59))
        wait = f", and it asks for a wait of {self.seconds:,.0f} s; try again after {then}"
        busy = f"HTTP status {response.status_code}: the server is busy"
        super().__init__(busy + (wait if self.seconds else ""))


def _is_intact(path: Path, remote: RemoteFile) -> bool:
    return (
        path.is_file()
        and path.stat().st_size == remote.size
        and pooch.file_hash(str(path)) == remote.sha256
    )


def _verify(path: Path, remote: RemoteFile) -> None:
    if not _is_intact(path, remote):
        raise _SourceError(f"wrong SHA-256 ({path.stat().st_size:,} of {remote.size:,} bytes)")


def _copy(source: Path, remote: RemoteFile, target: Path) -> None:
    if not (source.is_file() and os.access(source, os.R_OK)):
        raise _SourceError("no such readable file")
    _verify(source, remote)
    shutil.copyfile(source, target)


def _download_once(url: str, remote: RemoteFile, target: Path) -> None:
    try:
        response = requests.get(url, stream=True, timeout=(_CONNECT_SECONDS, _READ_SECONDS))
        with response, target.open("wb") as file:
            response.raise_for_status()
            for chunk in response.iter_content(2**16):
                # No server may fill the disk.
                if file.tell() + len(chunk) > remote.size:
                    raise _SourceError("more bytes than the file has, so its SHA-256 cannot match")
                file.write(chunk)
    except requests.HTTPError:
        if response.status_code in _BUSY_STATUSES:
            raise _BusyError(response) from None
        raise _SourceError(f"HTTP status {response.status_code}") from None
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
    faults, refusals, waited = _RETRY, _RETRY_WHEN_BUSY, 0.0
    while True:
        try:
            return _download_once(url, remote, target)
        except _BusyError as error:
            if not error.seconds and refusals.total:
                refusals = refusals.increment()
            elif not error.seconds or waited + error.seconds > _MAX_WAIT_SECONDS:
                raise
            waited += (seconds := error.seconds or refusals.get_backoff_time())
            _count_down(seconds, url.rpartition("/")[2])
        except _SourceError as error:
            given_up = isinstance(error, _NoAnswerError) and time.monotonic() > deadline
            if given_up or not faults.total:
                raise
            faults = faults.increment()
            faults.sleep()


def _mirrored(mirror: str, dataset: str, file: str) -> str | Path:
    address = urlsplit(mirror)
    if address.scheme in ("http", "https"):
        return f"{mirror.rstrip('/')}/{dataset}/{file}"
    folder = url2pathname(address.path) if address.scheme == "file" else mirror
    return Path(folder, dataset, file).expanduser()


def _without_password(source: str | Path) -> str:
    if isinstance(source, Path):
        return str(source)
    address = urlsplit(source)
    return address._replace(netloc=address.netloc.rpartition("@")[2]).geturl()


def fetch(dataset: str, file: str, cache: Path, mirror: str | None = None) -> Path:
    """Return `cache/dataset/file`, fetching it unless it is there with the right SHA-256.

    `mirror`, or else the variable LIMO_MIRROR, is a folder or base URL laid out as
    <dataset>/<file>. It is tried before the pinned public URL.
    """
    remote, target = remote_file(dataset, file), Path(cache, dataset, file)
    if _is_intact(target, remote):
        return target
    sources: list[str | Path] = [remote.url]
    if mirror := mirror or os.environ.get("LIMO_MIRROR"):
        sources.insert(0, _mirrored(str(mirror), dataset, file))
    failures = []
    for source in sources:
        get = partial(_copy, source) if isinstance(source, Path) else partial(_download, source)
        try:
            with atomic_path(target) as scratch:
                get(remote, scratch)
        except _SourceError as error:
            failures.append(f"{_without_password(source)}: {error}")
        else:
            return target
    raise OSError(
        f"could not fetch {dataset}/{file}. Tried {'; '.join(failures)}. Set the config key "
        "`mirror` or the variable LIMO_MIRROR to a folder or base URL laid out as "
        "<dataset>/<file>, or run `make demo`, which needs no network."
    )

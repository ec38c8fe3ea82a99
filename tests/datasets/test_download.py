import hashlib
import socket
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from limo.datasets import download
from limo.datasets.catalog import RemoteFile

CONTENT = b"@relation toy\n" * 500


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        fault = self.server.faults.pop(0) if self.server.faults else None
        if fault == "dropped":
            return
        if isinstance(fault, tuple):
            self.send_response(fault[0])
            if fault[1]:
                self.send_header("Retry-After", fault[1])
            self.end_headers()
            return
        body = {"page": b"<html>Please sign in</html>", "long": CONTENT * 50}.get(fault, CONTENT)
        self.send_response(404 if fault == "absent" else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:100] if fault in ("cut", "stalled") else body)
        if fault == "stalled":
            self.rfile.read()  # Until the client hangs up.

    def log_message(self, *arguments):
        pass


def pin(monkeypatch, base):
    remote = RemoteFile(len(CONTENT), hashlib.sha256(CONTENT).hexdigest(), f"{base}/pinned")
    monkeypatch.setattr(download, "remote_file", lambda dataset, file: remote)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds of each pause, which takes no time."""
    seconds = []
    monkeypatch.setattr(time, "sleep", seconds.append)
    return seconds


@pytest.fixture(autouse=True)
def dead_server(monkeypatch):
    """Unless a test starts a server, the pinned URL is a port that is ours and refuses."""
    monkeypatch.delenv("LIMO_MIRROR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        pin(monkeypatch, f"http://127.0.0.1:{reserved.getsockname()[1]}")
        yield


@pytest.fixture
def server(monkeypatch, dead_server):
    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        http.requests, http.faults, http.base = [], [], f"http://127.0.0.1:{http.server_port}"
        pin(monkeypatch, http.base)
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield http
        http.shutdown()


def place(folder, content):
    (folder / "toy").mkdir(parents=True)
    (folder / "toy" / "toy.arff").write_bytes(content)
    return folder


def fetch(cache, mirror=None):
    return download.fetch("toy", "toy.arff", cache, mirror)


@pytest.mark.parametrize("fault", ["cut", "page"])
def test_a_failed_transfer_is_retried(server, tmp_path, fault):
    server.faults = [fault, fault]
    assert fetch(tmp_path).read_bytes() == CONTENT
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("cut", "was cut"), ("page", "wrong SHA-256"), ("absent", "404"), ("long", "more bytes")],
)
def test_a_lasting_fault_is_named_and_leaves_no_file(server, tmp_path, fault, cause):
    server.faults = [fault] * 3
    with pytest.raises(OSError, match=cause):
        fetch(tmp_path)
    assert list((tmp_path / "toy").iterdir()) == []


def test_a_warm_cache_needs_no_server(tmp_path):
    assert fetch(place(tmp_path, CONTENT)).read_bytes() == CONTENT


def test_a_damaged_cache_is_replaced(server, tmp_path):
    assert fetch(place(tmp_path, CONTENT.upper())).read_bytes() == CONTENT


def test_no_network_names_the_ways_out(tmp_path):
    with pytest.raises(OSError, match=r"no connection.*`mirror`.*LIMO_MIRROR.*`make demo`"):
        fetch(tmp_path)


def test_a_mirror_url_is_tried_first(server, tmp_path):
    assert fetch(tmp_path, f"{server.base}/copy/").read_bytes() == CONTENT
    assert server.requests == ["/copy/toy/toy.arff"]


def test_a_mirror_folder_comes_from_the_argument_or_the_environment(tmp_path, monkeypatch):
    folder = place(tmp_path / "good", CONTENT)
    monkeypatch.setenv("LIMO_MIRROR", str(folder))
    assert fetch(tmp_path / "first").read_bytes() == CONTENT
    monkeypatch.setenv("LIMO_MIRROR", str(tmp_path / "nowhere"))
    assert fetch(tmp_path / "second", folder.as_uri()).read_bytes() == CONTENT


def test_a_damaged_mirror_falls_back_on_the_pinned_url(server, tmp_path):
    assert fetch(tmp_path / "cache", str(place(tmp_path / "bad", b"x"))).read_bytes() == CONTENT
    assert server.requests == ["/pinned"]


def test_a_mirrors_password_stays_out_of_the_error(server, tmp_path):
    server.faults = ["absent"] * 6
    with pytest.raises(OSError, match="404") as raised:
        fetch(tmp_path, server.base.replace("//", "//me:sesame@"))
    assert "sesame" not in str(raised.value)


@pytest.mark.parametrize("fault", ["cut", "dropped", "stalled"])
def test_a_slow_transfer_that_is_cut_early_is_retried(server, tmp_path, monkeypatch, fault):
    monkeypatch.setattr(download, "_RETRY_WITHIN_SECONDS", -1)
    monkeypatch.setattr(download, "_READ_SECONDS", 0.5)
    server.faults = [fault]
    assert fetch(tmp_path).read_bytes() == CONTENT


def test_a_slow_failure_to_connect_is_not_retried(tmp_path, monkeypatch, waits):
    monkeypatch.setattr(download, "_RETRY_WITHIN_SECONDS", -1)
    with pytest.raises(OSError, match="no connection"):
        fetch(tmp_path)
    assert waits == []


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_gets_the_wait_that_it_asks_for(server, tmp_path, waits, caplog, status):
    date = formatdate(time.time() + 30, usegmt=True)
    server.faults = [(status, "600"), (status, date), *[(status, "7")] * 6]
    assert fetch(tmp_path).read_bytes() == CONTENT
    assert sum(waits) == pytest.approx(600 + 29 + 42, abs=3)
    assert [message[-5:] for message in caplog.messages[:3]] == ["10:00", " 9:50", " 9:40"]


@pytest.mark.parametrize("header", [None, "soon"])
def test_a_server_that_stays_busy_gets_growing_waits(server, tmp_path, waits, header):
    server.faults = [(429, header)] * 9
    with pytest.raises(OSError, match="429: the server is busy"):
        fetch(tmp_path)
    assert (sum(waits), len(server.requests)) == (28, 5)


@pytest.mark.parametrize(
    ("asked", "waited"), [(["3600"], 0), (["900", "3600"], 900), (["500"] * 2, 500)]
)
def test_past_fifteen_minutes_the_error_says_when_to_try_again(
    server, tmp_path, waits, asked, waited
):
    server.faults = [(429, seconds) for seconds in asked]
    with pytest.raises(
        OSError, match=rf"a wait of {int(asked[-1]):,} s; try again after \d\d:\d\d"
    ):
        fetch(tmp_path)
    assert (sum(waits), len(server.requests)) == (waited, len(asked))

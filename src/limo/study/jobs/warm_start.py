"""Local jobs that start from a process which has the large libraries loaded.

Importing them takes longer than most fits. So one process imports them, and forks for each job.
It loads none of the code that makes a result, so each job still notes its own.
"""

import atexit
import gc
import json
import os
import select
import signal
import socket
import sys
import threading
from contextlib import suppress
from importlib import import_module
from pathlib import Path

#: Holds the folder of the process's socket, which appears once the process is ready.
FOLDER_VARIABLE = "LIMO_WARM_START"
_LIBRARIES = ("pandas", "sklearn.linear_model", "sklearn.pipeline", "sklearn.preprocessing")
_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")}
# Else each large array comes new from the system, page by page.
_KEEP_MEMORY = {f"MALLOC_{name}_THRESHOLD_": str(2**28) for name in ("MMAP", "TRIM")}
_TAKEN, _KILLED = b"+", 128 + signal.SIGKILL


def start() -> None:
    """Start the process. It ends with this one, whose jobs find it through their environment."""
    # Every job imports this module, and needs none of these.
    import shutil
    import subprocess
    import tempfile

    # On macOS, a fork is not safe once these libraries are loaded.
    if sys.platform != "linux" or os.path.isdir(os.environ.get(FOLDER_VARIABLE, "")):  # noqa: PTH112
        return
    # Only this user can enter the folder.
    os.environ[FOLDER_VARIABLE] = folder = tempfile.mkdtemp(prefix="limo-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        env=os.environ | _ONE_THREAD | _KEEP_MEMORY,
        # Ctrl-C is for the jobs, each of which takes its fork with it.
        start_new_session=True,
    )
    atexit.register(process.kill)


def hand_over(job: list[str]) -> int | None:
    """Let a fork run `job`, and give its exit status. None if the job must run by itself."""
    if FOLDER_VARIABLE not in os.environ:
        return None
    with socket.socket(socket.AF_UNIX) as connection, suppress(OSError):
        connection.connect(f"{os.environ[FOLDER_VARIABLE]}/jobs")
        # Streams can only be sent along with some data.
        socket.send_fds(connection, [b" "], [sys.stdout.fileno(), sys.stderr.fileno()])
        connection.sendall(json.dumps([str(Path.cwd()), dict(os.environ), *job]).encode() + b"\n")
        if connection.recv(1) == _TAKEN:
            return next(iter(connection.recv(1)), _KILLED)
    return None


def _run_in_fork(connection: socket.socket) -> None:
    from limo.study.jobs.runner import run_job
    from limo.study.jobs.settings import read_settings

    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    streams = socket.recv_fds(connection, 1, 2)[1]
    folder, environment, stage, settings, log, *files = json.loads(connection.makefile().readline())
    os.chdir(folder)
    os.environ.update(environment)
    # The user's code may count on being the first to import a library.
    if read_settings(Path(settings)).user_code:
        return
    for given, own in zip(streams, (1, 2), strict=True):
        os.dup2(given, own)
    connection.sendall(_TAKEN)

    def end_with_the_job() -> None:
        connection.recv(1)
        os._exit(_KILLED)

    threading.Thread(target=end_with_the_job, daemon=True).start()
    status = run_job(stage, Path(settings), Path(log), files)
    sys.stdout.flush()
    connection.sendall(bytes([status]))


def _serve() -> None:
    gc.set_threshold(50_000)
    for library in _LIBRARIES:
        import_module(library)
    import_module("limo.study.jobs.runner").fill_caches()
    # Numba loads most of itself for its first kernel.
    import_module("numba").njit(lambda: 0)()
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    listener = socket.create_server(f"{os.environ[FOLDER_VARIABLE]}/jobs", family=socket.AF_UNIX)
    # Standard input ends when Snakemake does, even if that is killed.
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as connection:
            if os.fork() == 0:
                try:
                    listener.close()
                    _run_in_fork(connection)
                finally:
                    os._exit(0)


if __name__ == "__main__":
    # If the path is too long for a socket, the jobs start as usual.
    with suppress(OSError):
        _serve()

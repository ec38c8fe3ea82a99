"""What the terminal shows while a study runs."""

import re
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from limo.study.jobs import CAUSE_PREFIX

if TYPE_CHECKING:
    from rich.table import Table

    from limo.study.study import Study

MAX_JOBS_SHOWN = 8
_LAST_LOG_LINES = 5


#: The one that this process runs. The Snakefile sets it.
study: "Study | None" = None


class _Running(NamedTuple):
    name: str
    start: float
    log: Path | None
    #: The date of the log that an earlier run left.
    old_date: int | None


def _date(log: Path | None) -> int | None:
    # Snakemake removes an old log as its job starts, which may be at this very moment.
    with suppress(OSError):
        return log.stat().st_mtime_ns if log else None
    return None


def _failure(job: _Running, notes: list[str]) -> str:
    """The cause that a job left in its log; for one that was killed, the end of the log."""
    if job.log is None or _date(job.log) in (None, job.old_date):
        return "\n".join([f"{CAUSE_PREFIX}the job did not start", *notes])
    text = job.log.read_text(encoding="utf-8", errors="replace")
    if CAUSE_PREFIX in text:
        return text[text.rindex(CAUSE_PREFIX) :].strip()
    stopped = f"{CAUSE_PREFIX}the job stopped without giving a cause; it may have run out of memory"
    return "\n".join([f"{stopped} (log: {job.log})", *text.splitlines()[-_LAST_LOG_LINES:], *notes])


def _wait(job: _Running) -> str:
    """The countdown of a download that a server has asked to wait."""
    with suppress(OSError):
        if job.log and job.name.startswith("download"):
            return "".join(re.findall(r"(the server is busy.*)\n\Z", job.log.read_text("utf-8")))
    return ""


class Lines:
    """A short line for each finished job, for a pipe or a file."""

    def __init__(self) -> None:
        self._done = self._total = 0
        self._running: dict[int, _Running] = {}

    @property
    def all_done(self) -> bool:
        return 0 < self._total == self._done

    def say(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)

    def begin(self, n_jobs: int) -> None:
        self._total = n_jobs

    def start(self, job: int, name: str, logs: list[str]) -> None:
        log = Path(logs[0]) if logs else None
        self._running[job] = _Running(name, time.monotonic(), log, _date(log))

    def _show_finished(self, name: str, seconds: float) -> None:
        self.say(f"[{self._done}/{self._total}] {name} ({seconds:.1f} s)")

    def finish(self, job: int) -> None:
        if job in self._running:
            name, start, *_ = self._running.pop(job)
            self._done += 1
            self._show_finished(name, time.monotonic() - start)

    def fail(self, job: int, notes: list[str]) -> None:
        # Snakemake reports each failure again at the end.
        if failed := self._running.pop(job, None):
            self.say(f"{failed.name} failed\n{_failure(failed, notes)}")

    def close(self) -> None:
        """Give the terminal back."""

    def conclude(self) -> None:
        from limo.cli.outcome import closing_lines

        for line in closing_lines(study) if study else ():
            self.say(line)


class Bar(Lines):
    """A progress bar above the jobs that are running, for a terminal."""

    def __init__(self) -> None:
        from rich.console import Console
        from rich.live import Live

        super().__init__()
        self._started = time.monotonic()
        console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        self._live = Live(console=console, get_renderable=self._view, refresh_per_second=4)

    def _view(self) -> "Table":
        from rich.progress_bar import ProgressBar
        from rich.table import Table

        now, running = time.monotonic(), list(self._running.values())
        view = Table.grid(padding=(0, 2))
        bar = ProgressBar(max(self._total, 1), self._done, width=40)
        view.add_row(bar, f"{self._done}/{self._total} jobs", _clock(now - self._started))
        for job in running[:MAX_JOBS_SHOWN]:
            view.add_row(f"  {job.name}", _wait(job), _clock(now - job.start), style="dim")
        if len(running) > MAX_JOBS_SHOWN:
            view.add_row(f"  and {len(running) - MAX_JOBS_SHOWN} more", style="dim")
        return view

    def say(self, text: str) -> None:
        self._live.console.print(text, soft_wrap=True)

    def begin(self, n_jobs: int) -> None:
        super().begin(n_jobs)
        self._live.start()

    def _show_finished(self, name: str, seconds: float) -> None:
        """The bar shows it."""

    def close(self) -> None:
        self._running.clear()
        self._live.stop()


def _clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def open_display() -> Lines:
    """The display that suits the standard error stream."""
    return Bar() if sys.stderr.isatty() else Lines()

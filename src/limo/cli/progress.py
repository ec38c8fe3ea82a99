"""What the terminal shows while a study runs."""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

from limo.study.signals import CAUSE_PREFIX

if TYPE_CHECKING:
    from rich.table import Table

    from limo.study.study import Study

MAX_JOBS_SHOWN = 8
_LAST_LOG_LINES = 5


def _failure(logs: list[str], note: str | None) -> str:
    """The cause that a job left in its log; for one that was killed, the end of the log."""
    try:
        text = Path(logs[0]).read_text(encoding="utf-8", errors="replace")
    except (OSError, IndexError):
        text = ""
    if CAUSE_PREFIX in text:
        return text[text.rindex(CAUSE_PREFIX) :].strip()
    stopped = f"{CAUSE_PREFIX}the job stopped without giving a cause; it may have run out of memory"
    lines = [f"{stopped} (log: {', '.join(logs)})", *text.splitlines()[-_LAST_LOG_LINES:], note]
    return "\n".join(filter(None, lines))


class Lines:
    """A short line for each finished job, for a pipe or a file."""

    def __init__(self) -> None:
        self._done = self._total = 0
        #: For each job that runs, its name and the time of its start.
        self._running: dict[int, tuple[str, float]] = {}

    @property
    def all_done(self) -> bool:
        return 0 < self._total == self._done

    def say(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)

    def begin(self, n_jobs: int) -> None:
        self._total = n_jobs

    def start(self, job: int, name: str) -> None:
        self._running[job] = (name, time.monotonic())

    def _show_finished(self, name: str, seconds: float) -> None:
        self.say(f"[{self._done}/{self._total}] {name} ({seconds:.1f} s)")

    def finish(self, job: int) -> None:
        if job in self._running:
            name, start = self._running.pop(job)
            self._done += 1
            self._show_finished(name, time.monotonic() - start)

    def fail(self, job: int, logs: list[str], note: str | None) -> None:
        # Snakemake reports each failure again at the end.
        if job in self._running:
            name, _ = self._running.pop(job)
            self.say(f"{name} failed\n{_failure(logs, note)}")

    def close(self) -> None:
        """Give the terminal back."""

    def conclude(self, study: "Study") -> None:
        from limo.study.outcome import closing_lines

        for line in closing_lines(study):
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
        for name, start in running[:MAX_JOBS_SHOWN]:
            view.add_row(f"  {name}", "", _clock(now - start), style="dim")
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

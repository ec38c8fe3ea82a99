"""A progress bar for work in this process, which follows what limo logs."""

import logging
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class _Follower(logging.Handler):
    def __init__(self, show: Callable[[str], None]) -> None:
        super().__init__()
        self._show = show

    def emit(self, record: logging.LogRecord) -> None:
        self._show(record.getMessage())


@contextmanager
def showing_progress(phases: list[str]) -> Iterator[Callable[[], None]]:
    """Yields the function that starts the next of `phases`. A pipe gets one line for each."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    bar = Progress(
        *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    )
    task, phase = bar.add_task("", total=len(phases)), -1

    def next_phase() -> None:
        nonlocal phase
        phase += 1
        bar.update(task, completed=phase, description=phases[phase])
        if bar.disable:
            print(phases[phase], file=sys.stderr, flush=True)

    def show(message: str) -> None:
        bar.update(task, description=f"{phases[phase]}: {message.partition(':')[0]}")
        if counted := re.search(r"(\d+) of (\d+)", message):
            bar.update(task, completed=phase + (int(counted[1]) - 1) / int(counted[2]))

    log, follower = logging.getLogger("limo"), _Follower(show)
    level = log.level
    log.addHandler(follower)
    log.setLevel(logging.INFO)
    try:
        with bar:
            next_phase()
            yield next_phase
    finally:
        log.removeHandler(follower)
        log.setLevel(level)

"""`snakemake --logger limo`: a progress bar in place of Snakemake's job blocks.

Snakemake imports this at every start, so it loads the rest only when it is used.
"""

import logging
import os

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent


class LogHandler(LogHandlerBase):
    """Turns Snakemake's events into calls of `limo.cli.progress`."""

    writes_to_stream = has_filter = has_formatter = True
    writes_to_file = needs_rulegraph = False

    def __post_init__(self) -> None:
        from limo.cli.progress import open_display
        from limo.study.jobs import PROGRESS_VARIABLE

        self._display = open_display()
        self._has_begun = self._has_failed_job = self._is_closed = False
        #: Held back, as a failed job's cause says more than Snakemake's errors about it.
        self._errors: list[str] = []
        os.environ[PROGRESS_VARIABLE] = "1"

    def emit(self, record: logging.LogRecord) -> None:
        fields, message = vars(record), record.getMessage().strip()
        match fields.get("event"):
            case LogEvent.RUN_INFO:
                jobs, self._has_begun = fields["stats"], True
                self._display.begin(jobs["total"] - jobs.get("all", 0))
            case LogEvent.JOB_INFO if fields["rule_name"] != "all":
                name = " ".join([fields["rule_name"], *fields["wildcards"].values()])
                self._display.start(fields["jobid"], name, fields["log"])
            case LogEvent.JOB_FINISHED:
                self._display.finish(fields["job_id"])
            case LogEvent.JOB_ERROR:
                self._has_failed_job = True
                self._display.fail(fields["jobid"], list(filter(None, [fields["rule_msg"]])))
            case _ if message and record.levelno >= logging.ERROR:
                self._errors.append(message)
            case _ if message and record.levelno >= logging.WARNING and not self._has_failed_job:
                self._display.say(message)

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            self._display.close()
            self._conclude()
        super().close()

    def _conclude(self) -> None:
        if self._display.all_done or not (self._errors or self._has_failed_job):
            if not self._has_begun:
                self._display.say("Nothing to be done: all is up to date.")
            self._display.conclude()
        elif not self._has_failed_job:
            self._display.say("\n".join(self._errors))

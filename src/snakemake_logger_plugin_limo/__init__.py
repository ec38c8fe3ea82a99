"""`snakemake --logger limo`: a progress bar in place of Snakemake's job blocks.

Snakemake imports this at every start, so it loads the rest only when it is used.
"""

import logging
import os
from typing import TYPE_CHECKING

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

if TYPE_CHECKING:
    from limo.study.study import Study

# Snakemake's notes on its own bookkeeping, and what it repeats after every failure.
_UNHELPFUL = (
    "At least one job did not complete successfully",
    "Exiting because a job execution failed",
    "Restored previous version",
    "Cannot restore",
    "RuleException:\nCalledProcessError",
    "WorkflowError:\nAt least one job did not complete successfully",
)


class LogHandler(LogHandlerBase):
    """Turns Snakemake's events into calls of `limo.cli.progress`."""

    writes_to_stream = has_filter = has_formatter = True
    writes_to_file = needs_rulegraph = False
    #: Set by the Snakefile.
    study: "Study | None" = None

    def __post_init__(self) -> None:
        from limo.cli.progress import open_display
        from limo.study.signals import PROGRESS_VARIABLE

        self._display, self._failed, self._finished = open_display(), False, False
        os.environ[PROGRESS_VARIABLE] = "1"

    def emit(self, record: logging.LogRecord) -> None:
        fields, message = vars(record), record.getMessage()
        match fields.get("event"):
            case LogEvent.RUN_INFO:
                jobs = fields["stats"]
                self._display.begin(jobs["total"] - jobs.get("all", 0))
            case LogEvent.JOB_INFO if fields["rule_name"] != "all":
                name = " ".join([fields["rule_name"], *fields["wildcards"].values()])
                self._display.start(fields["jobid"], name)
            case LogEvent.JOB_FINISHED:
                self._display.finish(fields["job_id"])
            case LogEvent.JOB_ERROR:
                self._failed = True
                self._display.fail(fields["jobid"], fields["log"], fields["rule_msg"])
            case _ if record.levelno >= logging.WARNING:
                self._failed |= record.levelno >= logging.ERROR
                if message.strip() and not message.startswith(_UNHELPFUL):
                    self._display.say(message.strip())
            case _ if message.startswith("Nothing to be done"):
                self._display.say("Nothing to be done: all is up to date.")

    def close(self) -> None:
        if not self._finished:
            self._finished = True
            self._display.close()
            if self.study and (self._display.all_done or not self._failed):
                self._display.conclude(self.study)
        super().close()

"""A study as jobs: what each does, which are out of date, and how one runs."""

import sys

#: What .pth files load as Python starts is no part of a job.
LOADED_AT_START = frozenset(sys.modules)
#: Set while limo shows a run's progress. A job then prints to its log.
PROGRESS_VARIABLE = "LIMO_PROGRESS"
#: Starts the line on which a failed job gives the cause.
CAUSE_PREFIX = "limo: error: "

"""What the workflow's main process and its jobs tell each other, beside the job itself."""

#: Set if the user forces jobs, as with `--forceall`. A job then redoes what is up to date too.
RECOMPUTE_VARIABLE = "LIMO_RECOMPUTE"
#: Set while a progress bar has the terminal. A job then prints to its log.
PROGRESS_VARIABLE = "LIMO_PROGRESS"
#: Starts the line on which a failed job gives the cause.
CAUSE_PREFIX = "limo: error: "

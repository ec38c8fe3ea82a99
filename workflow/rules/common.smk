# Each job has a settings file as an input. Before the rules, limo looks at each stored result, and
# writes that file again if the result is out of date. Snakemake then decides what runs.
#
# `update` keeps an old result until the new one is whole.

import json
import os
import shlex
import sys

from snakemake.exceptions import WorkflowError

from limo.cli import progress
from limo.study.jobs import warm_start
from limo.study.jobs.graph import JobGraph
from limo.study.jobs.plan import JobKey
from limo.study.jobs.resources import Requests
from limo.study.paths import DETAIL_TABLES, original
from limo.study.review import review
from limo.study.study import load_study

try:
    study = load_study(
        config,
        workflow.overwrite_configfiles,
        check=workflow.is_main_process,
        # The `prefix` of a module.
        root=Path(workflow.modifier.path_modifier.replace_prefix("results")).parent,
        parents_files=workflow.configfiles,
    )
    jobs, requests, progress.study = JobGraph(study), Requests(study), study
    if workflow.is_main_process:
        review(jobs, is_embedded=IS_EMBEDDED)
    else:
        # A cluster's job must stay within what the cluster gave it.
        os.environ.pop(warm_start.FOLDER_VARIABLE, None)
except (ValueError, OSError) as error:
    # Bad input gets its message, and no traceback.
    raise WorkflowError(str(error)) from None

CAPTIONS = workflow.current_basedir.join("../captions")
# Ahead of all training, so that a bad file stops the study early.
FIRST = 10**9

if not IS_EMBEDDED:

    onstart:
        # The limit on job starts is meant for clusters. Here its timers would take a third of a core.
        if workflow.local_exec:
            workflow.scheduler.job_rate_limiter = None


def limo(wildcards, input):
    """The `limo` command of this Python. As it takes `input`, another Python reruns nothing."""
    return shlex.join([sys.executable, "-P", "-m", "limo"])


def prepared_data(wildcards):
    """A sweep's variant of a dataset has splits of its own, but the same data."""
    return f"results/{study.config.study}/data/{original(wildcards.dataset)}.npz"


def for_snakemakes_report(name, caption, pattern, category):
    """A folder of the report, unless a job is going to write it."""
    if not workflow.is_main_process or jobs.why_run(JobKey(name)):
        return []
    folder = f"reports/{study.config.study}/{name}"
    return report(folder, CAPTIONS.join(caption), category=category, patterns=[pattern])


def finished_tables(wildcards):
    return for_snakemakes_report("tables", "table.rst", "{name}.tex", "Tables")


def finished_figures(wildcards):
    return for_snakemakes_report("figures", "figure.rst", "{name}.png", chapter_of)


def captions(wildcards):
    file = study.paths.figures / ".captions.json"
    return json.loads(file.read_bytes()) if file.exists() else {}


def chapter_of(wildcards):
    return captions(wildcards).get(wildcards.name, {}).get("chapter", "Your own")


def minutes_of(computation):
    return lambda wildcards, attempt: computation.minutes * 2 ** (attempt - 1)

# Snakemake orders and starts the jobs, but limo decides which must run: by content, not by date.

import json
import os
import re
import shlex
import sys

from snakemake.exceptions import WorkflowError

from limo.study.encoding import encode
from limo.study.graph import JobGraph
from limo.study.outside import check_outside_files
from limo.study.plan import JobKey
from limo.study.resources import Requests
from limo.study.signals import RECOMPUTE_VARIABLE
from limo.study.study import load_study

try:
    study = load_study(config, workflow.overwrite_configfiles, check=workflow.is_main_process)
    if workflow.is_main_process:
        check_outside_files(JobGraph(study))
except (ValueError, OSError) as error:
    raise WorkflowError(str(error)) from None


def is_forced(key):
    """Whether the command line asks for the job, as --forcerun does."""
    in_rules = any(rule.name == key.rule for rule in workflow.dag.forcerules)
    return in_rules or not workflow.dag.forcefiles.isdisjoint(map(str, graph.outputs(key)))


paths, requests, graph = study.paths, Requests(study), JobGraph(study, is_forced)
RUN = shlex.join([sys.executable, "-P", "-m", "limo.study"]) + " <<< {params.job:q}"

if workflow.is_main_process:
    for handler in workflow.logger_manager.get_log_handlers():
        handler.study = study


def key_of(rule, wildcards):
    names = ("dataset", "method", "splits", "file")
    key = JobKey(rule, tuple(wildcards[name] for name in names if name in wildcards.keys()))
    if key not in graph.tasks:
        raise WorkflowError(f"the study has no job {' '.join([rule, *key.wildcards])}")
    return key


def switch_off_snakemakes_checks():
    """Its settings exist only once it builds the graph."""
    settings = workflow.dag_settings
    settings.rerun_triggers = frozenset()
    # A file appears only once it is whole, and says itself what made it.
    workflow.dag.ignore_incomplete = True
    if settings.forceall or settings.forcerun or settings.forcetargets:
        os.environ[RECOMPUTE_VARIABLE] = "1"


def lift_default_rate_limit():
    """Snakemake's limit on job starts adds a wake-up each second for every job that has ended.

    In a long study, those take much of a core. Only a cluster needs the limit.
    """
    settings = workflow.scheduling_settings
    limit = settings and settings.max_jobs_per_timespan
    if limit and workflow.local_exec and (limit.max_jobs, limit.timespan) == (100, 1):
        settings.max_jobs_per_timespan = None


def inputs_of(rule):
    """The files that the rule's task reads. This also tells Snakemake whether the job must run."""

    def inputs(wildcards):
        key = key_of(rule, wildcards)
        files = list(map(str, graph.inputs(key)))
        if not workflow.is_main_process:
            return files
        switch_off_snakemakes_checks()
        lift_default_rate_limit()
        if not graph.must_run(key):
            return list(map(ancient, files))
        workflow.dag.forcefiles.update(map(str, graph.outputs(key)))
        return files

    return inputs


def job_of(rule):
    """The job's tasks, as text."""
    return lambda wildcards: encode(graph.job(key_of(rule, wildcards)))


def methods_that_are(*, outside):
    """A pattern for the wildcard `method`."""
    keys = [key for key, entry in study.methods.items() if bool(entry.scores) == outside]
    return "|".join(map(re.escape, keys)) or "(?!)"


def kept(path):
    """An output that Snakemake does not delete first, so that the job can find it up to date."""
    return update(str(path))


def figure_captions(wildcards):
    file = paths.figures / ".captions.json"
    return json.loads(file.read_bytes()) if file.exists() else {}

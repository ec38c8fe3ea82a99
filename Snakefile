# From download to report: snakemake --cores N [--configfile STUDY.yaml]

import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError

if sys.platform == "win32":
    raise WorkflowError("the workflow needs a POSIX shell; on Windows, run it in WSL")

# Only without a config of the user's: Snakemake would merge the two.
if not workflow.overwrite_configfiles:

    configfile: Path(workflow.basedir) / "config" / "paper.yaml"


include: "workflow/rules/common.smk"


wildcard_constraints:
    dataset="[^/]+",
    method="[^/]+",
    splits=r"\d+-\d+",


rule all:
    input:
        paths.page,
        graph.inputs(JobKey("pages")),


include: "workflow/rules/data.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/evaluate.smk"
include: "workflow/rules/sections.smk"
include: "workflow/rules/report.smk"

# From download to report: snakemake --cores N [--configfile STUDY.yaml]

import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError

if sys.platform == "win32":
    raise WorkflowError("the workflow needs a POSIX shell; on Windows, run it in WSL")

# Whether this is a `module` of another workflow, or included in one.
IS_EMBEDDED = Path(str(workflow.current_basedir)).resolve() != Path(workflow.basedir).resolve()

# Only without a config of the user's: Snakemake would merge the two.
if not IS_EMBEDDED and not workflow.overwrite_configfiles:

    configfile: Path(workflow.basedir) / "config" / "paper.yaml"


wildcard_constraints:
    dataset="[^/]+",
    method="[^/]+",
    splits=r"\d+-\d+(?:-seed\d+)?",


include: "workflow/rules/common.smk"


pathvars:
    study=study.config.study,


rule all:
    input:
        page="reports/<study>/report.html",
        listed_tables="reports/<study>/.written/tables.json",
        tables=finished_tables,
        figures=finished_figures,
    params:
        captions=captions,


include: "workflow/rules/data.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/evaluate.smk"
include: "workflow/rules/sections.smk"
include: "workflow/rules/report.smk"

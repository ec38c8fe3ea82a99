# From download to report: snakemake --cores N [--configfile STUDY.yaml]

from pathlib import Path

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

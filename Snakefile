# From download to report: snakemake --cores N [--configfile STUDY.yaml]

from pathlib import Path

from snakemake.exceptions import WorkflowError

from limo.study.plan import Plan, stage_code


def load_plan():
    try:
        return Plan.load(config, workflow.overwrite_configfiles, check=workflow.is_main_process)
    except ValueError as error:
        raise WorkflowError(str(error)) from None


# Only without a config of the user's: Snakemake would merge the two.
if not workflow.overwrite_configfiles:

    configfile: Path(workflow.basedir) / "config" / "paper.yaml"


plan = load_plan()
if workflow.is_main_process:
    plan.reconcile()

LIMO = plan.command()
FILES = " --input {input:q} --output {output:q} --log {log:q}"
JOB = " --spec {params.spec:q} --code {params.code}" + FILES


wildcard_constraints:
    dataset="[^/]+",
    method="[^/]+",
    splits=r"\d+-\d+",


rule all:
    input:
        f"{plan.report}/report.html",
        plan.report_inputs(),
        [f"{plan.report}/{part}" for part in ("tables", "figures")],


include: "workflow/rules/data.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/evaluate.smk"
include: "workflow/rules/sections.smk"
include: "workflow/rules/report.smk"

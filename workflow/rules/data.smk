# Not a param: a file is the same whichever mirror it came from, so a new one reruns nothing.
DOWNLOAD_SPEC = plan.download_spec()
# Ahead of all training, so that a bad file stops the study early.
FIRST = 10**9


rule download:
    output:
        f"{plan.work}/raw/{{dataset}}/{{file}}",
    log:
        f"{plan.logs}/download/{{dataset}}/{{file}}.log",
    priority: FIRST
    localrule: True
    resources:
        mem_mb=300,
        runtime=30,
    shell:
        "{LIMO} download --spec {DOWNLOAD_SPEC:q}" + FILES


rule prepare:
    input:
        lambda wildcards: plan.sources[wildcards.dataset].inputs,
    output:
        plan.data(),
    log:
        f"{plan.logs}/prepare/{{dataset}}.log",
    priority: FIRST
    resources:
        mem_mb=plan.memory,
        runtime=plan.runtime,
    params:
        spec=plan.prepare_spec,
        code=stage_code("prepare"),
    shell:
        "{LIMO} prepare" + JOB


rule split:
    input:
        plan.data(),
        lambda wildcards: plan.sources[wildcards.dataset].authors_file,
    output:
        plan.splits(),
    log:
        f"{plan.logs}/split/{{dataset}}.log",
    priority: FIRST
    localrule: True
    resources:
        mem_mb=500,
        runtime=10,
    params:
        spec=plan.split_spec,
        code=stage_code("split"),
    shell:
        "{LIMO} split" + JOB

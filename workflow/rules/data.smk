# Ahead of all training, so that a bad file stops the study early.
FIRST = 10**9


rule download:
    input:
        inputs_of("download"),
    output:
        raw=kept(paths.raw()),
    log:
        paths.log("download", "{dataset}", "{file}"),
    priority: FIRST
    localrule: True
    resources:
        mem_mb=300,
        runtime=30,
    params:
        job=job_of("download"),
    shell:
        RUN


rule prepare:
    input:
        inputs_of("prepare"),
    output:
        data=kept(paths.data()),
    log:
        paths.log("prepare", "{dataset}"),
    priority: FIRST
    resources:
        mem_mb=requests.memory,
        runtime=requests.runtime,
    params:
        job=job_of("prepare"),
    shell:
        RUN


rule split:
    input:
        inputs_of("split"),
    output:
        splits=kept(paths.splits()),
    log:
        paths.log("split", "{dataset}"),
    priority: FIRST
    localrule: True
    resources:
        mem_mb=500,
        runtime=10,
    params:
        job=job_of("split"),
    shell:
        RUN

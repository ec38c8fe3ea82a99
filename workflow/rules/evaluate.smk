rule evaluate:
    input:
        inputs_of("evaluate"),
    output:
        touch(paths.evaluated()),
    log:
        paths.log("evaluate", "{dataset}"),
    priority: FIRST - 1
    resources:
        mem_mb=requests.memory,
        runtime=requests.evaluation_runtime,
    params:
        job=job_of("evaluate"),
    shell:
        RUN


rule reuse:
    input:
        inputs_of("reuse"),
    output:
        evaluation=kept(paths.reused),
    log:
        paths.log("reuse"),
    localrule: True
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        job=job_of("reuse"),
    shell:
        RUN


rule collect:
    input:
        inputs_of("collect"),
    output:
        tables=[kept(path) for path in paths.collected.values()],
        provenance=kept(paths.provenance),
    log:
        paths.log("collect"),
    localrule: True
    resources:
        mem_mb=500,
        runtime=10,
    params:
        job=job_of("collect"),
    shell:
        RUN


rule rank:
    input:
        inputs_of("rank"),
    output:
        summary=report(kept(paths.summary), "../captions/summary.rst", category="Results"),
        ranks=report(kept(paths.ranks), "../captions/ranks.rst", category="Results"),
    log:
        paths.log("rank"),
    localrule: True
    resources:
        mem_mb=500,
        runtime=10,
    params:
        job=job_of("rank"),
    shell:
        RUN

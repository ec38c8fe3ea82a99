rule train:
    input:
        inputs_of("train"),
    output:
        scores=kept(paths.scores()),
    log:
        paths.log("train", "{dataset}", "{method}", "{splits}"),
    wildcard_constraints:
        method=methods_that_are(outside=False),
    priority: requests.priority
    threads: requests.threads
    resources:
        mem_mb=requests.memory,
        runtime=requests.runtime,
    params:
        job=job_of("train"),
    shell:
        RUN


rule import_scores:
    input:
        inputs_of("import_scores"),
    output:
        scores=kept(paths.scores()),
    log:
        paths.log("import_scores", "{dataset}", "{method}", "{splits}"),
    wildcard_constraints:
        method=methods_that_are(outside=True),
    localrule: True
    resources:
        mem_mb=requests.memory,
        runtime=10,
    params:
        job=job_of("import_scores"),
    shell:
        RUN

rule train:
    input:
        inputs_of("train"),
    output:
        scores=kept(paths.scores()),
    log:
        paths.log("train", "{dataset}", "{method}", "{splits}"),
    priority: requests.priority
    threads: requests.threads
    resources:
        mem_mb=requests.memory,
        runtime=requests.runtime,
    params:
        job=job_of("train"),
    shell:
        RUN

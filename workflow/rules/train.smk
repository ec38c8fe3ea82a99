rule train:
    input:
        plan.data(),
        plan.splits(),
    output:
        plan.scores(),
    log:
        f"{plan.logs}/train/{{dataset}}/{{method}}/{{splits}}.log",
    priority: plan.priority
    threads: plan.threads
    resources:
        mem_mb=plan.memory,
        runtime=plan.runtime,
    params:
        spec=plan.train_spec,
        code=plan.train_code,
    shell:
        "{LIMO} train" + JOB

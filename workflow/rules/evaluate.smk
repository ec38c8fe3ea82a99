rule evaluate:
    input:
        plan.data(),
        plan.splits(),
        plan.scores(),
    output:
        plan.evaluation(),
    log:
        f"{plan.logs}/evaluate/{{dataset}}/{{method}}/{{splits}}.log",
    resources:
        mem_mb=plan.memory,
        runtime=plan.runtime,
    params:
        spec=plan.evaluate_spec,
        code=stage_code("evaluate"),
    shell:
        "{LIMO} evaluate" + JOB


rule collect:
    input:
        plan.stored(),
        plan.stamp,
    output:
        plan.collected(),
    log:
        f"{plan.logs}/collect.log",
    localrule: True
    resources:
        mem_mb=500,
        runtime=10,
    params:
        spec=plan.collect_spec,
        code=stage_code("collect"),
    shell:
        "{LIMO} collect" + JOB


rule rank:
    input:
        f"{plan.report}/results.csv",
    output:
        report(f"{plan.report}/summary.csv", "../captions/summary.rst", category="Results"),
        report(f"{plan.report}/ranks.csv", "../captions/ranks.rst", category="Results"),
    log:
        f"{plan.logs}/rank.log",
    localrule: True
    resources:
        mem_mb=500,
        runtime=10,
    params:
        code=stage_code("rank"),
    shell:
        "{LIMO} rank" + FILES

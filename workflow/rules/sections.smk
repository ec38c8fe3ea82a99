# The optional parts of a report, which the config's `sections` turns on.


rule theory:
    output:
        plan.section("theory"),
    log:
        f"{plan.logs}/theory.log",
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        spec=plan.seed_spec,
        code=stage_code("theory"),
    shell:
        "{LIMO} theory" + JOB


rule synthetic:
    output:
        plan.section("synthetic"),
    log:
        f"{plan.logs}/synthetic.log",
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        spec=plan.seed_spec,
        code=stage_code("synthetic"),
    shell:
        "{LIMO} synthetic" + JOB


rule solver:
    input:
        plan.data(plan.solver_dataset),
        plan.splits(plan.solver_dataset),
    output:
        plan.section("solver"),
    log:
        f"{plan.logs}/solver.log",
    resources:
        mem_mb=plan.memory,
        runtime=lambda wildcards, attempt: 6 * plan.runtime(wildcards, attempt),
    params:
        spec=plan.solver_spec,
        code=stage_code("solver"),
    shell:
        "{LIMO} solver" + JOB

from limo.report.captions import FIGURE_CAPTIONS


report: "../captions/study.rst"


rule tables:
    input:
        plan.report_inputs(),
    output:
        report(
            directory(f"{plan.report}/tables"),
            "../captions/table.rst",
            category="Tables",
            patterns=["{name}.tex"],
        ),
        f"{plan.report}/claims.csv",
    log:
        f"{plan.logs}/tables.log",
    localrule: True
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=stage_code("tables"),
    shell:
        "{LIMO} tables" + FILES


rule figures:
    input:
        plan.report_inputs(),
    output:
        report(
            directory(f"{plan.report}/figures"),
            "../captions/figure.rst",
            category=lambda wildcards: FIGURE_CAPTIONS[wildcards.name][0],
            patterns=["{name}.png"],
        ),
    log:
        f"{plan.logs}/figures.log",
    localrule: True
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=stage_code("figures"),
        captions=lambda wildcards: {name: text for name, (_, text) in FIGURE_CAPTIONS.items()},
    shell:
        "{LIMO} figures" + FILES


rule pages:
    input:
        plan.report_inputs(),
        rules.tables.output,
        rules.figures.output,
    output:
        f"{plan.report}/report.html",
        f"{plan.report}/README.md",
    log:
        f"{plan.logs}/pages.log",
    localrule: True
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=stage_code("pages"),
    shell:
        "{LIMO} pages" + FILES


# It declares no output: a committed one would make a fresh clone think the study done.
rule publish:
    input:
        rules.pages.input,
        rules.pages.output,
    log:
        f"{plan.logs}/publish.log",
    localrule: True
    resources:
        mem_mb=300,
        runtime=10,
    params:
        spec=plan.publish_spec,
    shell:
        "{LIMO} publish --spec {params.spec:q} --input {input:q} --log {log:q}"

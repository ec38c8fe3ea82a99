report: "../captions/study.rst"


rule tables:
    input:
        inputs_of("tables"),
    output:
        tables=report(
            directory(paths.tables),
            "../captions/table.rst",
            category="Tables",
            patterns=["{name}.tex"],
        ),
        exports=[paths.report / name for section in study.sections for name in section.exports],
    log:
        paths.log("tables"),
    localrule: True
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        job=job_of("tables"),
    shell:
        RUN


rule figures:
    input:
        inputs_of("figures"),
    output:
        figures=report(
            directory(paths.figures),
            "../captions/figure.rst",
            category=lambda wildcards: figure_captions(wildcards)[wildcards.name]["chapter"],
            patterns=["{name}.png"],
        ),
    log:
        paths.log("figures"),
    localrule: True
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        job=job_of("figures"),
        captions=figure_captions,
    shell:
        RUN


rule pages:
    input:
        inputs_of("pages"),
    output:
        page=paths.page,
        readme=paths.readme,
    log:
        paths.log("pages"),
    localrule: True
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        job=job_of("pages"),
    shell:
        RUN


rule publish:
    input:
        inputs_of("publish"),
    log:
        paths.log("publish"),
    localrule: True
    resources:
        mem_mb=300,
        runtime=10,
    params:
        job=job_of("publish"),
    shell:
        RUN

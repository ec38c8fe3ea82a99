report: "../captions/study.rst"


tables_jobs = schedule.stage("tables")


rule tables:
    """Write the report's folder `tables`."""
    input:
        sources=tables_jobs.files("sources"),
        changes=tables_jobs.changes,
    output:
        flag=touch(paths.flag("tables")),
        exports=[
            kept(paths.report / name) for section in study.sections for name in section.exports
        ],
    log:
        paths.log("tables"),
    localrule: True
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        job=tables_jobs.job,
    shell:
        RUN


figures_jobs = schedule.stage("figures")


rule figures:
    """Write the report's folder `figures`."""
    input:
        sources=figures_jobs.files("sources"),
        changes=figures_jobs.changes,
    output:
        flag=touch(paths.flag("figures")),
    log:
        paths.log("figures"),
    localrule: True
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        job=figures_jobs.job,
    shell:
        RUN


pages_jobs = schedule.stage("pages")


rule pages:
    """Write the report as HTML and as Markdown."""
    input:
        sources=pages_jobs.files("sources"),
        changes=pages_jobs.changes,
    output:
        page=kept(paths.page),
        readme=kept(paths.readme),
    log:
        paths.log("pages"),
    localrule: True
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        job=pages_jobs.job,
    shell:
        RUN


publish_jobs = schedule.stage("publish")


rule publish:
    """Copy the report to reports/published."""
    input:
        sources=publish_jobs.files("sources"),
        changes=publish_jobs.changes,
    log:
        paths.log("publish"),
    localrule: True
    resources:
        mem_mb=300,
        runtime=10,
    params:
        extent=publish_jobs.setting("extent"),
        job=publish_jobs.job,
    shell:
        RUN

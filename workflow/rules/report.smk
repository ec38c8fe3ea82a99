report: "../captions/study.rst"


rule tables:
    """Write the report's folder `tables`. Its list of files stands for that folder."""
    input:
        provenance="reports/<study>/provenance.json",
        sources=jobs.files("tables", "sources"),
        settings="results/<study>/settings/tables.yaml",
    output:
        listing=update("reports/<study>/.written/tables.json"),
        exports=[
            update(f"reports/<study>/{name}") for part in study.sections for name in part.exports
        ],
    log:
        "results/<study>/logs/tables.log",
    localrule: True
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        limo=limo,
    shell:
        "{params.limo} job tables --settings {input.settings:q} --log {log:q}"
        " --provenance {input.provenance:q} --sources {input.sources:q} --written {output:q}"


rule figures:
    """Write the report's folder `figures`. Its list of files stands for that folder."""
    input:
        provenance="reports/<study>/provenance.json",
        sources=jobs.files("figures", "sources"),
        settings="results/<study>/settings/figures.yaml",
    output:
        listing=update("reports/<study>/.written/figures.json"),
    log:
        "results/<study>/logs/figures.log",
    benchmark:
        "results/<study>/benchmarks/figures.tsv"
    # `tables` can then run beside `pages`.
    priority: 1
    localrule: True
    threads: 4
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        limo=limo,
    shell:
        "{params.limo} job figures --settings {input.settings:q} --log {log:q}"
        " --provenance {input.provenance:q} --sources {input.sources:q} --written {output:q}"


rule pages:
    """Write the report as HTML and as Markdown."""
    input:
        provenance="reports/<study>/provenance.json",
        sources=jobs.files("pages", "sources"),
        settings="results/<study>/settings/pages.yaml",
    output:
        page=update("reports/<study>/report.html"),
        readme=update("reports/<study>/README.md"),
    log:
        "results/<study>/logs/pages.log",
    localrule: True
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        limo=limo,
    shell:
        "{params.limo} job pages --settings {input.settings:q} --log {log:q}"
        " --provenance {input.provenance:q} --sources {input.sources:q}"
        " --written {output.page:q} {output.readme:q}"


rule publish:
    """Copy the report to reports/published."""
    input:
        provenance="reports/<study>/provenance.json",
        sources=jobs.files("publish", "sources"),
        settings="results/<study>/settings/publish.yaml",
    log:
        "results/<study>/logs/publish.log",
    localrule: True
    resources:
        mem_mb=300,
        runtime=10,
    params:
        limo=limo,
    shell:
        "{params.limo} job publish --settings {input.settings:q} --log {log:q}"
        " --provenance {input.provenance:q} --sources {input.sources:q}"

rule evaluate:
    """Threshold and measure the scores of all methods on one dataset."""
    input:
        data=prepared_data,
        splits="results/<study>/splits/{dataset}.npz",
        scores=jobs.files("evaluate", "scores"),
        settings="results/<study>/settings/evaluate/{dataset}.yaml",
    output:
        evaluation=update("results/<study>/evaluation/{dataset}/methods.npz"),
    log:
        "results/<study>/logs/evaluate/{dataset}.log",
    benchmark:
        "results/<study>/benchmarks/evaluate/{dataset}.tsv"
    priority: FIRST - 1
    resources:
        mem_mb=requests.memory,
        runtime=requests.evaluation_runtime,
    params:
        limo=limo,
    shell:
        "{params.limo} job evaluate --settings {input.settings:q} --log {log:q}"
        " --data {input.data:q} --splits {input.splits:q} --scores {input.scores:q}"
        " --evaluation {output.evaluation:q}"


rule reuse:
    """Take results from a finished study."""
    input:
        tables=jobs.files("reuse", "tables"),
        splits=jobs.files("reuse", "splits"),
        settings="results/<study>/settings/reuse.yaml",
    output:
        evaluation=update("results/<study>/evaluation/reused.npz"),
    log:
        "results/<study>/logs/reuse.log",
    localrule: True
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        limo=limo,
    shell:
        "{params.limo} job reuse --settings {input.settings:q} --log {log:q}"
        " --tables {input.tables:q} --splits {input.splits:q} --evaluation {output.evaluation:q}"


rule collect:
    """Gather the evaluations into tables."""
    input:
        data=jobs.files("collect", "data"),
        splits=jobs.files("collect", "splits"),
        scores=jobs.files("collect", "scores"),
        evaluations=jobs.files("collect", "evaluations"),
        sweep_evaluations=jobs.files("collect", "sweep_evaluations"),
        settings="results/<study>/settings/collect.yaml",
    output:
        results=update("reports/<study>/results.csv"),
        details=[update(f"reports/<study>/data/{name}.csv") for name in DETAIL_TABLES],
        provenance=update("reports/<study>/provenance.json"),
    log:
        "results/<study>/logs/collect.log",
    localrule: True
    resources:
        mem_mb=500,
        runtime=10,
    params:
        limo=limo,
    shell:
        "{params.limo} job collect --settings {input.settings:q} --log {log:q}"
        " --data {input.data:q} --splits {input.splits:q} --scores {input.scores:q}"
        " --evaluations {input.evaluations:q} --sweep-evaluations {input.sweep_evaluations:q}"
        " --tables {output.results:q} {output.details:q} --provenance {output.provenance:q}"


rule rank:
    """Average over the splits, and rank the methods."""
    input:
        results="reports/<study>/results.csv",
        settings="results/<study>/settings/rank.yaml",
    output:
        summary=report(
            update("reports/<study>/summary.csv"), "../captions/summary.rst", category="Results"
        ),
        ranks=report(
            update("reports/<study>/ranks.csv"), "../captions/ranks.rst", category="Results"
        ),
    log:
        "results/<study>/logs/rank.log",
    localrule: True
    resources:
        mem_mb=500,
        runtime=10,
    params:
        limo=limo,
    shell:
        "{params.limo} job rank --settings {input.settings:q} --log {log:q}"
        " --results {input.results:q} --summary {output.summary:q} --ranks {output.ranks:q}"

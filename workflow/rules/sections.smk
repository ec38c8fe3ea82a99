# A rule for each section that computes tables of its own. The config's `sections` turns it on.

from limo.report.registry import SECTIONS

for section in [section for section in SECTIONS.values() if section.computation]:

    rule:
        name:
            section.name
        input:
            data=jobs.files(section.name, "data"),
            splits=jobs.files(section.name, "splits"),
            scores=jobs.files(section.name, "scores"),
            settings=f"results/<study>/settings/{section.name}.yaml",
        output:
            tables=[update(f"reports/<study>/{table}") for table in section.computation.tables],
        log:
            f"results/<study>/logs/{section.name}.log",
        benchmark:
            f"results/<study>/benchmarks/{section.name}.tsv"
        resources:
            mem_mb=requests.memory,
            runtime=minutes_of(section.computation),
        params:
            limo=limo,
        shell:
            "{params.limo} job section --settings {input.settings:q} --log {log:q}"
            " --data {input.data:q} --splits {input.splits:q} --scores {input.scores:q}"
            " --tables {output.tables:q}"

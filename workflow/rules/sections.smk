# A rule for each section that computes tables of its own. The config's `sections` turns it on.

from limo.sections.registry import SECTIONS


def minutes_of(computation):
    return lambda wildcards, attempt: computation.minutes * 2 ** (attempt - 1)


for section in [section for section in SECTIONS.values() if section.computation]:

    rule:
        name:
            section.name
        input:
            inputs_of(section.name),
        output:
            tables=[kept(paths.report / table) for table in section.computation.tables],
        log:
            paths.log(section.name),
        resources:
            mem_mb=requests.memory,
            runtime=minutes_of(section.computation),
        params:
            job=job_of(section.name),
        shell:
            RUN

rule download:
    """Copy a public file from the cache, a mirror or its pinned URL."""
    input:
        settings="results/<study>/settings/download/{dataset}/{file}.yaml",
    output:
        raw=update("results/<study>/raw/{dataset}/{file}"),
    log:
        "results/<study>/logs/download/{dataset}/{file}.log",
    priority: FIRST
    localrule: True
    resources:
        mem_mb=300,
        runtime=30,
    params:
        limo=limo,
    shell:
        "{params.limo} job download --settings {input.settings:q} --log {log:q}"
        " --copy {output.raw:q}"


rule prepare:
    """Parse a dataset's files."""
    input:
        parts=jobs.files("prepare", "parts"),
        label_files=jobs.files("prepare", "label_files"),
        weak_file=jobs.files("prepare", "weak_file"),
        settings="results/<study>/settings/prepare/{dataset}.yaml",
    output:
        data=update("results/<study>/data/{dataset}.npz"),
    log:
        "results/<study>/logs/prepare/{dataset}.log",
    benchmark:
        "results/<study>/benchmarks/prepare/{dataset}.tsv"
    priority: FIRST
    resources:
        mem_mb=requests.memory,
        runtime=requests.runtime,
    params:
        limo=limo,
    shell:
        "{params.limo} job prepare --settings {input.settings:q} --log {log:q}"
        " --parts {input.parts:q} --label-files {input.label_files:q}"
        " --weak-file {input.weak_file:q} --data {output.data:q}"


rule split:
    """Choose the test rows of each split."""
    input:
        data=jobs.files("split", "data"),
        authors_file=jobs.files("split", "authors_file"),
        split_files=jobs.files("split", "split_files"),
        split_table=jobs.files("split", "split_table"),
        settings="results/<study>/settings/split/{dataset}.yaml",
    output:
        splits=update("results/<study>/splits/{dataset}.npz"),
    log:
        "results/<study>/logs/split/{dataset}.log",
    priority: FIRST
    localrule: True
    resources:
        mem_mb=requests.memory,
        runtime=10,
    params:
        limo=limo,
    shell:
        "{params.limo} job split --settings {input.settings:q} --log {log:q}"
        " --data {input.data:q} --authors-file {input.authors_file:q}"
        " --split-files {input.split_files:q} --split-table {input.split_table:q}"
        " --splits {output.splits:q}"

# Both rules write the same files. A method has a settings file for only one of them.


rule train:
    """Fit a method on some splits, and store its scores."""
    input:
        data=prepared_data,
        splits="results/<study>/splits/{dataset}.npz",
        settings="results/<study>/settings/train/{dataset}/{method}/{splits}.yaml",
    output:
        scores=update("results/<study>/scores/{dataset}/{method}/{splits}.npz"),
    log:
        "results/<study>/logs/train/{dataset}/{method}/{splits}.log",
    benchmark:
        "results/<study>/benchmarks/train/{dataset}/{method}/{splits}.tsv"
    priority: requests.priority
    threads: requests.threads
    resources:
        mem_mb=requests.memory,
        runtime=requests.runtime,
    params:
        limo=limo,
    shell:
        "{params.limo} job train --settings {input.settings:q} --log {log:q}"
        " --data {input.data:q} --splits {input.splits:q} --scores {output.scores:q}"


rule import_scores:
    """Store the scores of a method that ran outside limo."""
    input:
        data="results/<study>/data/{dataset}.npz",
        splits="results/<study>/splits/{dataset}.npz",
        test_scores=jobs.files("import_scores", "test_scores"),
        train_scores=jobs.files("import_scores", "train_scores"),
        predictions=jobs.files("import_scores", "predictions"),
        settings="results/<study>/settings/import_scores/{dataset}/{method}/{splits}.yaml",
    output:
        scores=update("results/<study>/scores/{dataset}/{method}/{splits}.npz"),
    log:
        "results/<study>/logs/import_scores/{dataset}/{method}/{splits}.log",
    localrule: True
    resources:
        mem_mb=requests.memory,
        runtime=10,
    params:
        limo=limo,
    shell:
        "{params.limo} job import_scores --settings {input.settings:q} --log {log:q}"
        " --data {input.data:q} --splits {input.splits:q} --test-scores {input.test_scores:q}"
        " --train-scores {input.train_scores:q} --predictions {input.predictions:q}"
        " --scores {output.scores:q}"

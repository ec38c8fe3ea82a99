# snakemake --workflow-profile workflow/profiles/slurm, or limo run STUDY.yaml --slurm.
# docs/guide/clusters.md says what your cluster may need.
executor: slurm
jobs: 50
local-cores: 2
# Each retry doubles a job's memory and time.
retries: 2
keep-going: true
latency-wait: 60
max-jobs-per-timespan: 1000/10s
# As in profiles/default, which `--workflow-profile` replaces.
rerun-triggers: [mtime, params, code, software-env]
ignore-incomplete: true
keep-incomplete: true
# default-resources:
#   slurm_account: my-account
#   slurm_partition: my-partition

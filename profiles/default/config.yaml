# Snakemake finds this beside the Snakefile, and `limo run` passes it.
# limo compares settings and code itself, and starts a job by giving it a new input.
rerun-triggers: [mtime]
# A file appears only once it is whole, and says itself what made it.
ignore-incomplete: true
# Each job that has ended wakes the scheduler once in this time, which is a second by default.
max-jobs-per-timespan: 100000/1m

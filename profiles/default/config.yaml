# Snakemake finds this beside the Snakefile, and `limo run` passes it.
# limo compares the contents of inputs, so data that has only moved need not start a job.
# A workflow that changes a rule's inputs needs the trigger `input` too.
rerun-triggers: [mtime, params, code, software-env]
# A file appears only once it is whole, and says itself what made it. So an older result can stay
# when a job is killed or fails.
ignore-incomplete: true
keep-incomplete: true
# The default solves an integer program each time that a job ends.
scheduler: greedy

"""Average the results over splits, and rank the methods."""

from limo._csv import read_csv, write_csv
from limo.analysis.ranks import average_ranks, summarise
from limo.study.job import Job


def run(job: Job) -> None:
    summary = summarise(read_csv(job.inputs[0]))
    write_csv(job.outputs[0], summary)
    write_csv(job.outputs[1], average_ranks(summary))

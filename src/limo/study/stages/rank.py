"""Average the results over splits, and rank the methods."""

from limo._csv import read_csv, write_csv
from limo.analysis.ranks import average_ranks, summarise
from limo.measures.records import Measure, declare
from limo.study.report_tasks import Rank


def run(task: Rank) -> None:
    for key, higher_is_better in task.directions.items():
        declare(Measure(key, key, higher_is_better))
    summary = summarise(read_csv(task.results))
    write_csv(task.summary, summary)
    write_csv(task.ranks, average_ranks(summary))

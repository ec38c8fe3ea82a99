"""Average the results over splits, and rank the methods."""

from limo._csv import read_csv, write_csv
from limo.analysis.ranks import average_ranks, summarise
from limo.measures.records import Measure, declare
from limo.store.written import replacing
from limo.study.jobs.report_tasks import Rank


def run(task: Rank) -> None:
    for key, higher_is_better in task.directions.items():
        declare(Measure(key, key, higher_is_better))
    summary = summarise(read_csv(task.results))
    with replacing(task.report, task.part) as target:
        write_csv(target / task.summary.relative_to(task.report), summary)
        write_csv(target / task.ranks.relative_to(task.report), average_ranks(summary))

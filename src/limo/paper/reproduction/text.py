"""The opening of the paper's report."""

from collections.abc import Iterator
from dataclasses import asdict, replace

import pandas as pd

from limo._csv import read_csv
from limo.analysis.ranks import best_rank_counts
from limo.paper.reproduction import papers_datasets, verdicts, why_no_verdicts
from limo.paper.reproduction.explanation import Figures4, figure_4_blocks, under_each_setup
from limo.paper.reproduction.idea import idea
from limo.paper.reproduction.ranks import BOTH_READINGS, OUR_PROTOCOL, distance
from limo.paper.reproduction.verdicts import FAILS, HOLDS, IN_PART, Verdict
from limo.paper.synthetic.comparison import has_papers_data, relative_figure
from limo.paper.theory.text import table_finding
from limo.paper.variants import DATASETS
from limo.report.blocks import Block, Caution, Chapter, Claim, Claims, Headline, Paragraph, Table
from limo.report.results.folder import StudyFolder
from limo.report.text.wording import listed

TITLE = "Reproduction"
_TONES = {HOLDS: "good", FAILS: "bad"}


def _experimental_verdicts(study: StudyFolder, figure_4: pd.DataFrame) -> Iterator[Verdict]:
    yield verdicts.limo_is_near_the_top(figure_4)
    yield verdicts.each_margin_suits_its_measures(figure_4)
    if has_papers_data(study):
        runs = study.stored_data("synthetic_results")
        micro_auc = runs[runs["measure"] == "micro_auc"].groupby("method")["value"].mean()
        yield verdicts.micro_auc_needs_both_margins(micro_auc)
        yield verdicts.each_threshold_suits_its_measures(relative_figure(3, runs))


def _rank_svm(study: StudyFolder) -> list[str]:
    name = study.shown.method("rank-svm")
    if name not in study.methods:
        return []
    counts = best_rank_counts(study.ranks).set_index("method").loc[name]
    return [
        f"We added {name}, which the paper did not run: among all {len(study.methods)} methods, it "
        f"ranks first on {counts['alone'] + counts['shared']:.0f} of {len(study.measures)} "
        "measures."
    ]


def _headline(study: StudyFolder, claims: list[Verdict], datasets: list[str]) -> Headline:
    holding, in_part, failing = (
        sum(claim.outcome == outcome for claim in claims) for outcome in (HOLDS, IN_PART, FAILS)
    )
    if holding == len(claims):
        answer = "reproduces"
    elif failing == len(claims):
        answer = "does not reproduce"
    else:
        answer = "largely reproduces" if holding > in_part and not failing else "reproduces in part"
    tally = f"{holding} of {len(claims)} claims {'holds' if holding == 1 else 'hold'}"
    limits = ["We set the rules that judge them after we saw our results.", *_rank_svm(study)]
    if len(claims) < 4:
        limits.append("Its two claims on synthetic data were not tested.")
    if len(datasets) < len(DATASETS):
        limits.append(f"Of its {len(DATASETS)} datasets, this study has only {listed(datasets)}.")
    return Headline(f"The paper {answer}: {tally}.", " ".join(limits))


def _verdict_table(judged: list[Verdict]) -> Table:
    records = [{"verdict": verdict.outcome, **asdict(verdict)} for verdict in judged]
    data = pd.DataFrame(records).drop(columns="shown_in")
    columns = {
        "Claim": data["claim"],
        "Rule": data["rule"],
        "Passed": [f"{verdict.passed} of {verdict.cases}" for verdict in judged],
        "Verdict": data["verdict"],
    }
    heading = "How each verdict is reached"
    note = (
        "The paper states its claims in words, so the rules are ours. The paper's own values pass "
        "them, and we set them after we had seen our results. They compare means, with no test. A "
        "claim holds if all cases pass, and holds in part if at least half do. The paper says that "
        "its aim is to test the theory, and not to show that LIMO is best."
    )
    return Table.from_columns("paper_verdicts", heading, note, columns, data, folded=True)


def _distance_and_theory(study: StudyFolder, found: Figures4) -> Paragraph:
    ours, inferred = (
        distance(found[name])["correlation"] for name in (OUR_PROTOCOL, BOTH_READINGS)
    )
    text = (
        f"Among the paper's six methods, our average ranks correlate at {ours:.2f} with those that "
        "we read from its Figure 4. With two guesses about its baselines, which we made with that "
        f"figure in view, they correlate at {inferred:.2f}."
    )
    if "theory" in study.outline.asked:
        text += f" {table_finding(read_csv(study.path / 'theory.csv'))}"
    return Paragraph(text)


def chapter(study: StudyFolder) -> Chapter | None:
    if reason := why_no_verdicts(study.provenance):
        return None if study.is_excerpt else Chapter(TITLE, [Caution(reason)])
    datasets = papers_datasets(study.provenance)
    summary, runs = (
        table[table["dataset"].isin(datasets)]
        for table in map(study.stored.table, (study.own.summary, study.own.runs))
    )
    found, borrowed = under_each_setup(summary, study.stored_data("readings"))
    judged = list(_experimental_verdicts(study, found[OUR_PROTOCOL]))
    claims = [
        Claim(v.claim, v.outcome, v.evidence, _TONES.get(v.outcome, ""), v.shown_in) for v in judged
    ]
    blocks: list[Block] = [
        _headline(study, judged, datasets),
        Claims(claims),
        _distance_and_theory(study, found),
        *idea(),
        *figure_4_blocks(found, borrowed, runs),
        _verdict_table(judged),
    ]
    if len(datasets) < len(DATASETS):
        caveat = f"The paper's ranks are over five datasets, and ours only over {listed(datasets)}."
        blocks = [replace(b, caveat=caveat) if isinstance(b, Table) else b for b in blocks]
    return Chapter(TITLE, blocks)

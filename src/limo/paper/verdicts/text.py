"""What the report says of the theory's predictions."""

import pandas as pd

from limo.paper.variants import VARIANTS, unmodified_variants
from limo.paper.verdicts.claims import VERDICTS, judge_claims
from limo.report.blocks import Block, Caution, Cell, Chapter, Finding, Paragraph, Table
from limo.report.results.folder import StudyFolder
from limo.report.tables.cells import count
from limo.report.text.wording import counted, listed, title


def _has_all_variants(study: StudyFolder) -> bool:
    return len(unmodified_variants(study)) == len(VARIANTS)


def study_claims(study: StudyFolder) -> pd.DataFrame:
    """The verdicts; none unless the study has all three LIMO variants, unmodified."""
    runs = study.on_distinct_splits(study.results)
    runs = runs if _has_all_variants(study) else runs.iloc[:0]
    shares = {study.stored.dataset(name): share for name, share in study.test_shares.items()}
    return judge_claims(study.stored.table(runs), shares)


def _tally_table(study: StudyFolder, claims: pd.DataFrame) -> Table:
    prediction, records = ["measure", "method", "rival"], []
    for names, tests in claims.groupby(prediction, sort=False):
        tally = [(tests["verdict"] == verdict).sum() for verdict in VERDICTS]
        failing = ", ".join(tests.loc[tests["verdict"] == "fails", "dataset"])
        records.append((*names, *tally, failing))
    tallies = pd.DataFrame(records, columns=[*prediction, *VERDICTS, "fails_on"])
    columns = {
        "Measure": map(title, tallies["measure"]),
        "Prediction": tallies["method"] + " over " + tallies["rival"],
        **{verdict.capitalize(): map(count, tallies[verdict]) for verdict in VERDICTS},
        "Fails on": [Cell(names, tone="bad" if names else "") for names in tallies["fails_on"]],
    }
    heading = study.view.heading("On how many datasets each prediction holds", claims["measure"])
    note = (
        "A prediction holds if the 95% interval of its effect lies above zero, fails if it lies "
        "below, and is otherwise undecided. The intervals are by the corrected resampled t-test, "
        "with no adjustment for the number of tests. The file claims.csv has each of them."
    )
    return Table.from_columns("verdicts", heading, note, columns, tallies, label_columns=2)


def _left_out(study: StudyFolder, reason: str) -> Chapter | None:
    expected = "theory" in study.outline.asked and not study.is_excerpt
    return Chapter("Verdicts", [Caution(reason)]) if expected else None


def chapter(study: StudyFolder) -> Chapter | None:
    if not _has_all_variants(study):
        reason = "Verdicts are left out: they need limo, limo-label and limo-inst, all unmodified."
        return _left_out(study, reason)
    claims = study.shown.table(study_claims(study))
    if claims.empty:
        return _left_out(study, "The theory predicts no order of the variants on these measures.")
    blocks: list[Block] = [
        Paragraph(
            "The theory suggests that the variant trained for a measure's margin should be ahead "
            "on that measure. It speaks of effective scores, which a model seldom reaches on test "
            "rows, so a failure here limits the advice and does not refute the theorems."
        ),
        _tally_table(study, claims),
    ]
    if untested := list(claims.loc[claims["p_value"].isna(), "dataset"].unique()):
        reason = "an interval needs two splits, with values from both variants"
        blocks.append(Caution(f"Some verdicts on {listed(untested)} are undecided, as {reason}."))
    holds, fails, undecided = (int((claims["verdict"] == verdict).sum()) for verdict in VERDICTS)
    finding = (
        f"Of {counted(len(claims), 'comparison')} between LIMO variants, the theory's "
        f"prediction holds in {holds}, fails in {fails} and is undecided in {undecided}."
    )
    if fails:
        failures = claims.loc[claims["verdict"] == "fails", "dataset"].value_counts(sort=False)
        finding += f" Failures: {listed(f'{n} on {name}' for name, n in failures.items())}."
    return Chapter("Verdicts", blocks, [Finding(finding, "verdicts")])

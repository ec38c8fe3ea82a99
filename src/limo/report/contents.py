"""The sections of a study's report, in order."""

from limo.report.blocks import Section
from limo.report.folder import StudyFolder
from limo.report.sections import (
    cost,
    findings,
    margins,
    provenance,
    references,
    results,
    setup,
    significance,
    theory,
    tuning,
    verdicts,
)

_BUILDERS = (
    setup.datasets_and_methods,
    results.results,
    results.like_for_like,
    significance.significance,
    theory.theory,
    theory.synthetic_study,
    verdicts.verdicts,
    margins.margins_and_thresholds,
    references.fidelity,
    references.published_results,
    tuning.tuning,
    tuning.solvers,
    cost.fit_time,
    provenance.provenance,
)


def build_sections(study: StudyFolder) -> list[Section]:
    """Every section that the study has, after one that gathers their findings."""
    body = [section for build in _BUILDERS if (section := build(study))]
    return [findings.findings(study, body), *body]

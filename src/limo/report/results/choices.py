"""What tuning chose."""

import pandas as pd

from limo.report.results.folder import StudyFolder

_TUNE_THEMSELVES = ("limo.AutoStack", "limo.LIMOCV", "limo.MeanEnsemble")


def tuned_choices(study: StudyFolder) -> pd.DataFrame:
    """The table `tuning`. A candidate names its preprocessing steps only if they were a choice."""
    made = study.data("tuning").fillna({"candidate": ""})
    chose_steps = [name for name in study.methods if study.entry(name).get("preprocessing_grid")]
    parameters = made["candidate"].map(lambda name: name.split("; ", 1)[-1])
    return made.assign(
        candidate=made["candidate"].where(made["method"].isin(chose_steps), parameters)
    )


def tuned_mark(study: StudyFolder, method: str) -> str:
    """Whether the method was tuned, in a word."""
    if study.is_outside(method):
        return "unknown"
    tunes_itself = study.entry(method).get("estimator") in _TUNE_THEMSELVES
    return "yes" if tunes_itself or (study.data("tuning")["method"] == method).any() else "no"

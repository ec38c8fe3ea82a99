"""The study's answer in a few sentences, with the limits of its evidence."""

import pandas as pd

from limo.analysis.ranks import best_rank_counts, mean_ranks, measures_of_all
from limo.analysis.resampled import compare
from limo.report.blocks import Headline
from limo.report.folder import StudyFolder
from limo.report.winners import contested, lowest
from limo.report.wording import counted, listed, title


def like_for_like_means(study: StudyFolder) -> pd.Series | None:
    """Mean ranks with the same thresholds for all, over the same measures as `mean_ranks`."""
    common, fair = measures_of_all(study.ranks), study.calibrated_ranks
    fair = fair[fair["measure"].isin(common)]
    if fair.empty or (fair.groupby("measure").size() < len(study.methods)).any():
        return None
    unchanged = study.ranks[~study.ranks["measure"].isin(fair["measure"])]
    return mean_ranks(pd.concat([unchanged, fair], ignore_index=True))


def _lead(study: StudyFolder, leader: str, means: pd.Series) -> str:
    n_ranked = contested(study.ranks)["measure"].nunique()
    if len(study.measures) == 1:
        measure = title(study.measures[0])
        return f"{leader} ranks best on {measure}, with an average rank of {means[leader]:.2f}."
    counts = best_rank_counts(study.ranks).set_index("method").loc[leader]
    alone, shared = int(counts["alone"]), int(counts["shared"])
    first = "first or joint first" if shared else "first"
    return (
        f"{leader} ranks best overall, and is {first} on {alone + shared} of "
        f"{counted(n_ranked, 'measure')}."
    )


def _against_the_next(study: StudyFolder, leader: str, rival: str) -> str:
    contests = [(key, leader, rival) for key in measures_of_all(study.ranks)]
    tests = compare(study.results, contests, study.test_shares).dropna(subset="p_value")
    if tests.empty:
        return "With one split for each dataset, no single difference can be tested."
    return (
        f"Against {rival}, it is significantly better in {(tests['low'] > 0).sum()} of "
        f"{counted(len(tests), 'comparison')} (one for each dataset and measure), and "
        f"significantly worse in {(tests['high'] < 0).sum()}."
    )


def _limits(study: StudyFolder, leaders: list[str]) -> list[str]:
    sentences, fair = [], like_for_like_means(study)
    if fair is not None and set(lowest(fair)) != set(leaders):
        sentences.append(
            "With the same threshold rule for all methods, the best mean rank goes to "
            f"{listed(lowest(fair))}."
        )
    if len(study.datasets) == 1:
        sentences.append("With one dataset, the ranks say nothing about other data.")
    else:
        sentences.append(
            f"The ranks hold for these {len(study.datasets)} datasets and these settings, and do "
            "not show the size of a lead."
        )
    tuned = set(study.data("tuning")["method"])
    untuned = [m for m in study.methods if m not in tuned and not study.is_outside(m)]
    if tuned & set(leaders) and untuned:
        sentences.append(f"{listed(untuned)} {'was' if len(untuned) == 1 else 'were'} not tuned.")
    return sentences


def headline(study: StudyFolder) -> Headline:
    if not study.rivals:
        return Headline(f"{study.control} is the only method, so there is nothing to compare.")
    means = mean_ranks(study.ranks).dropna()
    if means.empty:
        return Headline("No method can be ranked, as no measure has a value from every method.")
    leaders = lowest(means)
    if len(leaders) > 1:
        text = f"{listed(leaders)} share the best mean rank, {means[leaders[0]]:.2f}."
        return Headline(text, " ".join(_limits(study, leaders)))
    (leader,), following = leaders, lowest(means.drop(leaders))
    text = (
        f"{_lead(study, leader, means)} "
        f"{listed(following)} {'comes' if len(following) == 1 else 'come'} next."
    )
    caveats = [_against_the_next(study, leader, following[0]), *_limits(study, leaders)]
    return Headline(text, " ".join(caveats))

"""The study's answer in a few sentences, with the limits of its evidence."""

import pandas as pd

from limo.analysis.ranks import TIE_DECIMALS, best_rank_counts, dataset_ranks
from limo.analysis.resampled import compare
from limo.report.blocks import Headline
from limo.report.results.choices import tuned_mark
from limo.report.results.folder import StudyFolder
from limo.report.results.held_out import design_datasets, on_held_out_datasets
from limo.report.results.views import View
from limo.report.text.winners import MAX_NAMED, lowest
from limo.report.text.wording import counted, listed, title

_MAX_NAMED_DATASETS = 5


def ranked_over(study: StudyFolder) -> str:
    """The measures that a mean rank is over."""
    common = study.view.common_measures
    if len(common) == 1:
        return title(common[0])
    if len(common) == len(study.view.rank_by) < len(study.measures):
        return f"the {len(common)} main measures"
    which = "" if len(common) == len(study.measures) else " that every method has"
    return f"the {counted(len(common), 'measure')}{which}"


def _firsts(study: StudyFolder, view: View, method: str) -> str:
    """Such as "first on 7 of the 11 measures"."""
    ranks = view.ranks[view.ranks["measure"].isin(view.common_measures)]
    counts = best_rank_counts(ranks).set_index("method").loc[method]
    alone, shared = int(counts["alone"]), int(counts["shared"])
    first = "first or joint first" if shared else "first"
    return f"{first} on {alone + shared} of {ranked_over(study)}"


def _lead(study: StudyFolder, leader: str) -> str:
    common = study.view.common_measures
    if len(common) == 1:
        rank = study.view.mean_ranks[leader]
        return f"{leader} ranks best on {title(common[0])}, with an average rank of {rank:.2f}."
    return f"{leader} ranks best overall, and is {_firsts(study, study.view, leader)}."


def _against(study: StudyFolder, leader: str, rival: str) -> str:
    contests = [(key, leader, rival) for key in study.view.common_measures]
    tests = compare(study.on_distinct_splits(study.results), contests, study.test_shares).dropna(
        subset="p_value"
    )
    if tests.empty:
        return "No single difference can be tested, as that needs two splits."
    return (
        f"Against {rival}, it is significantly better in {(tests['low'] > 0).sum()} of "
        f"{counted(len(tests), 'comparison')} (one for each dataset and measure), and "
        f"significantly worse in {(tests['high'] < 0).sum()}."
    )


def _thresholds(study: StudyFolder) -> list[str]:
    view, other = study.view, study.other_view
    sentences = [f"These ranks are {view.thresholds()}."] if view.thresholds() else []
    is_comparable = other and other.common_measures == view.common_measures
    if other and is_comparable and (leaders := lowest(other.mean_ranks)) != lowest(view.mean_ranks):
        sentences.append(f"With {other.name}, the best mean rank goes to {listed(leaders)}.")
    return sentences


def _place_of_control(study: StudyFolder, means: pd.Series, named: list[str]) -> str:
    if study.control in named:
        return ""
    place = means.round(TIE_DECIMALS).rank(method="min")[study.control]
    return f" {study.control} is in place {place:.0f} of {len(means)}."


def held_out_phrase(study: StudyFolder, held_out: View) -> str:
    datasets = counted(held_out.summary["dataset"].nunique(), "held-out dataset")
    shaped = design_datasets(study)
    whom = (
        listed(shaped, "or")
        if len(shaped) <= MAX_NAMED
        else f"any of these {len(study.methods)} methods"
    )
    return f"the {datasets}, which did not shape {whom}"


def _datasets(study: StudyFolder) -> str:
    n_datasets, summary = len(study.datasets), study.summary
    if n_datasets == 1:
        return "With one dataset, the ranks say nothing about other data."
    fewest = min(len(dataset_ranks(summary, key)) for key in study.view.common_measures)
    if fewest < n_datasets:
        return f"As means are missing, some ranks rest on only {fewest} of {n_datasets} datasets."
    return (
        f"The ranks hold for these {n_datasets} datasets and these settings, and do not show the "
        "size of a lead."
    )


def _advantages(study: StudyFolder, leaders: list[str]) -> list[str]:
    """What may favour the leaders."""
    sentences, shaped = [], design_datasets(study)
    for leader in filter(shaped.get, leaders):
        on = shaped[leader]
        where = listed(on) if len(on) <= _MAX_NAMED_DATASETS else f"{len(on)} of the datasets"
        sentences.append(f"The design of {leader} was shaped on {where}.")
    held_out = on_held_out_datasets(study)
    if sentences and held_out and (best := lowest(held_out.mean_ranks)):
        is_counted = len(best) == 1 < len(study.view.common_measures)
        firsts = f", and is {_firsts(study, held_out, best[0])}" if is_counted else ""
        verb = "ranks" if len(best) == 1 else "rank"
        sentences.append(
            f"On {held_out_phrase(study, held_out)}, {listed(best)} {verb} best{firsts}."
        )
    tuned = {method for method in study.methods if tuned_mark(study, method) == "yes"}
    untuned = [method for method in study.methods if tuned_mark(study, method) == "no"]
    if tuned & set(leaders) and untuned:
        sentences.append(f"{listed(untuned)} {'was' if len(untuned) == 1 else 'were'} not tuned.")
    return sentences


def headline(study: StudyFolder) -> Headline:
    if not study.rivals:
        return Headline(f"{study.control} is the only method, so there is nothing to compare.")
    means = study.view.mean_ranks.dropna()
    if means.empty:
        return Headline("No method can be ranked, as no measure has a value from every method.")
    leaders = lowest(means)
    limits = [*_thresholds(study), _datasets(study), *_advantages(study, leaders)]
    if len(leaders) > 1:
        text = f"{listed(leaders)} share the best mean rank, {means[leaders[0]]:.2f}."
        return Headline(text + _place_of_control(study, means, leaders), " ".join(limits))
    (leader,), following = leaders, lowest(means.drop(leaders))
    text = (
        f"{_lead(study, leader)} "
        f"{listed(following)} {'comes' if len(following) == 1 else 'come'} next."
        f"{_place_of_control(study, means, leaders + following)}"
    )
    return Headline(text, " ".join([_against(study, leader, following[0]), *limits]))

"""The study's answer in a few sentences, with the limits of its evidence."""

import pandas as pd

from limo.analysis.ranks import TIE_DECIMALS, best_rank_counts, dataset_ranks
from limo.analysis.resampled import compare
from limo.analysis.significance import ALPHA, MIN_DATASETS, mean_rank_test
from limo.report.blocks import Headline
from limo.report.results.choices import tuned_mark
from limo.report.results.dataset_groups import (
    MIN_HELD_OUT,
    OTHER,
    design_datasets,
    domains,
    on_held_out_datasets,
    sizes,
)
from limo.report.results.folder import StudyFolder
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
    runs = study.on_distinct_splits(study.results)
    tests = compare(runs, contests, study.test_shares).dropna(subset="p_value")
    if tests.empty:
        return "No single difference can be tested, as that needs two splits."
    return (
        f"Against {rival}, it is significantly better in {(tests['low'] > 0).sum()} of "
        f"{counted(len(tests), 'comparison')} (one for each dataset and measure), and "
        f"significantly worse in {(tests['high'] < 0).sum()}. These counts are not adjusted for "
        "the number of tests."
    )


def _thresholds(study: StudyFolder) -> list[str]:
    view, other = study.view, study.other_view
    meaning = ": one rule turns every method's scores into yes or no" if view.is_shared else ""
    sentences = [f"These ranks are {view.thresholds()}{meaning}."] if view.thresholds() else []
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
    designed = design_datasets(study)
    everyone = f"any of these {len(study.methods)} methods"
    whom = listed(designed, "or") if len(designed) <= MAX_NAMED else everyone
    return f"the {datasets}, which were not used to design {whom}"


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


def _by_group(study: StudyFolder, leader: str, kind: str, groups: pd.Series) -> list[str]:
    """The leader's mean rank in each group of datasets, if two of them are large enough."""
    phrases = []
    for name, group in groups.groupby(groups, observed=True):
        if len(group) >= MIN_HELD_OUT:
            means = study.view.only(pd.DataFrame({"dataset": group.index})).mean_ranks
            behind = "" if leader in lowest(means) else f", behind {listed(lowest(means))}"
            phrases.append(f"{means[leader]:.2f} ({name}{behind})")
    return [f"By {kind}, its mean rank is {listed(phrases)}."] if len(phrases) > 1 else []


def _where_it_leads(study: StudyFolder, leader: str) -> list[str]:
    domain = domains(study)
    is_named = (domain != OTHER) & (domain.map(domain.value_counts()) >= MIN_HELD_OUT)
    return [
        *_by_group(study, leader, "the size of the dataset", sizes(study)),
        *_by_group(study, leader, "domain", domain.where(is_named, "the rest")),
    ]


def _on_held_out(study: StudyFolder, held_out: View) -> list[str]:
    means = held_out.mean_ranks
    best, where = lowest(means), f"On {held_out_phrase(study, held_out)}"
    if len(best) != 1:
        return [f"{where}, {listed(best)} rank best."] if best else []
    is_counted = len(study.view.common_measures) > 1
    firsts = f", and is {_firsts(study, held_out, best[0])}" if is_counted else ""
    sentences = [f"{where}, {best[0]} ranks best{firsts}."]
    if held_out.summary["dataset"].nunique() >= MIN_DATASETS:
        rival, summary = lowest(means.drop(best))[0], held_out.summary
        summary = summary[summary["measure"].isin(held_out.common_measures)]
        p = mean_rank_test(summary, best[0], rival)
        sentences.append(
            f"There its lead over {rival}, which comes next, is {'' if p < ALPHA else 'not '}"
            f"significant (Wilcoxon's test on each dataset's mean rank, p = {p:.2g})."
        )
    return sentences


def _advantages(study: StudyFolder, leaders: list[str]) -> list[str]:
    """What may favour the leaders."""
    sentences, used = [], design_datasets(study)
    for leader in filter(used.get, leaders):
        on = used[leader]
        where = listed(on) if len(on) <= _MAX_NAMED_DATASETS else f"{len(on)} of the datasets"
        sentences.append(f"We used {where} to design {leader}, which may favour it.")
    if sentences and (held_out := on_held_out_datasets(study)):
        sentences += _on_held_out(study, held_out)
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
    is_ours = study.entry(leader).get("estimator") == "limo.AutoStack"
    ours = [f"{leader} is limo's own ensemble of several models."] if is_ours else []
    evidence = [_against(study, leader, following[0]), *_where_it_leads(study, leader)]
    return Headline(text, " ".join([*ours, *evidence, *limits]))

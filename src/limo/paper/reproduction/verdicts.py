"""A verdict on each of the paper's claims. The paper's own values pass every rule here."""

from dataclasses import dataclass

import pandas as pd

from limo.paper.reported import paper_name
from limo.report.text.wording import listed, title

HOLDS, IN_PART, FAILS = "holds", "holds in part", "fails"
#: The largest gap between LIMO and the best method in the paper's Figure 4.
NEAR_THE_TOP = 1.0
_MACRO_MEASURES = ("macro_f1", "macro_auc")
_SINGLE_MARGIN = ["limo-inst", "limo-label"]
_SUITED = {
    "instance_f1": "limo-label-t(x)",
    "micro_f1": "limo-label-t(x)",
    "macro_f1": "limo-inst-t",
}


@dataclass(frozen=True)
class Verdict:
    claim: str
    #: What each case must show.
    rule: str
    cases: int
    passed: int
    evidence: str
    #: The figure or table that shows it, as the page's address names it.
    shown_in: str

    @property
    def outcome(self) -> str:
        if self.passed == self.cases:
            return HOLDS
        return IN_PART if 2 * self.passed >= self.cases else FAILS


def _by_measure(figure: pd.DataFrame) -> pd.DataFrame:
    return figure.pivot(index="measure", columns="method", values="ours").round(9)


def _exceptions(passed: pd.Series) -> str:
    return "" if passed.all() else f" Not on {listed(map(title, passed.index[~passed]))}."


def limo_is_near_the_top(figure_4: pd.DataFrame) -> Verdict:
    ranks = _by_measure(figure_4)
    behind = (ranks["limo"] - ranks.min(axis=1)).round(9)
    near = behind <= NEAR_THE_TOP
    return Verdict(
        "LIMO is at or near the top on every measure.",
        f"On each measure, LIMO's average rank is within {NEAR_THE_TOP:g} of the best of the six.",
        len(near),
        near.sum(),
        f"Among the paper's six, it leads or ties on {(behind == 0).sum()} of {len(near)}, and is "
        f"at most {behind.max():.1f} ranks behind.{_exceptions(near)}",
        "figure-paper_figure_4",
    )


def each_margin_suits_its_measures(figure_4: pd.DataFrame) -> Verdict:
    def does_well(ranks: pd.Series) -> bool:
        rank = ranks["limo-inst" if ranks.name in _MACRO_MEASURES else "limo-label"]
        return rank == ranks[_SINGLE_MARGIN].min() and (ranks < rank).sum() < len(ranks) / 2

    well = _by_measure(figure_4).apply(does_well, axis=1)
    return Verdict(
        "LIMO-inst does well on macro-F1 and macro-AUC, and LIMO-label on the rest.",
        "On each measure, the variant named is among the best three of the six methods, and is "
        "not behind the other variant.",
        len(well),
        well.sum(),
        f"Among the paper's six, true on {well.sum()} of {len(well)} measures.{_exceptions(well)}",
        "figure-paper_figure_4",
    )


def micro_auc_needs_both_margins(means: pd.Series) -> Verdict:
    """From each variant's mean micro-AUC on the synthetic data."""
    return Verdict(
        "On synthetic data, micro-AUC needs both margins.",
        "LIMO has a higher mean micro-AUC than each variant with one margin.",
        1,
        int(means["limo"] > means[_SINGLE_MARGIN].max()),
        f"It is {means['limo']:.3f} with both, and at most {means[_SINGLE_MARGIN].max():.3f} "
        "with one.",
        "figure-paper_figure_2",
    )


def each_threshold_suits_its_measures(figure_3: pd.DataFrame) -> Verdict:
    values = _by_measure(figure_3).loc[list(_SUITED)].filter(regex="|".join(_SINGLE_MARGIN))
    best = values.idxmax(axis=1)
    missed = best[best != pd.Series(_SUITED)]
    evidence = [f"On {title(key)}, {paper_name(name)} is ahead." for key, name in missed.items()]
    return Verdict(
        "There, LIMO-label-t(x) suits instance-F1 and micro-F1, and LIMO-inst-t suits macro-F1.",
        "On each of the three measures, it is the best of the four combinations of one margin "
        "and one threshold family.",
        len(best),
        len(best) - len(missed),
        " ".join(evidence) or "Each is the best on its measures.",
        "figure-paper_figure_3",
    )

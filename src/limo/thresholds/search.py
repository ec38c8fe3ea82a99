"""The best global cut, also for a measure of which only the function is known."""

import math

import numpy as np

from limo._arrays import Bools, Floats, with_gaps
from limo.measures.records import Measure, find_cut
from limo.thresholds.cuts import EDGE, BestCuts

_CUTS_PER_ROUND, _ROUNDS = 32, 3


def _searched_cut(Y: Bools, scores: Floats, measure: Measure) -> float:
    """Tries cuts over all scores, and then ever closer around the best. The lowest wins a tie."""
    from limo.measures.evaluation import for_training, measure_value

    unknown, measure = scores == -np.inf, for_training(measure)
    Y, distinct = with_gaps(Y, unknown if unknown.any() else None), np.unique(scores[~unknown])
    cuts = np.concatenate(
        [[distinct[0] - EDGE], distinct[:-1] / 2 + distinct[1:] / 2, [distinct[-1] + EDGE]]
    )
    merits: dict[int, float] = {}
    # Few cells are relevant, so the first round tries the highest cuts most densely.
    places = len(cuts) - np.geomspace(1, len(cuts), _CUTS_PER_ROUND)
    places = np.append(places, np.linspace(0, len(cuts) - 1, _CUTS_PER_ROUND))
    for _ in range(_ROUNDS):
        for place in set(places.round().astype(int).tolist()) - merits.keys():
            value = measure_value(measure, Y, scores > cuts[place])
            merit = value if measure.higher_is_better else -value
            merits[place] = -math.inf if math.isnan(value) else merit
        tried = sorted(merits)
        best = max(range(len(tried)), key=lambda at: merits[tried[at]])
        around = tried[max(best - 1, 0)], tried[min(best + 1, len(tried) - 1)]
        places = np.linspace(*around, _CUTS_PER_ROUND)
    return float(cuts[tried[best]])


def global_cut(best: BestCuts, measure: Measure) -> float:
    """The one cut of the whole matrix that is best for `measure`."""
    cut = find_cut(measure)
    if cut.gain == "value":
        return _searched_cut(best.Y, best.scores, measure)
    return best.of_matrix(cut)

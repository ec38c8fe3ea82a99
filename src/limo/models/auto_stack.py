"""AutoStack: several different scorers, combined by one short weight vector."""

import logging
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from limo._arrays import Bools, Floats, Indices, Matrix, row_blocks
from limo._names import check_choice
from limo._seeding import draw_seed
from limo.datasets.copies import copy_groups
from limo.datasets.splits import stratified_kfold
from limo.measures.records import find_measure
from limo.models.base import Flag, HeldOutClassifier, TwoOrMore
from limo.models.stack import members as built_in
from limo.models.stack.cells import CellFeatures
from limo.models.stack.combiner import LOSSES, Combiner, CombinerProblem
from limo.models.stack.members import FirstView, Members, OwnMember, fit_members
from limo.models.stack.trees import TreeMembers
from limo.models.validation import held_out_value, merit
from limo.thresholds.families import usual_threshold

#: The combiner is fitted on random rows with at most this many cells, and scores as many at once.
MAX_CELLS = 2**20
#: Past this size, the members' held-out scores wait in a temporary file.
MAX_HELD_OUT_BYTES = 2**30
_MANY_ROWS = 2500
_BUILT_IN: dict[str, list[Callable[[], Members]]] = {
    "logistic": [built_in.LogisticMembers],
    "limo": [built_in.LimoMembers],
    "kernel": [built_in.KernelMembers, built_in.SecondViewMembers],
    "neighbours": [built_in.NeighbourMembers],
    "trees": [TreeMembers],
}
_log = logging.getLogger(__name__)


def _score_store(shape: tuple[int, ...]) -> NDArray[np.float32]:
    if 4 * np.prod(shape, dtype=float) <= MAX_HELD_OUT_BYTES:
        return np.empty(shape, np.float32)
    with tempfile.TemporaryFile() as file:
        return np.memmap(file, np.float32, "w+", shape=shape)


@dataclass(eq=False, repr=False)
class AutoStack(HeldOutClassifier):
    """A stack of logistic, kernel, neighbour and tree models that needs no tuning or scaling.

    A combiner turns the scores of these members into one score. A higher score from a member never
    lowers that label's result.

    Parameters
    ----------
    measure : str, default="average_precision"
        The key of any measure. A measure of predictions sets the threshold. With any other,
        `predict` takes the probabilities above ½.
    random_state : int, RandomState or None, default=None
        Seeds the folds, the trees and any sample of rows.
    combiner : {"logistic", "margins", "both", "auto"}, default="logistic"
        The loss that fits the combiner. "margins" are LIMO's two margins, and "auto" takes the loss
        whose held-out scores are best on `measure`.
    members : dict or None, default=None
        Further members, as a mapping from a name to a multi-label estimator. They get the features
        as they are.
    limo_members : bool, default=False
        Whether to add two LIMO models to the members.
    without : sequence of str, default=()
        Built-in members to leave out: "logistic", "limo", "kernel", "neighbours" or "trees".
    cv : int or None, default=None
        The number of folds for members that have no held-out scores of their own. By default it is
        5, or 3 with over 2,500 rows.

    Attributes
    ----------
    combiner_ : str
        The loss that was used.
    validation_values_ : dict
        For each loss that was tried, its held-out value of `measure`.
    weights_ : dict
        The combiner's weight for each of its standardised inputs, by name.
    threshold_ : threshold rule
        The fitted rule that `predict` uses.

    Examples
    --------
    >>> from limo import AutoStack
    >>> X, Y = [[1, 0], [0, 1], [1, 1]] * 20, [[1, 0, 0], [0, 1, 0], [1, 1, 1]] * 20
    >>> AutoStack("micro_f1", random_state=0).fit(X, Y).predict([[1, 0]]).tolist()
    [[1, 0, 0]]
    """

    measure: str = "average_precision"
    random_state: Any = None
    _: KW_ONLY
    combiner: str = "logistic"
    members: Mapping[str, Any] | None = None
    limo_members: Flag = False
    without: Sequence[str] = ()
    cv: TwoOrMore | None = None

    validates_itself = keeps_copies_together = True
    _needs_even_scales = False

    def _check_parameters(self) -> None:
        super()._check_parameters()
        find_measure(self.measure)
        check_choice("combiner", self.combiner, ("auto", *LOSSES))
        if not isinstance(self.members, Mapping | None):
            raise ValueError("members must map a name to an estimator, as in {'mine': Mine()}")
        if not self._new_members():
            raise ValueError("`without` leaves no member")

    def _new_members(self) -> list[Members]:
        without = [self.without] if isinstance(self.without, str) else list(self.without)
        without += [] if self.limo_members else ["limo"]
        for name in without:
            check_choice("member", name, _BUILT_IN)
        members = [kind() for name in _BUILT_IN if name not in without for kind in _BUILT_IN[name]]
        return members + [OwnMember(name, model) for name, model in (self.members or {}).items()]

    def _bytes_to_fit(self, n_rows: int, n_features: int, n_labels: int) -> float:
        kernel = 4.0 * min(n_rows, built_in.MAX_EXACT_ROWS) ** 2
        return kernel + 8.0 * n_labels * (8 * n_rows + 16 * n_features)

    def _fit_members(
        self, X: Matrix, Y: Bools, folds: Bools, groups: Indices | None, seed: int
    ) -> NDArray[np.float32]:
        """The members' held-out scores, as members × rows × labels."""
        self._scaling, self._members = FirstView().fit(X), self._new_members()
        unit_rows = self._scaling.transform(X)
        store = _score_store((sum(len(group.names) for group in self._members), *Y.shape))
        filled = 0
        for number, group in enumerate(self._members, start=1):
            _log.info("members %d of %d: %s", number, len(self._members), ", ".join(group.names))
            rows = unit_rows if group.takes_unit_rows else X
            for scores in fit_members(group, rows, Y, folds, groups, seed):
                store[filled] = scores
                filled += 1
        return store

    def _describe_cells(self, Y: Bools) -> CellFeatures:
        names, shares, leads = [], [], []
        for group in self._members:
            names += group.names
            shares += [group.gives_shares] * len(group.names)
            leads += [at == 0 for at in range(len(group.names))]
        return CellFeatures(Y, names, shares, leads)

    @staticmethod
    def _combine(member_scores: Any, describe: CellFeatures, combiners: list[Combiner]) -> Floats:
        """Combiners × rows × labels scores."""
        n_rows, n_labels = member_scores[0].shape
        combined = np.empty((len(combiners), n_rows, n_labels))
        for rows in row_blocks(n_rows, n_labels, MAX_CELLS):
            features = describe([scores[rows] for scores in member_scores])
            combined[:, rows] = [combiner.scores(features) for combiner in combiners]
        return combined

    def _fit_combiners(self, X: Matrix, Y: Matrix) -> tuple[Bools, Bools, dict[str, Floats]]:
        """The labels, the folds, and each combiner's scores from the members' held-out scores."""
        X, Y = self._check_training(X, Y)
        if len(Y) < 2:
            raise ValueError("AutoStack needs rows to hold out, but X has only 1 sample")
        seed, n_folds = draw_seed(self.random_state), self.cv or (5 if len(Y) < _MANY_ROWS else 3)
        groups = copy_groups(X, n_folds)
        folds = stratified_kfold(Y, min(n_folds, len(Y)), seed, groups)
        held_out = self._fit_members(X, Y, folds, groups, seed)
        _log.info("fitting the combiner")
        self._cell_features = self._describe_cells(Y)
        sample = np.random.default_rng(seed).permutation(len(Y)) < max(1, MAX_CELLS // Y.shape[1])
        by_fold = [(held, self._cell_features.without(Y, held)) for held in folds]
        problem = CombinerProblem(
            np.hstack([describe(held_out[:, held & sample]) for held, describe in by_fold]),
            np.vstack([Y[held & sample] for held in folds]),
            self._cell_features.of_members,
            self._cell_features.rising,
        )
        kinds = list(LOSSES) if self.combiner == "auto" else [self.combiner]
        self._combiners = {kind: problem.solve(kind) for kind in kinds}
        combiners, combined = [*self._combiners.values()], np.empty((len(kinds), *Y.shape))
        for held, describe in by_fold:
            for rows in np.array_split(np.flatnonzero(held), 1 + Y.size // MAX_CELLS):
                combined[:, rows] = self._combine(held_out[:, rows], describe, combiners)
        return Y, folds, dict(zip(kinds, combined, strict=True))

    def fit(self, X: Matrix, y: Matrix) -> Self:
        """Fit the members, and on their held-out scores the combiner and the threshold."""
        Y, folds, combined = self._fit_combiners(X, y)
        kinds, measure = list(combined), find_measure(self.measure)
        rule = usual_threshold(self.measure)
        values = [held_out_value(self.measure, rule, X, Y, combined[kind], folds) for kind in kinds]
        best = int(np.argmax([merit(measure, value) for value in values]))
        self.combiner_, self.validation_values_ = kinds[best], dict(zip(kinds, values, strict=True))
        importances = self._combiners[self.combiner_].importances.tolist()
        self.weights_ = dict(zip(self._cell_features.names, importances, strict=True))
        self._held_out = combined[self.combiner_].copy()
        self.threshold_ = rule.fit(Y, self._held_out) if measure.thresholded else None
        return self

    def decision_function(self, X: Matrix) -> Floats:
        """Rows × labels scores; higher is more relevant."""
        X, parts = self._check_queries(X), []
        for rows in row_blocks(X.shape[0], len(self.classes_), 4 * MAX_CELLS):
            raw = X[rows]
            unit_rows = self._scaling.transform(raw)
            member_scores = [
                scores.astype(np.float32)
                for group in self._members
                for scores in group.scores(unit_rows if group.takes_unit_rows else raw)
            ]
            combiner = self._combiners[self.combiner_]
            parts.append(self._combine(member_scores, self._cell_features, [combiner])[0])
        return np.concatenate(parts)

    def predict_proba(self, X: Matrix) -> Floats:
        """Rows × labels probabilities, calibrated on the held-out scores."""
        scores = self.decision_function(X)
        return self._combiners[self.combiner_].probabilities(scores)

    def predict(self, X: Matrix) -> Matrix:
        """The 0/1 matrix of labels that pass the threshold for `measure`."""
        check_is_fitted(self)
        if self.threshold_ is None:
            return self._as_labels(self.predict_proba(X) > 0.5)
        return self._as_labels(self.threshold_.predict(self.decision_function(X)))

"""Train/test splits. Each function returns splits × rows booleans, true for the test rows.

`groups` gives each row a number from 0, and rows with the same number stay together.
"""

import hashlib
import json
import math
from collections.abc import Callable
from fractions import Fraction
from operator import itemgetter
from pathlib import Path

import numpy as np
from scipy import sparse

from limo._arrays import Bools, Indices, Matrix, check_labels

_ATTEMPTS = 20


def _test_rows(n_rows: int, repeats: int, test_share: float) -> int:
    if repeats < 1:
        raise ValueError(f"repeats must be at least 1, not {repeats}")
    if not 0 < test_share < 1:
        raise ValueError(f"test_share must be between 0 and 1, not {test_share}")
    # In decimal, as written: binary floats put some exact halves just below the half.
    count = math.floor(Fraction(str(test_share)) * int(n_rows) + Fraction(1, 2))
    if not 0 < count < n_rows:
        side = "test" if count == 0 else "training"
        raise ValueError(f"a test_share of {test_share} of {n_rows} rows leaves no {side} row")
    return count


def _groups_that_fit(groups: Indices, count: int, random: np.random.Generator) -> Bools:
    """Random groups with at most `count` rows in all. The first may be larger, so any is tested."""
    sizes = np.bincount(groups)
    chosen = np.zeros(len(sizes), dtype=bool)
    for group in random.permutation(len(sizes)):
        if sizes[group] <= count or not chosen.any():
            chosen[group], count = True, count - sizes[group]
    return chosen[groups]


def different_repeats(draw: Callable[[int, int], Bools], repeats: int) -> Bools:
    """The splits of `draw(repeat, attempt)`, from the first attempt that repeats the fewest."""
    made, seen = [], set[bytes]()
    for repeat in range(repeats):
        attempts = []
        for attempt in range(_ATTEMPTS):
            tests = draw(repeat, attempt)
            attempts.append((sum(test.tobytes() in seen for test in tests), tests))
            if not attempts[-1][0]:
                break
        made.append(min(attempts, key=itemgetter(0))[1])
        seen.update(test.tobytes() for test in made[-1])
    return np.vstack(made)


def holdout(
    n_rows: int, repeats: int, test_share: float, seed: int, groups: Indices | None = None
) -> Bools:
    """Random splits with round(test_share · n_rows) test rows, halves rounded up.

    More repeats leave the earlier splits as they were.
    """
    count = _test_rows(n_rows, repeats, test_share)

    def draw(split: int, attempt: int) -> Bools:
        random = np.random.default_rng([seed, split, attempt] if attempt else [seed, split])
        if groups is None:
            return random.permutation(n_rows).argsort()[None] < count
        return _groups_that_fit(groups, count, random)[None]

    return different_repeats(draw, repeats)


def authors_splits(mat_path: str | Path, n_rows: int, repeats: int, test_share: float) -> Bools:
    """Wu and Zhou's splits: the test rows lead each row of the file's `randperms`."""
    from limo.datasets.readers.archives import read_mat

    count = _test_rows(n_rows, repeats, test_share)
    stored = read_mat(Path(mat_path))["randperms"]
    if stored.shape[1:] != (n_rows,) or (np.sort(stored) != np.arange(1, n_rows + 1)).any():
        raise ValueError(f"{mat_path}: the rows of 'randperms' are not orders of 1 to {n_rows}")
    if repeats > len(stored):
        raise ValueError(
            f"{mat_path} holds {len(stored)} of the authors' splits, but repeats is {repeats}"
        )
    return np.argsort(stored[:repeats]) < count


def _fold_sizes(n_rows: int, folds: int) -> Indices:
    if not 2 <= folds <= n_rows:
        raise ValueError(f"folds must be from 2 to the number of rows ({n_rows}), not {folds}")
    return np.bincount(np.arange(n_rows) % folds)


def kfold(
    n_rows: int, folds: int, seed: int, groups: Indices | None = None, *, vary: bool = False
) -> Bools:
    """Random folds whose sizes differ by at most one row, or by at most one group.

    A few groups of distinct sizes give the same folds for every seed, unless they are to `vary`.
    """
    room, random = _fold_sizes(n_rows, folds), np.random.default_rng(seed)
    if groups is None:
        return random.permutation(np.repeat(np.arange(folds), room)) == np.arange(folds)[:, None]
    sizes, filled = np.bincount(groups), np.zeros(folds, dtype=int)
    fold_of = np.empty(len(sizes), dtype=int)
    # The largest first, so that the small ones can even the folds out.
    draws = random.random(len(sizes))
    for group in np.lexsort((draws, -sizes * (0.5 + draws if vary else 1))):
        fold_of[group] = np.lexsort((random.random(folds), filled))[0]
        filled[fold_of[group]] += sizes[group]
    return fold_of[groups] == np.arange(folds)[:, None]


def stratified_kfold(Y: Matrix, folds: int, seed: int, groups: Indices | None = None) -> Bools:
    """Iterative stratification (Sechidis, Tsoumakas and Vlahavas 2011).

    The rows of the rarest remaining label go, one by one, to the fold that most lacks it.
    Unlike in the paper, a full fold takes no more rows, so sizes differ by about one group.
    """
    Y = check_labels(Y)
    room, random = _fold_sizes(len(Y), folds), np.random.default_rng(seed)
    # Having no label is spread over the folds like a label, and so every row has one.
    counts = np.column_stack([Y, ~Y.any(axis=1)])
    if groups is None:
        groups = np.arange(len(Y))
    else:
        rows_of_groups = sparse.csr_array((np.ones(len(Y), np.int32), (groups, np.arange(len(Y)))))
        counts = rows_of_groups @ counts
    sizes, remaining = np.bincount(groups), counts.sum(axis=0)
    wanted = np.outer(remaining, np.full(folds, 1 / folds))
    fold_of = np.full(len(sizes), -1)
    while remaining.any():
        rarest = np.flatnonzero(remaining == remaining[remaining > 0].min())
        label = random.choice(rarest)
        for group in random.permutation(np.flatnonzero((counts[:, label] > 0) & (fold_of < 0))):
            fits = room >= min(sizes[group], room.max())
            fold = np.lexsort((random.random(folds), room, wanted[label], fits))[-1]
            labels = np.flatnonzero(counts[group])
            fold_of[group] = fold
            room[fold] -= sizes[group]
            wanted[labels, fold] -= counts[group, labels]
            remaining[labels] -= counts[group, labels]
    # A group that is larger than a fold can leave nothing for another.
    for empty in np.setdiff1d(np.arange(folds), fold_of):
        fold_of[np.flatnonzero(fold_of == np.bincount(fold_of).argmax())[-1]] = empty
    return fold_of[groups] == np.arange(folds)[:, None]


def derive_seed(*parts: object) -> int:
    """A seed that depends on `parts` alone."""
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:4]) >> 1

"""The config's features, and a few studies that have every pair of them."""

import itertools
import random

WEAK = [
    {"kind": "unknown", "rate": 0.4},
    {"kind": "hidden_positives", "rate": 0.2},
    {"kind": "single_positive"},
    {"kind": "false_positives", "count": 1},
    {"kind": "flipped", "rate": 0.1},
    {"kind": "unlabelled_rows", "rate": 0.4},
    {"kind": "dropped_rows", "rate": 0.3},
]
RESAMPLER = {"estimator": "own.py:RepeatsSomeRows"}
#: For each feature, what each of its choices adds to the study, or to a part of it.
FEATURES = {
    "split": {
        "holdout": {"splits": {"repeats": 2, "test_share": 0.4}},
        "kfold": {"splits": {"kind": "kfold", "folds": 2}},
        "repeated": {"splits": {"kind": "kfold", "folds": 2, "repeats": 2, "per_job": 3}},
        "stratified": {"splits": {"kind": "stratified", "folds": 2, "one_inner_fold": True}},
        "given": {"dataset": {"test_path": "test.csv"}},
        "file": {"splits": {"path": "splits.npz"}},
    },
    "rows": {
        "independent": {},
        "groups": {"splits": {"groups": "patient"}},
        "identifiers": {},
        "copies": {"splits": {"group_duplicates": True}},
        "blank": {},
    },
    "labels": {
        "true": {},
        **{weak["kind"]: {"study": {"training_labels": weak}} for weak in WEAK},
        "columns": {"study": {"training_labels": {"labels": "weak_*"}}},
        "gaps": {"study": {"training_labels": {"unknown": "missing"}}},
    },
    "data": {
        "dense": {},
        "sparse": {"dataset": {"options": {"text": "text"}}},
        "text": {"dataset": {"options": {"text": "text"}}},
    },
    "sweep": {
        "none": {},
        "rate": {
            "study": {"sweep": {"parameter": "rate", "kinds": ["unknown"], "values": [0, 0.3]}}
        },
        "share": {"study": {"sweep": {"parameter": "training_share", "values": [0.7, 1]}}},
        "ridge": {
            "study": {"sweep": {"parameter": "ridge", "methods": ["mine"], "values": [1, 9]}}
        },
    },
    "steps": {
        "default": {},
        "resampler": {"method": {"preprocessing": [RESAMPLER]}},
        "grid": {"method": {"preprocessing_grid": [[], ["max_abs"]]}},
    },
    "tuning": {"none": {}, "grid": {"method": {"grid": {"ridge": [0.1, 3]}, "inner_folds": 2}}},
    "threshold": {
        "own": {},
        "global": {"method": {"threshold": "global"}, "study": {"out_of_fold": False}},
        "per_label": {"method": {"threshold": "per_label", "shrinkage": 2, "out_of_fold": True}},
        "per_instance": {"method": {"threshold": "per_instance"}, "study": {"zero_division": 1}},
    },
    "seeds": {"one": {}, "two": {"study": {"seeds": 2}}},
    "unknown": {
        "refused": {},
        "taken": {},
        "declined": {"method": {"takes_unknown_labels": False}},
    },
    "clean": {"none": {}, "share": {"weak": {"clean_share": 0.5}}},
    "told": {"nothing": {}, "rates": {"params": {"hidden": "{hidden_rate}"}}},
    "twin": {"command": {}, "outside": {}, "reuse": {}},
}
#: The keys that the checks themselves set.
SET_BY_CHECKS = {
    *("datasets", "methods", "measures", "splits", "seed", "reuse", "ranking", "name", "path"),
    *("labels", "estimator", "params", "command", "format", "true_labels"),
    *("scores", "predictions", "train_scores", "function", "input", "higher_is_better"),
}
#: The keys that meet no other feature in a number, by the reason.
HARMLESS = {
    "words in the report": {
        *("study", "title", "summary", "label", "latex_label", "description", "citation"),
        *("designed_on", "variant_of"),
    },
    "what the report shows of the same values": {
        *("rank_by", "control", "sections", "solver_dataset", "publish"),
    },
    "where and when a job runs": {
        *("mirror", "cache", "threads", "time_limit", "depends_on", "retrain"),
    },
    "other ways to write what a choice above has": {
        *("base", "authors", "test_labels", "from_splits", "cut"),
    },
}


def pairs_of(choices):
    return set(itertools.combinations(sorted(choices.items()), 2))


def all_pairs():
    """Choices for each feature, such that any two choices of different features meet in one."""
    rng, studies = random.Random(0), []
    missing = {
        pair
        for one, other in itertools.combinations(FEATURES, 2)
        for chosen in itertools.product(FEATURES[one], FEATURES[other])
        for pair in pairs_of(dict(zip((one, other), chosen, strict=True)))
    }
    while missing:
        start = dict(min(missing))
        tries = [
            {name: rng.choice(list(choices)) for name, choices in FEATURES.items()} | start
            for _ in range(150)
        ]
        studies.append(max(tries, key=lambda choices: len(pairs_of(choices) & missing)))
        missing -= pairs_of(studies[-1])
    return studies

import re
from pathlib import Path

import pytest
from studies import write_study

from limo.study.config import parse_config, read_config
from limo.study.config.yaml_file import read_yaml
from limo.study.jobs.resources import Requests
from limo.study.paths import slug
from limo.study.study import load_study
from limo.training.entry import is_builtin, training_of

CONFIGS = Path(__file__).parents[2] / "config"


def study_of(path):
    return load_study(read_yaml(path), [path], check=True)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"dataset": ["enron"]}, "unknown key 'dataset'; did you mean 'datasets'?"),
        (
            {"datasets": ["enron", "bibtx"]},
            "datasets[1]: unknown dataset 'bibtx'; did you mean 'bibtex'?",
        ),
        ({"methods": ["mlknn"]}, "did you mean 'ml-knn'?"),
        ({"methods": [{"name": "br", "prams": {}}]}, "did you mean 'params'?"),
        ({"methods": [{"name": "br", "threshold": "per-label"}]}, "did you mean 'per_label'?"),
        ({"methods": [{"name": "br", "preprocessing": "nystrom"}]}, "did you mean 'nystroem'?"),
        ({"splits": {"repeat": 3}}, "splits: unknown key 'repeat'; did you mean 'repeats'?"),
        ({"splits": {"test_share": 30}}, "splits.test_share: Input should be less than 1 (got 30)"),
        ({"splits": {"folds": 5}}, "`folds` goes with `kind: kfold or stratified`"),
        (
            {"splits": {"kind": "kfold", "test_share": 0.5}},
            "`test_share` goes with `kind: holdout`",
        ),
        ({"training_labels": {"kind": "flipped"}}, "flipped needs one `rate`"),
        ({"training_labels": {"kind": "unknown", "rate": 1}}, "leaves nothing to train on"),
        ({"splits": {"groups": "patient"}}, "go with a `path`"),
        ({"sweep": {"parameter": "rate", "values": [0.1, 0.1]}}, "a value is listed twice"),
        ({"methods": [{"name": "br", "time_limit": 5}]}, "`time_limit` goes with a `command`"),
        ({"methods": [{"name": "limo", "params": {"threshold": "global"}}]}, "`threshold: own`"),
        ({"methods": [{"name": 1.10, "base": "br"}]}, "put it in quotes"),
        ({"methods": ["br", "br"]}, "'br' is listed twice"),
        ({"measures": ["jacard"]}, "did you mean 'jaccard'?"),
        ({"measures": ["mine.py:f"]}, "{function: mine.py:f, input: scores or predictions"),
        ({"methods": [{"name": "br", "threshold": {"coverage": "global"}}]}, "'br': unknown thr"),
        ({"methods": [{"name": "a", "base": "b"}, {"name": "b", "base": "a"}]}, "in a circle"),
        ({"methods": [{"name": "a", "scores": "f", "grid": {"k": 1}}]}, "`grid` does not go"),
        ({"methods": [{"name": "a", "scores": "f", "threshold": "auto"}]}, "needs `train_scores`"),
        ({"methods": ["br", {"name": "gfm", "label": "br"}]}, "'br' is listed twice"),
        ({"splits": {"path": "f", "repeats": 2}}, "`repeats` does not go with `path`"),
        ({"methods": []}, "at least 1 item"),
        ({"methods": {"br": {}}}, "must be a list"),
        ({"control": "lim"}, "did you mean 'limo'?"),
        ({"study": "../up"}, "cannot name a report's folder"),
        ({"study": "published"}, "cannot name a report's folder"),
        ({"splits": {"kind": "given"}}, "'cal500' has no test file"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_place(given, message):
    with pytest.raises(ValueError, match="^my.yaml: .*" + re.escape(message)):
        parse_config(given, Path("my.yaml"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed: 1\nseed: 2\n", "line 2: not valid YAML: the key 'seed' is given twice"),
        ("seed: 1\n\tstudy: x\n", "line 2"),
        ("methods: [{params: {since: 2024-01-31}}]", "line 1: .*cannot hold a date; put it in"),
        ("", "must hold keys"),
    ],
)
def test_broken_yaml_is_named_with_its_line(tmp_path, text, message):
    (tmp_path / "a.yaml").write_text(text)
    with pytest.raises(ValueError, match=message):
        read_config(tmp_path / "a.yaml")


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ({"estimator": "sklearn.ensemble.RandomForest"}, "did you mean 'RandomForest"),
        ({"estimator": "limo.LIMO", "params": {"epoch": 2}}, "did you mean 'epochs'"),
        ({"estimator": "limo.LIMO", "grid": {"epoch": [2]}}, "did you mean 'epochs'"),
        ({"base": "limo", "grid": {"solver": ["sgd", "bacth"]}}, "did you mean 'batch'"),
        ({"estimator": "sklearn.svm.SVC"}, "give it to limo.BinaryRelevance"),
        (
            {"estimator": "sklearn.tree.ExtraTreeClassifier", "params": {"max_depth": 0}},
            "max_depth",
        ),
        ({"base": "random-forest", "params": {"max_features": "half"}}, "max_features"),
        ({"base": "br", "params": {"estimator": "None"}}, "write `estimator: null`"),
        ({"estimator": "absent.py:Model"}, "absent.py does not exist"),
        ({"estimator": "absent_package.Model"}, "No module named 'absent_package'"),
        ({"estimator": "sklearn.preprocessing.Normalizer"}, "no `predict` method"),
    ],
)
def test_own_methods_are_checked_before_any_job(tmp_path, method, message):
    with pytest.raises(ValueError, match="methods: 'mine': .*" + message):
        study_of(write_study(tmp_path, methods=[{"name": "mine", **method}]))


def test_the_shipped_studies_are_valid_and_the_contest_is_even():
    paper, extended = study_of(CONFIGS / "paper.yaml"), study_of(CONFIGS / "extended.yaml")
    assert all(map(is_builtin, paper.config.methods))
    kinds = [source.split_kind for source in paper.sources.values()]
    assert kinds == ["authors", "authors", "holdout", "holdout", "holdout"]
    ours, theirs = extended.methods["limo-tuned"], extended.methods["br-logistic-tuned"]
    assert len(ours.settings) == len(theirs.settings)
    for key in ("preprocessing_grid", "threshold", "shrinkage", "inner_folds"):
        assert getattr(ours, key) == getattr(theirs, key)


def test_a_changed_builtin_keeps_its_other_settings_and_is_marked():
    (method,) = parse_config({"methods": [{"name": "limo", "params": {"epochs": 2}}]}).methods
    assert (method.params["fit_intercept"], method.params["epochs"]) == (False, 2)
    assert not is_builtin(method)


def test_an_entry_with_its_own_estimator_inherits_nothing_from_a_builtin_of_its_name():
    entries = [{"name": name, "estimator": "limo.GFM"} for name in ("logistic", "other")]
    ours, other = parse_config({"methods": entries}).methods
    assert ours.model_dump(exclude={"name"}) == other.model_dump(exclude={"name"})


def test_an_ablation_keeps_all_that_it_does_not_change():
    full = {"name": "full", "label": "Full", "base": "limo", "grid": {"epochs": [1], "tol": [1, 2]}}
    ablated = {"name": "ablated", "base": "full", "params": {"epochs": 3}}
    ablated, _, untuned = parse_config(
        {"methods": [ablated, full, {"name": "logistic", "grid": {}}]}
    ).methods
    assert (ablated.estimator, ablated.label, ablated.grid) == (
        "limo.LIMO",
        None,
        [{"tol": [1, 2]}],
    )
    assert ablated.params["epochs"] == 3 and ablated.params["fit_intercept"] is False
    assert not untuned.tuned and untuned.preprocessing[0].estimator == "auto_scale"


def test_a_base_means_the_studys_own_entry_before_the_builtin_of_its_name():
    own = {"name": "br", "base": "br", "params": {"C": 3}}
    _, derived = parse_config({"methods": [own, {"name": "derived", "base": "br"}]}).methods
    assert derived.params["C"] == 3


def test_gfm_counts_zero_over_zero_as_the_study_does():
    config = parse_config({"methods": ["gfm"], "zero_division": 1})
    assert training_of(config.methods[0], config).model["params"] == {"zero_division": 1}


@pytest.mark.parametrize(("written", "read"), [("010", 8), ("1:30", 90)])
def test_a_number_that_yaml_misreads_is_refused(tmp_path, written, read):
    (tmp_path / "a.yaml").write_text(f"seed: {written}")
    with pytest.raises(ValueError, match=f"line 1: .* read {written} as {read}"):
        read_config(tmp_path / "a.yaml")


def test_a_utf_16_file_is_refused_before_snakemake_reads_it(tmp_path):
    (tmp_path / "a.yaml").write_text("seed: 1", encoding="utf-16")
    with pytest.raises(ValueError, match=r"a\.yaml: not text in UTF-8"):
        read_config(tmp_path / "a.yaml")


def test_a_file_without_a_study_name_takes_its_own_and_dataset_names_are_lower_case():
    config = parse_config({"datasets": ["CAL500"]}, Path("mine.yaml"))
    assert (config.study, config.datasets[0].name) == ("mine", "cal500")


def test_names_that_look_alike_get_different_files():
    names = ["a b", "a-b", "A-b", "a/b", "=1+1", "..", "{x}"]
    assert len({slug(name).lower() for name in names}) == len(names)
    assert all(re.fullmatch(r"[a-z0-9-]+", slug(name)) for name in names)


def test_requests_follow_the_datasets_size_and_grow_on_retry():
    requests = Requests(study_of(CONFIGS / "extended.yaml"))
    small, large = ({"dataset": d, "method": "br", "splits": "0-1"} for d in ("birds", "delicious"))
    for request in (requests.memory, requests.runtime):
        assert request(small, 1) < request(large, 1) < request(large, 2)

"""Model files: format 3, the readers of formats 1 and 2, and the files that are refused."""

import io
import json
import pickle
import re
import sys
import warnings
import zipfile
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pytest
import skops.io
from problems import linear_problem
from scipy import sparse
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.kernel_approximation import Nystroem
from sklearn.preprocessing import (
    MaxAbsScaler,
    MinMaxScaler,
    Normalizer,
    QuantileTransformer,
    StandardScaler,
)

import limo
from limo._deferred import Deferred
from limo.datasets.dataset import with_texts
from limo.models.binary_relevance import SolvedSVM
from limo.predictor.training import Predictor, fit_predictor
from limo.preprocessing.tfidf import Tfidf
from limo.store import models_v1
from limo.store.data import Part
from limo.store.models import Schema, is_trusted, read_model, write_model
from limo.store.plain_forms import FORMS
from limo.training.builtin import METHODS, STEPS

FORMAT_1 = Path(__file__).with_name("models-format-1")
BY_VERSION = Path(__file__).with_name("models-by-scikit-learn")
KEPT = [*sorted(FORMAT_1.glob("*.limo")), *sorted(BY_VERSION.glob("*/*.limo"))]
SCHEMA = Schema(["a"], ["b"], ["c"], False, ["d"], True)
#: Model files hold these paths. Once one is released, moving its class needs a migration.
STORED_TYPES = {
    "limo.models.auto_stack.AutoStack",
    "limo.models.binary_relevance.BinaryRelevance",
    "limo.models.binary_relevance.SolvedSVM",
    "limo.models.boosting.Boosting",
    "limo.models.camel.CAMEL",
    "limo.models.chain.ClassifierChain",
    "limo.models.chain_ensemble.ChainEnsemble",
    "limo.models.forest.RandomForest",
    "limo.models.gfm.GFM",
    "limo.models.kernel_ridge.KernelRidgeClassifier",
    "limo.models.label_powerset.LabelPowerset",
    "limo.models.lift.LIFT",
    "limo.models.limo.LIMO",
    "limo.models.links._LogisticLinks",
    "limo.models.llsf.LLSF",
    "limo.models.logistic.LogisticRelevance",
    "limo.models.mean_ensemble.MeanEnsemble",
    "limo.models.ml_knn.MLkNN",
    "limo.models.mlp.MLP",
    "limo.models.powersets._Softmax",
    "limo.models.prior.LabelPrior",
    "limo.models.rakel.RAkEL",
    "limo.models.rank_svm.RankSVM",
    "limo.models.scaling.AutoScaler",
    "limo.models.stack.cells.CellFeatures",
    "limo.models.stack.combiner.Combiner",
    "limo.models.stack.members.FirstView",
    "limo.models.stack.members.KernelMembers",
    "limo.models.stack.members.LimoMembers",
    "limo.models.stack.members.LogisticMembers",
    "limo.models.stack.members.NeighbourMembers",
    "limo.models.stack.members.SecondViewMembers",
    "limo.models.stack.members.UnitRows",
    "limo.models.stack.trees.TreeMembers",
    "limo.solvers.trees.CompactTree",
    "limo.store.models.PlainBooster",
    "limo.store.models.PlainSparse",
    "limo.store.models.PlainVectorizer",
    "limo.store.plain_forms.PlainBooster",
    "limo.store.plain_forms.PlainImputer",
    "limo.store.plain_forms.PlainNormalizer",
    "limo.store.plain_forms.PlainNystroem",
    "limo.store.plain_forms.PlainQuantiles",
    "limo.store.plain_forms.PlainRegression",
    "limo.store.plain_forms.PlainScaler",
    "limo.store.plain_forms.PlainSparse",
    "limo.store.plain_forms.PlainVectorizer",
    "limo.preprocessing.pipeline.Preprocessor",
    "limo.preprocessing.steps.RbfFeatures",
    "limo.preprocessing.steps.Scaler",
    "limo.preprocessing.pipeline._Steps",
    "limo.preprocessing.tfidf.Tfidf",
    "limo.thresholds.families.GlobalThreshold",
    "limo.thresholds.families.PerInstanceThreshold",
    "limo.thresholds.families.PerLabelThreshold",
}
pytestmark = [pytest.mark.xdist_group("train"), pytest.mark.filterwarnings("ignore")]


def meta_of(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("meta.json"))


def sklearn_classes_in(path):
    with zipfile.ZipFile(path) as archive:
        content = archive.read("schema.json").decode()
    return set(re.findall(r'"__class__": "(\w+)",\s*"__module__": "sklearn', content))


def check_round_trip(predictor, X, path):
    write_model(path, vars(predictor), SCHEMA)
    parts, schema = read_model(path)
    stored = Predictor(**parts)
    assert schema == SCHEMA
    assert (stored.scores(X) == predictor.scores(X)).all()
    assert (stored.scores_and_predictions(X)[1] == predictor.scores_and_predictions(X)[1]).all()
    assert set(meta_of(path)["types"]) - {"numpy.dtype"} <= STORED_TYPES
    assert sklearn_classes_in(path) == set()
    return stored


@cache
def fitted(method):
    X, Y = linear_problem(24, 3, 3)
    return fit_predictor(method, "macro_f1", Part(np.arange(len(Y)), X, Y == 1), 0), X


# `limo train` refuses noise-corrected, as only a study knows its rates.
@pytest.mark.parametrize("method", [name for name in METHODS if name != "noise-corrected"])
def test_every_method_predicts_the_same_after_it_is_stored(method, tmp_path):
    check_round_trip(*fitted(method), tmp_path / "model")


def test_binary_relevance_by_our_own_solver_is_stored(tmp_path, monkeypatch):
    monkeypatch.setattr("limo.models.binary_relevance._SLOW_WORK", 0)
    X, Y = linear_problem()
    X = sparse.csr_array(X * (X > 1))
    stored = check_round_trip(
        fit_predictor("br", "macro_f1", Part(np.arange(len(Y)), X, Y == 1), 0),
        X,
        tmp_path / "model",
    )
    assert isinstance(stored.model.estimators_[0], SolvedSVM)


def test_a_vocabulary_takes_no_file_for_each_term(tmp_path):
    X, Y = linear_problem(24, 3, 3)
    X = with_texts(X, [[" ".join(f"é{row}x{at}" for at in range(50)) for row in range(24)]])
    check_round_trip(
        fit_predictor("logistic", "macro_f1", Part(np.arange(len(Y)), X, Y == 1), 0),
        X,
        tmp_path / "model",
    )
    with zipfile.ZipFile(tmp_path / "model") as archive:
        assert len(archive.namelist()) < 50


def test_what_only_training_reads_is_left_out_of_the_file_but_not_of_the_model(tmp_path):
    predictor, X = fitted("kernel-ridge")
    assert not hasattr(check_round_trip(predictor, X, tmp_path / "model").model, "_held_out")
    assert len(predictor.model.leave_one_out_scores()) == len(X)


def test_no_stored_type_has_moved_and_every_step_of_ours_can_be_stored():
    steps = {name for name in STEPS.values() if name.startswith("limo.")}
    assert [name for name in STORED_TYPES | steps if not is_trusted(name)] == []


@pytest.mark.parametrize(
    "name",
    [
        "subprocess.Popen",
        "limo._deferred.Deferred",
        "limo.measures.records.Measure",
        "limo.models.base.check_count",
        "limo.models.base.BaseEstimator",
        "limo.models.base.np.ndarray",
        "limo.models.absent.Model",
        "limo.models_of_mine.Model",
        "",
    ],
)
def test_only_the_classes_of_models_and_steps_are_trusted(name):
    assert not is_trusted(name)


@pytest.mark.parametrize("path", KEPT, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_kept_model_gives_its_scores_again_with_no_warning(path, tmp_path):
    expected = json.loads(path.with_name("expected.json").read_text())
    X = {
        ".dense": np.array(expected["dense"]),
        ".sparse": sparse.csr_array(expected["sparse"]),
        ".text": with_texts(np.array(expected["dense"]), [expected["texts"]]),
    }[path.suffixes[0]]
    with warnings.catch_warnings(action="error"):
        predictor = Predictor(**read_model(path)[0])
        scores = predictor.scores(X)
    np.testing.assert_allclose(scores, expected[f"{path.stem}.scores"], atol=1e-5)
    assert (predictor.scores_and_predictions(X)[1] == expected[f"{path.stem}.labels"]).all()
    check_round_trip(predictor, X, tmp_path / "model")


@pytest.mark.parametrize("version", ["1.6", "1.7", "1.9"])
def test_the_kept_files_of_format_2_hold_every_class_that_has_a_plain_form(version):
    files = BY_VERSION.glob(f"format-2-with-{version}/*.limo")
    # Format 2 already had the vectorizer's plain form.
    assert set().union(*map(sklearn_classes_in, files)) == FORMS.keys() - {"TfidfVectorizer"}


def test_a_stored_model_keeps_the_rule_for_words_that_it_was_trained_with(tmp_path):
    old = read_model(BY_VERSION / "format-2-with-1.6/logistic.text.limo")[0]
    X = with_texts(np.zeros((2, 3)), [["काली", "कीला"]])
    # That rule cut both words into the same four pieces.
    first, second = check_round_trip(Predictor(**old), X, tmp_path / "model").scores(X)
    np.testing.assert_allclose(first, second)


def stored_again(model, path):
    write_model(path, {"preprocessor": None, "model": model, "cuts": None}, SCHEMA)
    return read_model(path)[0]["model"]


def as_array(X):
    return X.toarray() if sparse.issparse(X) else X


@pytest.mark.parametrize(
    ("step", "form"),
    [
        (StandardScaler(), np.array),
        (StandardScaler(with_mean=False), sparse.csr_array),
        (QuantileTransformer(n_quantiles=10), np.array),
        *(
            (step, form)
            for step in (
                SimpleImputer(keep_empty_features=True),
                MaxAbsScaler(),
                Normalizer(),
                Nystroem(gamma=0.3, n_components=5, random_state=0),
            )
            for form in (np.array, sparse.csr_array)
        ),
    ],
)
def test_a_plain_form_computes_what_scikit_learn_does(step, form, tmp_path):
    rng = np.random.default_rng(0)
    # Many ties, a column and a row of zeros, and new values between and beyond the known ones.
    X, new = rng.integers(-2, 3, (40, 4)) * 1.0, rng.integers(-6, 7, (60, 4)) / 2
    X[:, 0] = new[0] = 0
    if isinstance(step, SimpleImputer):
        X[:, 1] = X[::3, 2] = new[::2] = np.nan
    step, rows = clone(step).fit(form(X)), form(new)
    found = stored_again(step, tmp_path / "model").transform(rows)
    np.testing.assert_array_equal(as_array(rows), new)
    assert sparse.issparse(found) == sparse.issparse(step.transform(rows))
    np.testing.assert_allclose(as_array(found), as_array(step.transform(rows)), atol=1e-14)


def test_every_kind_of_term_is_stored(tmp_path):
    texts = ["A cat, a cat", "the dog 野球の試合", "काली dog"]
    for step in (Tfidf(), Tfidf(word_ngrams=2, char_ngrams=[2, 4], max_features=9)):
        stored = stored_again(step.fit(texts), tmp_path / "model")
        assert (stored.transform(texts) != step.transform(texts)).nnz == 0


def test_an_estimator_with_no_plain_form_is_neither_written_nor_read(tmp_path):
    path, scaler = tmp_path / "model", MinMaxScaler().fit([[0], [1]])
    with pytest.raises(ValueError, match="cannot hold the type 'MinMaxScaler'"):
        stored_again(scaler, path)
    skops.io.dump({"preprocessor": None, "model": scaler, "cuts": None}, path)
    meta = {"format": "model", "format_version": 2, "types": []}
    check_refused(with_meta(path, tmp_path / "other", meta), "cannot hold the type 'MinMaxScaler'")


def test_every_class_of_format_1_is_found_and_is_in_a_kept_file():
    files = [*FORMAT_1.glob("*.limo"), FORMAT_1.parents[1] / "cli/model-format-1/model.limo"]
    named = re.findall(r'"class": "(\w+)"', json.dumps(list(map(meta_of, files))))
    # The quantiles came with format 2.
    not_public = {*named, "QuantileTransformer"} - set(dir(limo))
    assert not_public == {*models_v1.CLASSES, *models_v1.RECORDS, *FORMS}
    assert all(isinstance(resolve_name(place), type) for place in models_v1.CLASSES.values())


def rewritten(source, target, edit):
    """A copy of a model file, after `edit` has changed its members' bytes by name."""
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as new:
        members = {name: old.read(name) for name in old.namelist()}
        edit(members)
        for name, content in members.items():
            new.writestr(name, content)
    return target


def with_meta(source, target, meta):
    return rewritten(source, target, lambda found: found.update({"meta.json": json.dumps(meta)}))


def test_a_limo_of_format_1_gets_the_default_sampling():
    assert clone(read_model(FORMAT_1 / "limo.dense.limo")[0]["model"]).sampling == "rows"


@pytest.fixture(params=["format 1", "format 2", "format 3"])
def model(request, tmp_path):
    path = tmp_path / "model.limo"
    if request.param == "format 1":
        path.write_bytes((FORMAT_1 / "logistic.dense.limo").read_bytes())
    elif request.param == "format 2":
        path.write_bytes((BY_VERSION / "format-2-with-1.7/br.dense.limo").read_bytes())
    else:
        write_model(path, vars(fitted("logistic")[0]), SCHEMA)
    return path


def check_refused(path, message):
    with pytest.raises(ValueError, match=message) as caught:
        read_model(path)
    assert str(path) in str(caught.value) and "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"format_version": 99}, "version 99: upgrade limo"),
        ({"format_version": "2"}, "is damaged"),
        ({"format": "scores"}, "it holds scores"),
        ({"schema": {}}, "is damaged"),
        ({"predictor": [], "types": []}, "is damaged"),
        (
            {"predictor": {"class": "pathlib.Path", "state": {}}, "types": ["pathlib.Path"]},
            "cannot hold the type 'pathlib.Path'",
        ),
    ],
)
def test_a_later_version_or_strange_content_is_refused(model, tmp_path, edit, message):
    check_refused(with_meta(model, tmp_path / "other", meta_of(model) | edit), message)


def test_a_file_that_is_cut_or_changed_is_refused(model):
    content = model.read_bytes()
    for spoiled in (b"", content[:-30], content[:80] + bytes(40) + content[120:]):
        model.write_bytes(spoiled)
        check_refused(model, "is damaged")


def test_a_pickled_array_is_refused(model, tmp_path):
    pickled = io.BytesIO()
    np.save(pickled, np.array([{}]), allow_pickle=True)

    def edit(members):
        members.update({name: pickled.getvalue() for name in members if name.endswith(".npy")})

    check_refused(rewritten(model, tmp_path / "other", edit), "allow_pickle")


def test_a_file_from_another_program_is_refused(tmp_path):
    for content in (pickle.dumps([1]), skops.io.dumps([1]), b"a,b\n1,2\n"):
        (tmp_path / "other").write_bytes(content)
        check_refused(tmp_path / "other", "is not from `limo train`")


def test_a_file_too_large_for_the_memory_is_refused_unread(model, monkeypatch):
    monkeypatch.setattr("limo._memory._ALWAYS_FITS", 0)
    monkeypatch.setattr("limo._memory.memory_limit", lambda: 1000)
    monkeypatch.delattr(zipfile.ZipFile, "open")
    check_refused(model, "reading this model needs about")


def test_an_untrusted_type_is_neither_written_nor_read(tmp_path):
    path, parts = tmp_path / "model", {"preprocessor": None, "model": Deferred("a:b"), "cuts": 0}
    with pytest.raises(ValueError, match="cannot hold the type"):
        write_model(path, parts, SCHEMA)
    assert not any(tmp_path.iterdir())
    skops.io.dump(parts, path)
    meta = {"format": "model", "format_version": 2, "types": []}
    check_refused(with_meta(path, tmp_path / "other", meta), "Untrusted types.*Deferred")


def test_a_model_that_needs_lightgbm_says_so(tmp_path, monkeypatch):
    write_model(tmp_path / "model", vars(fitted("boosting")[0]), SCHEMA)
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    for path in (tmp_path / "model", FORMAT_1 / "boosting.dense.limo"):
        check_refused(path, "this model needs LightGBM")

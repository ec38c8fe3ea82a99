"""A study that takes a finished one's splits, measures and results."""

import contextlib
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml
from studies import OWN_MODEL, dataset, jobs, run, run_here, trained, write_data, write_study

from limo._csv import read_csv
from limo.report.comparison import compare_folders
from limo.report.rebuild import rebuild
from limo.report.results.folder import StudyFolder
from limo.report.text.reused import reuse_marks, reuse_sentences, time_caveat
from limo.study.jobs.report_tasks import Publish
from limo.study.stages import publish
from limo.study.study import load_study

pytestmark = [pytest.mark.xdist_group("reuse"), pytest.mark.slow]

MEASURES = ["macro_f1", "ranking_loss", "precision_at_1"]
TUNED = {"name": "knn", "base": "ml-knn", "grid": {"k": [3, 7]}}
MINE = {"name": "mine", "estimator": "own.py:LeastSquares"}
DATASETS = [dataset("toy"), dataset("other")]


def write_new(folder, **keys):
    config = {"reuse": "reports/first", "datasets": DATASETS, "methods": [MINE, "prior", TUNED]}
    (folder / "new.yaml").write_text(yaml.safe_dump(config | keys))
    return folder / "new.yaml"


def planned(folder, **keys):
    config = yaml.safe_load(write_new(folder, **keys).read_text())
    with contextlib.chdir(folder):
        return load_study(config, [Path("new.yaml")], check=False)


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reuse")
    datasets = [DATASETS[0], DATASETS[1] | {"splits": {"kind": "kfold", "folds": 3}}]
    keys = {"datasets": datasets, "methods": [TUNED, "prior"], "measures": MEASURES, "seed": 4}
    run_here(write_study(folder, "first.yaml", **keys), "rank")
    (folder / "own.py").write_text(OWN_MODEL)
    return folder


@pytest.fixture
def folder(first, tmp_path):
    return shutil.copytree(first, tmp_path / "copy", ignore=shutil.ignore_patterns("results"))


def test_only_the_new_method_is_trained_and_the_numbers_equal_a_fresh_run(folder):
    printed = run(write_new(folder), "rank")
    assert trained(printed) == {("toy", "mine"), ("other", "mine")}
    assert jobs(printed)["reuse"] == 1
    afresh = run_here(write_new(folder, study="afresh", retrain=True), "rank")
    assert len(trained(afresh)) == 6
    new, again = folder / "reports/new", folder / "reports/afresh"
    for name in (
        "results",
        "ranks",
        "data/calibrated",
        "data/labels",
        "data/tuning",
        "data/splits",
    ):
        assert (new / f"{name}.csv").read_bytes() == (again / f"{name}.csv").read_bytes()
    assert compare_folders(folder / "reports/first", again, common=True).same
    assert read_csv(new / "data/datasets.csv")["splits"].tolist() == [2, 3]

    rebuild(new, folder / "shown", tables_only=True)
    board = read_csv(folder / "shown/tables/leaderboard.csv").set_index("method")["results"]
    version = json.loads((new / "provenance.json").read_text())["versions"]["limo"]
    assert (board["mine"], board["knn"]) == ("new", "reused")
    assert f"made by limo {version}" in (folder / "shown/tables/leaderboard.md").read_text()
    times = (folder / "shown/tables/fit_seconds.md").read_text()
    assert "The times of prior and knn are from another run" in times


def test_a_study_that_grows_by_a_dataset_has_the_tables_of_one_run(folder):
    write_data(folder / "third.csv", seed=3)
    (folder / "reports/first").rename(folder / "part")
    keys = {"datasets": [*DATASETS, dataset("third")], "methods": [TUNED, "prior"], "reuse": "part"}
    printed = run_here(write_new(folder, study="first", **keys), "rank")
    assert trained(printed) == {("third", "knn"), ("third", "prior")}
    run_here(write_new(folder, study="afresh", retrain=True, **keys), "rank")
    grown, whole = folder / "reports/first", folder / "reports/afresh"
    for name in ("results.csv", "data/tuning.csv", "data/validation.csv"):
        assert (grown / name).read_bytes() == (whole / name).read_bytes()
    study = StudyFolder(grown)
    assert not reuse_marks(study) and not time_caveat(study)
    assert "all methods on toy and other are reused" in reuse_sentences(study)[0]

    study.provenance["reused"][0]["hardware"] = "a laptop"
    assert not reuse_marks(study)
    assert "on toy and other are from another run, on a laptop" in time_caveat(study)


def test_a_minimal_copy_holds_the_results_and_the_findings(folder):
    # The name of the report's own folder must not count.
    whole, minimal = folder / "figures", folder / "minimal"
    rebuild(folder / "reports/first", whole)
    sources = [*whole.iterdir(), *whole.glob("data/*")]
    publish.run(
        Publish(
            sources=sources, provenance=whole / "provenance.json", target=minimal, extent="minimal"
        )
    )
    assert {path.name for path in minimal.iterdir()} >= {"data", "results.csv", "provenance.json"}
    assert not [*minimal.glob("figures/*"), *minimal.glob("tables/*"), *minimal.glob("*.html")]
    page = (minimal / "README.md").read_text()
    assert "**Leaderboard" in page
    assert "](" not in page
    rebuild(minimal, folder / "again", tables_only=True)
    for table in (whole / "tables").iterdir():
        assert (folder / "again/tables" / table.name).read_bytes() == table.read_bytes()


def test_a_compact_copy_is_rebuilt_compared_and_reused_like_the_whole(folder, monkeypatch):
    whole, compact = folder / "whole", folder / "compact"
    rebuild(folder / "reports/first", whole, tables_only=True)
    monkeypatch.setattr(publish, "_LARGEST_PLAIN_TABLE", 0)
    sources = [whole / "tables", *whole.glob("[!.]*.*"), *whole.glob("data/*")]
    publish.run(
        Publish(
            sources=sources, provenance=whole / "provenance.json", target=compact, extent="compact"
        )
    )
    assert {path.suffix for path in compact.glob("tables/*")} == {".tex"}
    assert {path.suffix for path in compact.glob("data/*")} == {".gz"}

    rebuild(compact, folder / "again", tables_only=True)
    for path in whole.glob("**/*.csv"):
        assert (folder / "again" / path.relative_to(whole)).read_bytes() == path.read_bytes()
    assert compare_folders(whole, compact).lines == compare_folders(whole, whole).lines
    printed = run_here(write_new(folder, reuse="compact", methods=["prior", TUNED]), "rank")
    assert not trained(printed)
    assert compare_folders(whole, folder / "reports/new", common=True).same

    table = compact / "results.csv.gz"
    table.write_bytes(table.read_bytes()[:-20])
    with pytest.raises(ValueError, match=r"results\.csv\.gz is not a CSV table"):
        compare_folders(whole, compact)


@pytest.mark.parametrize(
    ("keys", "datasets", "methods", "reason"),
    [
        ({"measures": ["ranking_loss"]}, ["toy", "other"], ["prior", "knn"], None),
        ({"methods": [TUNED | {"label": "K"}]}, ["toy", "other"], ["knn"], None),
        ({"methods": [TUNED | {"name": "renamed"}]}, ["toy", "other"], [], None),
        ({"methods": [TUNED | {"grid": {"k": [3]}}]}, ["toy", "other"], [], "settings differ: knn"),
        ({"methods": [MINE | {"name": "prior"}]}, ["toy", "other"], [], "are your own: prior"),
        ({"splits": {"repeats": 2}}, ["toy"], ["prior", "knn"], "split in another way: other"),
        ({"seed": 5}, [], ["prior", "knn"], "another seed: toy and other"),
        ({"zero_division": 1}, ["toy", "other"], [], "0/0 counts as another value"),
        ({"measures": ["coverage"]}, ["toy", "other"], [], "it has no values of coverage"),
        (
            {"datasets": [dataset() | {"options": {"ignore": "x0"}}]},
            [],
            ["prior", "knn"],
            "read with other options: toy",
        ),
    ],
)
def test_what_does_not_match_is_trained_with_the_reason(folder, keys, datasets, methods, reason):
    reuse = planned(folder, **keys).reuse
    assert (reuse.datasets, reuse.methods) == (datasets, methods)
    assert reason in " ".join(reuse.refusals) if reason else not reuse.refusals


def test_a_built_in_that_is_only_named_has_the_settings_of_the_finished_study(folder):
    path = folder / "reports/first/provenance.json"
    record = json.loads(path.read_text())
    # As if an earlier release had shipped `prior` with a step.
    record["methods"]["prior"]["entry"]["preprocessing"] = [{"estimator": "scale", "params": {}}]
    path.write_text(json.dumps(record))

    def steps(**keys):
        (prior,) = planned(folder, methods=["prior"], **keys).config.methods
        return [step.estimator for step in prior.preprocessing]

    assert steps() == ["scale"] != steps(retrain=True)


def test_changed_data_is_not_reused_and_the_terminal_says_so(folder):
    write_data(folder / "toy.csv", seed=9)
    printed = run(write_new(folder), "rank", "--dry-run")
    assert "Not reused from first, as its files have other checksums: toy." in printed
    assert ("toy", "prior") in trained(printed) and ("other", "prior") not in trained(printed)


def test_a_measure_with_a_new_definition_is_not_reused(folder):
    path = folder / "reports/first/provenance.json"
    path.write_text(path.read_text().replace('"revision": 1', '"revision": 7', 1))
    assert "the definition of macro_f1 has changed" in planned(folder).reuse.refusals[0]


def test_a_finished_study_that_lacks_rows_is_refused(folder):
    path = folder / "reports/first/results.csv"
    pd.read_csv(path).iloc[:-1].to_csv(path, index=False)
    assert "results.csv was edited or cut short" in run(write_new(folder), "reuse", succeeds=False)
    shutil.rmtree(path.parent / ".written")
    (path.parent / "summary.csv").unlink()
    printed = run(write_new(folder), "reuse", succeeds=False)
    assert "results.csv has 8 values of prior on other, not 9" in printed


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"reuse": "nowhere"}, "is not a report folder"),
        ({"study": "first"}, "would overwrite reports/first"),
        ({"reuse": None, "retrain": True}, "`retrain` goes with `reuse`"),
    ],
)
def test_a_mistake_is_named(folder, keys, cause):
    with pytest.raises(ValueError, match=f"new.yaml: .*{cause}"):
        planned(folder, **keys)

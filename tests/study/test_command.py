"""A method that is a command."""

import shutil
import sys
import time
from contextlib import suppress

import numpy as np
import psutil
import pytest
from problems import linear_problem
from scipy import sparse

from limo.study.config import parse_config
from limo.training.entry import training_of
from limo.training.fitting import Split
from limo.training.training import takes_unknown_labels, train

X, Y = linear_problem(60, 4, 3, 0)
SPLIT = Split(X[:40], Y[:40] == 1, X[40:], 1, 2)
PYTHON = f"{sys.executable} mine.py {{train}} {{test}} {{scores}}"
START = "import sys\nimport numpy as np\ntrain, test, scores, *rest = sys.argv[1:]\n"
RIDGE = {
    "npz": """
train, test = np.load(train), np.load(test)
assert set(test) == {"X"}
X, Y = train["X"], np.nan_to_num(train["Y"], nan=0.5)
W = np.linalg.solve(X.T @ X + float(rest[0]) * np.eye(4), X.T @ Y)
np.savez(scores, scores=test["X"] @ W)
""",
    "csv": """
train, test = (np.loadtxt(file, delimiter=",", skiprows=1) for file in (train, test))
X, Y = train[:, :4], train[:, 4:]
W = np.linalg.solve(X.T @ X + float(rest[0]) * np.eye(4), X.T @ Y)
np.savetxt(scores, test @ W, delimiter=",")
""",
}
OCTAVE = """
args = argv();
train = load(args{1});
test = load(args{2});
W = (train.X' * train.X + str2double(args{4}) * eye(4)) \\ (train.X' * train.Y);
Outputs = full(test.X * W)';
save("-v7", args{3}, "Outputs");
"""


def ridge(alpha, Y=SPLIT.Y_train):
    X = SPLIT.X_train
    return SPLIT.X_test @ np.linalg.solve(X.T @ X + alpha * np.eye(4), X.T @ Y)


def training(**entry):
    entry = {"name": "mine", "format": "npz", "preprocessing": []} | entry
    config = parse_config({"methods": [entry], "measures": ["ranking_loss", "micro_f1"]})
    return training_of(config.methods[0], config.measure_recipes)


def trained(folder, script, split=SPLIT, **entry):
    (folder / "mine.py").write_text(START + script)
    return train(training(**{"command": PYTHON} | entry), folder, split)


@pytest.mark.parametrize("format", RIDGE)
def test_a_command_gives_its_scores_and_held_out_ones(tmp_path, format):
    keys = {"command": PYTHON + " {alpha}", "params": {"alpha": 2}, "format": format}
    result = trained(tmp_path, RIDGE[format], **keys)
    np.testing.assert_allclose(result.models[0].test_scores, ridge(2))
    held = SPLIT.inner_folds(3)[0]
    X, Y = SPLIT.X_train[~held], SPLIT.Y_train[~held]
    expected = SPLIT.X_train[held] @ np.linalg.solve(X.T @ X + 2 * np.eye(4), X.T @ Y)
    np.testing.assert_allclose(result.models[0].train_scores[held], expected)
    assert result.fit_seconds > 0.01


@pytest.mark.skipif(not shutil.which("octave"), reason="needs Octave")
def test_octave_is_tuned_on_sparse_features_and_may_write_labels_by_rows(tmp_path):
    (tmp_path / "mine.m").write_text(OCTAVE)
    command = "octave mine.m {train} {test} {scores} {alpha}"
    method = training(command=command, format="mat", grid={"alpha": [-45, 2]}, inner_folds=2)
    split = Split(sparse.csr_array(X[:40]), Y[:40] == 1, sparse.csr_array(X[40:]), 1, 2)
    result = train(method, tmp_path, split)
    assert len(result.validation) == 2
    chosen = result.models[result.choices["ranking_loss"]["model"]]
    np.testing.assert_allclose(chosen.test_scores, ridge(2))


def test_unknown_labels_come_as_nan_if_the_command_takes_them(tmp_path):
    unknown = np.random.default_rng(0).random((40, 3)) < 0.3
    split = Split(X[:40], (Y[:40] == 1) & ~unknown, X[40:], 1, 2, unknown=unknown)
    keys = {"command": PYTHON + " 2", "takes_unknown_labels": True}
    result = trained(tmp_path, RIDGE["npz"], split, **keys)
    np.testing.assert_allclose(
        result.models[0].test_scores, ridge(2, np.where(unknown, 0.5, Y[:40]))
    )
    assert takes_unknown_labels(training(**keys), tmp_path)
    assert not takes_unknown_labels(training(command=PYTHON), tmp_path)


def test_a_value_is_one_argument_and_meets_no_shell(tmp_path):
    value = "two words; touch made $(touch made) {test}"
    script = "open('seen', 'w').write(repr(rest))\nsys.exit(1)"
    with pytest.raises(ValueError, match="exit status 1"):
        trained(tmp_path, script, command=PYTHON + " {note} --seed={seed}", params={"note": value})
    assert (tmp_path / "seen").read_text() == repr([value, "--seed=1"])
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("script", "keys", "cause"),
    [
        ("print('out of luck')\nsys.exit(3)", {}, "exit status 3\nout of luck"),
        ("import time\ntime.sleep(60)", {"time_limit": 0.3}, "time_limit of 0.3 s"),
        ("", {}, "wrote no file"),
        ("np.savez(scores, np.ones((5, 3)))", {}, "5 rows × 3 labels, but the test file has 20"),
        ("np.savez(scores, np.full((20, 3), np.nan))", {}, "NaN"),
    ],
)
def test_a_failure_shows_its_cause(tmp_path, script, keys, cause):
    with pytest.raises(ValueError, match=cause):
        trained(tmp_path, script, **keys)


@pytest.mark.parametrize("name", ["scores.npz", "scores.csv", "scores.npz.csv"])
def test_other_files_beside_the_scores_are_not_read(tmp_path, name):
    script = f"""
from pathlib import Path
for other in ("scores.val.csv", "scores.old.csv", "scores.log", "scores.a.npz"):
    np.savetxt(Path(scores).with_name(other), -np.load(test)["X"][:, :3], delimiter=",")
right, file = np.load(test)["X"][:, :3], Path(scores).with_name({name!r})
np.savez(file, right) if file.suffix == ".npz" else np.savetxt(file, right, delimiter=",")
"""
    np.testing.assert_allclose(trained(tmp_path, script).models[0].test_scores, X[40:, :3])


def test_two_files_that_could_be_the_scores_are_refused(tmp_path):
    script = "[open(scores[:-3] + suffix, 'w') for suffix in ('csv', 'txt')]"
    with pytest.raises(ValueError, match=r"any of scores.csv, scores.txt could be meant"):
        trained(tmp_path, script)


@pytest.mark.parametrize("then", ["", "import time; time.sleep(60)"])
def test_no_child_outlives_a_command(tmp_path, then):
    # The shell ends at once, so its child is no longer the command's.
    script = f"import os\nos.system('sleep 60 & echo $! > child')\n{then}"
    with pytest.raises(ValueError, match="time_limit" if then else "wrote no file"):
        trained(tmp_path, script, time_limit=2 if then else 60)
    with suppress(psutil.NoSuchProcess):
        child = psutil.Process(int((tmp_path / "child").read_text()))
        deadline = time.monotonic() + 10
        while child.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline

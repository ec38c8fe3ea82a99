"""Changes around the user's code that must put its result out of date, and some that must not."""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from studies import change, dataset, write_study

from limo.study.config.yaml_file import read_yaml
from limo.study.jobs.identity.code import CodeChecker
from limo.study.jobs.identity.modules import can_change_result
from limo.study.jobs.identity.recorder import CodeRecorder
from limo.study.jobs.plan import JobKey, plan_jobs
from limo.study.outside import watched
from limo.study.study import load_study
from limo.training.estimators import resolve

# A name that is put together is one that limo cannot find in the source.
ESTIMATORS = {
    "opens": ("open('sign' + '.txt').read()", "sign.txt"),
    "lists": ("glob.glob('parts/*')", "parts/b.txt"),
    "walks": ("list(pathlib.Path('parts').rglob('*.txt'))", "parts/deep/b.txt"),
    "looks_for": ("os.path.exists('over' + 'ride')", "override"),
    "looks_for_a_path": ("pathlib.Path('over' + 'ride').is_file()", "override"),
    "lists_any_suffix": ("glob.glob('parts/*.out')", "parts/b.out"),
    "tries_to_import": (
        "try: import optional_part\n    except ImportError: pass",
        "optional_part.py",
    ),
    "names": ("'sign.txt'", "sign.txt"),
    "forks": ("multiprocessing.get_context('fork').Pool(1).terminate()", "lib/helper.py"),
    "spawns": ("multiprocessing.get_context('spawn').Pool(1).terminate()", "lib/helper.py"),
    "starts": ("subprocess.run('true')", "lib/helper.py"),
}
IMPORTS = "import glob, multiprocessing, os, pathlib, sqlite3, subprocess\n"
FILES = "{train} {test} {scores}"


def write(name, text="-1"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name in ("sign.txt", "parts/a.txt", "lib/helper.py", "main.py", "pkg/train.py"):
        write(name, "SIGN = 1")
        os.utime(name, (10**9, 10**9))
    yield tmp_path
    sys.modules.pop("noticed", None)


def task_of(rule="train"):
    config = Path("study.yaml")
    jobs = plan_jobs(load_study(read_yaml(config), [config], check=False))
    return jobs[JobKey(rule, ("toy", "mine", "0-1") if rule == "train" else ("toy",))]


def recorded(work=lambda: None, **method):
    """Run `work` as the job of `method`. Gives a function that lists what has changed since."""
    write_study(Path(), methods=[{"name": "mine"} | method])
    recorder = CodeRecorder(task_of())
    with recorder.watching():
        work()
    code = recorder.code()

    def changes():
        return list(CodeChecker().changes(code, task_of().user_code))

    assert changes() == []
    return changes


def estimator(line, **keys):
    write("noticed.py", f"{IMPORTS}def fit():\n    {line}\n")
    return recorded(lambda: resolve("noticed.py:fit", Path())(), estimator="noticed.py:fit", **keys)


@pytest.mark.parametrize("name", ESTIMATORS)
def test_an_estimator_depends_on_what_it(name):
    line, file = ESTIMATORS[name]
    if name == "spawns":
        # A job is a new process, which has not started a worker before.
        sys.modules.pop("multiprocessing.popen_spawn_posix", None)
    changes = estimator(line)
    write("notes.md")
    assert changes() == []
    write(file, "SIGN = -1")
    assert len(changes()) == 1


def test_an_estimator_without_workers_depends_on_no_other_file():
    changes = estimator("import csv")
    for name in ("sign.txt", "new.py", "parts/b.txt"):
        write(name)
    assert changes() == []


@pytest.mark.parametrize("address", ["'s' + '.db'", "'file:s' + '.db?mode=ro', uri=True"])
def test_an_estimator_depends_on_its_database(address):
    def execute(statement):
        with closing(sqlite3.connect("s.db")) as db:
            db.execute(statement)
            db.commit()

    execute("create table signs(sign)")
    changes = estimator(f"sqlite3.connect({address}).close()")
    execute("insert into signs values (-1)")
    assert changes() == ["s.db changed"]


@pytest.mark.parametrize(
    ("line", "variable"),
    [
        ("os.environ.get('MY_SIGN', 1)", "MY_SIGN"),
        ("name = 'MY_SIGN'; name in os.environ", "MY_SIGN"),
        ("os.getenv('my_sign')", "my_sign"),
    ],
)
def test_an_estimator_depends_on_the_variables_that_it_names(monkeypatch, line, variable):
    changes = estimator(line + "; os.getenv('SLURM_JOB_ID'), os.getenv('OMP_NUM_THREADS')")
    for name in ("SLURM_JOB_ID", "OMP_NUM_THREADS", "NOT_NAMED", variable):
        monkeypatch.setenv(name, "-1")
    assert changes() == [f"the environment variable {variable} changed"]


@pytest.mark.parametrize(
    ("command", "keys", "file"),
    [
        ("python main.py", {}, "main.py"),
        ("python main.py", {}, "lib/helper.py"),
        ("python main.py", {}, "parts/new.txt"),
        ("python -m pkg.train", {}, "pkg/train.py"),
        ("python main.py --config=sign.txt", {"depends_on": ["lib"]}, "sign.txt"),
        ("python main.py --config=later.txt", {}, "later.txt"),
        ("python {script}", {"params": {"script": "main.py"}, "depends_on": ["lib"]}, "main.py"),
        (
            "python pkg/{part}.py",
            {"grid": {"part": ["train"]}, "depends_on": ["lib"]},
            "pkg/train.py",
        ),
        ("python main.py", {"depends_on": ["lib"]}, "lib/helper.py"),
        ("python main.py", {"depends_on": ["lib"]}, "lib/weights.out"),
        ("python main.py", {"depends_on": ["lib/**"]}, "lib/helper.py"),
        ("python main.py", {"depends_on": ["parts/*.txt"]}, "parts/b.txt"),
    ],
)
def test_a_command_depends_on(command, keys, file):
    changes = recorded(command=f"{command} {FILES}", **keys)
    write(file, "SIGN = -1")
    assert len(changes()) == 1


def test_a_command_depends_on_the_helpers_of_a_script_elsewhere(folder, monkeypatch):
    (folder / "study").mkdir()
    monkeypatch.chdir(folder / "study")
    changes = recorded(command=f"python ../main.py {FILES}")
    write("../lib/helper.py", "SIGN = -1")
    assert changes() == ["helper.py changed"]


def test_depends_on_narrows_the_files_of_a_command():
    changes = recorded(command=f"python main.py {FILES}", depends_on=["lib"])
    for name in ("sign.txt", "pkg/train.py", "lib/__pycache__/helper.pyc"):
        write(name)
    assert changes() == []


def test_a_command_depends_on_no_document_and_on_no_new_dataset_or_method():
    mine = {"name": "mine", "command": f"python main.py {FILES}"}
    changes = recorded(**mine)
    for name in (
        *("paper/paper.tex", "README.md", "slurm-1.out", ".git/HEAD", "downloads/flags/flags.arff"),
        *("results/study/a.npz", "reports/other/.written/a.json", "reports/other/ranks.csv"),
        *("env/pyvenv.cfg", "env/lib/a.py", "other.py", "second.R"),
    ):
        write(name)
    others = [
        {"name": "b", "estimator": "other.py:B"},
        {"name": "c", "command": f"R second.R {FILES}"},
    ]
    change(Path(), datasets=[dataset(), dataset("more")], methods=[mine, *others])
    assert changes() == []


def test_what_a_command_writes_is_no_input_until_somebody_edits_it():
    method = {"command": f"python main.py {FILES}"}
    first = recorded(lambda: write("weights.bin", "1"), **method)
    second = recorded(lambda: write("weights.bin", "2"), **method)
    assert first() == []
    write("weights.bin", "mine")
    assert first() == ["weights.bin is new"] and second() == ["weights.bin changed"]


def test_a_file_that_joins_depends_on_during_the_job_is_an_input():
    with pytest.raises(AssertionError, match=r"b\.txt is new"):
        recorded(
            lambda: write("parts/b.txt"), command=f"python main.py {FILES}", depends_on=["parts"]
        )


def test_a_change_that_a_database_has_only_in_its_log_counts():
    with closing(sqlite3.connect("s.db", isolation_level=None)) as database:
        database.executescript("pragma journal_mode=wal; create table signs(sign)")
        changes = estimator("sqlite3.connect('s.db').close()")
        database.execute("insert into signs values (-1)")
        assert changes() == ["s.db changed"]


def test_a_folder_of_too_many_files_asks_for_depends_on(monkeypatch):
    monkeypatch.setattr(watched, "MAX_FILES", 3)
    with pytest.raises(ValueError, match=r"over 3. Name those that it reads in its `depends_on`"):
        recorded(command=f"python main.py {FILES}")


def test_only_a_package_that_can_change_a_number_counts():
    write_study(Path(), methods=[{"name": "mine", "base": "limo"}])
    tasks = [task_of("prepare"), task_of()]
    write_study(Path(), methods=[{"name": "mine", "estimator": "main.py:Model"}])
    tasks.append(task_of())
    for package, counts in {
        "rich": [False, False, False],
        "PyYAML": [False, False, False],
        "numpy": [True, True, True],
        "pandas": [True, False, True],
        "torch": [False, False, True],
    }.items():
        assert [can_change_result(package, task) for task in tasks] == counts

"""The hashes of code and of settings."""

import importlib
import os
import sys
import tempfile
from importlib.machinery import SourceFileLoader
from pathlib import Path

import pytest

from limo.study.jobs.identity.code import CodeChecker
from limo.study.jobs.identity.modules import is_users
from limo.study.jobs.identity.recorder import CodeRecorder
from limo.study.jobs.identity.syntax import source_hash
from limo.study.jobs.settings import read_settings, write_settings
from limo.study.jobs.tasks import Task, Train, UserCode
from limo.training.recipe import Training

SAMPLE = b"""
import os.path as p
class A(dict, metaclass=type):
    x: int = 1
    def f(self, a, /, *b, c=None, **d):
        match a:
            case [1, *rest] | {"k": rest}: return f"{a!r:>{c}} \\u00e9{b:.2f}{d=}"
        return [lambda: y for y in b[1:, ...] if not y]
"""


def changed(code, user_code):
    return next(CodeChecker().changes(code, user_code), None)


def test_the_hash_of_code_is_the_same_under_every_python():
    # Checked under Python 3.11, 3.12 and 3.13.
    assert source_hash(SAMPLE) == "05b0b57489977a427e473a6956550f56"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("x = 1", '"""Doc."""\nx = (  1\n)  # note', True),
        ("x = 'a'", 'x = u"a"', True),
        ("x = 1", "x = 1.0", False),
        ("x = 1", "x = True", False),
        ("x = y[1:]", "x = y[:1]", False),
        ("x = {**a, b: c}", "x = {b: a, **c}", False),
        ("if a:\n  b()\nc()", "if a:\n  b()\n  c()", False),
        ("x = (", "x = [", False),
    ],
)
def test_only_what_code_does_changes_its_hash(one, other, same):
    assert (source_hash(one.encode()) == source_hash(other.encode())) == same


@pytest.mark.parametrize(
    "loading",
    [
        "import importlib; importlib.import_module('hid' + 'den')",
        "import os\nif not os.fork(): import hidden; os._exit(0)\nos.wait()",
        "import sys; sys.path.insert(0, __file__[:-15] + '/lib'); import aside",
    ],
)
def test_a_module_counts_however_it_is_imported(tmp_path, monkeypatch, loading):
    for folder in ("study", "lib"):
        (tmp_path / folder).mkdir()
    helper = tmp_path / ("lib/aside.py" if "aside" in loading else "study/hidden.py")
    helper.write_text("VALUE = 1")
    (tmp_path / "study/entry.py").write_text(loading)
    monkeypatch.syspath_prepend(tmp_path / "study")
    user_code = UserCode(tmp_path / "study", ["entry.py:Model"])
    recorder = CodeRecorder(Task(user_code=user_code))
    with recorder.watching():
        importlib.import_module("entry")
    code = recorder.code()
    for name in ("entry", "hidden", "aside"):
        sys.modules.pop(name, None)
    assert changed(code, user_code) is None
    helper.write_text("VALUE = 2")
    assert changed(code, user_code) == f"{helper.name} changed"


def test_a_link_that_points_elsewhere_is_a_change_and_generated_code_is_none(tmp_path):
    for name in ("first", "second"):
        (tmp_path / f"{name}.py").write_text(f"NAME = {name!r}")
    (link := tmp_path / "linked.py").symlink_to("first.py")
    user_code = UserCode(tmp_path, ["linked.py:NAME"])
    recorder = CodeRecorder(Task(user_code=user_code))
    with recorder.watching(), tempfile.NamedTemporaryFile(suffix=".py") as generated:
        link.read_text()
        SourceFileLoader("generated", generated.name).get_code("generated")
    code = recorder.code()
    assert changed(code, user_code) is None
    link.unlink()
    link.symlink_to("second.py")
    assert changed(code, user_code) == "linked.py changed"


def test_the_users_kernels_never_come_from_numbas_cache(tmp_path, monkeypatch):
    kernel = "import numba\nfrom constants import K\n@numba.njit(cache=True)\ndef f(): return K"
    (tmp_path / "kernels.py").write_text(kernel)
    monkeypatch.syspath_prepend(tmp_path)
    for value in (1, 2):
        (tmp_path / "constants.py").write_text(f"K = {value}")
        with CodeRecorder(Task(user_code=UserCode(tmp_path, ["kernels.f"]))).watching():
            assert importlib.import_module("kernels").f() == value
        del sys.modules["kernels"], sys.modules["constants"]


def test_a_file_counts_if_it_is_read_or_looked_for_and_not_if_the_job_wrote_it(tmp_path):
    for name in ("read", "counter"):
        (tmp_path / name).write_text("1")
    user_code = UserCode(tmp_path, [])
    recorder = CodeRecorder(Task(user_code=user_code))
    with recorder.watching():
        (tmp_path / "read").read_text()
        (tmp_path / "counter").write_text((tmp_path / "counter").read_text() + "1")
        with pytest.raises(FileNotFoundError):
            (tmp_path / "optional").read_text()
        Path("/proc/cpuinfo" if sys.platform == "linux" else os.devnull).read_text()
    code = recorder.code()
    assert set(code.files) == {"read", "optional"} and changed(code, user_code) is None
    (tmp_path / "optional").write_text("now there")
    assert changed(code, user_code) == "optional is new"


def test_an_installed_package_is_the_users_if_it_is_local_or_named(tmp_path):
    site = tmp_path / "site-packages"
    for name in ("released", "local"):
        (info := site / f"{name}-1.dist-info").mkdir(parents=True)
        (info / "RECORD").write_text(f"{name}/__init__.py,,\n")
    (info / "direct_url.json").write_text("{}")
    assert not is_users(site / "released/__init__.py", [])
    assert is_users(site / "released/__init__.py", ["released"])
    assert is_users(site / "local/__init__.py", []) and is_users(site / "copied.py", [])
    assert not is_users(Path(os.__file__).resolve(), [])


def test_a_settings_file_keeps_types_and_keys_that_are_numbers(tmp_path):
    params = {"class_weight": {0: 1, 1: 5.0}, "small": 1e-5, "texts": ["1e-3", "no", "é\n", "010"]}
    task = Train(
        **dict.fromkeys(("data", "splits", "scores"), Path("a b")),
        dataset="1",
        seed=0,
        seed_number=0,
        split_numbers=[0],
        method=Training("null", {"estimator": "m.py:M", "params": params}, [[]], None, 3, None),
        rate=None,
        true_labels=False,
        assumes_negative=False,
        group_duplicates=True,
        one_inner_fold=False,
        user_code=UserCode(tmp_path, ["m.py:M"]),
    )
    write_settings(tmp_path / "settings.yaml", task, "a\nreason")
    assert repr(read_settings(tmp_path / "settings.yaml")) == repr(task)

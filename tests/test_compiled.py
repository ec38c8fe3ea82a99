"""Kernels are cached where they can be, and run anywhere."""

import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import limo

PACKAGE = Path(limo.__file__).parent
KERNEL = """
from limo._compiled import compiled

@compiled(nogil=True)
def double(x):
    return 2 * x
"""
# Numba builds np.sort and np.argsort in this way: as closures with one name and signature.
CLOSURES = """
from limo._compiled import compiled

def adding(step):
    @compiled()
    def add(x):
        return x + step
    return add
"""


def test_a_kernel_is_cached_and_keeps_its_options(tmp_path):
    (tmp_path / "kernel.py").write_text(KERNEL)
    double = runpy.run_path(str(tmp_path / "kernel.py"))["double"]
    assert double.stats.cache_path is not None
    assert double.targetoptions["nogil"]


def test_limo_runs_where_no_cache_can_be_written(tmp_path):
    # Files in the folders' places, since root may write even in a read-only folder.
    copy = shutil.copytree(PACKAGE, tmp_path / "limo", ignore=shutil.ignore_patterns("__pycache__"))
    for package in copy.rglob("__init__.py"):
        package.with_name("__pycache__").touch()
    (tmp_path / "home").touch()
    environment = os.environ | dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path / "home"))
    environment.pop("NUMBA_CACHE_DIR", None)
    program = (
        "from limo.solvers.neighbours import count_labels as kernel; import numpy as np\n"
        "print(kernel.stats.cache_path, kernel(np.ones((2, 1), bool), np.array([[0, 1]])))"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, env=environment, capture_output=True
    )
    assert done.stdout.split() == [b"None", b"[[2]]"], done.stderr.decode()


def test_kernels_of_two_processes_never_share_a_symbol(tmp_path):
    # A process that loaded both from the cache would link all calls to the first.
    (tmp_path / "closures.py").write_text(CLOSURES)

    def symbol(step):
        program = (
            f"from closures import adding; add = adding({step}); add(0)\n"
            "print(add.overloads[add.signatures[0]].fndesc.mangled_name)"
        )
        return subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path)

    first = symbol(1)
    assert symbol(2) != first
    assert symbol(1) == first, "the cache was not used"


def test_no_kernel_insists_on_a_cache():
    insisting = [file.name for file in PACKAGE.rglob("*.py") if b"cache=True" in file.read_bytes()]
    assert insisting == ["_compiled.py"]

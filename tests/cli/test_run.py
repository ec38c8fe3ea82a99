"""The Snakemake command that `limo run` builds, as Snakemake itself reads it."""

import subprocess
import sys

import pytest
from snakemake.utils import available_cpu_count
from studies import write_study

from limo.cli import main, run
from limo.cli.snakemake_process import parse_options
from limo.study.paths import workflow_folder


@pytest.fixture
def settings_of(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SNAKEMAKE_PROFILE", raising=False)
    profiles = {"mine": "jobs: 7", "site": "executor: slurm\nmax-threads: 9", "few": "cores: 77"}
    for name, text in profiles.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "config.yaml").write_text(text)
    study, commands = write_study(tmp_path), []
    monkeypatch.setattr(run, "run", lambda given: commands.append(run.snakemake_options(given)))

    def settings_of(*options):
        main(["run", str(study), *options])
        return parse_options(commands.pop())[1]

    return settings_of


@pytest.mark.parametrize(
    ("options", "jobs"),
    [([], 50), (["--workflow-profile", "mine"], 7), (["--workflow-profile=mine"], 7)],
)
def test_slurm_keeps_a_workflow_profile_and_fills_its_gaps(settings_of, options, jobs):
    settings = settings_of("--slurm", *options)
    assert (settings.executor, settings.jobs, settings.retries) == ("slurm", jobs, 2)
    assert settings.cores is None


def test_slurm_keeps_a_general_profile_too(settings_of, monkeypatch):
    settings = settings_of("--slurm", "--profile", "site", "--workflow-profile", "mine")
    assert (settings.jobs, settings.retries, settings.max_threads) == (7, 2, 9)
    monkeypatch.setenv("SNAKEMAKE_PROFILE", "site")
    assert settings_of("--slurm", "--workflow-profile", "mine").max_threads == 9


@pytest.mark.parametrize("options", ["--workflow-profile site", "-e slurm"])
def test_a_cluster_is_not_capped_at_this_machines_cores(settings_of, options):
    settings = settings_of(*options.split())
    assert (settings.executor, settings.cores) == ("slurm", None)


def test_a_local_run_has_all_cores_unless_told(settings_of):
    # Snakemake takes `jobs` for the cores of a local run that gives none.
    assert (settings_of().cores, settings_of().jobs) == (None, available_cpu_count())
    assert (settings_of("-k").cores, settings_of("-k").jobs) == (None, available_cpu_count())
    assert (settings_of("--jobs", "5").cores, settings_of("--jobs", "5").jobs) == (None, 5)


@pytest.mark.parametrize(
    ("options", "cores"), [("--cores 1", 1), ("--profile few", 77), ("--profile few --cores 3", 3)]
)
def test_cores_are_the_only_limit_as_snakemake_would_ignore_them_beside_jobs(
    settings_of, options, cores
):
    settings = settings_of(*options.split())
    assert (settings.cores, settings.jobs) == (cores, None)


@pytest.mark.parametrize("options", [[], ["--slurm"]])
def test_the_studys_default_profile_counts_from_any_folder(
    settings_of, tmp_path, monkeypatch, options
):
    (tmp_path / "profiles").mkdir()
    (tmp_path / "few").rename(tmp_path / "profiles/default")
    monkeypatch.chdir(tmp_path / "mine")
    settings = settings_of(*options)
    assert settings.cores == 77 and settings.ignore_incomplete


def test_slurm_without_its_plugin_is_one_line(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(run, "find_spec", lambda _: None)
    assert main(["run", str(write_study(tmp_path)), "--slurm"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "pip install snakemake-executor-plugin-slurm" in line


def test_a_missing_workflow_profile_is_refused(tmp_path, capsys):
    study = str(write_study(tmp_path))
    assert main(["run", study, "--workflow-profile", str(tmp_path / "absent"), "-n"]) == 2
    assert "absent does not exist" in capsys.readouterr().err


def test_windows_is_sent_to_wsl(monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        assert main(["run", "study.yaml"]) == 2
    assert "POSIX shell; on Windows, run it in WSL" in capsys.readouterr().err


def test_the_snakefile_sends_windows_to_wsl(tmp_path):
    # The platform changes only as the Snakefile starts, since libraries would trip over it.
    snakefile = workflow_folder() / "Snakefile"
    (tmp_path / "Snakefile").write_text(
        f"import sys\nsys.platform = 'win32'\ninclude: {str(snakefile)!r}\n"
    )
    command = [sys.executable, "-m", "snakemake", "--dry-run"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert "POSIX shell; on Windows, run it in WSL" in done.stdout + done.stderr

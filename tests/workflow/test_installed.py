"""A new user's path, from a built wheel, outside the checkout."""

import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pandas as pd
import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder
from studies import jobs, trained, write_data

from limo._csv import read_csv

CHECKOUT = Path(__file__).parents[2]
pytestmark = [pytest.mark.xdist_group("installed"), pytest.mark.slow]


def share_kernels(ours, installed):
    """Let an installed subpackage use our compiled kernels, which saves a minute."""
    for module in installed.glob("*.py"):
        shutil.copystat(ours / module.name, module)
    shutil.rmtree(installed / "__pycache__")
    (ours / "__pycache__").mkdir(exist_ok=True)
    (installed / "__pycache__").symlink_to(ours / "__pycache__")


@pytest.fixture(scope="module")
def limo(tmp_path_factory):
    """Runs the `limo` of a new environment, which borrows only its dependencies from ours."""
    folder = tmp_path_factory.mktemp("environment")
    (wheel,) = WheelBuilder(str(CHECKOUT)).build(directory=str(folder), versions=["standard"])
    venv.create(folder)
    install = ["pip", "install", "--quiet", "--offline", "--no-deps", "--compile-bytecode", wheel]
    subprocess.run(
        [sys.executable, "-m", "uv", *install, "--python", folder / "bin/python"], check=True
    )
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    for name in ("measures", "solvers", "thresholds"):
        share_kernels(CHECKOUT / "src/limo" / name, packages / "limo" / name)

    def run(cwd, *words):
        done = subprocess.run(
            [folder / "bin/limo", *words], cwd=cwd, capture_output=True, text=True
        )
        # `limo compare` exits with 1 if the reports differ.
        assert done.returncode == (words[0] == "compare"), done.stderr[-4000:]
        return done.stdout + done.stderr

    return run


def test_init_and_run_give_a_report(limo, tmp_path):
    limo(tmp_path, "init", "my study")
    printed = limo(tmp_path, "run", "my study/study.yaml", "--cores", "2", "publish")
    assert str(CHECKOUT / "workflow") not in printed
    report = tmp_path / "my study/reports/published/my-study"
    assert read_csv(report / "summary.csv")["mean"].notna().sum() == 4 * 11
    for name in ("report.html", "README.md", "figures/average_ranks.pdf"):
        assert (report / name).stat().st_size > 1000

    limo(tmp_path, "run", "my study/study.yaml", "--report", "snakemake.html")
    assert "average_ranks.png" in (tmp_path / "my study/snakemake.html").read_text()
    printed = limo(tmp_path, "run", "my study/study.yaml", "tables", "figures", "--force", "-n")
    assert jobs(printed) == {"tables": 1, "figures": 1}


def test_the_quick_start_trains_only_the_users_method(limo, mirror, tmp_path):
    limo(tmp_path, "init", "--field", "quick")
    smaller = ["--config", "datasets=[flags,emotions]", "measures=[ranking_loss,micro_f1]"]
    printed = limo(tmp_path, "run", "quick/study.yaml", "tables", *smaller, f"mirror={mirror}")
    assert trained(printed) == {("flags", "mine"), ("emotions", "mine")}
    assert "by mean rank over 2 measures, with shared thresholds" in printed

    tables = tmp_path / "quick/reports/my-study/tables"
    board = read_csv(tables / "leaderboard.csv").set_index("method")
    assert board["results"].str.startswith("reused").sum() == 21
    assert board.loc["mine", "results"] == "new"
    assert board.loc["mine", "mean_rank"] < board.loc["prior", "mean_rank"]
    assert r"\toprule" in (tables / "win_tie_loss.tex").read_text()


def test_the_weak_label_start_trains_only_the_users_method(limo, mirror, tmp_path):
    limo(tmp_path, "init", "--weak", "quick")
    file = tmp_path / "quick/study.yaml"
    config = yaml.safe_load(file.read_text()) | {"datasets": ["flags"], "mirror": str(mirror)}
    config["sweep"] |= {"kinds": ["hidden_positives"], "values": [0.3, 0.7]}
    file.write_text(yaml.safe_dump(config))
    printed = limo(tmp_path, "run", "quick/study.yaml", "tables")
    assert {method for _, method in trained(printed)} == {"mine"} and len(trained(printed)) == 3
    ours, published = (
        read_csv(next(folder.glob("data/sweep.csv*")))
        for folder in (tmp_path / "quick/reports/my-study", CHECKOUT / "reports/published/weak")
    )
    assert len(ours.merge(published)) == (ours["method"] != "mine").sum() == (2 * 5 + 1) * 5 * 4
    table = tmp_path / "quick/reports/my-study/tables/curve_hidden_positives_hamming_loss.tex"
    assert r"mine$\ddagger$" in table.read_text() and "reference (true labels)" in table.read_text()


def follow(page, limo, folder):
    """Save a guide's files and run its commands. Return the guide, and what they printed."""
    guide, printed = (CHECKOUT / "docs/guide" / page).read_text(), []
    for name, text in re.findall(r"`([\w.]+)`:\n\n```\w+\n(.*?)```", guide, re.S):
        (folder / name).write_text(text)
    write_data(folder / "mine.csv")
    commands = "".join(re.findall(r"```sh\n(.*?)```", guide, re.S))
    for program, command in re.findall(r"^(limo|python) (.*)$", commands, re.M):
        words = shlex.split(command, comments=True)
        if program == "limo":
            printed.append(limo(folder, *words))
        else:
            subprocess.run([sys.executable, *words], cwd=folder, check=True)
    return guide, printed


@pytest.mark.skipif(
    not (shutil.which("octave") and shutil.which("pdflatex")), reason="needs Octave and LaTeX"
)
def test_the_guide_takes_a_partial_label_paper_from_its_config_to_latex(limo, tmp_path):
    guide, _ = follow("partial-label-paper.md", limo, tmp_path)
    preamble, body = re.findall(r"```latex\n(.*?)\.\.\.\n(.*?)```", guide, re.S)[0]
    document = rf"\documentclass{{article}}{preamble}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "paper.tex").write_text(document)
    subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, check=True, input=b"")
    report = tmp_path / "reports/partial"
    assert r"\textsc{Doubt}$_{T=1}$" in (report / "tables/ablation_doubt.tex").read_text()
    setup = " ".join((report / "README.md").read_text().split())
    assert "becomes 1 with probability 0.3" in setup and "2 times repeated 2-fold" in setup
    curve = read_csv(report / "tables/curve_false_positives_average_precision.csv")
    assert len(curve) == 3 * 4 and (curve["mean"] > 0.6).all()

    with (tmp_path / "baseline.m").open("a") as script:
        script.write("disp(1);\n")
    planned = trained(limo(tmp_path, "run", "study.yaml", "--dry-run"))
    assert {method for _, method in planned} == {"ridge"} and len(planned) == 3


def test_the_guide_takes_a_new_method_to_the_tables_and_figures_of_a_paper(limo, tmp_path):
    guide, printed = follow("own-data.md", limo, tmp_path)
    for table in re.findall(r"\\input\{(.*?)\}", guide):
        latex = (tmp_path / table).read_text()
        assert r"\toprule" in latex and "Centroid (ours)" in latex
    (figure,) = re.findall(r"\\includegraphics.*\{(.*?)\}", guide)
    assert (tmp_path / figure).stat().st_size > 1000
    ranks = read_csv(tmp_path / "reports/first/ranks.csv").dropna()
    ranked = ranks.groupby("measure", sort=False)["method"].size().to_dict()
    assert ranked == {"average_precision": 5, "precision_at_1": 5, "macro_f1": 4, "cost": 4}

    assert "by mean rank over 2 measures" in "".join(printed)

    scores = tmp_path / "ext/mine-1.csv"
    (-pd.read_csv(scores, index_col="row")).to_csv(scores)
    rerun = limo(tmp_path, "run", "study.yaml", "collect")
    assert jobs(rerun) == {"import_scores": 1, "evaluate": 1, "collect": 1}


def test_the_guide_changes_lambda_and_shows_its_effect(limo, tmp_path):
    guide, (_, _, compared, _) = follow("change-one-thing.md", limo, tmp_path)
    (shown,) = re.findall(r"```text\n(.*?)```", guide, re.S)
    for ours, theirs in zip(shown.split(), compared.split(), strict=False):
        assert ours == theirs or float(ours) == pytest.approx(float(theirs), abs=0.002)
    spreads = read_csv(tmp_path / "reports/seeds/tables/seeds_yeast.csv").set_index("method")
    assert spreads["seed_std"]["limo"].between(1e-4, 0.01).all()

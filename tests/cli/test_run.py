"""`seqkern run`, its report, and the workflow as a module, on a small study."""

import html
import re
import shutil
import subprocess
import sys

import pytest
import yaml
from reference.browser import needs_browser, shown
from reference.terminal import in_terminal
from reference.workflow import snakemake

from seqkern.config import load_config
from seqkern.data.results import read_table
from seqkern.home import HOME
from seqkern.plots.catalogue import PLOTS

pytestmark = pytest.mark.xdist_group("run")

RUN = [sys.executable, "-m", "seqkern", "run"]
NAME = """`it's "$x$" <b c>"""
LABEL = "</script><img src=x> $y$ {{ 1 }}"
STUDIES = {NAME: {"task": "explore", "data": "texts.tsv"}}
HOST = """
from seqkern.home import SNAKEFILE

module kernels:
    snakefile: str(SNAKEFILE)
    config: {{"studies": {studies!r}}}
    prefix: "inner"

use rule * from kernels as kernels_*

rule all:
    default_target: True
    input: rules.kernels_all.input, "copy.tsv"

rule copy:
    input: "inner/results/mine/clusters.tsv"
    output: "copy.tsv"
    shell: "cp {{input}} {{output}}"
"""


def write_texts(folder):
    rows = [f"{'one red apple' if i % 2 else 'two blue whales'} {'la ' * i}\t{LABEL}{i % 2}\n" for i in range(10)]
    (folder / "texts.tsv").write_text("text\tlabel\n" + "".join(rows))


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    write_texts(folder)
    (folder / "config.yaml").write_text(yaml.safe_dump({"studies": STUDIES}))
    session = in_terminal(RUN, folder)
    assert session.status == 0, session.text
    return folder, session.text


@pytest.fixture
def finished(first_run):
    return first_run[0]


def test_a_terminal_gets_a_bar_and_then_the_main_table(first_run):
    folder, said = first_run
    assert re.search(r"Jobs: +\d+%.*\d\d:\d\d left", said)
    assert "jobid" not in said
    assert "jobid" in min((folder / ".snakemake/log").iterdir()).read_text()
    columns = " +".join(read_table(folder / "results" / NAME / "clusters.tsv"))
    assert re.search(f"{columns}.*Figures: results/{re.escape(NAME)}/figures.*Report: results/report.html", said, re.S)


def test_a_second_run_from_elsewhere_keeps_the_report(finished):
    before = (finished / "results/report.html").stat().st_mtime_ns
    done = subprocess.run([*RUN, "-d", finished.name], cwd=finished.parent, capture_output=True, text=True)
    assert f"Figures: {finished}/results/{NAME}/figures" in done.stdout
    assert (finished / "results/report.html").stat().st_mtime_ns == before


def test_the_recorded_config_gives_the_same_study(finished):
    recorded = yaml.safe_load((finished / "results" / NAME / "config.yaml").read_text())
    assert load_config(recorded, HOME) == load_config({"studies": STUDIES}, HOME)


@needs_browser
@pytest.mark.parametrize("report", ["results/report.html", "snakemakes.html"])
def test_a_browser_shows_figures_captions_and_the_users_text(finished, tmp_path, report):
    if not (finished / report).exists():
        snakemake(finished, "--report", report)
    front = shown(finished / report, tmp_path).split('<section class="study">')[1].split("</section>")[0]
    assert front.count('<img src="data:image/png') == front.count("<img") == 3
    for text in (NAME, PLOTS["pca"].caption, "task: explore", "numba "):
        assert html.escape(text, quote=False) in front
    assert html.escape(LABEL) in front


def test_only_the_workflows_own_unplanned_files_are_removed(finished, tmp_path):
    folder = shutil.copytree(finished, tmp_path / "copy")
    study = folder / "results" / NAME
    (study / "outliers.tsv").write_text("edited")
    (study / "figures/confusion.png").write_text("mine")
    before = {*study.glob("*"), *study.glob("figures/*")}
    said = snakemake(folder, studies={NAME: STUDIES[NAME] | {"scale": "stream"}})
    gone = ["gram.npy", *(f"figures/{name}.{kind}" for name in ("matrix", "outliers") for kind in ("png", "pdf"))]
    assert before - set(study.rglob("*")) == {study / name for name in gone}
    assert "as no longer planned: figures/matrix.png" in said


def test_a_data_error_is_the_last_and_only_message(tmp_path):
    (tmp_path / "texts.tsv").write_text("text\na\nb\n")
    (tmp_path / "config.yaml").write_text(yaml.safe_dump({"studies": STUDIES}))
    session = in_terminal(RUN, tmp_path)
    assert session.status == 1
    assert session.text.count("Error") == 1
    assert "Error: There are only 2 items" in session.text.splitlines()[-1]


def test_another_workflow_imports_ours_under_a_prefix(finished, tmp_path):
    write_texts(tmp_path)
    study = shutil.copytree(finished / "results" / NAME, tmp_path / "inner/results/mine")
    for name in ("plan.json", "figures/pca.png", "summary.html"):
        (study / name).unlink()
    (tmp_path / "config.yaml").write_text("not_ours: 1")
    (tmp_path / "Host").write_text(HOST.format(studies={"mine": STUDIES[NAME]}))
    snakemake(tmp_path, "--snakefile", "Host")
    assert "<figure>" in (study / "summary.html").read_text()
    assert (tmp_path / "copy.tsv").read_bytes() == (study / "clusters.tsv").read_bytes()
    assert not (tmp_path / "results").exists()
